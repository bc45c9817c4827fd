"""PLY as scanners and their tools write it. Its types and its refusals are in test_other_formats.py."""
import numpy as np
import pytest
from mesh_files import ENCODINGS, ply, ply_vertices
from model_io import TRIANGLE, close, drawn, front_areas, png
from optics import to_srgb

FACE = "face", "list uchar int vertex_indices", "B3i", [(3, 0, 1, 2)]
STRIPS = "tristrips", "list int int vertex_indices", "9i", [(8, 0, 1, 2, 3, -1, 1, 3, 2)]
SPLATS = ("vertex", ", ".join("float " + name for name in "x y z f_dc_0 f_dc_1 f_dc_2 opacity".split()), "7f",
          [(1, 2, 3, 1, 0, -9, 2), (4, 5, 6, 0, 0, 0, -8)])


def textured(encoding):
    faces = ("face", "list uchar int vertex_indices, list uchar float texcoord, int texnumber", "B3iB6fi",
             [(3, 0, 1, 2, 6, *[u] * 6, number) for u, number in [(0.25, 1), (0.5, 0), (0, -1), (0.75, 1)]])
    return ply(encoding, ply_vertices(TRIANGLE), faces,
               comment="TextureFile a.png\ncomment TextureFile b c.png")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_texture_has_the_faces_of_its_number(load, encoding):
    load.save("a.png", png([[[1, 1, 1, 255]]]))
    load.save("b c.png", png([[[2, 2, 2, 255]]]))
    upload = load(textured(encoding), name="a.ply")
    *mapped, plain = upload.all("material")
    assert [each["base_color_map"]["texture"]["pixels"][0, 0, 0] for each in mapped] == [1, 2]
    assert [drawn(mesh, "uv0")[::3, 0].tolist() for mesh in upload.all("mesh")[:2]] == [[0.5], [0.25, 0.75]]
    assert "base_color_map" not in plain and not upload.warnings


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_splats_that_can_be_seen_are_unlit_points_in_their_colours(load, encoding):
    upload = load(ply(encoding, SPLATS), name="a.ply")
    close(upload.corners(), [[1, 2, 3]])
    close(to_srgb(upload.mesh["colors"]), [[0.5 + 0.5 / np.sqrt(np.pi), 0.5, 0, 1]])
    assert upload.material["shading"] == "unlit"


def test_compressed_splats_are_refused_as_such(load):
    load.refuses(ply("ascii", ("vertex", "uint packed_position", "", [(1,)])), "compressed", name="a.ply",
                 code="unsupported")


@pytest.mark.parametrize("kind, color", [
    ("float", (1, 0.2, 0)), ("float", (255, 51, 0)), ("int", (255, 51, 0)), ("ushort", (255, 51, 0)),
    ("ushort", (65535, 13107, 0))])
def test_colours_of_vertices_and_faces_on_any_scale(load, kind, color):
    def colored(element):
        name, properties, _, rows = element
        return name, f"{properties}, {kind} red, {kind} green, {kind} blue", "", [(*row, *color)
                                                                                  for row in rows]

    vertices = ply_vertices(TRIANGLE)
    for elements in (colored(vertices), FACE), (vertices, colored(FACE)):
        close(to_srgb(load(ply("ascii", *elements), name="a.ply").mesh["colors"]), [[1, 0.2, 0, 1]] * 3)


def test_strips_keep_their_winding(load):
    upload = load(ply("ascii", ply_vertices([*TRIANGLE, (1, 1, 0)]), STRIPS), name="a.ply")
    close(front_areas(upload.corners()), [[0, 0, 0.5]] * 3)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("space", ["\u00a0".encode(), b"\xa0", "\u202f".encode()])
def test_a_header_may_have_non_breaking_spaces(load, encoding, space):
    header, end, body = ply(encoding, ply_vertices(TRIANGLE), FACE).partition(b"end_header")
    header = header.replace(b" ", space).replace(b"\n", space + b"\n" + space)
    close(load(header + end + space + body, name="a.ply").corners(), TRIANGLE)


def test_any_other_kind_of_space_is_refused(load):
    content = ply("ascii", ply_vertices(TRIANGLE), FACE).replace(b"element f", "element\u2009f".encode())
    load.refuses(content, "not understood", name="a.ply")


def test_rows_of_text_are_not_thrown_out_of_step(load):
    whole = ply("ascii", ply_vertices(TRIANGLE), FACE)
    for old, new in [(b"1 0 0\n", b"comment more\n1 0 0\n\n"), (b"1 0 0\n", b"1\n0 0\n"),
                     (b"0 0 0\n", b"0 0 0 ")]:
        close(load(whole.replace(old, new), name="a.ply").corners(), TRIANGLE)
    spare = load(whole.replace(b"1 0 0\n", b"1 0 0 9\n"), name="a.ply")
    close(spare.corners(), TRIANGLE)
    assert "more values" in spare.warning
    load.refuses(whole.replace(b"1 0 0\n", b"1.0 0.0\n"), "vertex 1 ends before its z", name="a.ply")
