"""OBJ with MTL, PLY, STL, Collada and FBX."""
import numpy as np
import pytest
from mesh_files import ENCODINGS, binary_stl, ply, ply_vertices
from model_io import TRIANGLE, close, drawn, front_areas, png

OBJ = ("mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 0.75\nvn 0 0 1\n"
       "usemtl my paint\nf 1/1/1 2/2/1 3/3/1\n")
RED = [[[255, 0, 0, 255]]]
LINEAR_128 = 0.2158605


def painted(load, lines, **images):
    for name, pixels in images.items():
        load.save(name + ".png", png(pixels))
    load.save("paint.mtl", "newmtl other\nKd 0 0 1\nnewmtl my paint\n" + lines + "\nnewmtl last\nKd 0 1 0\n")
    return load(OBJ, name="model.obj")


def test_obj_has_a_phong_material_and_its_v_is_turned_down(load):
    lines = "Kd 1 0.5 0\nKs 1 0.5 0.25\nNs 24\nKe 2\nd 0.75\nmap_Kd a.png\nmap_Ks a.png\nmap_Ns a.png"
    upload = painted(load, lines, a=RED)
    material = upload.material
    assert (material["shading"], material["alpha_mode"], material["shininess"]) == ("phong", "blend", 24)
    assert (material["base_color"], material["emissive"]) == ([1, 0.5, 0, 0.75], [2, 2, 2])
    close(material["specular_color"], [1, 0.5, 0.25])
    maps = [material[name + "_map"] for name in ("base_color", "specular_color", "specular")]
    assert [found["texture"].get("format", "srgba8") for found in maps] == ["srgba8", "srgba8", "rgba8"]
    close(upload.corners(), TRIANGLE)
    close(drawn(upload.mesh, "uv0"), [[0, 1], [1, 1], [0, 0.25]])


@pytest.mark.parametrize("lines, expected", [
    ("Tr 0.25", {"base_color": [1, 1, 1, 0.75]}),
    ("d 1\nTr 1", {"base_color": [1, 1, 1, 1], "alpha_mode": None}),
    ("Ks 1 1 1\nNs 50\nillum 1", {"specular_color": None}),
    ("Kd 0 0 0\nmap_Kd a.png", {"base_color": [1, 1, 1, 1]}),
    ("\tkd 0,5 0,25 1 # blue  ", {"base_color": [0.5, 0.25, 1, 1]}),
    ("Pr 0.25\nPm 1\nPs 0.5\nPc 0.75\nPcr 0.125\naniso 0.5\nanisor 0",
     {"shading": None, "roughness": 0.25, "metallic": 1, "sheen_color": [0.5] * 3, "clearcoat": 0.75,
      "clearcoat_roughness": 0.125, "anisotropy": 0.5}),
])
def test_mtl_keys(load, lines, expected):
    upload = painted(load, lines, a=RED)
    assert {name: upload.material.get(name) for name in expected} == expected and not upload.warnings


def test_map_options_come_before_a_name_with_spaces(load):
    upload = painted(load, "map_Kd -blendu off -s 2 3 1 -o 0.5 0.25 -mm 0 1 -clamp on 1 a.png",
                     **{"1 a": RED})
    found = upload.material["base_color_map"]
    assert found["transform"] == [2, 0, 0, 3, 0.5, -2.25] and found["wrap_u"] == found["wrap_v"] == "clamp"
    assert found["texture"]["pixels"].tolist() == RED


def test_a_bump_map_of_normals_is_sent_as_it_is(load):
    upload = painted(load, "map_Bump -bm 0.5 a.png", a=[[[128, 128, 255, 255]]])
    assert upload.material["normal_map"]["texture"]["pixels"].tolist() == [[[128, 128, 255, 255]]]
    assert upload.material["normal_scale"] == 0.5
    close(upload.mesh["tangents"], [[1, 0, 0, 1]] * 3)


@pytest.mark.parametrize("channels", [1, 3])
def test_a_grey_bump_map_becomes_normals_that_lean_downhill(load, channels):
    heights = np.add.outer([0, 17, 34], [0, 51, 102])  # it rises to the right, and down the picture
    pixels = painted(load, "bump a.png", a=np.dstack([heights] * channels).squeeze()).texture["pixels"]
    normal = np.array([-4 * 51 / 255, 4 * 17 / 255, 1])
    close(pixels[1, 1, :3] / 127.5 - 1, normal / np.linalg.norm(normal), 0.005)


@pytest.mark.parametrize("opacity", [[[0, 102]], [[[9, 9, 9, 0], [9, 9, 9, 102]]]])
def test_an_opacity_map_becomes_the_alpha_of_the_colour(load, opacity):
    upload = painted(load, "map_Kd a.png\nmap_d b.png", a=RED, b=opacity)
    assert upload.texture["pixels"].tolist() == [[[255, 0, 0, 0], [255, 0, 0, 102]]]
    assert upload.material["alpha_mode"] == "blend"


