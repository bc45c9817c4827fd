"""What all formats share: concave polygons, faces that are there twice, and coordinates in the millions."""
import numpy as np
import pytest
from mesh_files import POLYGON_KINDS, binary_stl, mesh_3mf, model_3mf, package_3mf, ply, polygons
from model_io import TRIANGLE, Gltf, close, drawn, front_areas, png

TILT = np.linalg.qr(np.random.default_rng(2).normal(size=(3, 3)))[0]
SURVEY = np.array([512345.678, 5412345.678, 310.25])
CUBE = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
QUADS = [(1, 5, 7, 3), (4, 0, 2, 6), (5, 4, 6, 7), (0, 1, 3, 2), (3, 7, 6, 2), (0, 4, 5, 1)]
MTL = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\nnewmtl also red\nKd 1 0 0\nnewmtl glass\nd 0.5\n"


@pytest.mark.parametrize("kind", POLYGON_KINDS)
@pytest.mark.parametrize("teeth", [2, 1000])
def test_a_comb_in_any_plane_is_covered_exactly(load, kind, teeth):
    top = [(x + side, 3 - 2 * (x % 2), 0) for x in range(2 * teeth - 1) for side in (0, 1)]
    comb = np.array([(0, 0, 0), (2 * teeth - 1, 0, 0), *top[::-1]]) @ TILT
    areas = front_areas(load(polygons(kind, comb, [range(len(comb))]), name=kind).corners())
    assert np.linalg.norm(areas, axis=1).sum() == pytest.approx(4 * teeth - 1, rel=1e-4)


@pytest.mark.parametrize("kind", POLYGON_KINDS)
def test_a_concave_quad_is_cut_at_its_dent_wherever_that_comes(load, kind):
    dart = np.array([(0, 0, 0), (4, 0, 0), (1, 1, 0), (0, 4, 0)]) @ TILT
    upload = load(polygons(kind, dart, [np.roll(range(4), turn) for turn in range(4)]), name=kind)
    close(np.linalg.norm(front_areas(upload.corners()), axis=1), [2] * 8)


@pytest.mark.parametrize("kind", POLYGON_KINDS)
@pytest.mark.parametrize("place", [SURVEY, -SURVEY, [4000, 0, 0]])
def test_survey_coordinates_keep_their_detail(load, kind, place):
    points = np.random.default_rng(3).random((30, 3)) + place
    stray = [[0, 0, 0]]
    upload = load(polygons(kind, np.vstack([stray, points]), np.arange(1, 31).reshape(-1, 3)), name=kind)
    close(upload.corners(), points, 1e-6)


@pytest.mark.parametrize("kind", POLYGON_KINDS)
def test_an_ordinary_mesh_keeps_its_own_coordinates(load, kind):
    close(drawn(load(polygons(kind, np.add(TRIANGLE, 50), [(0, 1, 2)]), name=kind).mesh),
          np.add(TRIANGLE, 50), 0)


def test_a_large_soup_is_welded_exactly(load):
    random = np.random.default_rng(5)
    triangles = np.float32(random.random((20000, 3)))[random.integers(0, 20000, (15000, 3))]
    is_red = random.integers(0, 2, len(triangles))
    mesh = load(binary_stl(b"", np.where(is_red, 0xFC00, 0x8000), triangles), name="a.stl").mesh
    corners = np.column_stack([triangles.reshape(-1, 3), is_red.repeat(3)])
    close(np.column_stack([drawn(mesh), drawn(mesh, "colors")[:, 0]]), corners, 1e-7)
    assert len(mesh["positions"]) == len(np.unique(corners, axis=0))


@pytest.mark.parametrize("name, hub", [("a.obj", 4), ("text.ply", 0)])
def test_each_format_cuts_a_bent_polygon_from_its_own_corner(load, name, hub):
    points = np.array([(0, 0, 0), (2, 0, 0.25), (3, 2, 0), (1, 3, 0.25), (-1, 2, 0)])
    close(load(polygons(name, points, [range(5)]), name=name).corners()[::3], [points[hub]] * 3)


def test_a_bent_quad_is_cut_at_the_corner_that_is_dented_along_its_normal(load):
    """It looks convex along z, which is the nearest axis."""
    points = np.array([(0, 0, 0), (1, -0.125, -1), (2, 0, 0), (1, 4, -3)])
    close(load(polygons("text.ply", points, [range(4)]), name="a.ply").corners()[::3], [points[1]] * 2)


# ---- Twins ----

def sides(upload):
    """For each part: its triangles, and whether their backs are drawn."""
    return [(len(drawn(upload.made[part["mesh"]])) // 3,
             "double_sided" in upload.made[part["material"]]["flags"])
            for part in upload.model["parts"]]


def painted(load, points, **faces):
    load.save("a.mtl", MTL)
    return load("mtllib a.mtl\n" + polygons("a.obj", points, []) + "".join(
        f"usemtl {name.replace('_', ' ')}\n" + polygons("a.obj", [], each) for name, each in faces.items()),
        name="a.obj")


def backwards(faces):
    return [face[::-1] for face in faces]


@pytest.mark.parametrize("points", [CUBE, CUBE @ TILT * 1e-4, CUBE @ TILT + SURVEY,
                                    CUBE + np.random.default_rng(4).normal(0, 0.02, (8, 3))])
def test_twin_quads_show_only_their_fronts_though_they_are_cut_differently(load, points):
    upload = painted(load, points, red=QUADS, blue=backwards(QUADS))
    assert sides(upload) == [(12, False)] * 2 and len(upload.all("material")) == 2


