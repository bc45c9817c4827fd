"""Keywords become C's bytes, and what would not fit is refused by name before C reads it."""
import gc
import pickle

import numpy as np
import pytest
from flat_scene import CORNERS, front_view, square

import kiln


def test_a_matrix_is_indexed_by_row_and_stored_by_column():
    entity = kiln.Entity(transform=kiln.transform((1, 2, 3)))
    assert np.frombuffer(np.asarray(entity).tobytes(), "f4", 16)[12:].tolist() == [1, 2, 3, 1]
    assert entity.transform[:3, 3].tolist() == [1, 2, 3]


def test_transforms_agree_with_rodrigues_formula():
    random = np.random.default_rng(1)
    axes, moves, scales, points = random.normal(size=(4, 50, 3))
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    angles = random.uniform(-3, 3, (50, 1))
    matrices = kiln.transform(moves, 3 * np.hstack([axes * np.sin(angles / 2), np.cos(angles / 2)]), scales)
    v = points * scales
    turned = (v * np.cos(angles) + np.cross(axes, v) * np.sin(angles)
              + axes * (axes * v).sum(1, keepdims=True) * (1 - np.cos(angles)))
    assert np.allclose(np.einsum("nij,nj->ni", matrices[:, :3, :3], points) + matrices[:, :3, 3],
                       turned + moves, atol=1e-4)


def test_names_go_in_and_come_out():
    light = kiln.Light("spot", flags="shadows literal")
    assert (np.asarray(light)["type"], np.asarray(light)["flags"]) == (2, 3)
    assert (light.type, light.flags) == ("spot", {"shadows", "literal"})
    assert kiln.Light(["point", "spot"], flags={"shadows"}).type.tolist() == [1, 2]
    light = kiln.Light("point", position=(1, 2, 3))
    assert repr(light) == "kiln.Light(type='point', position=[1.0, 2.0, 3.0])"
    assert pickle.loads(pickle.dumps(light)).as_dict().keys() == light.as_dict().keys()
    assert repr(pickle.loads(pickle.dumps(light))) == repr(light)


def test_a_batch_shares_single_values_and_changes_in_place():
    batch = kiln.Entity(id=np.arange(4), tint=(1, 0, 0), pose=kiln.Pose(1, [0, 1, 2, 3]))
    batch.id[0] = 9
    batch[2:].tint = (0, 1, 0, 0.5)
    batch.pose.time_s += 1
    assert np.asarray(batch)["id"].tolist() == [9, 1, 2, 3]
    assert batch.tint.tolist() == [[1, 0, 0, 1]] * 2 + [[0, 1, 0, 0.5]] * 2
    assert [entity.pose.time_s for entity in batch] == [1, 2, 3, 4]


def test_strings_outlive_their_sources_and_changes_to_their_neighbours():
    nodes = kiln.Node(name=[f"nœud {number}" for number in range(3)])
    nodes[1].name = "middle"
    desc = kiln.ModelDesc(nodes=[nodes, {"name": "last"}])
    nodes.name = "replaced"
    gc.collect()
    litter = [bytearray(b"x" * size) for size in range(64) for _ in range(50)]
    assert litter and desc.nodes.name == ["nœud 0", "middle", "nœud 2", "last"]


