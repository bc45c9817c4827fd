"""OBJ's statements and STL's two encodings, as programs really write them."""
import numpy as np
import pytest
from mesh_files import binary_stl, polygons
from model_io import TRIANGLE, close, drawn, png
from optics import to_srgb

VERTICES = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
RICH_OBJ = ("mtllib paint.mtl\no one\n" + VERTICES + "v 2 2 0 200 40 40\nv .4 .4 0 1 0 0 1\n"
            "vt 0 1\nvn 0 0 1\ng a b\nusemtl my paint\nf 1/1/1 2/1/1 4//1 3/1 \\\n -1 # lid\n"
            "usemtl back\nf 5 3 4 2 1\nl 1 2 3\np 4\n")


def obj(load, text):
    return load(text, name="a.obj")


@pytest.mark.parametrize("text", [
    VERTICES + "f 1 2 3 # lid", VERTICES + "f 1 2 3#lid\n", VERTICES + "f 1/1/1 2/2/1 3/3/1\nvn 0 0 1\n",
    VERTICES + "vt 0\nvn 0 0 1\nf 1/0/0 2/1/1 3/1/1", VERTICES + "f 1// 2/ 3//", VERTICES + "f -3 -2 -1",
    VERTICES + "f 1 \\\r\n 2 \\ \n3", "# C:\\models\\\n" + VERTICES + "f 1 2 3", "f 1 2 3\n" + VERTICES,
    "v .0 -.0 +0.\nv .1e1 0 0 0.5\nv 0 100E-002 0,0\nf 1 2 3",
    "v 0.0, 0.0, 0.0\nv 1.0, 0, 0\nv 0, 1, 0\nf 1 2 3",
    (VERTICES + "f 1 2 3").replace(" ", "\u00a0"), (VERTICES + "f 1 2 3").replace(" ", "\t").upper(),
    (VERTICES + "f 1 2 3").encode().replace(b" ", b"\xa0"), VERTICES + "\ufefff 1 2 3\n\0\0\x1a",
    VERTICES + "v nan 0 0\ns 1\nvp 1\nf\nf 1 2 3"])
def test_one_triangle_however_it_is_written(load, text):
    upload = obj(load, text)
    close(upload.corners(), TRIANGLE)
    assert not upload.warnings


@pytest.mark.parametrize("text, cause", [
    (VERTICES + "f 0 1 2", "counted from 0"), (VERTICES + "v 1 x 1\nf 1 2 3", 'line 4, "v 1 x 1"'),
    (VERTICES + "vn 0 0 1\nf 1//1 2//1 3//7", "line 5 names vn 7"),
    (VERTICES + "f 1 2 3\ncstype bezier\ncurv 0 1 1 2 3", "free-form")])
def test_a_slip_that_leaves_the_triangle_whole_is_a_warning(load, text, cause):
    upload = obj(load, text)
    close(upload.corners(), TRIANGLE)
    assert cause in upload.warning


@pytest.mark.parametrize("text, cause", [
    (VERTICES + "\nf 1 2 4", "line 5 has the index 4, but there are only 3"),
    (VERTICES + "f 1 2 99999999999999999999", "only 3 vertices"), (VERTICES + "f 0 2 3", "counted from 1"),
    (VERTICES + "f 1 2 -4", "names no vertex"), (VERTICES + "f 1 2 3.5", 'line 4, "f 1 2 3.5"'),
    (VERTICES + "v 1 2\nf 1 2 4", 'line 4, "v 1 2", needs three'), ("v 1;2;3", "needs three"),
    (VERTICES + "v 1 1e99 1\nf 1 2 4", "vertex 4 has a number that is not finite"), ("<html>", "no faces")])
def test_a_broken_obj_is_refused_with_the_cause(load, text, cause):
    load.refuses(text, cause, name="a.obj")


def test_numbers_are_read_as_python_reads_them(load):
    random = np.random.default_rng(1)
    values = random.normal(size=3000) * 10.0 ** random.integers(-30, 30, 3000)
    texts = [format(value, f".{random.integers(0, 25)}{random.choice(list('efgE'))}") for value in values]
    points = obj(load,
                 "".join("v %s %s %s\n" % (*texts[i:i + 3],) for i in range(0, 3000, 3))).mesh["positions"]
    assert points.ravel().tolist() == np.float32([float(text) for text in texts]).tolist()


def test_parts_and_nodes_follow_objects_groups_and_materials(load):
    load.save("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\n")
    statements = ["", "usemtl RED # a comment", "o Left Wing", "g arm hand",
                  "g arm hand\nusemtl Material\u00a0#2"]
    upload = obj(load, "mtllib a.mtl\n" + VERTICES + "".join(f"{line}\nf 1 2 3\n" for line in statements))
    parts, nodes = upload.model["parts"], upload.model["nodes"]
    assert [(nodes[part["node"] - 1]["name"], upload.made[part["material"]].get("label", ""))
            for part in parts] == [
        ("defaultobject", ""), ("defaultobject", "red"), ("Left", "red"), ("arm hand", "red"),
        ("arm hand", "Material #2")]
    assert [mesh["label"] for mesh in upload.all("mesh")][2:] == ["Left", "arm hand", "Material\u00a0#2"]


def test_vertices_alone_are_a_cloud_for_each_object(load):
    upload = obj(load, "o one\nv 1 2 3\nv nan nan nan\no two\nv 4 5 6 1 0 0\n")
    assert [(mesh["label"], mesh["primitive"], "colors" in mesh) for mesh in upload.all("mesh")] == [
        ("one", "points", False), ("two", "points", True)]
    close(upload.corners(), [[1, 2, 3], [4, 5, 6]])


