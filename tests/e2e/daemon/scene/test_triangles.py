"""Triangles and sprites that last one frame look as the same shapes do as meshes."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import overlays
from scenes import FLAT, GREEN, RED, both_paths, paint, plain_target, speckles
from shapes import grid, look_at, quad, rotate, scale, translate
from wire import SPRITE, SPRITE_MATERIAL, TRIANGLES, KilnError, entity, light, vertices, view

SUN = light(direction=(-1, -2, -3), intensity=3, flags="shadows")


def assert_alike(actual, expected):
    """But for a few pixels at edges."""
    assert expected[..., :3].any()
    assert (abs(actual.astype(int) - expected).max(2) > 2).mean() < 0.01


def tent():
    shape = grid(2, 1, 0.6)
    shape["positions"][[1, 4], 2] = 0.5
    shape["positions"][:, 2] += 0.4
    colors = np.random.default_rng(0).uniform(0.4, 1, (6, 4))
    return dict(shape, normals=None, colors=colors)


@both_paths
@pytest.mark.parametrize("indexed", [True, False])
@pytest.mark.parametrize("fields",
                         [{}, dict(shading="unlit"), dict(alpha_mode="blend"), dict(alpha_mode="mask"),
                          dict(alpha_mode="add", shading="unlit")], ids=str)
def test_triangles_are_lit_shadowed_and_blended_as_a_mesh_is(client, path, indexed, fields):
    shape = tent()
    material = client.material(base_color_map=client.texture(speckles(4, 4)), roughness=0.5, **fields)
    floor = entity(client.model(client.mesh(**quad(2))), id=1)
    target, seen = client.target(64, 64, geometry_path=path), dict(camera=look_at((1, -2, 3)))
    expected = client.render(target, [floor, entity(client.model(client.mesh(**shape), material), id=2)],
                             [SUN],
                             "color ids depth", **seen)
    if not indexed:
        shape = {name: shape[name][shape["indices"]] for name in ("positions", "uv0", "colors")}
    actual = client.render(target, [floor], [SUN], "color ids depth", **seen,
                           more=vertices(**shape) + TRIANGLES.one(material=material, id=2))
    assert_alike(actual.color, expected.color)
    assert_array_equal(actual.ids, expected.ids)
    assert_allclose(actual.depth, expected.depth, rtol=1e-4)
    assert_array_equal(client.render(target, [floor], [SUN], "ids", **seen).ids.max(), 1)


def test_each_range_takes_from_the_vertices_that_came_last(client):
    left, right = (dict(grid(1, 2, 0.5), positions=grid(1, 2, 0.5)["positions"] + (x, 0, 0))
                   for x in (-0.5, 0.5))
    red, green = paint(client, RED), paint(client, GREEN)
    picture = client.render(plain_target(client), **FLAT, more=(
        vertices(**left) + TRIANGLES.one(material=red, count=6) + TRIANGLES.one(material=green, first=6)
        + vertices(**right) + TRIANGLES.one(material=red, first=6))).color
    assert_array_equal(picture[[12, 20, 12, 20], [8, 8, 24, 24]], [RED, GREEN, (0, 0, 0, 255), RED])


def test_triangles_can_be_picked(client):
    material = paint(client, RED)
    pick = client.render(plain_target(client), outputs="pick", pick_at=(16, 16), **FLAT,
                         more=vertices(**quad()) + TRIANGLES.one(material=material, id=7)).pick
    assert (pick.id, pick.material, pick.depth) == (7, material, pytest.approx(10))


@pytest.mark.parametrize("records, words", [
    (TRIANGLES.one(count=3), "there are 0"), (vertices(**quad()) + TRIANGLES.one(first=3, count=6),
                                              "there are 6"),
    (vertices(**quad()) + TRIANGLES.one(count=4), "whole triangles"),
    (vertices(**quad()) + TRIANGLES.one(first=2 ** 32 - 3, count=6), "there are 6"),
    (vertices(np.eye(3), [0, 1, 3]) + TRIANGLES.one(), "index 2 is 3, but there are 3 vertices"),
    (vertices([(0, 0, 0), (0, np.nan, 0)]), "vertex 1: position"),
    (vertices(np.eye(3)) + TRIANGLES.one(material=99), "material")])
def test_bad_triangles_are_refused_by_name(client, records, words):
    with pytest.raises(KilnError, match=words):
        client.render(plain_target(client), more=records)


@both_paths
@pytest.mark.parametrize("alpha_mode", ["opaque", "blend", "add", "filter"])
def test_a_sprite_with_a_material_is_a_square_of_it_that_faces_the_camera(client, path, alpha_mode):
    material = client.material(shading="unlit", alpha_mode=alpha_mode,
                               base_color_map=client.texture(speckles(4, 4)))
    camera, color = look_at((2, 1, 3)), (1, 0.5, 0.8, 0.6)
    seen = dict(camera=camera, background_color=(0.3, 0.4, 0.5))
    facing = translate(0.2, 0, 0) @ np.block([[camera[:3, :3], np.zeros((3, 1))], [np.eye(4)[3:]]])
    square = entity(client.model(client.mesh(**quad(0.5)), material),
                    facing @ rotate(30, (0, 0, 1)) @ scale(2, 1, 1), tint=color)
    sprite = SPRITE.one(position=(0.2, 0, 0), size=(2, 1), rotation_rad=np.radians(30), color=color)
    target = plain_target(client, 64, geometry_path=path)
    assert_alike(client.render(target, more=SPRITE_MATERIAL.one(material=material) + sprite, **seen).color,
                 client.render(target, [square], **seen).color)


def test_a_beam_with_a_material_lies_where_a_plain_one_does_and_later_sprites_can_be_plain(client):
    texture = client.texture(speckles(8, 2))
    beam = dict(position=(-1, -0.5, 0), end=(1, 0.5, -1), size=(0.4, 0), flags="beam", uv=(0, 0, 3, 1))
    spot = SPRITE.one(position=(-0.5, 0.6, 0), size=(0.5, 0), flags="additive")
    material = client.material(shading="unlit", alpha_mode="blend",
                               base_color_map=dict(texture=texture, wrap_v="clamp"))
    target, camera = plain_target(client, 64), look_at((0, 0, 3))
    assert_alike(client.render(target, camera=camera, more=SPRITE_MATERIAL.one(material=material)
                               + SPRITE.one(**beam) + SPRITE_MATERIAL.one() + spot).color,
                 client.render(target, camera=camera, more=SPRITE.one(texture=texture, **beam) + spot).color)


def test_a_sprite_cannot_have_both_a_material_and_a_blend_of_its_own(client):
    with pytest.raises(KilnError, match="sprite 0: it has a material"):
        client.render(plain_target(client), more=SPRITE_MATERIAL.one(material=paint(client, RED))
                      + SPRITE.one(size=(1, 0), flags="additive"))


def test_a_sprite_shows_a_sampled_target(client):
    screen = client.change("target", None, width=4, height=4, flags=["sampled"])
    result = overlays.draw_views(client, [view(screen, show_mask=2, background_color=(0.2, 0.4, 0.6)),
                                          view(plain_target(client), **FLAT)],
                                 SPRITE.one(size=(1, 0), texture=screen))
    assert_allclose(result.views[1].color[16, 16], (51, 102, 153, 255), atol=1)
