"""Accessors, primitives and compression, against values worked out by hand."""
import numpy as np
import pytest
from model_io import TRIANGLE, Gltf, close, drawn, front_areas, png

UP = [[0, 0, 1]] * 3
SQRT_HALF = 0.5 ** 0.5


@pytest.mark.parametrize("dtype, stored, meant", [
    ("i1", [-128, -127, 127], [-1, -1, 1]),
    ("u1", [0, 51, 255], [0, 0.2, 1]),
    ("i2", [-32768, 0, 32767], [-1, 0, 1]),
    ("u2", [0, 13107, 65535], [0, 0.2, 1]),
])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantized_positions_become_floats(load, dtype, stored, meant, normalized):
    g = Gltf()
    g.show({"POSITION": g.accessor([stored], dtype, normalized=normalized)}, mode=0)
    close(load(g).mesh["positions"], [meant if normalized else stored])


def test_interleaved_arrays_are_separated(load):
    g = Gltf()
    view = g.view(np.hstack([np.full((3, 1), 9), TRIANGLE, UP]).astype("f4").tobytes(), byteStride=28)
    g.show({"POSITION": g.describe(3, 3, bufferView=view, byteOffset=4),
            "NORMAL": g.describe(3, 3, bufferView=view, byteOffset=16)})
    mesh = load(g).mesh
    close(mesh["positions"], TRIANGLE)
    close(mesh["normals"], UP)


def test_floats_at_an_odd_offset_are_read(load):
    g = Gltf()
    view = g.view(b"x" + np.float32(TRIANGLE).tobytes())
    g.show({"POSITION": g.describe(3, 3, bufferView=view, byteOffset=1)})
    close(load(g).mesh["positions"], TRIANGLE)


@pytest.mark.parametrize("has_base, middle", [(True, [1, 0, 0]), (False, [0, 0, 0])])
def test_sparse_values_replace_the_base_or_zeros(load, has_base, middle):
    g = Gltf()
    sparse = {"count": 2, "indices": {"bufferView": g.view(bytes([0, 2])), "componentType": 5121},
              "values": {"bufferView": g.view(np.float32([[4, 5, 6], [7, 8, 9]]).tobytes())}}
    g.show({"POSITION": g.accessor(TRIANGLE, sparse=sparse) if has_base else g.describe(3, 3, sparse=sparse)})
    close(load(g).mesh["positions"], [[4, 5, 6], middle, [7, 8, 9]])


@pytest.mark.parametrize("mode, primitive, order", [
    (0, "points", [0, 1, 2, 3, 4, 5]),
    (1, "lines", [0, 1, 2, 3, 4, 5]),
    (2, "lines", [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]),
    (3, "lines", [0, 1, 1, 2, 2, 3, 3, 4, 4, 5]),
    (4, "triangles", [0, 1, 2, 3, 4, 5]),
    (5, "triangles", [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]),
    (6, "triangles", [1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0]),
])
@pytest.mark.parametrize("index_type", [None, "u1", "u2", "u4"])
def test_every_mode_becomes_a_list(load, mode, primitive, order, index_type):
    g = Gltf()
    numbers = [5, 4, 3, 2, 1, 0] if index_type else range(6)
    indices = g.accessor(numbers, index_type) if index_type else None
    mesh = load(g.show({"POSITION": [[n, 0, 0] for n in numbers]}, indices=indices, mode=mode)).mesh
    assert mesh.get("primitive", "triangles") == primitive
    assert drawn(mesh)[:, 0].tolist() == order


def test_a_strip_too_short_to_draw_is_skipped(load):
    upload = load(Gltf().show({"POSITION": TRIANGLE[:2]}, mode=5))
    assert upload.info["parts"] == 0 and "nothing to draw" in upload.warning


def test_colours_without_alpha_are_opaque(load):
    g = Gltf()
    g.show({"COLOR_0": g.accessor([[255, 0, 51]] * 3, "u1", normalized=True)})
    close(load(g).mesh["colors"], [[1, 0, 0.2, 1]] * 3)


def test_vertices_that_are_not_drawn_are_neither_sent_nor_measured(load):
    upload = load(Gltf().show({"POSITION": [[99, 99, 99], *TRIANGLE, [np.nan] * 3]}, indices=[3, 1, 2]))
    assert upload.mesh["vertex_count"] == 3
    close(upload.corners(), [[0, 1, 0], [0, 0, 0], [1, 0, 0]])
    close(upload.info["max"], [1, 1, 0])


