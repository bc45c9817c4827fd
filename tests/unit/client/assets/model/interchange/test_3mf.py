"""3MF. The expected values follow its core, materials and production specifications."""
import os
import zipfile

import numpy as np
import pytest
from mesh_files import mesh_3mf, model_3mf, package_3mf
from model_io import TRIANGLE, close, drawn, png
from optics import to_srgb

CORNERS = 'v1="0" v2="1" v3="2"'
PICTURE = [[[255, 0, 0, 255]]]
PAINTS = ('<basematerials id="2"><base name="red" displaycolor="#FF3300"/>'
          '<base name="glass" displaycolor="#0000FF33"/></basematerials>'
          '<m:colorgroup id="3"><m:color color="#FF0000"/><m:color color="#00330080"/></m:colorgroup>'
          '<m:texture2d id="4" path="/3D/a.png" contenttype="image/png"'
          ' tilestyleu="mirror" tilestylev="clamp"/>'
          '<m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.75"/>'
          '</m:texture2dgroup>')
USES = "", 'pid="2" p1="1"', 'pid="3" p1="0" p2="1" p3="0"', 'pid="3" p1="1"', 'pid="5" p1="0" p2="1" p3="1"'
MESH = mesh_3mf('id="1" pid="2" pindex="0"', [f"{CORNERS} {use}" for use in (*USES, 'pid="2" p1="0"')])
PAINTED = package_3mf(model_3mf(PAINTS + MESH), {"3D/a.png": png(PICTURE)})
ASSEMBLY = package_3mf(model_3mf(
    mesh_3mf('id="1" name="blade"') + '<object id="2" name="fan"><components><component objectid="1"/>'
    '<component objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>'
    '<component p:path="/3D/hub.model" objectid="1"/></components></object>'
    + mesh_3mf('id="3" name="unused"'),
    '<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 7"/>'),
    {"3D/hub.model": model_3mf(mesh_3mf('id="1" name="hub"', points=2 * np.array(TRIANGLE)), "")})


def y_up(points):
    return np.array(points)[:, [0, 2, 1]] * [1, 1, -1]


@pytest.mark.parametrize("unit, metres", [
    ("", 1e-3), ("micron", 1e-6), ("millimeter", 1e-3), ("centimeter", 0.01), ("inch", 0.0254),
    ("foot", 0.3048), ("meter", 1)])
def test_any_unit_and_z_up_become_metres_and_y_up(load, unit, metres):
    upload = load(package_3mf(model_3mf(mesh_3mf(), attributes=unit and f'unit="{unit}"')), name="a.3mf")
    close(upload.corners() / metres, y_up(TRIANGLE))


def test_items_place_components_which_share_their_meshes(load):
    upload = load(ASSEMBLY, name="a.3MF")
    turned = [[5, 0, 0], [5, 1, 0], [4, 0, 0]]
    close(upload.corners(), y_up(np.vstack([TRIANGLE, turned, 2 * np.array(TRIANGLE)]) + [0, 0, 7]))
    assert [mesh["label"] for mesh in upload.all("mesh")] == ["blade", "hub"] and not upload.warnings


