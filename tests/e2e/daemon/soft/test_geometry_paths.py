"""Transforming on the device and on the CPU are two ways to one picture."""
import numpy as np
import pytest

from scenes import FLAT, GREEN, RED, SUN, Still, both_paths, paint, plain_target, speckles
from shapes import grid, look_at, quad, rotate, scale, sphere, translate
from wire import entity


def scatter(rng, model, count, size, spread):
    return [entity(model, translate(*rng.uniform(-spread, spread, 3)) @ rotate(rng.uniform(0, 360), axis)
                   @ scale(*size()), id=n + 1, tint=(*rng.uniform(0.3, 1, 3), 1))
            for n, axis in enumerate(rng.normal(size=(count, 3)))]


def still(client, rng):
    return Still(client).entities()


def stretched(client, rng):
    model = client.model(client.mesh(**sphere(0.3, 10)))
    return scatter(rng, model, 60, lambda: rng.uniform(0.3, 2, 3), 2)


def mirrored(client, rng):
    model = client.model(client.mesh(**grid(2, 2, 0.4)))
    return scatter(rng, model, 80, lambda: rng.choice([-1, 1], 3), 2)


def mirrored_nodes(client, rng):
    mesh, material = client.mesh(**grid(2, 2, 0.3)), client.material(flags=["double_sided"])
    nodes = [dict(transform=scale(-1, 1, 1)), dict(parent=1, transform=translate(1, 0, 0))]
    parts = [dict(mesh=mesh, node=1), dict(mesh=mesh, material=material, node=2)]
    model = client.model(parts=parts, nodes=nodes)
    return scatter(rng, model, 40, lambda: rng.choice([-1, 1], 3), 2)


def tiny_triangles(client, rng):
    """Most of them cover no pixel's centre."""
    return scatter(rng, client.model(client.mesh(**sphere(0.25, 48))), 40, lambda: [1], 2)


def specks(client, rng):
    """Whole things that are smaller than a pixel."""
    return scatter(rng, client.model(client.mesh(**quad(0.02))), 3000, lambda: [1], 2)


def through_the_near_plane(client, rng):
    """A floor and walls that run on behind the camera."""
    material = client.material(base_color_map=client.texture(speckles(8, 8)))
    model = client.model(client.mesh(**grid(3, 3, 30)), material)
    turns = [rotate(-90, (1, 0, 0)), rotate(80, (0, 1, 0)), rotate(-70, (0, 1, 0))]
    return [entity(model, turn @ translate(0, 0, -2), id=n + 1) for n, turn in enumerate(turns)]


def bare_triangles(client, rng):
    """With no indices and no normals, but colours."""
    mesh = client.mesh(rng.uniform(-0.5, 0.5, (30, 3)), colors=np.c_[rng.random((30, 3)), np.ones(30)])
    return scatter(rng, client.model(mesh), 20, lambda: [1], 2)


def lines_and_points(client, rng):
    models = [client.model(client.mesh(rng.uniform(-1, 1, (40, 3)), kind)) for kind in ("lines", "points")]
    return [item for model in models for item in scatter(rng, model, 5, lambda: [1], 2)]


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("scene", [still, stretched, mirrored, mirrored_nodes, tiny_triangles, specks,
                                   through_the_near_plane, bare_triangles, lines_and_points])
def test_the_paths_agree_but_for_a_few_edge_pixels(client, scene, samples):
    entities = scene(client, np.random.default_rng(11))
    gpu, cpu = (client.render(client.target(131, 97, geometry_path=path, aa_samples=samples), entities, [SUN],
                              "color depth ids normals", camera=look_at((0.3, 1, 6)), near_m=0.1,
                              background_color=(0.2, 0.3, 0.5)) for path in ("gpu", "cpu"))
    covered = np.count_nonzero(gpu.depth)
    assert covered > 200
    differs = (gpu.ids != cpu.ids) | (np.abs(gpu.color.astype(int) - cpu.color).max(-1) > 2)
    differs |= ~np.isclose(cpu.depth, gpu.depth, rtol=1e-2, atol=0)  # at an edge within one entity
    assert differs.sum() <= 0.01 * covered
    assert np.mean(np.abs(cpu.normals - gpu.normals).max(-1)[gpu.depth > 0] < 0.02) > 0.98


@both_paths
@pytest.mark.parametrize("samples", [1, 4])
def test_triangles_far_smaller_than_a_pixel_leave_no_holes(client, path, samples):
    model = client.model(client.mesh(**grid(150, 150, 1.2)), paint(client, RED))
    target = plain_target(client, geometry_path=path, aa_samples=samples)
    assert (client.render(target, [entity(model, rotate(5, (0, 0, 1)))], **FLAT).color == RED).all()


@both_paths
def test_a_sliver_that_misses_every_pixel_centre_still_shows_with_anti_aliasing(client, path):
    # A row of pixels is 1/16 high. This covers from 0.55 to 0.95 of one.
    sliver = [entity(client.model(client.mesh(**quad()), paint(client, RED)),
                     translate(0, 0.75 / 16, 0) @ scale(1, 0.2 / 16, 1))]
    sharp, smooth = (client.render(plain_target(client, geometry_path=path, aa_samples=samples), sliver,
                                   outputs="hdr", **FLAT).hdr[..., 3] for samples in (1, 4))
    assert not sharp.any()
    assert (smooth[15] > 0).all() and (smooth[15] < 1).all() and np.count_nonzero(smooth) == 32


@both_paths
def test_a_mirrored_transform_keeps_the_front_face_in_front(client, path):
    model = client.model(client.mesh(**quad()), paint(client, GREEN))
    target = plain_target(client, geometry_path=path)
    for transform, seen in [(scale(1), True), (scale(-1, 1, 1), True), (scale(-1, -1, 1), True),
                            (scale(1, 1, -1), False), (rotate(180, (0, 1, 0)), False)]:
        assert (client.render(target, [entity(model, transform)], **FLAT).color == GREEN).all() == seen