def test_a_colour_map_that_is_its_own_opacity_keeps_its_alpha(load):
    upload = painted(load, "map_Kd a.png\nmap_d A.PNG", a=[[[1, 2, 3, 100]]])
    assert upload.texture["pixels"].tolist() == [[[1, 2, 3, 100]]]


def test_roughness_and_metallic_maps_share_a_texture(load):
    material = painted(load, "map_Pr a.png\nmap_Pm b.png", a=[[10]], b=[[20]]).material
    assert material["metallic_roughness_map"]["texture"]["pixels"][0, 0, 1:3].tolist() == [10, 20]
    assert (material["roughness"], material["metallic"]) == (1, 1)


@pytest.mark.parametrize("named, saved", [
    ("Looks\\My Paint.MTL", "looks/my paint.mtl"),
    ("a.mtl b.mtl", "b.mtl"),
    ("old name.mtl", "model.mtl"),
])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_obj_and_mtl_are_read_as_people_save_them(load, named, saved, ending):
    load.save(saved, "\ufeffnewmtl my paint\nKd 1 0 0\n".replace("\n", ending))
    upload = load("\ufeff" + OBJ.replace("paint.mtl", named).replace("\n", ending), name="model.OBJ")
    assert upload.material["base_color"] == [1, 0, 0, 1] and not upload.warnings
    close(upload.corners(), TRIANGLE)


def test_what_an_obj_lacks_is_a_warning(load):
    assert "paint.mtl was not found" in load(OBJ, name="model.obj").warning
    assert "gone.png was not found" in painted(load, "map_Kd gone.png\nmap_Ke gone.png").warning
    assert '"Kd red" in material my paint' in painted(load, "Kd red").warning
    assert "material stone" in load(OBJ.replace("my paint", "stone"), name="model.obj").warning


def test_obj_lines_points_and_polygons_become_their_own_parts(load):
    upload = load("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nl 1 2 3\np 4\n", name="model.obj")
    triangles, lines, points = upload.all("mesh")
    assert triangles["vertex_count"] == 4 and "normals" not in triangles
    close(front_areas(drawn(triangles)).sum(0), [0, 0, 1])
    close(drawn(lines), [[0, 0, 0], [1, 0, 0], [1, 0, 0], [1, 1, 0]])
    close(drawn(points), [[0, 1, 0]])


ONE_FACE = "face", "list uchar int vertex_indices", "B3i", [(3, 0, 1, 2)]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_reads_every_type_and_skips_what_it_does_not_know(load, encoding):
    vertices = ("vertex", "char flag, double x, short y, float z, uchar red, uchar green, uchar blue, "
                "int nx, uint ny, ushort nz", "bdhf3BiIH",
                [(10, x + 0.5, -y, z, 255, 128, 0, -1, 0, 0) for x, y, z in TRIANGLE])
    upload = load(ply(encoding, vertices, ("extra", "list uchar short stuff", "B2h", [(2, 7, 7)]),
                      ("face", "list uchar int vertex_indices", "B3i", [(3, 2, 0, 1)])), name="model.ply")
    close(upload.corners(), [[0.5, -1, 0], [0.5, 0, 0], [1.5, 0, 0]])
    close(upload.mesh["colors"], [[1, LINEAR_128, 0, 1]] * 3)
    close(upload.mesh["normals"], [[-1, 0, 0]] * 3)
    assert upload.material["base_color"] == [1, 1, 1, 1]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_ply_without_faces_is_a_cloud_less_the_points_that_were_not_seen(load, encoding):
    content = ply(encoding, ply_vertices([(1, 2, 3), (np.nan,) * 3, (4, 5, 6)]))
    mesh = load(content.replace(b"\n", b"\r\n", 8), name="model.ply").mesh
    assert mesh["primitive"] == "points"
    close(drawn(mesh), [[1, 2, 3], [4, 5, 6]])


def test_ply_faces_may_have_their_own_colours_and_texture_coordinates(load):
    load.save("skin.png", png(RED))
    properties = "list uchar int vertex_index, list uchar float texcoord, uchar red, uchar green, uchar blue"
    faces = "face", properties, "", [(3, 0, 1, 2, 6, 0, 0, 1, 0, 0, 0.75, 0, 255, 0)]
    edges = "edge", "int vertex1, int vertex2", "", [(2, 1)]
    content = ply("ascii", ply_vertices(TRIANGLE), faces, edges, comment="TextureFile skin.png")
    upload = load(content, name="model.ply")
    triangles, lines = upload.all("mesh")
    close(drawn(triangles, "uv0"), [[0, 1], [1, 1], [0, 0.25]])
    close(drawn(triangles, "colors"), [[0, 1, 0, 1]] * 3)
    close(drawn(lines), [[0, 1, 0], [1, 0, 0]])
    assert upload.texture["pixels"].tolist() == RED


