"""Uses everything that the wheel bundles, as its user would. It needs only numpy, `kiln` on the PATH, and an
empty working folder."""
import struct
import subprocess
import zipfile
from pathlib import Path

import kiln
import numpy as np

PACKAGE = Path(kiln.__file__).resolve().parent
SQUARE_OBJ = "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv -1 1 0 1 0 0\nf 1 2 3 4\n"
SQUARE_3MF = """<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
<basematerials id="1"><base name="red" displaycolor="#FF0000"/></basematerials>
<object id="2" pid="1" pindex="0"><mesh><vertices><vertex x="-1" y="0" z="-1"/><vertex x="1" y="0" z="-1"/>
<vertex x="1" y="0" z="1"/><vertex x="-1" y="0" z="1"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3"/></triangles></mesh></object>
</resources><build><item objectid="2"/></build></model>"""
RELATIONSHIPS = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="0" Target="/square.model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"""


def command(*words, code=0):
    done = subprocess.run(["kiln", *words], capture_output=True, text=True)
    assert done.returncode == code and "Fontconfig" not in done.stderr, done


def expect_red(image):
    red, green, blue = map(int, image[len(image) // 2, len(image) // 2, :3])
    assert red > max(green, blue) + 50, (red, green, blue)


def draw_models():
    Path("square.obj").write_text(SQUARE_OBJ)
    with zipfile.ZipFile("game.pk3", "w") as archive:
        archive.write("square.obj")
    with zipfile.ZipFile("square.3mf", "w") as archive:
        archive.writestr("square.model", SQUARE_3MF)
        archive.writestr("_rels/.rels", RELATIONSHIPS)
    for model in ("square.obj", "game.pk3/square.obj", "square.3mf"):
        expect_red(kiln.render(model, size=(32, 32), environment=None).color)
        command("render", model, "-o", "out.png", "--size=32x32", "--env=none")
        expect_red(kiln.read_image("out.png"))


def read_images():
    tags = {256: 1, 257: 1, 258: 8, 262: 2, 273: 8, 277: 3, 279: 3}
    tiff = (b"II*\0" + struct.pack("<I3BxH", 12, 255, 0, 0, len(tags))
            + b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items()) + bytes(4))
    bc1 = b"DDS " + struct.pack("<7I44x2I4s20xI16x2HI", 124, 0x81007, 4, 4, 8, 0, 1, 32, 4, b"DXT1", 0x1000,
                                0xf800, 0, 0)
    for image in (tiff, bc1):
        expect_red(kiln.decode_image(image))


def draw_text(client):
    """The widths are those of an M in each of DejaVu's files, in 2048ths of an em."""
    for fields, units in (({}, 1767), ({"flags": "bold"}, 2038), ({"flags": "mono"}, 1233),
                          ({"font": client.find_font("serif")}, 2097)):
        width = client.measure("M" * 20, size_px=64, **fields).width
        assert abs(width / 20 - 64 * units / 2048) < 0.5, (fields, width)
    view = kiln.View(client.target(64, 64), kiln.look_at((0, 0, 1)), outputs="color")
    assert np.ptp(client.render(kiln.Text("M", size_px=48), view).color[..., 0]) > 100
    mapped = Path(f"/proc/{client.status()['pid']}/maps").read_text().splitlines()
    assert {str(PACKAGE) in line for line in mapped if line.endswith(".ttf")} == {True}


def run_suite():
    model = Path("models/square.obj")
    model.parent.mkdir()
    model.write_text(SQUARE_OBJ)
    command("test", "models", "--update")
    command("test", "models")
    model.write_text(SQUARE_OBJ.replace(" 1 0 0\n", " 0 1 0\n"))
    command("test", "models", code=1)


draw_models()
read_images()
with kiln.connect(flags="private") as private:
    draw_text(private)
run_suite()
