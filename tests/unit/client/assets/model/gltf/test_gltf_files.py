"""Containers, scenes, lights and cameras, and the refusal of broken files."""
import numpy as np
import pytest
from model_io import TRIANGLE, Gltf, close, matrix

QUARTER_TURN_Y = [0, 0.5 ** 0.5, 0, 0.5 ** 0.5]


def test_every_container_gives_the_same_model(load):
    g = Gltf().show()
    load.save("Data Files/Mesh.bin", bytes(g.data))
    for content in (g.glb(), g.gltf(), b"\xef\xbb\xbf" + g.gltf(), g.gltf().decode().encode("utf-16"),
                    g.text("data%20files\\mesh.BIN")):
        close(load(content, name="Model.GLTF").corners(), TRIANGLE)


def test_transforms_compose_down_the_tree(load):
    g = Gltf().show(node={"translation": [1, 0, 0], "rotation": QUARTER_TURN_Y, "scale": [2, 3, 1]})
    g.add("nodes", children=[0], matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 10, 0, 1])
    upload = load(g)
    close(upload.corners(), [[1, 10, 0], [1, 10, 2], [1, 13, 0]])
    close([upload.info["min"], upload.info["max"]], [[1, 10, 0], [1, 13, 2]])


def test_a_matrix_of_zeros_hides_its_node(load):
    close(load(Gltf().show(node={"matrix": [0] * 16})).corners(), np.zeros((3, 3)))


def test_a_very_deep_tree_is_read(load):
    g = Gltf().show()
    for below in range(20000):
        g.add("nodes", children=[below], translation=[1, 0, 0])
    close(load(g).info["min"], [20000, 0, 0])


def test_bounds_and_reach_are_those_of_the_vertices(load):
    random = np.random.default_rng(3)
    g = Gltf()
    mesh = g.mesh({"POSITION": random.normal(size=(30, 3))})
    for _ in range(40):
        g.add("nodes", mesh=mesh, translation=random.normal(size=3).tolist(),
              rotation=random.normal(size=4).tolist(), scale=random.normal(size=3).tolist())
    upload = load(g)
    corners = upload.corners()
    close([upload.info["min"], upload.info["max"]], [corners.min(0), corners.max(0)])
    close(upload.info["reach_123"], (corners @ [1, 2, 3]).max(), 1e-4)
    assert (upload.info["parts"], upload.info["triangles"], upload.mesh["vertex_count"]) == (40, 400, 30)


def test_instances_are_placed_inside_their_node(load):
    g = Gltf()
    attributes = {"TRANSLATION": g.accessor([[1, 0, 0], [0, 0, 5]]), "SCALE": g.accessor([[1] * 3, [2] * 3])}
    node = {"scale": [10, 10, 10], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}}
    g.show({"POSITION": [[0, 1, 0]]}, mode=0, node=node)
    upload = load(g)
    close(upload.corners(), [[10, 10, 0], [0, 20, 50]])
    assert len(upload.all("mesh")) == 1


@pytest.mark.parametrize("options, x", [([], 1), (["-s", "first"], 0), (["-s", "2"], 2)])
def test_a_scene_is_picked_by_default_name_or_index(load, options, x):
    g = Gltf()
    for index, name in enumerate(["first", "second", "third"]):
        g.show(node={"translation": [index, 0, 0]}).add("scenes", name=name, nodes=[index])
    g.json["scene"] = 1
    close(load(g, *options).corners(), np.add(TRIANGLE, [x, 0, 0]))
    assert load(g, "-s", "3").code == "invalid"