def test_concave_ply_polygons_are_covered_exactly(load):
    random = np.random.default_rng(4)
    for count in range(4, 24):
        angles, radii = np.arange(count) * 2 * np.pi / count, random.uniform(0.1, 1, count)
        star = np.column_stack([radii * np.cos(angles), radii * np.sin(angles), np.zeros(count)])
        face = "face", "list uchar int vertex_indices", "", [(count, *range(count))]
        areas = front_areas(load(ply("ascii", ply_vertices(star), face), name="model.ply").corners())[:, 2]
        assert len(areas) == count - 2 and areas.min() >= 0
        close(areas.sum(), (radii * np.roll(radii, 1)).sum() * np.sin(2 * np.pi / count) / 2)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_ply_that_is_cut_off_anywhere_is_refused(load, encoding):
    whole = ply(encoding, ply_vertices(TRIANGLE), ONE_FACE)
    cuts = [load.save(f"{length}.ply", whole[:length]) for length in range(3, len(whole) - 1)]
    assert all(upload.code == "file" and "cut off" in upload.message for upload in load.many(cuts))


def test_a_broken_ply_is_refused_with_the_cause(load):
    whole = ply("ascii", ply_vertices(TRIANGLE), ONE_FACE)
    for old, new, words in [(b"0 1 2", b"0 1 3", "face 0 uses vertex 3"),
                            (b"1 0 0", b"1 x 0", 'vertex 1 has "x" for its y'),
                            (b"float y", b"real y", '"property real y"'),
                            (b"float y", b"float w", "no x, y and z"),
                            (b"vertex 3", b"vertex 4000000000", "too short")]:
        load.refuses(whole.replace(old, new), words, name="model.ply")


TEXT_STL = ("solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
            "endloop\nendfacet\nendsolid a\n")
BINARY_STL = binary_stl(b"solid, though binary", [0])


@pytest.mark.parametrize("content", [TEXT_STL, TEXT_STL.upper(), BINARY_STL, BINARY_STL + b"\0\0"])
def test_stl_is_flat_shaded(load, content):
    upload = load(content, name="model.stl")
    close(upload.corners(), TRIANGLE)
    assert "normals" not in upload.mesh


def test_an_stl_that_is_cut_off_is_refused(load):
    load.refuses(TEXT_STL[:-11], "cut off", name="model.stl")
    load.refuses(BINARY_STL[:-1], "133 bytes", "has 134", name="model.stl")


COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 2 0 0 0 4 6</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
<node id="one"><instance_geometry url="#g"/></node>
<node id="two"><translate>0 0 2</translate><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>
"""

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
}
GlobalSettings: {
 Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",50
 }
}
Objects: {
 Geometry: 1, "Geometry::", "Mesh" {
  Vertices: *9 {
   a: 0,0,0,2,0,0,0,4,6
  }
  PolygonVertexIndex: *3 {
   a: 0,1,-3
  }
 }
 Model: 2, "Model::one", "Mesh" {
 }
 Model: 3, "Model::two", "Mesh" {
  Properties70: {
   P: "Lcl Translation", "Lcl Translation", "", "A",0,0,2
  }
 }
}
Connections: {
 C: "OO",2,0
 C: "OO",3,0
 C: "OO",1,2
 C: "OO",1,3
}
"""


@pytest.mark.parametrize("name, content", [("model.dae", COLLADA), ("model.fbx", FBX)], ids=["dae", "fbx"])
def test_z_up_and_half_metres_become_y_up_and_metres(load, name, content):
    upload = load(content, name=name)
    close(upload.corners(), [[0, 0, 0], [1, 0, 0], [0, 3, -2], [0, 1, 0], [1, 1, 0], [0, 4, -2]])
    assert len(upload.all("mesh")) == 1
    load.refuses(content[:len(content) // 2], "cut off", name=name)


def test_an_obj_may_be_indented(load):
    plain = painted(load, "Kd 1 0.5 0")
    indented = load("".join(" \t"[n % 2] * n + line for n, line in enumerate(OBJ.splitlines(True), 1)),
                    name="b.obj")
    close(indented.corners(), plain.corners())
    assert indented.material == plain.material


@pytest.mark.parametrize("written, stored", [
    ("D\u00c9COR/CAF\u00c9".encode(), "d\u00e9cor/caf\u00e9"),
    ("d\u00e9cor/caf\u00e9".encode(), "de\u0301cor/cafe\u0301"),
    ("de\u0301cor/cafe\u0301".encode(), "d\u00e9cor/caf\u00e9"),
    (b"d\xe9cor\\caf\xe9", "d\u00e9cor/caf\u00e9")])
def test_a_texture_is_found_however_its_accents_are_written(load, written, stored):
    load.save(stored + ".png", png(RED))
    load.save("paint.mtl", b"newmtl my paint\nmap_Kd " + written + b".png")
    assert "base_color_map" in load(OBJ, name="model.obj").material