@pytest.mark.parametrize("corners, dent", [(7, 1), (12, 0.4), (600, 1)])
def test_so_do_twin_polygons(load, corners, dent):
    angles = np.arange(corners) * 2 * np.pi / corners
    radii = np.resize([1, dent], corners)
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles), 0 * angles])
    upload = painted(load, points, red=[range(corners)], blue=backwards([range(corners)]))
    assert sides(upload) == [(corners - 2, False)] * 2


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_so_do_twins_that_differ_in_their_last_digit(load, size):
    random = np.random.default_rng(5)
    points = (random.uniform(0, 0.9, (300, 1, 3)) + np.array(TRIANGLE) @ TILT / 10).reshape(-1, 3)
    faces = np.arange(900).reshape(-1, 3)
    upload = painted(load, size * np.vstack([points, points + random.integers(-1, 2, (900, 3)) * 1e-5]),
                     red=faces, blue=backwards(faces + 900))
    assert sides(upload) == [(300, False)] * 2


def test_the_sides_of_a_small_solid_in_a_large_scene_are_no_twins(load):
    upload = painted(load, [*CUBE, *CUBE + 1e6], red=[*QUADS[::2], *np.add(QUADS, 8)], blue=QUADS[1::2])
    assert sides(upload) == [(18, True), (6, True)]


def test_the_other_faces_of_a_part_keep_their_backs(load):
    upload = painted(load, CUBE, red=QUADS, blue=backwards(QUADS[:1]))
    assert sides(upload) == [(10, True), (2, False), (2, False)] and len(upload.all("mesh")) == 3


def test_no_part_is_split_for_a_sliver(load):
    upload = painted(load, [*CUBE, (0.5, 1e-5, 0)], red=[*QUADS, (0, 4, 8)], blue=[(8, 4, 0)])
    assert sides(upload) == [(13, True), (1, False)]


def test_glass_is_not_seen_through_twice(load):
    assert sides(painted(load, CUBE, glass=QUADS + backwards(QUADS))) == [(24, False)]


def test_twins_that_look_alike_are_left(load):
    assert sides(painted(load, CUBE, red=QUADS, also_red=backwards(QUADS))) == [(12, True)] * 2


def test_solids_that_touch_are_left(load):
    upload = painted(load, np.vstack([CUBE, CUBE + [1, 0, 0]]), red=QUADS, blue=np.add(QUADS, 8))
    assert sides(upload) == [(12, True)] * 2


def test_a_floor_that_is_wound_at_random_has_no_twins(load):
    points = [(x, y, 0) for x in range(9) for y in range(9)]
    tiles = [(i, i + 9, i + 10, i + 1) for i in range(72) if i % 9 < 8]
    assert sides(painted(load, points, red=tiles[::3], blue=backwards(tiles[1::3] + tiles[2::3]))) == [
        (44, True), (84, True)]


def test_of_twins_with_the_same_normals_the_one_that_agrees_with_them_stays(load):
    upload = load(polygons("a.obj", TRIANGLE, []) + "vn 0 0 -1\nf 1//1 2//1 3//1\nf 3//1 2//1 1//1",
                  name="a.obj")
    close(front_areas(upload.corners()), [[0, 0, -0.5]])
    assert sides(upload) == [(1, True)]


TWO_FACED = {
    "a.stl": binary_stl(b"", [0xFC00, 0x801F], [TRIANGLE, TRIANGLE[::-1]]),
    "a.ply": ply("ascii", ("vertex", "float x, float y, float z", "", TRIANGLE), (
        "face", "list uchar int vertex_indices, uchar red, uchar green, uchar blue", "",
        [(3, 0, 1, 2, 255, 0, 0), (3, 2, 1, 0, 0, 0, 255)])),
    "a.3mf": package_3mf(model_3mf(
        '<m:colorgroup id="2"><m:color color="#FF0000"/><m:color color="#0000FF"/></m:colorgroup>'
        + mesh_3mf(triangles=['v1="0" v2="1" v3="2" pid="2" p1="0"',
                              'v1="2" v2="1" v3="0" pid="2" p1="1"'])))}


@pytest.mark.parametrize("name", TWO_FACED)
def test_twins_may_differ_only_in_their_colours(load, name):
    assert sides(load(TWO_FACED[name], name=name)) == [(2, False)]


def test_twins_are_found_across_nodes_and_in_each_instance(load):
    g = Gltf()
    front = g.mesh(material={"doubleSided": True})
    back = g.mesh(material={"doubleSided": True, "emissiveFactor": [1, 0, 0]}, indices=[2, 1, 0])
    for mesh, x in (front, 0), (back, 0), (front, 5), (back, 5), (front, 9):
        g.add("nodes", mesh=mesh, translation=[x, 0, 0])
    upload = load(g)
    assert sides(upload) == [(1, False)] * 4 + [(1, True)] and len(upload.all("mesh")) == 2


def test_the_two_sides_of_one_decal_are_left(load):
    g = Gltf()
    look = {"doubleSided": True, "alphaMode": "BLEND",
            "pbrMetallicRoughness": {"baseColorTexture": {"index": g.texture(png([[[255, 0, 0, 128]]]))}}}
    g.show({"POSITION": [*TRIANGLE, *TRIANGLE[::-1]], "TEXCOORD_0": [(i, 0) for i in range(6)]},
           material=look)
    assert sides(load(g)) == [(2, True)]


def test_a_gltfs_float_colours_may_run_to_255(load):
    mesh = load(Gltf().show({"COLOR_0": [(255, 188, 0, 51)] * 3})).mesh
    close(mesh["colors"], [(1, ((188 / 255 + 0.055) / 1.055) ** 2.4, 0, 0.2)] * 3)