@pytest.mark.parametrize("make, complaint", [
    (lambda: kiln.Light(intensty=1), "Light has no field 'intensty'; did you mean 'intensity'"),
    (lambda: kiln.Light("sun"), "Light.type: there is no 'sun'; use one of directional, point, spot"),
    (lambda: kiln.View(outputs="color dept"), "View.outputs: there is no 'dept'; did you mean 'depth'"),
    (lambda: kiln.Light(position=(1, 2)), r"Light.position: 3 numbers are needed, not the shape \(2,\)"),
    (lambda: kiln.Light(intensity="bright"), "Light.intensity: numbers are needed, not 'bright'"),
    (lambda: kiln.Entity(id=-1), "Entity.id: -1 is not from 0 to 4294967295"),
    (lambda: kiln.Entity(id=[1, 2 ** 32]), "Entity.id: 4294967296 is not from"),
    (lambda: kiln.Entity(id=1.5), "Entity.id: whole numbers are needed"),
    (lambda: kiln.Entity(transform=np.eye(3)), "Entity.transform: a 4x4 matrix is needed"),
    (lambda: kiln.Entity(id=[1, 2], tint=np.ones((3, 4))), r"length, but id has \(2,\) and tint has \(3,\)"),
    (lambda: setattr(kiln.Entity(id=[1, 2]), "id", [1, 2, 3]), "Entity.id: 3 values are given for 2"),
    (lambda: kiln.Entity("cube.glb"), "Entity.model: a model is needed, not 'cube.glb'"),
    (lambda: kiln.Pose(1, 2, 3), r"Pose takes \(clip, time_s\)"),
    (lambda: kiln.MeshDesc(np.zeros((3, 2))), r"MeshDesc.positions: the shape must be \(vertex_count, 3\)"),
    (lambda: kiln.TextureDesc(np.zeros((2, 2, 5))), "TextureDesc.pixels: float32 of .* is no image"),
    (lambda: kiln.TargetDesc(label="a\0b"), "TargetDesc.label: .* has a NUL"),
])
def test_a_bad_value_is_refused_by_name(make, complaint):
    with pytest.raises((kiln.InvalidError, TypeError), match=complaint):
        make()


@pytest.mark.parametrize("attempt, complaint", [
    (lambda c: c.mesh(CORNERS, normals=CORNERS[:3]), "has [34] for vertex_count, which is [34]"),
    (lambda c: c.mesh(CORNERS[:3], vertex_count=3000), "positions has 3 for vertex_count, which is 3000"),
    (lambda c: c.texture(np.zeros((2, 2), "u1"), width=900), "pixels has 2 for width, which is 900"),
    (lambda c: c.texture(np.zeros((2, 2), "u1"), format="rgba32f"), "are r8, but the format is rgba32f"),
    (lambda c: c.texture(width=2, height=2).update(np.zeros((2, 2), "u1")), "pixels are r8, but the format"),
    (lambda c: c.target([1, 2], 3), "one TargetDesc is needed, not 2"),
    (lambda c: kiln.Entity(c.material()), "Entity.model: a model is needed, not a material"),
    (lambda c: c.render(square(c), front_view(c)), "a frame holds kiln.Entity, .* not <kiln.Model"),
    (lambda c: c.render(front_view(c, None)), "give it a View with outputs"),
    (lambda c: c.render(front_view(c)).depth, "the result has no depth; add it to the View's outputs"),
    (lambda c: c.material(roughness=2, label="wall"), 'material "wall": .*roughness'),
    (lambda c: c.target(4, 4).set({"tone.opertor": "aces"}), "tone.opertor"),
    (lambda c: square(c).clip("walk"), "the model has no clip named 'walk'"),
])
def test_a_bad_call_is_refused_and_the_client_goes_on(client, attempt, complaint):
    with pytest.raises(kiln.InvalidError, match=complaint):
        attempt(client)
    client.sync()


def test_another_clients_resource_is_not_taken_for_ones_own(client):
    """Both clients number theirs alike."""
    with kiln.connect(client.endpoint) as other:
        foreign, own = other.texture(width=1, height=1), client.texture(width=1, height=1)
        assert foreign.id == own.id
        for attempt in (lambda: client.material(base_color_map=foreign),
                        lambda: client.material(pages=[{"base_color": own}, {"base_color": foreign}]),
                        lambda: client.render(kiln.Entity(square(other)), front_view(client)),
                        lambda: client.mesh(CORNERS[:3]).model(other.material())):
            with pytest.raises(kiln.InvalidError, match="another client"):
                attempt()


def test_errors_are_also_pythons_own_kinds_and_cross_processes(client):
    with pytest.raises(OSError, match="absent.glb") as missing:
        client.load("absent.glb")
    with pytest.raises(ConnectionError):
        kiln.connect(flags="existing")
    with pytest.raises(kiln.Error, match="nonsense") as refused:
        client.shader(surface="void surface(inout Surface s) { nonsense; }")
    copies = pickle.loads(pickle.dumps([missing.value, refused.value]))
    assert [(copy.code, str(copy)) for copy in copies] == [("file", str(missing.value)),
                                                           ("shader", str(refused.value))]