def test_triangles_have_base_materials_colours_or_textures(load):
    upload = load(PAINTED, name="a.3mf")
    red, glass, _, textured = upload.all("material")
    meshes = upload.all("mesh")
    assert [len(drawn(mesh)) // 3 for mesh in meshes] == [2, 1, 2, 1] and not upload.warnings
    close(to_srgb(np.array(red["base_color"])), [1, 0.2, 0, 1])
    close(glass["base_color"], [0, 0, 1, 0.2])
    assert (red["label"], glass["alpha_mode"]) == ("red", "blend")
    close(to_srgb(drawn(meshes[2], "colors")), [[1, 0, 0, 1], [0, 0.2, 0, 1], [1, 0, 0, 1]]
          + [[0, 0.2, 0, 1]] * 3)
    close(drawn(meshes[3], "uv0"), [[0, 1], [1, 0.25], [1, 0.25]])
    found = textured["base_color_map"]
    assert (found["texture"]["pixels"].tolist(), found["wrap_u"], found["wrap_v"]) == (PICTURE, "mirror",
                                                                                       "clamp")


def test_a_triangle_takes_from_its_object_what_it_does_not_say(load):
    mesh = mesh_3mf('id="1" pid="2" pindex="0"', [f'{CORNERS} p1="1"'])
    assert load(package_3mf(model_3mf(PAINTS + mesh)), name="a.3mf").material["label"] == "glass"
    mesh = mesh_3mf('id="1" pid="3" pindex="1"', [CORNERS, f'{CORNERS} p1="0" p2="1"'])
    colors = drawn(load(package_3mf(model_3mf(PAINTS + mesh)), name="a.3mf").mesh, "colors")
    close(colors[:, 0], [0, 0, 0, 1, 0, 1])


@pytest.mark.parametrize("written, instead", [
    ("<resources>", '<metadata name="BambuStudio:3mfVersion">1</metadata><resources>'),
    ("<resources>", '<metadata name="Title">R&D</metadata><metadata name="Title"/><resources>'),
    ("<resources>", "<x:a><x:b>text</x:b></x:a><resources>"),
    ('v3="2"/>', 'v3="2" slic3rpe:mmu_segmentation="4"><x:a><x:b/></x:a></triangle>'),
    ("</triangles>", '<triangle v1="0" v2="1" v3="1"/></triangles>'),
    ("<?xml", "\ufeff<?xml"), ("<build>", "\r\n<build>")])
def test_slips_of_slicers_change_nothing(load, written, instead):
    upload = load(package_3mf(model_3mf(mesh_3mf()).replace(written, instead)), name="a.3mf")
    close(upload.corners()[:3], y_up(TRIANGLE))
    assert not upload.warnings


@pytest.mark.parametrize("path, saved", [("/3d/A.PNG", "3D/a.png"), ("/3D/a%20b.png", "3D/a b.png"),
                                         ("/3D/a%20b.png", "3D/a%20b.png")])
def test_a_path_may_differ_in_case_or_be_escaped(load, path, saved):
    package = package_3mf(model_3mf(PAINTS.replace("/3D/a.png", path) + MESH), {saved: png(PICTURE)})
    assert load(package, name="a.3mf").all("texture")[0]["pixels"].tolist() == PICTURE


def test_a_package_may_be_zip64_and_in_an_archive(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        package = package_3mf(model_3mf(mesh_3mf()))
    with zipfile.ZipFile(path := load.save("things.zip", b""), "w") as archive:
        archive.writestr("a.3mf", package)
    close(load(path / "a.3mf").corners(), y_up(TRIANGLE))


def test_libzip_is_loaded_only_for_a_file_that_needs_it(load):
    for name, content in ("a.obj", "v 0 0 0"), ("a.3mf", ASSEMBLY):
        load(content, name=name, env={**os.environ, "LD_DEBUG": "files"})
        assert ("libzip" in load.stderr) == (name == "a.3mf")


def test_what_is_not_read_is_a_warning(load):
    layers = '<m:multiproperties id="6" pids="2"><m:multi pindices="0"/></m:multiproperties>'
    package = package_3mf(model_3mf(layers + mesh_3mf('id="1" pid="6" pindex="0"')))
    assert "multiproperties" in load(package, name="a.3mf").warning


def test_a_package_that_unpacks_past_the_limit_is_refused_first(load):
    at = PAINTED.index(b"3D/a.png", PAINTED.index(b"PK\1\2")) - 22  # its size, in the zip's directory
    upload = load(PAINTED[:at] + (1 << 30).to_bytes(4, "little") + PAINTED[at + 4:], name="a.3mf",
                  env={**os.environ, "KILN_UNPACKED_MIB": "64"})
    assert upload.code == "limit" and "KILN_UNPACKED_MIB is 64" in upload.message


def test_a_broken_3mf_is_refused_with_the_cause(load):
    load.refuses(ASSEMBLY[:-40], "ZIP", name="a.3mf")
    load.refuses(ASSEMBLY.replace(b"blade", b"spade"), "damaged", name="a.3mf")
    for resources, cause in [(mesh_3mf(triangles=['v1="0" v2="1" v3="3"']), "v3 is not the index"),
                             (mesh_3mf(points=[(0, "far", 0)]), 'y="far"'),
                             (mesh_3mf('id="2"'), 'no object "1"')]:
        load.refuses(package_3mf(model_3mf(resources)), cause, name="a.3mf")
    circle = '<object id="1"><components><component objectid="1"/></components></object>'
    load.refuses(package_3mf(model_3mf(circle)), "contains itself", name="a.3mf", code="limit")
    load.refuses(package_3mf(model_3mf(mesh_3mf(), attributes='xmlns:x="urn:x" requiredextensions="x"')),
                 "requires an extension", name="a.3mf", code="unsupported")
