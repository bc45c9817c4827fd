"""3MF. The expected values follow its core, materials and production specifications."""
import os

import numpy as np
import pytest
from mesh_files import mesh_3mf, model_3mf, package_3mf
from model_kit import TRIANGLE, close, drawn, png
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


def test_lib3mf_is_loaded_only_for_a_file_that_needs_it(load):
    for name, content in ("a.obj", "v 0 0 0"), ("a.3mf", ASSEMBLY):
        load(content, name=name, env={**os.environ, "LD_DEBUG": "files"})
        assert ("lib3MF" in load.stderr) == (name == "a.3mf")


def test_what_is_not_read_is_a_warning(load):
    layers = '<m:multiproperties id="6" pids="2"><m:multi pindices="0"/></m:multiproperties>'
    assert "multi-properties" in load(package_3mf(model_3mf(layers + mesh_3mf())), name="a.3mf").warning


def test_a_package_that_unpacks_past_the_limit_is_refused_first(load):
    at = PAINTED.index(b"3D/a.png", PAINTED.index(b"PK\1\2")) - 22  # its size, in the zip's directory
    upload = load(PAINTED[:at] + (1 << 30).to_bytes(4, "little") + PAINTED[at + 4:], name="a.3mf",
                  env={**os.environ, "KILN_UNPACKED_MIB": "64"})
    assert upload.code == "limit" and "KILN_UNPACKED_MIB is 64" in upload.message


def test_a_broken_3mf_is_refused_with_the_cause(load):
    load.refuses(ASSEMBLY[:-40], "ZIP", name="a.3mf")
    for last, cause in (3, "index"), (0, "one vertex twice"):
        mesh = mesh_3mf(triangles=[f'v1="0" v2="1" v3="{last}"'])
        load.refuses(package_3mf(model_3mf(mesh)), cause, name="a.3mf")
    load.refuses(package_3mf(model_3mf(mesh_3mf(), attributes='xmlns:x="urn:x" requiredextensions="x"')),
                 "requires an extension", name="a.3mf", code="unsupported")