def test_only_the_arrays_that_the_material_reads_are_sent(load):
    everything = {"NORMAL": UP, "TANGENT": [[1, 0, 0, 1]] * 3, "TEXCOORD_0": [[0, 0]] * 3,
                  "TEXCOORD_1": [[0, 0]] * 3}
    g = Gltf().show(everything)
    g.show(everything, {"extensions": {"KHR_materials_unlit": {}}})
    g.show(everything, {"normalTexture": {"index": g.texture(png([[0]]))}})
    assert [mesh["arrays"] for mesh in load(g).all("mesh")] == [
        ["positions", "normals"], ["positions"], ["positions", "normals", "tangents", "uv0"]]


def meshopt_view(g, packed, extension="EXT_meshopt_compression", **stream):
    g.json["buffers"] = [{"byteLength": 1 << 20}]
    return g.add("bufferViews", buffer=1, byteLength=stream["count"] * stream["byteStride"],
                 extensions={extension: {**g.store(packed), **stream}})


@pytest.mark.parametrize("extension", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
@pytest.mark.parametrize("mode", ["TRIANGLES", "INDICES"])
def test_meshopt_gives_back_what_was_encoded(load, extension, mode):
    random = np.random.default_rng(1)
    positions, indices = random.random((60, 3), "f4"), random.permutation(60).astype("u4")
    g = Gltf()
    vertex_view = meshopt_view(g, load.encode(positions.tobytes(), "ATTRIBUTES", "12"), extension,
                               mode="ATTRIBUTES", count=60, byteStride=12)
    index_view = meshopt_view(g, load.encode(indices.tobytes(), mode), extension, mode=mode, count=60,
                              byteStride=2)
    g.show({"POSITION": g.describe(60, 3, bufferView=vertex_view)},
           indices=g.describe(60, 1, "u2", bufferView=index_view))
    corners = load(g).corners()  # the codec may start a triangle at another corner
    close(front_areas(corners), front_areas(positions[indices]))
    close(corners.reshape(-1, 3, 3).sum(1), positions[indices].reshape(-1, 3, 3).sum(1))


def test_meshopt_filters_follow_the_specification(load):
    g = Gltf()

    def filtered(data, name):
        return meshopt_view(g, load.encode(data, "ATTRIBUTES", str(len(data))), mode="ATTRIBUTES", count=1,
                            byteStride=len(data), filter=name)

    mantissas_and_exponents = bytes([3, 0, 0, 255, 5, 0, 0, 2, 255, 255, 255, 0])
    octahedron = filtered(np.int16([16000, 0, 32000, 0]).tobytes(), "OCTAHEDRAL")
    turn = filtered(np.int16([0, 0, 32767, 32767]).tobytes(), "QUATERNION")
    instance = {"ROTATION": g.describe(1, 4, "i2", bufferView=turn, normalized=True)}
    g.show({"POSITION": g.describe(1, 3, bufferView=filtered(mantissas_and_exponents, "EXPONENTIAL")),
            "NORMAL": g.describe(1, 3, "i2", bufferView=octahedron, normalized=True)},
           mode=0, node={"extensions": {"EXT_mesh_gpu_instancing": {"attributes": instance}}})
    upload = load(g)
    close(upload.mesh["positions"], [[1.5, 20, -1]])
    close(upload.mesh["normals"], [[SQRT_HALF, 0, SQRT_HALF]], 1e-4)
    close(upload.corners(), [[-20, 1.5, -1]], 1e-2)


def test_a_newer_meshopt_codec_uses_the_fallback_or_is_refused(load):
    g = Gltf()
    view = meshopt_view(g, b"\xa1" + bytes(40), "KHR_meshopt_compression", mode="ATTRIBUTES", count=3,
                        byteStride=12)
    g.show({"POSITION": g.describe(3, 3, bufferView=view)})
    load.refuses(g, "bufferViews[0].extensions.KHR_meshopt_compression", "codec 1", code="unsupported")
    g.json["buffers"] = [{"byteLength": 36,
                          "uri": load.save("plain.bin", np.float32(TRIANGLE).tobytes()).name}]
    close(load(g).corners(), TRIANGLE)


def test_draco_gives_back_what_was_encoded(load):
    corners = np.zeros(30, [("position", "f4", 3), ("color", "u1", 4)])
    corners["position"] = np.random.default_rng(2).random((30, 3))
    corners["color"] = np.arange(120).reshape(30, 4)
    g = Gltf()
    draco = {"bufferView": g.view(load.encode(corners.tobytes(), "draco")),
             "attributes": {"POSITION": 0, "COLOR_0": 1}}
    g.show({"POSITION": g.describe(30, 3), "COLOR_0": g.describe(30, 4, "u1", normalized=True)},
           indices=g.describe(30, 1, "u2"), extensions={"KHR_draco_mesh_compression": draco})
    mesh = load(g).mesh
    order = np.argsort(drawn(mesh, "colors")[:, 0])
    close(drawn(mesh, "colors")[order], corners["color"] / 255)
    close(drawn(mesh)[order], corners["position"], 1e-4)
    close(front_areas(drawn(mesh)).sum(0), front_areas(corners["position"]).sum(0), 1e-3)
    draco["attributes"]["COLOR_0"] = 7
    load.refuses(g, "KHR_draco_mesh_compression.attributes.COLOR_0 is 7")


def normal_mapped(g, attributes, indices=None, **info):
    material = {"normalTexture": {"index": g.texture(png([[0]])), **info}}
    return g.show({"NORMAL": [[0, 0, 1]] * len(attributes["POSITION"]), **attributes}, material, indices)


@pytest.mark.parametrize("uvs, tangent", [
    ([[0, 1], [1, 1], [0, 0]], [1, 0, 0, 1]),
    ([[1, 1], [0, 1], [1, 0]], [-1, 0, 0, -1]),
    ([[0, 0], [1, 0], [0, 1]], [1, 0, 0, -1]),
    ([[0, 0], [0, 1], [1, 0]], [0, 1, 0, 1]),
    ([[0, 0], [0, 0], [0, 0]], [1, 0, 0, 1]),
])
def test_tangents_point_along_u_and_bitangents_against_v(load, uvs, tangent):
    g = normal_mapped(Gltf(), {"POSITION": TRIANGLE, "TEXCOORD_0": uvs})
    close(load(g).mesh["tangents"], [tangent] * 3)


def test_tangents_follow_the_transform_of_the_normal_map(load):
    g = normal_mapped(Gltf(), {"POSITION": TRIANGLE, "TEXCOORD_0": [[0, 1], [1, 1], [0, 0]]},
                      extensions={"KHR_texture_transform": {"scale": [-1, 1]}})
    close(load(g).mesh["tangents"], [[-1, 0, 0, -1]] * 3)


def test_a_mirrored_seam_is_split(load):
    g = normal_mapped(Gltf(),
                      {"POSITION": [*TRIANGLE, [-1, 0, 0]], "TEXCOORD_0": [[0, 1], [1, 1], [0, 0], [1, 1]]},
                      [0, 1, 2, 0, 2, 3])
    mesh = load(g).mesh
    assert mesh["vertex_count"] == 6
    close(drawn(mesh), [*TRIANGLE, [0, 0, 0], [0, 1, 0], [-1, 0, 0]])
    close(drawn(mesh, "tangents"), [[1, 0, 0, 1]] * 3 + [[-1, 0, 0, -1]] * 3)


def test_tangents_are_smooth_across_vertices_that_the_file_does_not_join(load):
    """The two triangles have right angles at the origin, and u runs along +X in one and +Y in the other."""
    g = normal_mapped(Gltf(), {"POSITION": [*TRIANGLE, [0, 0, 0], [-1, 0, 0], [0, -1, 0]],
                               "TEXCOORD_0": [[0, 0], [1, 0], [0, -1], [0, 0], [0, -1], [-1, 0]]})
    close(load(g).mesh["tangents"][[0, 3]], [[SQRT_HALF, SQRT_HALF, 0, 1]] * 2)


@pytest.mark.parametrize("has_normals, arrays", [(True, ["positions", "normals", "tangents", "uv0"]),
                                                 (False, ["positions", "uv0"])])
def test_anisotropy_gets_tangents_if_there_are_normals(load, has_normals, arrays):
    g = Gltf().show({"TEXCOORD_0": [[0, 1], [1, 1], [0, 0]], **({"NORMAL": UP} if has_normals else {})},
                    {"extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": 1}}})
    assert load(g).mesh["arrays"] == arrays
