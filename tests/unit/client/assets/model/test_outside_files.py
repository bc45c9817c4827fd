"""Files made by other people: the corpus, and Debian's assimp-testmodels."""
import json

import numpy as np
import pytest
from model_io import close, drawn, front_areas


def test_every_corpus_model_is_read_and_accepted(load, corpus):
    paths = sorted(path for kind in ("gltf", "glb", "obj") for path in corpus.rglob("*." + kind))
    assert len(paths) > 50
    uploads = load.many(paths, "-m", "quiet")
    assert [upload.message for upload in uploads if upload.code != "ok"] == []


@pytest.mark.parametrize("packed, plain", [
    ("Box/draco/Box.gltf", "Box/Box.glb"),
    ("RiggedFigure/draco/RiggedFigure.gltf", "RiggedFigure/RiggedFigure.glb"),
    ("AnimatedMorphCube/quantized/AnimatedMorphCube.gltf", "AnimatedMorphCube/AnimatedMorphCube.glb"),
    ("MeshoptBox/BoxMeshopt.glb", "Box/Box.glb"),
])
def test_a_compressed_model_has_the_triangles_of_its_twin(load, corpus, packed, plain):
    a, b = (np.hstack([corners.reshape(-1, 3, 3).mean(1), front_areas(corners)])
            for corners in (load(corpus / "gltf" / name).corners() for name in (packed, plain)))
    distances = np.abs(a[:, None] - b).max(2)
    assert len(a) == len(b) and max(distances.min(0).max(), distances.min(1).max()) < 2e-3


def edited(load, path, edit):
    """A changed copy of a .gltf, whose buffers and images stay where they are."""
    document = json.loads(path.read_text())
    for item in document["buffers"] + document.get("images", []):
        if "uri" in item:
            item["uri"] = str(path.parent.resolve() / item["uri"])
    edit(document)
    return load(json.dumps(document), f"-R{path.parent}", name="edited.gltf")


def test_meshopt_matches_its_own_fallback(load, corpus):
    def use_fallback(document):
        for view in document["bufferViews"]:
            view.pop("extensions", None)

    path = corpus / "gltf/MeshoptFallback/meshopt-fallback.gltf"
    close(front_areas(load(path).corners()), front_areas(edited(load, path, use_fallback).corners()))


@pytest.mark.parametrize("mesh", range(3))
def test_generated_tangents_match_those_that_the_exporter_wrote(load, corpus, mesh):
    def tangents(keep):
        def edit(document):
            document["materials"] = [{"extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": 1}}}]
            document["nodes"], document["scenes"] = [{"mesh": mesh}], [{"nodes": [0]}]
            primitive = document["meshes"][mesh]["primitives"][0]
            primitive["material"] = 0
            assert "TANGENT" in primitive["attributes"]
            if not keep:
                del primitive["attributes"]["TANGENT"]
        path = corpus / "gltf/LightsPunctualLamp/LightsPunctualLamp.gltf"
        return drawn(edited(load, path, edit).mesh, "tangents")

    supplied, generated = tangents(True), tangents(False)
    aligned = (supplied[:, :3] * generated[:, :3]).sum(1) > np.cos(np.radians(0.5))
    assert (aligned & (supplied[:, 3] == generated[:, 3])).mean() > 0.98


BROKEN = {
    "glTF2/BoxTextured-glTF-techniqueWebGL/BoxTextured.gltf": "KHR_technique_webgl",
    "glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb": "meshes[0].primitives[0]",
    "glTF2/IncorrectVertexArrays/Cube.gltf": "meshes[1].primitives[0]",
    "glTF2/IndexOutOfRange/AllIndicesOutOfRange.gltf": "meshes[0].primitives[0]",
    "glTF2/IndexOutOfRange/IndexOutOfRange.gltf": "meshes[0].primitives[0]",
    "glTF2/MissingBin/BoxTextured.gltf": "buffers[0].uri is BoxTextured0.bin",
    "glTF2/RecursiveNodes/RecursiveNodes.gltf": "nodes[0].children",
    "glTF2/SchemaFailures/sceneWrongType.gltf": "scene must be",
    "glTF2/TestNoRootNode/NoScene.gltf": "scene is 0",
    "glTF2/wrongTypes/badArray.gltf": "meshes[0].primitives",
    "glTF2/wrongTypes/badExtension.gltf": "baseColorTexture.extensions.KHR_texture_transform",
    "glTF2/wrongTypes/badNumber.gltf": "materials[0].normalTexture",
    "glTF2/wrongTypes/badObject.gltf": "materials[0].pbrMetallicRoughness",
    "glTF2/wrongTypes/badString.gltf": "scenes[0].name",
    "glTF2/wrongTypes/badUint.gltf": "baseColorTexture.index",
    "PLY/issue623.ply": "vertex_indices",
    "PLY/pond.0.ply": "cut off",
    "FBX/transparentTest.fbx": "saved as text",
    "invalid/crash-30d6d0f7c529b3b66b4131700b7a4580cd7082df.ply": "cut off",
    "invalid/empty.obj": "empty",
    "invalid/empty.ply": "empty",
    "invalid/malformed.obj": "index",
}


def test_assimp_testmodels_are_read_or_refused_with_the_cause(load, testmodels):
    paths = sorted(path for folder in ("glTF2", "OBJ", "PLY", "STL", "FBX", "Collada", "invalid")
                   for path in (testmodels / folder).rglob("*")
                   if path.suffix.lower() in (".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx", ".dae"))
    assert len(paths) > 100
    for path, upload in zip(paths, load.many(paths, "-m", "quiet")):
        cause = BROKEN.get(str(path.relative_to(testmodels)))
        # Later releases have all that its header promises.
        is_mended = path.name == "pond.0.ply" and path.stat().st_size == 276 + 70051 * 31
        if cause and not is_mended:
            assert upload.message.startswith(f"{path}: ") and cause in upload.message, path
        else:
            assert upload.code == "ok", upload.message


def test_one_model_in_three_formats_has_one_shape(load, testmodels):
    obj, ply, stl = (front_areas(load(testmodels / name).corners())
                     for name in ("OBJ/WusonOBJ.obj", "PLY/Wuson.ply", "STL/Wuson.stl"))
    close(np.abs(ply).sum(0), np.abs(obj).sum(0), 1e-3)
    close(np.abs(stl).sum(0), np.abs(obj).sum(0), 1e-3)


@pytest.mark.parametrize("name", ["FBX/embedded_ascii/box.FBX", "FBX/box_orphant_embedded_texture.fbx"])
def test_an_embedded_texture_is_used(load, testmodels, name):
    upload = load(testmodels / name)
    assert upload.material["base_color_map"]["texture"]["pixels"].std() > 0 and not upload.warnings