def test_so_is_a_large_object_that_no_face_uses_beside_one_with_faces(load):
    points = "v 1 2 3\n" * 100
    upload = obj(load, f"o cloud\n{points}o stray\nv 9 9 9\no lender\n{points}{VERTICES}o mesh\nf -3 -2 -1")
    assert [mesh["label"] for mesh in upload.all("mesh")] == ["mesh", "cloud"]
    close(upload.corners(), TRIANGLE + [[1, 2, 3]] * 100)


@pytest.mark.parametrize("color", ["1 0.2 0", "1 0.2 0 0.5", "255 51 0", "255 51 0 255", "65535 13107 0",
                                   "1.5 0.2 -1"])
def test_vertex_colours_on_any_scale(load, color):
    colors = obj(load, VERTICES.replace("\n", f" {color}\n") + "f 1 2 3").mesh["colors"]
    close(to_srgb(colors), [[1, 0.2, 0, 1]] * 3)


def test_a_material_colour_may_run_to_255(load):
    load.save("a.mtl", "newmtl m\nKd 255 51 0\nKs 51 51 51\nNs 9")
    material = obj(load, "mtllib a.mtl\nusemtl m\n" + VERTICES + "f 1 2 3").material
    close(material["base_color"] + material["specular_color"], [1, 0.2, 0, 1, 0.2, 0.2, 0.2])


@pytest.mark.parametrize("header", ["", "mtllib a.mtl\nusemtl m\n"])
@pytest.mark.parametrize("between", ["", "g other\n"])
def test_vertices_without_colours_look_as_in_a_file_with_none(load, header, between):
    def first_color(more):
        upload = obj(load, header + VERTICES + "f 1 2 3\n" + more)
        part = upload.model["parts"][0]
        mesh, material = upload.made[part["mesh"]], upload.made[part["material"]]
        return mesh.get("colors", [1])[0] * np.array(material["base_color"])

    load.save("a.mtl", "newmtl m\nKd 0.5 0.25 1")
    close(first_color(between + VERTICES.replace("0\n", "1 1 0 0\n") + "f 4 5 6"), first_color(""))


def test_a_face_without_normals_or_coordinates_takes_none_from_the_others(load):
    load.save("a.png", png([[1]]))
    load.save("a.mtl", "newmtl m\nmap_Kd a.png")
    mesh = obj(load, "mtllib a.mtl\nusemtl m\n" + VERTICES + "v 0 0 1\nvt 0.5 0.25\nvn 0 0.6 0.8\n"
               "f 1/1/1 2/1/1 3/1/1\nf 1 3 4").mesh
    close(drawn(mesh, "normals"), [[0, 0.6, 0.8]] * 3 + [[1, 0, 0]] * 3)
    close(drawn(mesh, "uv0")[:3], [[0.5, 0.75]] * 3)


# ---- STL ----

SOLID = polygons("a.stl", TRIANGLE, [(0, 1, 2)])
MAGICS, MESHLAB = b"STL COLOR=\x00\x33\xff\xff", b"COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f"


@pytest.mark.parametrize("content", [
    SOLID.replace("\n", " ").replace("facet outer", "facet normal 0 0 1 outer"), SOLID.replace("\n", "\r"),
    SOLID.replace(" ", "\u00a0"), SOLID.replace("solid", "solid vertex 1 of the facet"),
    SOLID.replace("endsolid", "end solid a"),
    SOLID.replace("facet\no", "facet normal -nan(ind) 1.#QNAN 0\no"),
    binary_stl(b"", [0]).replace(b"\1\0\0\0", bytes(4))])
def test_one_facet_however_it_is_written(load, content):
    close(load(content, name="a.stl").corners(), TRIANGLE)


def test_each_solid_is_a_part(load):
    upload = load("\n".join(SOLID.replace("solid", "solid " + name) for name in ("One", "two more")),
                  name="a.stl")
    assert [mesh["label"] for mesh in upload.all("mesh")] == ["one", "two"]


@pytest.mark.parametrize("title, bits, colors", [
    (MAGICS, [0x001F, 0x7C00, 0x83E0], [[1, 0, 0], [0, 0, 1], [0, 0.2, 1]]),
    (MAGICS, [0, 0], [[0, 0.2, 1]] * 2), (MAGICS, [0x801F], [[0, 0.2, 1]]),
    (MESHLAB, [0x801F, 0x83E0], [[1, 0, 0], [0, 1, 0]]),
    (b"VisCAM", [0xFC00, 0x801F, 0x001F], [[1, 0, 0], [0, 0, 1], [0.6] * 3])])
def test_facets_have_the_colours_that_their_program_means(load, title, bits, colors):
    upload = load(binary_stl(title, bits), name="a.stl")
    own = drawn(upload.mesh, "colors")[::3] if "colors" in upload.mesh else np.ones((len(bits), 4))
    close(to_srgb(own * upload.material["base_color"])[:, :3], colors)


@pytest.mark.parametrize("title, bits", [(b"any", 0x2020), (MESHLAB, 0)])
def test_other_bits_are_no_colour(load, title, bits):
    upload = load(binary_stl(title, [bits]), name="a.stl")
    assert "colors" not in upload.mesh and upload.material == load(SOLID, name="a.stl").material


@pytest.mark.parametrize("content, cause", [
    (SOLID.replace("1 0 0", "1 x 0"), 'line 5 has "x"'),
    (SOLID.replace("vertex 1 0 0", ""), "has 2 vertices"),
    (SOLID + "\n" + SOLID[:-20], "cut off"), ("<html>", "no solid"),
    (binary_stl(b"", [0, 0], [TRIANGLE, np.full((3, 3), np.nan)]),
     "triangle 2 has a number that is not finite")])
def test_a_broken_stl_is_refused_with_the_cause(load, content, cause):
    load.refuses(content, cause, name="a.stl")
