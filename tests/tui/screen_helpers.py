"""What the tests know of the sessions in conftest.py, and of where things are at 80x24."""

import numpy as np
from PIL import Image
from support.pools import TERRAIN, folder_class
from support.program import import_labels, table

KEYS = {"grass": "1", "rock": "2", "sky": "3"}

# Left, top, right and bottom, in cells.
PATCH, SCENE = (1, 2, 37, 20), (40, 2, 79, 13)
MAP_SCENE = (4, 2, 52, 20)


def tile(index):
    """Of a sheet of thumbnails."""
    left, top = 1 + index % 5 * 16, 3 + index // 5 * 9
    return left, top, left + 14, top + 7


def truth(item):
    if "#" in item:
        return ("sky", "rock", "grass")[int(item.split(",")[1]) // 96]
    return folder_class(item)


def labels(session="s.fm"):
    """{item: class} of what people have labeled."""
    return {row["item"]: row["class"] for row in table("export", session) if row["origin"] == "human"}


def teach(session, every, wrong=()):
    """Imports the truth for every so many items, but `sky` for the ids in `wrong`."""
    rows = table("export", session)[::every]
    import_labels(session, {row["id"]: "sky" if int(row["id"]) in wrong else truth(row["item"]) for row in rows})


def answer(terminal, count=1):
    """Answers truthfully by key, and returns {item: class}."""
    given = {}
    for _ in range(count):
        item = terminal.item
        given[item] = truth(item)
        terminal.go(KEYS[truth(item)])
    return given


def cells(terminal, box):
    left, top, right, bottom = box
    return [cell for y in range(top, bottom) for cell in terminal.row(y)[left:right]]


def rgb(colour):
    return np.array(list(bytes.fromhex(colour)))


def is_painted(terminal, box):
    return all(cell.bg != "default" for cell in cells(terminal, box))


def picture(terminal, box):
    """The cells of a picture in symbols, once it is there."""
    terminal.until(lambda: is_painted(terminal, box))
    return cells(terminal, box)


def colour(terminal, box):
    """Its mean colour, as the eye mixes it."""
    inked = {" ": 0, "░": 0.25, "▓": 0.75, "█": 1}
    shares = [(cell, inked.get(cell.data, 0.5)) for cell in picture(terminal, box)]
    return np.mean([rgb(cell.bg) * (1 - share) + (share and share * rgb(cell.fg)) for cell, share in shares], axis=0)


def terrain_at(terminal, box):
    """The class whose colour a picture is closest to."""
    seen = colour(terminal, box)
    return min(KEYS, key=lambda name: np.linalg.norm(seen - TERRAIN[name][0]))


def mean_of_file(path):
    return np.asarray(Image.open(path)).mean(axis=(0, 1))


def class_colour(terminal, name):
    """Of the chip before the class's name in the legend."""
    column, row = terminal.find(f" {KEYS[name]}  {name}")
    return terminal.row(row)[column].bg
