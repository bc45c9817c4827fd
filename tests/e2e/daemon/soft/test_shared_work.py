"""What is shared or remembered to save time changes no byte: cluster trees, helper threads and buffers."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scenes import FLAT, SUN, assert_same, paint, plain_target, speckles
from shapes import grid, look_at, quad, rotate, scale, sphere, translate
from wire import entity, view

ALL = "color depth ids normals"


def rough_ball(rng, offset=0):
    ball = sphere(1, 70)
    return ball | dict(positions=ball["positions"] * rng.uniform(0.9, 1.1, (len(ball["positions"]), 1))
                       + offset)


@pytest.mark.parametrize("seed, samples, offset, lens", [(1, 1, 0, {}), (2, 4, 0, {}), (3, 1, 3000, {}),
                                                         (4, 1, 0,
                                                          dict(projection="orthographic", height_m=9))])
def test_a_mesh_draws_the_same_once_it_has_a_tree_and_after_an_edit(client, seed, samples, offset, lens):
    rng = np.random.default_rng(seed)
    target = client.target(48, 40, aa_samples=samples, geometry_path="cpu")
    material = client.material(base_color_map=client.texture(speckles(8, 8)))
    places = [translate(*rng.uniform(-4, 4, 3)) @ rotate(rng.uniform(0, 360), rng.normal(size=3))
              @ scale(*rng.uniform(0.2, 0.8, 3)) @ translate(-offset, -offset, -offset) for _ in range(10)]

    def draw(mesh):
        model = client.model(mesh, material)
        things = [entity(model, place, id=1 + i) for i, place in enumerate(places)]
        return client.render(target, things, [SUN], ALL, camera=look_at((1, 2, 11)), **lens)

    mesh, other = client.mesh(**rough_ball(rng, offset)), rough_ball(rng, offset)
    first, held = draw(mesh), client.status()["resource_bytes"]
    for _ in range(3):
        assert_same(draw(mesh), first)
    tree_bytes = client.status()["resource_bytes"] - held
    assert first.ids.any() and tree_bytes > 10 * np.size(other["indices"])
    client.mesh_write(mesh, positions=other["positions"])
    assert_same(draw(mesh), draw(client.mesh(**other)))


def test_helper_threads_merge_what_one_thread_does(start_daemon):
    with start_daemon().connect() as client:
        rng = np.random.default_rng(5)
        meshes = client.mesh(**sphere(0.2, 24)), client.mesh(**quad(0.3))
        models = [client.model(mesh, client.material(base_color=(*rng.random(3), 1))) for mesh in meshes * 3]
        things = [entity(models[i % 6], translate(*rng.uniform(-3, 3, 3)), id=i) for i in range(900)]
        target = client.target(200, 150)
        shadowed = SUN.copy()
        shadowed["flags"] = 1
        results = []
        for smp in True, False:
            client.set(smp=smp)
            results.append(client.render(target, things, [shadowed], ALL, camera=look_at((0, 1, 9))))
        assert_same(*results)


@pytest.mark.parametrize("outputs", ["ids", "depth", "normals", ALL])
def test_what_needs_a_shader_lies_among_what_does_not(client, outputs):
    card, see_through = client.mesh(**quad(0.5)), paint(client, (255, 0, 0, 128), alpha_mode="blend")
    things = [entity(client.model(card), translate(-0.5, 0, 1) @ scale(1, 2, 1), id=1),
              entity(client.model(card, see_through), translate(0, 0.5, 0) @ scale(2, 1, 1), id=2),
              entity(client.model(card, see_through), translate(-0.5, -0.5, 1), id=3)]
    result = client.render(plain_target(client, 2), things, outputs=outputs, **FLAT)
    expected = dict(ids=[[1, 2], [3, 0]], depth=[[9, 10], [9, 0]],
                    normals=np.multiply.outer([[1, 1], [1, 0]], (0, 0, 1)))
    assert vars(result.views[0]).keys() == set(outputs.split())
    for name in expected.keys() & outputs.split():
        assert_allclose(getattr(result, name), expected[name], atol=1e-5)


def test_a_ground_that_passes_the_eye_has_the_depth_of_its_plane(client):
    ground = entity(client.model(client.mesh(**grid(3, 3, 4000))), rotate(-90, (1, 0, 0)), id=5)
    result = client.render(client.target(64, 48), [ground], outputs="depth ids normals",
                           camera=translate(7, 1.5, 3),
                           fov_y_deg=90)
    drop = (np.arange(24, 48) + 0.5 - 24) / 24
    assert not result.ids[:24].any() and (result.ids[24:] == 5).all()
    assert_allclose(result.depth[24:], np.broadcast_to(1.5 / drop[:, None], (24, 64)), rtol=1e-4)
    assert_allclose(result.normals[24:], np.broadcast_to((0, 1, 0), (24, 64, 3)), atol=1e-5)


def test_many_views_are_each_what_they_are_alone(client):
    things = [entity(client.model(client.mesh(**sphere(1, 40))), id=1),
              entity(client.model(client.mesh(**quad(3)),
                                  paint(client, (0, 90, 255, 120), alpha_mode="blend")), id=2)]
    target = client.target(32, 32, aa_samples=1)
    views = [view(target, "color depth ids", camera=look_at((5 * np.sin(a), 1, 5 * np.cos(a))))
             for a in np.arange(50) / 9]
    together = client.wait(client.submit_views(views, things, [SUN]))
    for i in 0, 15, 16, 33, 49:
        alone = client.wait(client.submit_views(views[i:i + 1], things, [SUN]))
        for name in "color", "depth", "ids":
            assert_array_equal(getattr(together.views[i], name), getattr(alone, name))


def test_different_meshes_share_a_draw_and_outlast_their_neighbours(client):
    side, material = 32, paint(client, (255, 255, 255, 255))
    cell = grid(4, 4, 1 / side)
    with client.pipelined():
        meshes = [client.mesh(**cell | dict(positions=cell["positions"]
                                            + np.array([i % side, i // side, 0]) * 2 / side))
                  for i in range(side * side)]
        models = [client.model(mesh, material) for mesh in meshes]
    target, corner = plain_target(client, side, geometry_path="gpu"), translate(1 / side - 1, 1 / side - 1, 0)

    def draw(chosen):
        result = client.render(target, [entity(models[i], corner, id=1 + i) for i in chosen], outputs="ids",
                               **FLAT)
        expected = np.zeros(side * side)
        expected[chosen] = np.add(chosen, 1)
        assert_array_equal(result.ids[::-1].ravel(), expected)
        return result.timings.draws

    assert draw(list(range(side * side))) < 10
    survivors, held = list(range(0, side * side, 50)), client.status()["resource_bytes"]
    with client.pipelined():
        client.destroy(*(each[i] for each in (models, meshes) for i in range(side * side) if i % 50))
    draw(survivors)
    assert client.status()["resource_bytes"] < held / 2
