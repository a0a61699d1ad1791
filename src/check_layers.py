#!/usr/bin/env python3
"""Fails the build on an #include that points up the layers, or at another's *_private.h.

Usage: check_layers.py TOP, where TOP holds src/ and ui/.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. A folder that is not listed belongs to the nearest listed one around it.
LAYERS = """
    src/base src/linalg src/image src/geo src/raster src/regions src/pool src/features src/graph
    src/learn src/store src/session src/classmap src/import src/assess src/export src/modules
    ui/plot ui/tui/term ui/tui/picture ui/tui/widgets ui/tui/views ui/tui ui/cli ui
""".split()

# The file format must not change with the method.
FORBIDDEN = {("src/store", "src/learn")}

INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


def layer_of(path: Path) -> str:
    """The layer of a path that is relative to the top, or "" if it has none."""
    return next((str(folder) for folder in path.parents if str(folder) in LAYERS), "")


def fault(source: Path, header: Path) -> str:
    """Why `source` may not include `header`, or "" if it may."""
    user, used = layer_of(source), layer_of(header)
    if not user or not used:
        return "add its folder to LAYERS in src/check_layers.py"
    if LAYERS.index(used) > LAYERS.index(user) or (user, used) in FORBIDDEN:
        return f"{user} may not use {used}"
    if header.name.endswith("_private.h") and user != used:
        return f"it is private to {used}"
    return ""


def faults(top: Path) -> Iterator[str]:
    roots = [top / "src", top / "ui"]
    for source in sorted(path for root in roots for path in root.rglob("*.[ch]")):
        for number, line in enumerate(source.read_text("utf-8").splitlines(), 1):
            if not (match := INCLUDE.match(line)):
                continue
            places = (folder / match[1] for folder in [source.parent, *roots])
            header = next((place.resolve() for place in places if place.is_file()), None)
            if header and (why := fault(source.relative_to(top), header.relative_to(top))):
                yield f'{source.relative_to(top)}:{number}: error: #include "{match[1]}": {why}'


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or 0)
