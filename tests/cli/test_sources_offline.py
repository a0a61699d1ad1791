"""The GDAL module: it opens no connection, it is found from any prefix, and it may be absent."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from support.program import BUILD, PROGRAM, fieldmark
from support.sources import names, new, noise, write_images, write_raster


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def raster_vrt(source):
    return f"""<VRTDataset rasterXSize="32" rasterYSize="32"><VRTRasterBand dataType="Byte" band="1">
      <SimpleSource><SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"""


def test_no_input_opens_a_connection(listener):
    port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}/a"
    rasters = {
        "curl.vrt": raster_vrt(f"/vsicurl/{url}.tif"),
        "stream.vrt": raster_vrt(f"/vsicurl_streaming/{url}.tif"),
        "zip.vrt": raster_vrt(f"/vsizip//vsicurl/{url}.zip/a.tif"),
        "http.vrt": raster_vrt(f"{url}.tif"),
        "netcdf.vrt": raster_vrt(f'NETCDF:"{url}.nc":band'),
        "database.vrt": raster_vrt(f"PG:host=127.0.0.1 port={port} dbname=a table=a"),
        "disguised.tif": raster_vrt(f"/vsicurl/{url}.tif"),
        "service.tif": f"<GDAL_WMTS><GetCapabilitiesUrl>{url}</GetCapabilitiesUrl></GDAL_WMTS>",
    }
    masks = {
        "layer.xml": '<OGRVRTDataSource><OGRVRTLayer name="a">'
        f'<SrcDataSource>{url}.json</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>',
        "linked.geojson": json.dumps(
            {"type": "FeatureCollection", "crs": {"type": "link", "properties": {"href": url}}, "features": []}
        ),
    }
    for name, text in {**rasters, **masks}.items():
        Path(name).write_text(text)
    write_raster("good.tif", noise(32, 32))
    direct = {"env": {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}}

    said = fieldmark("new", "s.fm", ".", "--patch", 16, **direct).stderr
    assert f"{len(rasters)} broken files left out" in said
    fieldmark("new", "t.fm", f"/vsicurl/{url}.tif", code=1, **direct)
    for name in masks:
        fieldmark("new", "t.fm", "good.tif", "--patch", 16, "--mask", name, code=1, **direct)
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_a_name_that_means_something_to_gdal_is_still_a_file():
    write_raster("a.tif", noise(32, 32))
    os.rename("a.tif", "GTIFF_DIR:1:a.tif")
    new("GTIFF_DIR:1:a.tif", "--patch", 16)
    assert len(names()) == 4


def test_the_module_is_found_in_a_moved_prefix_and_only_its_formats_need_it():
    listed = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    options = {option["name"]: option["value"] for option in listed}
    program, modules = Path("prefix", options["bindir"], "fieldmark"), Path("prefix", options["libdir"], "fieldmark")
    program.parent.mkdir(parents=True)
    modules.mkdir(parents=True)
    shutil.copy(PROGRAM, program)
    os.symlink(program, "link")
    write_images("in", 2)
    write_raster("a.tif", noise(32, 32))

    def run(*arguments):
        return subprocess.run(["./link", "new", *arguments], capture_output=True, text=True)

    assert run("s.fm", "in").returncode == 0
    assert "a.tif: this format needs fieldmark's GDAL module" in run("t.fm", "a.tif", "--patch", "16").stderr
    shutil.copy(BUILD / "src/modules/gdal/fieldmark-gdal.so", modules)
    assert run("t.fm", "a.tif", "--patch", "16").returncode == 0
