"""Seeded damage to good files: each copy is read or refused, and nothing that the daemon refuses is sent."""
import copy
import random

import numpy as np
import pytest
from gltf_pointers import HIDDEN, point, switch
from gltf_reference import animate
from model_io import TRIANGLE, Gltf, png
from test_gltf_geometry import meshopt_view
from test_other_formats import BINARY_STL, COLLADA, ENCODINGS, FBX, OBJ, TEXT_STL, ply, ply_vertices

MTL = ("newmtl my paint\nKd 1 0 0\nKs 1\nNs 9\nTr 0.5\n"
       "map_Kd -s 1 2 -clamp on a.png\nmap_d a.png\nbump -bm 2 a.png\n")
WILD_VALUES = [None, True, "", "VEC4", [], {}, [0], [[]], -1, 0, 1, 2, 3, 5, 0.5, 5121, 5125, 70000, 2 ** 32,
               1e38, -1e300]


def rich_gltf(load):
    g = Gltf()
    texture = {"index": g.texture(png([[1, 2]]), sampler=g.add("samplers", wrapS=33071)), "texCoord": 0,
               "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}
    sparse = {"count": 1, "indices": {"bufferView": g.view(b"\1"), "componentType": 5121},
              "values": {"bufferView": g.view(bytes(12))}}
    g.add("skins", joints=[1], inverseBindMatrices=g.accessor([np.eye(4)]))
    g.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
    g.json["extensions"] = {"KHR_lights_punctual": {"lights": [
        {"type": "spot", "color": [1, 1, 1], "intensity": 1, "range": 1, "spot": {"outerConeAngle": 1}}]}}
    g.show({"NORMAL": g.accessor([[0, 0, 1]] * 3, sparse=sparse), "TEXCOORD_0": [[0, 0], [1, 0], [0, 1]],
            "COLOR_0": g.accessor([[1, 2, 3]] * 3, "u1", normalized=True),
            "JOINTS_0": g.accessor([[0] * 4] * 3, "u1"), "WEIGHTS_0": [[1, 0, 0, 0]] * 3},
           {"normalTexture": texture, "emissiveFactor": [1, 1, 1], "alphaMode": "MASK", "alphaCutoff": 0.5},
           [0, 1, 2], mode=5, targets=[{"POSITION": g.accessor(TRIANGLE)}],
           node={"skin": 0, "weights": [1], "children": [1]})
    packed = meshopt_view(g, load.encode(np.float32(TRIANGLE).tobytes(), "ATTRIBUTES", "12"),
                          mode="ATTRIBUTES", count=3, byteStride=12)
    g.show({"POSITION": g.describe(3, 3, bufferView=packed)}, node={
        "camera": 0, "scale": [1, 2, 3], "rotation": [0, 0, 0, 1], "extensions": {
            "KHR_lights_punctual": {"light": 0}, "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}})
    soup = np.hstack([TRIANGLE, np.zeros((3, 1))]).astype("f4").tobytes()
    g.show({"POSITION": g.describe(3, 3)}, extensions={
        "KHR_draco_mesh_compression": {"bufferView": g.view(load.encode(soup, "draco")),
                                       "attributes": {"POSITION": 0}}})
    animate(g, (0, "weights", [0, 1], [0, 1]), (1, "scale", [1], TRIANGLE, "CUBICSPLINE"), name="clip")
    g.json["nodes"][1]["extensions"] |= HIDDEN
    g.json["materials"][0]["extensions"] = {"KHR_materials_dispersion": {"dispersion": 1}}
    g.json["extensions"]["VRM"] = {"materialProperties": [{"shader": "Standard", "renderQueue": 3000}]}
    g.json["meshes"][1]["primitives"][0]["material"] = g.add(
        "materials", alphaMode="BLEND", extensions={"VRMC_materials_mtoon": {"renderQueueOffsetNumber": 1}})
    point(g, switch(g, 1, 0, 1), *((pointer, [0, 1]) for pointer in (
        "/nodes/0/weights/0", "/cameras/0/perspective/yfov", "/extensions/KHR_lights_punctual/lights/0/range",
        "/materials/0/normalTexture/extensions/KHR_texture_transform/rotation")))
    g.add("scenes", nodes=[0, 2])
    return g


def places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, (dict, list)):
            yield from places(value)


def damaged(content, count):
    chance = random.Random(5)
    for _ in range(count):
        changed = bytearray(content)
        for _ in range(chance.randint(1, 3)):
            byte = chance.choice([chance.randrange(256), chance.choice(b"0139- \n")])
            changed[chance.randrange(len(changed))] = byte
        yield bytes(changed[:chance.randrange(len(changed))] if chance.random() < 0.25 else changed)


def check_outcomes(load, paths):
    uploads = load.many(paths, "-m", "quiet")
    for path, upload in zip(paths, uploads):
        assert upload.code in ("ok", "file", "unsupported", "limit"), upload.message
        assert upload.code == "ok" or upload.message.startswith(f"{path}: ")
    return {upload.code for upload in uploads}


def test_wild_values_anywhere_in_the_json(load):
    whole, chance, paths = rich_gltf(load), random.Random(6), []
    assert load(whole).info["parts"] == 5
    for index in range(1500):
        g = copy.deepcopy(whole)
        for holder, key in chance.sample(list(places(g.json)), chance.randint(1, 2)):
            if key != "buffers":
                holder[key] = chance.choice(WILD_VALUES)
        paths.append(load.save(f"{index}.glb", g.glb()))
    assert check_outcomes(load, paths) >= {"ok", "file"}


def test_damaged_bytes_of_a_glb(load):
    g = rich_gltf(load)
    contents = list(damaged(g.glb(), 200))
    for g.data in damaged(g.data, 400):
        contents.append(g.glb())
    assert check_outcomes(load, [load.save(f"{i}.glb", c) for i, c in enumerate(contents)]) >= {"ok", "file"}


FACE = "face", "list uchar int vertex_indices", "B4i", [(4, 0, 1, 2, 3)]
SAMPLES = {"obj": OBJ.encode(), "text.stl": TEXT_STL.encode(), "binary.stl": BINARY_STL,
           "dae": COLLADA.encode(), "fbx": FBX.encode(),
           **{e + ".ply": ply(e, ply_vertices([*TRIANGLE, (1, 1, 1)]), FACE) for e in ENCODINGS}}


@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_bytes_of_other_formats(load, kind):
    paths = [load.save(f"{i}.{kind}", content) for i, content in enumerate(damaged(SAMPLES[kind], 200))]
    assert check_outcomes(load, paths) >= {"ok", "file"}


def test_a_damaged_mtl_never_stops_its_model(load):
    load.save("a.png", png([[1, 2]]))
    paths = []
    for index, content in enumerate(damaged(MTL.encode(), 200)):
        load.save(f"{index}.mtl", content)
        paths.append(load.save(f"{index}.obj", OBJ.replace("paint.mtl", f"{index}.mtl")))
    assert check_outcomes(load, paths) == {"ok"}
