"""A group draws what its entities would in a frame, and outlives the handles that it was made from."""
import itertools

import numpy as np
import pytest

from scenes import SUN, assert_same, both_paths
from shapes import look_at, quad, sphere, translate
from wire import ENTITY, GROUP, KilnError, entity, light


def scatter(client, count, seed=1):
    rng = np.random.default_rng(seed)
    mesh = client.mesh(**sphere(0.5, 4))
    models = [client.model(mesh, client.material(base_color=(*rng.random(3), 1))) for _ in range(3)]
    items = np.zeros(count, ENTITY.dtype)
    items["transform"] = np.eye(4).ravel()
    items["transform"][:, 12:15] = rng.normal(size=(count, 3)) * (12, 1, 12)
    items["model"], items["id"] = rng.choice(models, count), np.arange(count) + 1
    return mesh, models, items


def drawn(client, target, items=(), group=None, lights=(SUN,), **view):
    more = GROUP.pack(GROUP(id=group)) if group else b""
    return client.render(target, items, lights, "color ids", more=more,
                         **dict(camera=look_at((3, 9, 12))) | view)


@both_paths
@pytest.mark.parametrize("count", [0, 1, 16, 17, 3000])
def test_it_draws_the_same_bytes_as_its_entities(client, path, count):
    *_, items = scatter(client, count)
    target = client.target(96, 64, geometry_path=path, shadows_size=256)
    view = dict(lights=[light(direction=(-1, -2, -1), intensity=3, flags="shadows")],
                shadow_plane=(0, 1, 0, 3), shadow_plane_opacity=0.5)
    expected, actual = drawn(client, target, items, **view), drawn(client, target, group=client.group(items),
                                                                   **view)
    assert_same(actual, expected)
    assert actual.timings.visible == expected.timings.visible
    assert count < 3000 or 50 < actual.timings.visible < 2000


def test_it_follows_an_edited_mesh_and_keeps_what_it_uses(client):
    mesh, models, items = scatter(client, 500)
    target, group = client.target(96, 64), client.group(items)
    drawn(client, target, group=group)
    client.mesh_write(mesh, positions=sphere(0.5, 4)["positions"] + (15, 0, 0))
    expected = drawn(client, target, items)
    client.destroy(mesh, *models)
    assert_same(drawn(client, target, group=group), expected)
    before = client.status()["resource_bytes"]
    client.destroy(group)
    assert before - client.status()["resource_bytes"] > items.nbytes + sphere(0.5, 4)["positions"].nbytes


def test_bad_entities_and_handles_are_refused_by_name(client):
    model = client.model(client.mesh(**quad()))
    with pytest.raises(KilnError, match="entity 2: model"):
        client.group([entity(model), entity(999)])
    with pytest.raises(KilnError, match="entity 2 has a pose or a parent"):
        client.group([entity(model), entity(model, translate(1, 0, 0), parent=1)])
    with pytest.raises(KilnError, match="group 0: id"):
        drawn(client, client.target(8, 8), group=model)
    twice = GROUP.pack([GROUP(id=client.group([entity(model)]))] * 2)
    with pytest.raises(KilnError, match="group 1 is in the frame already"):
        client.render(client.target(8, 8), more=twice)


def test_an_entity_whose_bounds_overflow_hides_no_other(client):
    near = client.model(client.mesh(**quad(0.2)))
    far = client.model(client.mesh(np.float32([(4, 4, 0), (8, 4, 0), (4, 8, 0)])))
    shear = np.eye(4)
    shear[0, :2] = 3e38, -3e38
    items = [entity(near, translate(-1, 0, 0), id=1), entity(far, shear), entity(near, translate(500, 0, 0))]
    for order in itertools.permutations(items):
        assert 1 in drawn(client, client.target(96, 64), group=client.group(list(order))).ids


def test_the_materials_of_a_redefined_model_are_sorted_as_in_a_frame(client):
    mesh, models, items = scatter(client, 500)
    target, group = client.target(96, 64, geometry_path="gpu"), client.group(items)
    for model in models:
        client.model(mesh, client.material(), handle=model)
    actual = drawn(client, target, group=group).timings.draws
    assert actual == drawn(client, target, items).timings.draws