def lit(**light):
    g = Gltf().show(node={"translation": [1, 2, 3], "rotation": QUARTER_TURN_Y, "scale": [5, 5, 5],
                          "extensions": {"KHR_lights_punctual": {"light": 0}}})
    g.json["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
    return g


def test_a_light_is_placed_by_its_node(load):
    g = lit(type="spot", color=[1, 0.5, 0], intensity=7, range=9, spot={"innerConeAngle": np.pi / 6})
    light = load(g).light
    close([light["position"], light["direction"], light["color"]], [[1, 2, 3], [-1, 0, 0], [1, 0.5, 0]])
    close([light[name] for name in ("intensity", "range_m", "inner_deg", "outer_deg")], [7, 9, 30, 45])
    assert (light["type"], light["flags"]) == ("spot", ["shadows"])


def test_a_black_light_stays_dark(load):
    assert load(lit(type="point")).light["intensity"] == 1
    assert "intensity" not in load(lit(type="point", color=[0, 0, 0])).light


def test_cameras_are_placed_by_their_nodes(load):
    g = Gltf()
    g.add("cameras", name="eye", type="perspective", perspective={"yfov": np.pi / 3, "znear": 0.5})
    g.add("cameras", type="orthographic", orthographic={"xmag": 1, "ymag": 3, "znear": 0, "zfar": 8})
    g.show(node={"camera": 0, "translation": [1, 2, 3]}).show(node={"camera": 1})
    eye, plan = load(g).all("camera")
    close(matrix(eye["camera"])[:, 3], [1, 2, 3, 1])
    close([eye["projection"], eye["fov_y_deg"], eye["near_m"], eye["far_m"]], [0, 60, 0.5, 0])
    close([plan["projection"], plan["height_m"], plan["far_m"]], [1, 6, 8])
    assert (eye["name"], plan["name"]) == ("eye", "")


def test_an_unknown_extension_warns_or_is_refused_by_name(load):
    g = Gltf().show()
    g.json["extensionsUsed"] = ["KHR_mesh_quantization", "VENDOR_sparkle"]
    assert "VENDOR_sparkle" in load(g).warning
    g.json["extensionsRequired"] = g.json["extensionsUsed"]
    load.refuses(g, "VENDOR_sparkle", code="unsupported")


@pytest.mark.parametrize("path, value, words", [
    ("accessors/0/count", 4, "accessors[0].count is 4"),
    ("accessors/0/count", 1 << 40, "accessors[0].count is 1099511627776; the limit"),
    ("accessors/0/count", -1, "accessors[0].count must be a whole number"),
    ("accessors/0/count", None, "accessors[0].count is missing"),
    ("accessors/1/count", 2, "accessors[1].count is 2, but its use needs 3"),
    ("accessors/0/byteOffset", 40, "accessors[0].byteOffset is 40"),
    ("accessors/0/type", "VEC2", "accessors[0].type is VEC2"),
    ("accessors/0/componentType", 5124, "accessors[0].componentType is 5124"),
    ("accessors/2/componentType", 5126, "accessors[2].componentType is 5126"),
    ("accessors/0/bufferView", 9, "accessors[0].bufferView is 9, but the file has 3 bufferViews"),
    ("accessors/0/sparse", {"count": 1}, "accessors[0].sparse.indices is missing"),
    ("accessors/2/count", 2, "meshes[0].primitives[0]: 2 indices are not a whole number of triangles"),
    ("accessors/2/bufferView", 1, "meshes[0].primitives[0]: an index is 16256"),
    ("bufferViews/0/byteLength", 999, "bufferViews[0].byteLength is 999"),
    ("bufferViews/0/byteStride", 4, "bufferViews[0].byteStride is 4"),
    ("meshes/0/primitives/0/mode", 7, "meshes[0].primitives[0].mode is 7"),
    ("meshes/0/primitives/0", True, "meshes[0].primitives[0] must be an object"),
    ("materials/0/alphaMode", "GLASS", 'materials[0].alphaMode is "GLASS"'),
    ("materials/0/emissiveFactor", [1, "x", 1], "materials[0].emissiveFactor[1] must be a number"),
    ("nodes/0/scale", [1, 1], "nodes[0].scale has 2 numbers"),
    ("nodes/0/matrix", [1] * 16, "nodes[0]: the matrix's last row"),
    ("nodes/0/children", [0], "nodes[0].children leads back"),
    ("nodes", [{"children": [1, 1]}, {}], "nodes[0].children holds 1, which is already a child"),
    ("nodes", [{"children": [1], "scale": [1e30] * 3}, {"scale": [1e30] * 3}],
     "nodes[1]: the transform is not finite"),
    ("asset", None, "asset is missing"),
])
def test_a_broken_file_is_refused_with_the_path(load, path, value, words):
    g = Gltf().show({"NORMAL": [[1, 0, 0]] * 3}, {}, [0, 1, 2])
    *steps, last = [int(step) if step.isdigit() else step for step in path.split("/")]
    holder = g.json
    for step in steps:
        holder = holder[step]
    holder[last] = value
    load.refuses(g, words)


def test_a_broken_container_is_refused_with_the_cause(load):
    g = Gltf().show()
    load.refuses(g.glb()[:-1], "cut off")
    load.refuses(g.gltf()[:-1], "broken JSON at line 1")
    load.refuses(g.gltf().decode().encode("utf-16")[:-1], "UTF-16")
    load.refuses(g.gltf().replace(b"2.0", b"\xe9"), "not UTF-8")
    load.refuses(g.gltf().replace(b"2.0", b"1.0"), "asset.version is 1.0", code="unsupported")
    load.refuses(g.text("gone.bin"), "buffers[0].uri is gone.bin, which was not found")
    load.refuses(g.text(load.save("short.bin", "abc").name),
                 "buffers[0].byteLength is 36, but short.bin has only 3")
    load.refuses(Gltf().show({"POSITION": [[0, np.inf, 0]] * 3}), "meshes[0].primitives[0]: vertex 0",
                 "not finite")
    load.refuses(g.glb(), ".gltf .glb", name="model.txt")
    load.refuses(load.folder / "absent.glb", "No such file")
