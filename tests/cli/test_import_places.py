"""Labels that have a place: shapes, tables of points, class rasters, and the items of another cut.

scene.tif is 256 by 192 pixels: sky, rock and grass, 64 rows each. In 32-pixel patches that is 16 items per class.
"""

import json
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from PIL import Image
from support.exports import BANDS, NORTH_UP, human_labels, reference_system, write_geotiff
from support.pools import write_scene
from support.program import fieldmark, import_labels, large, new_session, refusal, table

ALL = {item: BANDS[item // 16] for item in range(48)}
ROWS = np.arange(192)[:, None].repeat(256, 1) // 64


def start(session="s.fm", *cut):
    if not Path("scene.tif").exists():
        write_geotiff("scene.tif")
    if cut[:1] == ("--regions",):
        return fieldmark("new", session, "scene.tif", *cut)
    new_session(session, "scene.tif", *(cut or ("--patch", 32)))


def degrees(x, y):
    transform = osr.CoordinateTransformation(reference_system(32631), reference_system(4326))
    return transform.TransformPoint(*gdal.ApplyGeoTransform(NORTH_UP, x, y))[:2]


def ring(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]


def write_boxes(path, boxes, place=degrees):
    """Writes (fields or a class, box in pixels) as GeoJSON."""
    features = [
        {
            "type": "Feature",
            "properties": fields if isinstance(fields, dict) else {"class": fields},
            "geometry": {"type": "Polygon", "coordinates": [[place(*point) for point in ring(*box)]]},
        }
        for fields, box in boxes
    ]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def write_bands(path="bands.geojson", fields=lambda name: name):
    return write_boxes(path, [(fields(name), (0, 64 * i, 256, 64 * i + 64)) for i, name in enumerate(BANDS)])


def write_classes(path, values=ROWS + 1, names=None):
    raster = gdal.GetDriverByName("GTiff").Create(path, 256, 192, 1, gdal.GDT_Byte)
    raster.SetGeoTransform(NORTH_UP)
    raster.SetSpatialRef(reference_system(32631))
    raster.GetRasterBand(1).WriteArray(values)
    raster.GetRasterBand(1).SetNoDataValue(0)
    if names:
        raster.GetRasterBand(1).SetCategoryNames(names)
    return path


def ogr2ogr(*arguments):
    subprocess.run(["ogr2ogr", *arguments], check=True, capture_output=True)


def imported(*arguments, **options):
    """The labels that a copy of s.fm has after an import."""
    shutil.copy("s.fm", "copy.fm")
    fieldmark("import", "copy.fm", *arguments, **options)
    return human_labels("copy.fm")


def share_right(session):
    """The number of a session's labels, and the share of them that are their band's."""
    rows = table("export", session, "--only", "human")
    right = [row["class"] == BANDS[(int(row["y"]) + int(row["height"]) // 2) // 64] for row in rows]
    return len(rows), np.mean(right)


def test_every_vector_format_gives_the_same_labels():
    start()
    write_bands()
    for path in ("a.kml", "a.kmz", "a.fgb", "a.gml", "a.shp"):
        ogr2ogr(*(["-f", "LIBKML"] if ".km" in path else []), path, "bands.geojson")
    with zipfile.ZipFile("a.zip", "w") as archive:
        for ending in ("shp", "shx", "dbf", "prj"):
            archive.write(f"a.{ending}", f"survey/a.{ending}")
    for path in ("a.kml", "a.kmz", "a.fgb", "a.gml", "a.zip"):
        assert imported(path) == ALL, path


def test_fields_and_layers_are_known_or_chosen():
    start()
    assert imported(write_bands(fields=lambda name: {"Classvalue": 7, "Class_Name": name})) == ALL
    write_bands(fields=lambda name: {"plot": 7, "Végétation": name})
    assert "--class-field, choose among: plot, Végétation" in refusal("import", "s.fm", "bands.geojson")
    assert imported("bands.geojson", "--class-field", "végétation") == ALL

    for layer, box in (("west", (0, 0, 32, 32)), ("east", (224, 0, 256, 32))):
        ogr2ogr("-append", "a.gpkg", write_boxes("a.geojson", [(layer, box)]), "-nln", layer)
    ogr2ogr("-f", "SQLite", "a.sqlite", "a.gpkg")
    assert imported("a.gpkg") == imported("a.sqlite") == {0: "west", 7: "east"}
    ogr2ogr("-append", "a.gpkg", "a.geojson", "-nln", "validation")
    for choice in ([], ["--layer", "north"]):
        assert "--layer, choose among: west, east, validation" in refusal("import", "s.fm", "a.gpkg", *choice)
    assert imported("a.gpkg", "--layer", "west") == {0: "west"}


def test_an_item_goes_to_a_clear_majority_or_is_left():
    start()
    boxes = [
        *[("a", (1, 1, 11, 11)), ("b", (20, 20, 24, 24))],  # a clear majority
        *[("a", (33, 1, 38, 6)), ("b", (50, 20, 55, 25))],  # none
        *[("a", (64, 0, 96, 32)), ("b", (64, 0, 96, 32))],  # one patch twice
        *[("lake", (32, 96, 64, 132)), ("forest", (0, 64, 106, 160))],  # the smaller lies on top
        ("road", (120, 70, 122, 72)),  # beside the forest's edge, which does not make its patch forest
    ]
    said = fieldmark("import", "s.fm", write_boxes("a.geojson", boxes)).stderr
    forest = {8 * row + column: "forest" for row in (2, 3, 4) for column in range(3)}
    assert human_labels("s.fm") == {0: "a"} | forest | {25: "lake"}
    assert "2 items left: no class has a clear majority" in said and "3 items left: the labels cover" in said


def test_edges_through_patch_centres():
    start()
    block = {8 * row + column: "a" for row in range(3) for column in range(3)}
    assert imported(write_boxes("a.geojson", [("a", (16, 16, 112, 112))])) == block
    halves = write_boxes("b.geojson", [("a", (0, 0, 48, 32)), ("b", (48, 0, 96, 32))])
    assert "1 item left: no class has a clear majority" in fieldmark("import", "s.fm", halves).stderr
    assert human_labels("s.fm") == {0: "a", 2: "b"}


def test_a_polygon_around_the_world_lies_under_all_others():
    start()
    east, north = degrees(128, 96)
    world, south = ("sea", (-180, -90, 180, 90)), ("land", (east - 20, north, east + 20, north - 20))
    assert imported(write_boxes("a.geojson", [world], lambda x, y: (x, y))) == dict.fromkeys(range(48), "sea")
    both = write_boxes("b.geojson", [south, world], lambda x, y: (x, y))
    assert imported(both) == {item: "sea" if item < 24 else "land" for item in range(48)}
    write_boxes("c.geojson", [("ice", (-180, -90, 180, -60))], lambda x, y: (x, y))
    assert "no feature meets" in refusal("import", "s.fm", "c.geojson")


def test_a_long_edge_keeps_its_latitude():
    start()
    east, north = degrees(128, 96)
    write_boxes("a.geojson", [("south", (east - 2, north, east + 2, north - 1))], lambda x, y: (x, y))
    assert set(imported("a.geojson")) == set(range(24, 48))
    new_session("masked.fm", "scene.tif", "--patch", 32, "--mask", "a.geojson")
    assert len(table("export", "masked.fm")) in range(16, 25)


def test_points_in_tables():
    start()
    (a, b), (c, d) = degrees(10, 10), degrees(100, 70)
    for text in (
        f"id,name,Longitude,Latitude,class\n40,gate,{a},{b},sky\n41,well,{c},{d},rock\n",
        f"lat;lon;class\n{b};{a};sky\n{d};{c};rock\n".replace(".", ","),
        f"X,Y,class\n{a},{b},sky\n{c},{d},rock\n",
        "easting,northing,label\n500100,4599900,sky\n501000,4599300,rock\n",
        "Name,Row,Column,Label\nscene.tif,10,10,sky\nscene.tif,70,100,rock\nscene.tif,71,99,rock\nscene,72,98,sky\n",
        '{"image":"scene.tif","x":10,"y":10,"class":"sky"}\n{"image":"scene.tif","x":100,"y":70,"class":"rock"}',
    ):
        assert imported("-", input=text) == {0: "sky", 19: "rock"}, text
    Path("a.csv").write_text(f"id,class,geometry\n5,sky,POINT ({a} {b})\n6,rock,POINT ({c} {d})\n")
    assert imported("a.csv") == {0: "sky", 19: "rock"}
    for text in ("lon,lat,class\n3°E,41°N,sky", "id,lon,lat,class\n1,,,sky", "image,row,col,class\nscene,NA,1,sky"):
        assert "line 2: its coordinates are not two decimal" in refusal("import", "s.fm", "-", input=text)
    assert "pixels column and row" in refusal("import", "s.fm", "-", input="x,y,class\n10,10,sky\n")


def test_class_rasters_on_any_grid():
    start()
    assert imported(write_classes("plain.tif")) == {item: str(item // 16 + 1) for item in range(48)}
    assert set(imported("plain.tif", "--ignore", "1,3")) == set(range(16, 32))
    assert set(imported(write_classes("holes.tif", ROWS))) == set(range(16, 48))
    gdal.Warp("coarse.tif", write_classes("named.tif", names=["", *BANDS]), dstSRS="EPSG:3857", xRes=37, yRes=37)
    shutil.copy("named.tif.aux.xml", "coarse.tif.aux.xml")
    assert imported("named.tif") == imported("coarse.tif") == ALL
    assert "not a class mask" in refusal("import", "s.fm", "scene.tif")


@pytest.mark.parametrize(
    "name, legend, coloured",
    [
        ("classes.json", '{"0": "sky", "1": "rock", "2": "grass", "ignore": [2]}', False),
        ("masks/classes.json", '["sky", "rock", ""]', False),
        ("classes.json", '{"sky": 0, "rock": 1, "ignore": [2]}', False),
        ("classes.json", '{"sky": "#0000ff", "rock": [1, 0, 255], "ignore": ["#0200FF"]}', True),
        ("class_dict.csv", "name,r,g,b\nsky,0,0,255\nrock,1,0,255\n,2,0,255\n", True),
    ],
)
def test_a_data_sets_masks_have_its_names(name, legend, coloured):
    for scene in "ab":
        write_scene(f"images/{scene}.png", seed=ord(scene))
    Path("masks").mkdir()
    values = np.dstack([ROWS, 0 * ROWS, 0 * ROWS + 255]) if coloured else ROWS
    Image.fromarray(values.astype(np.uint8)).save("masks/b.png")
    Path(name).write_text(legend)
    new_session("s.fm", "images", "--patch", 32)
    assert "1 scene passed over" in fieldmark("import", "s.fm", "masks").stderr
    assert human_labels("s.fm") == {48 + item: ALL[item] for item in range(32)}
    assert imported("masks/b.png") == human_labels("s.fm")
    simulate = ("simulate", "images", "--patch", 32, "--features", "color-lbp", "--budget", 2, "--truth", "masks")
    assert "rock (16)" in fieldmark(*simulate).stderr


@pytest.mark.parametrize(
    "values, heading, listed",
    [
        ([(110, 193, 228), (60, 16, 152), (254, 221, 58)], "colour", ["#6EC1E4", "#3C1098", "#FEDD3A"]),
        ([0, 101, 255], "id", [0, 101, 255]),
        ([[0] * 3, [101] * 3, [255] * 3], "id", [0, 101, 255]),
    ],
)
def test_a_jpeg_mask_has_the_classes_that_it_was_saved_with(values, heading, listed):
    def write_legend(cells):
        Path("classes.csv").write_text(f"name,{heading}\n" + "".join(f"{n},{c}\n" for n, c in zip(BANDS, cells)))

    write_scene("a.png")
    new_session("s.fm", "a.png", "--patch", 32)
    ragged = np.minimum((np.arange(192)[:, None] + np.arange(256) % 5) // 64, 2)
    Image.fromarray(np.uint8(values)[ragged]).save("a_mask.jpg", quality=50)
    assert "JPEG has changed this mask's values" in refusal("import", "s.fm", "a_mask.jpg")
    write_legend([0, 1, 2] if heading == "id" else ["#000000", "#010000", "#020000"])
    assert "over 16 apart" in refusal("import", "s.fm", "a_mask.jpg")
    write_legend(listed)
    assert imported("a_mask.jpg") == ALL
    result = json.loads(fieldmark("report", "copy.fm", "--truth", "a_mask.jpg", "--json").stdout)
    assert sorted(row["name"] for row in result["classes"]) == sorted(BANDS) and result["accuracy"] > 0.97


def test_a_tiff_may_hold_a_jpeg_mask():
    start()
    write_classes("exact.tif", 51 + 100 * ROWS)
    gdal.Translate("rough.tif", "exact.tif", creationOptions=["COMPRESS=JPEG", "JPEG_QUALITY=30"])
    assert "JPEG has changed" in refusal("import", "s.fm", "rough.tif")
    Path("classes.json").write_text('{"1": "sky", "151": "rock", "251": "grass"}')
    assert "as far from nodata" in refusal("import", "s.fm", "rough.tif")
    Path("classes.json").write_text('{"51": "sky", "151": "rock", "251": "grass"}')
    assert imported("rough.tif") == ALL


def test_scenes_in_class_folders_are_not_one_anothers_masks():
    for name in ("rock", "sky"):
        write_scene(f"sorted/{name}/a.png", classes=[name], width=64)
    new_session("s.fm", "sorted", "--patch", 32)
    Path("link").symlink_to("sorted")
    assert list(imported("link").values()) == ["rock"] * 4 + ["sky"] * 4


def test_shapes_in_pixels():
    write_scene("photo.png")
    new_session("s.fm", "photo.png", "--patch", 32)
    wanted = {0: "a", 1: "a", 47: "b"}
    shapes = [
        {"label": "a", "shape_type": "rectangle", "points": [[64, 32], [0, 0]]},
        {"label": "b", "shape_type": "circle", "points": [[240, 176], [250, 176]]},
    ]
    Path("labelme").mkdir()
    Path("labelme/photo.json").write_text(json.dumps({"shapes": shapes, "imagePath": "..\\photo.png"}, indent=2))
    coco = {
        "images": [{"id": 5, "file_name": "photo.png"}],
        "categories": [{"id": 1, "name": "a"}, {"id": 2, "name": "b"}],
        "annotations": [
            {"image_id": 5, "category_id": 1, "segmentation": [[0, 0, 64, 0, 64, 32, 0, 32]]},
            {"image_id": 5, "category_id": 2, "segmentation": [], "bbox": [230, 170, 20, 20]},
        ],
    }
    Path("coco.json").write_text(json.dumps(coco))
    boxes = [("a", (0, 0, 64, 32)), ("b", (230, 170, 250, 190))]
    write_boxes("down.geojson", boxes, lambda x, y: (x, y))
    write_boxes("up.geojson", boxes, lambda x, y: (x, -y))
    for path in ("labelme", "labelme/photo.json", "coco.json", "down.geojson", "up.geojson"):
        assert imported(path) == wanted, path
    vast = {"label": "a", "points": [[-1e308, 10.5], [1e308, 100], [-1e308, 100]]}
    Path("vast.json").write_text(json.dumps({"shapes": [vast], "imagePath": "photo.png"}))
    assert set(imported("vast.json").values()) <= {"a"}


CUTS = [("--patch", 16), ("--patch", 32), ("--patch", 32, "--stride", 16), ("--regions", 12), ("--regions", 20)]


@pytest.mark.parametrize("theirs, ours", [(0, 1), (1, 0), (3, 1), *large((2, 3), (1, 3), (3, 4), (4, 3))])
def test_labels_belong_to_the_ground(theirs, ours):
    start("theirs.fm", *CUTS[theirs])
    fieldmark("import", "theirs.fm", write_bands(), "--as", "ana")
    assert share_right("theirs.fm")[1] > 0.98
    start("s.fm", *CUTS[ours])
    items = len(table("export", "s.fm"))
    for path in ("theirs.fm", "theirs.csv", "theirs.gpkg"):
        if path != "theirs.fm":
            fieldmark("export", "theirs.fm", "-o", path, "--only", "human")
        imported(path)
        count, right = share_right("copy.fm")
        assert right > 0.98 and count > items * (0.4 if path == "theirs.csv" and theirs > 2 else 0.8), path
    imported("theirs.fm")
    assert {row["annotator"] for row in table("export", "copy.fm", "--only", "human")} == {"ana"}


def test_another_cut_brings_no_predictions_and_takes_back_no_correction():
    start("theirs.fm", "--patch", 64)
    import_labels("theirs.fm", {0: "sky", 4: "rock"})
    fieldmark("export", "theirs.fm", "-o", "theirs.csv")
    start()
    wanted = dict.fromkeys((0, 1, 8, 9), "sky") | dict.fromkeys((16, 17, 24, 25), "rock")
    assert imported("theirs.csv") == imported("theirs.fm") == wanted
    import_labels("copy.fm", {1: "cloud"})
    for path in ("theirs.csv", "theirs.fm"):
        assert "1 outdated row" in fieldmark("import", "copy.fm", path).stderr
    assert human_labels("copy.fm") == wanted | {1: "cloud"}


def test_the_parts_of_a_split_item_reach_another_cut():
    start("theirs.fm", "--patch", 64)
    fieldmark("classes", "theirs.fm", "add", "top", "bottom")
    events = [("mixed", None, None), ("part", 0, "0 2048"), ("part", 1, "2048 2048")]
    with closing(sqlite3.connect("theirs.fm")) as database, database:
        ((step, time),) = database.execute("SELECT max(id) + 1, max(time) FROM events")
        database.executemany(
            "INSERT INTO events (id, step, time, who, logged_by, item, kind, class, name) "
            "VALUES (?, ?, ?, 'ana', 'ana', 1, ?, ?, ?)",
            [(step + number, step, time, *event) for number, event in enumerate(events)],
        )
    start()
    assert imported("theirs.fm") == {2: "top", 3: "top", 10: "bottom", 11: "bottom"}


def test_a_small_item_does_not_label_a_much_larger_one():
    start("theirs.fm", "--patch", 16)
    import_labels("theirs.fm", {34: "bird"})
    start("s.fm", "--patch", 64)
    assert "1 item left" in fieldmark("import", "s.fm", "theirs.fm").stderr
    assert human_labels("s.fm") == {}


def test_exported_maps_do_not_come_back_as_labels():
    start("s.fm", "--regions", 16)
    fieldmark("import", "s.fm", "-", input="row,col,class\n30,30,sky\n100,30,rock\n160,30,grass\n")
    before = human_labels("s.fm")
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out")
    for path in ("map.tif", "map.gpkg"):
        fieldmark("export", "s.fm", "-o", path)
    for path in ("map.tif", "out", "out/masks", "out/masks/scene.png"):
        assert "mostly predictions" in refusal("import", "s.fm", path)
    ogr2ogr("-select", "class,class_id,confidence", "stripped.gpkg", "map.gpkg")
    assert imported("map.gpkg") == imported("stripped.gpkg") == before
    everything = {int(row["id"]): row["class"] for row in table("export", "s.fm")}
    assert imported("map.tif", "--force") == imported("out/masks", "--force") == everything


def test_the_model_learns_from_a_few_items_of_a_large_polygon():
    start("s.fm", "--patch", 8)
    import_labels("s.fm", {300: "rock", 700: "grass"})
    fieldmark("import", "s.fm", write_boxes("a.geojson", [("sky", (0, 0, 256, 64))]))
    assert len(human_labels("s.fm")) == 2 + 256
    with closing(sqlite3.connect("s.fm")) as database:
        reasons = dict(database.execute("SELECT reason, count(*) FROM events WHERE kind = 'label' GROUP BY 1"))
    assert reasons == {"import": 2 + 12, "stroke": 256 - 12}


def test_coordinates_under_any_heading_never_leave_a_sites_id_to_be_trusted():
    start()
    east, north = degrees(100, 70)
    for text in (
        f"ID,Latitude (deg),Longitude (deg),Class\n1,{north},{east},rock",
        f"id,gps_lat,gps_lon,class\n1,{north},{east},rock",
        "id,Easting (m),Northing (m),class\n1,501000,4599300,rock",
        "id,row,col,x,y,class\n1,2,2,501000,4599300,rock",
        "fieldmark_id,E,N,class\n19,501000,4599300,rock",
        "id,class,p,q\n19,rock,0.25,0.75",
        '{"id":3}\n{"id":19,"class":"rock"}\n{"id":4}',
    ):
        assert imported("-", input=text) == {19: "rock"}, text
    assert "may be a site's" in refusal("import", "s.fm", "-", input="id,E,N,class\n1,501000,4599300,rock")
    Path("r.csv").write_text(f'id,class,geometry\n1,rock,"c({east}, {north})"\n')
    assert "WKT" in refusal("import", "s.fm", "r.csv")
    assert imported("-", input="image,x,y,width,height,class\nscene.tif,0,0,64,32,a") == {0: "a", 1: "a"}
    assert imported("-", input="image,x,y,width,height,class\nscene.tif,9,9,256,192,a") == {0: "a"}


def test_sheets_and_layers_as_a_gis_saves_them():
    start()
    Path("a.csv").write_text("Survey,,\nx,y,class\n501000,4599300,rock\n")
    ogr2ogr("a.xlsx", "a.csv")
    assert imported("a.xlsx") == {19: "rock"}
    ogr2ogr("a.shp", write_bands(fields=lambda name: {"class": 7.0}))
    assert set(imported("a.shp").values()) == {"7"}
    assert "a list" in refusal("import", "s.fm", write_bands(fields=lambda name: {"class": [name]}))
    ogr2ogr("a.gpkg", write_bands())
    Path("legend.csv").write_text("id,class\n47,sky\n")
    ogr2ogr("-update", "a.gpkg", "legend.csv")
    assert imported("a.gpkg") == ALL
    metres = write_boxes("b.geojson", [("a", (0, 0, 32, 32))], lambda x, y: gdal.ApplyGeoTransform(NORTH_UP, x, y))
    assert imported(metres) == {0: "a"}


def test_coco_as_converters_write_it():
    start()

    def coco(width=256, **shape):
        images = [{"id": 5, "file_name": "scene.tif", "width": width, "height": 192}]
        shapes = [{"image_id": "5", "category_id": "1", **shape}]
        whole = {"images": images, "categories": [{"id": 1, "name": "a"}], "annotations": shapes}
        Path("coco.json").write_text(json.dumps(whole))
        return "coco.json"

    assert imported(coco(segmentation=[0, 0, 64, 0, 64, 32, 0, 32])) == {0: "a", 1: "a"}
    assert imported(coco(segmentation=[[]], bbox=[0, "0", "64.0", "32.0"])) == {0: "a", 1: "a"}
    assert "run-length" in refusal("import", "s.fm", coco(segmentation={"size": [192, 256], "counts": "a"}))
    assert "drawn on 640 by 192" in refusal("import", "s.fm", coco(640, bbox=[0, 0, 64, 32]))


def test_a_palette_for_display_hides_no_values():
    start()
    numbers = {item: str(item // 16 + 1) for item in range(48)}
    picture = Image.fromarray((ROWS + 1).astype(np.uint8))
    for path, palette in (("a.png", [0] * 768), ("a.tif", list(range(256)) * 3)):
        picture.putpalette(palette)
        picture.save(path)
        assert imported(path) == numbers
    Path("classes.csv").write_text("label\tclass_name\n1.0\tsky\n02\trock\n3\tgrass\n", encoding="utf-16")
    assert imported("a.png") == ALL
    assert "no class meets" in refusal("import", "s.fm", write_classes("void.tif", 0 * ROWS))


def test_letter_case_makes_no_second_class_in_the_truth():
    start()
    Path("a.csv").write_text("id,class\n0,Sky\n1,sky\n20,rock\n21,ROCK\n")
    boxes = [("Sky", (0, 0, 32, 32)), ("sky", (32, 0, 64, 32)), ("rock", (0, 64, 32, 96)), ("ROCK", (32, 64, 64, 96))]
    for truth in ("a.csv", write_boxes("a.geojson", boxes)):
        options = ("--patch", 32, "--features", "color-lbp", "--budget", 2, "--truth", truth)
        assert "2 classes: Sky (2), rock (2)" in fieldmark("simulate", "scene.tif", *options).stderr
