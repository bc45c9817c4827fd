"""The add and filter modes, the order of see-through things, decals and skies."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from optics import to_srgb
from scenes import FLAT, both_paths
from shapes import look_at, quad, rotate, translate
from wire import SPRITE, entity, light

WALL = np.array([0.5, 1, 2])


def layers(client, *materials, path="auto", **view):
    """From the back to the front, before a wall."""
    mesh = client.mesh(**quad(2))
    things = [entity(client.model(mesh, client.material(**dict(shading="unlit") | fields)),
                     translate(0, 0, z), id=1 + z)
              for z, fields in enumerate([dict(base_color=(*WALL, 1)), *materials])]
    return client.render(client.target(8, 8, geometry_path=path), things, outputs="hdr ids", **FLAT | view)


@both_paths
def test_added_light_hides_nothing(client, path):
    result = layers(client, dict(alpha_mode="add", base_color=(4, 0, 1, 0.5)), path=path)
    assert_allclose(result.hdr[4, 4], (*WALL + (2, 0, 0.5), 1), rtol=2e-3)
    assert result.ids[4, 4] == 1


@both_paths
@pytest.mark.parametrize("alpha", [1, 0.25])
def test_a_filter_multiplies_what_is_behind_it_and_adds_its_emissive(client, path, alpha):
    result = layers(client, dict(alpha_mode="filter", base_color=(2, 0.5, 0, alpha), emissive=(0, 0, 3)),
                    path=path)
    assert_allclose(result.hdr[4, 4, :3], WALL * (1 - alpha) + alpha * (WALL * (2, 0.5, 0) + (0, 0, 3)),
                    rtol=2e-3)


def test_fog_lies_once_before_them_all(client):
    fog = dict(fog_color=(1, 0, 0), fog_density=0.1)
    result = layers(client, dict(alpha_mode="add", base_color=(0, 1, 0, 1)),
                    dict(alpha_mode="filter", base_color=(0.5, 0.5, 0.5, 1)), **fog)

    def through(color, metres):
        return color * np.exp(-0.1 * metres) + np.array([1, 0, 0]) * (1 - np.exp(-0.1 * metres))
    assert_allclose(result.hdr[4, 4, :3], through(0.5 * through(through(WALL, 1) + (0, 1, 0), 1), 8),
                    rtol=3e-3)


@pytest.mark.parametrize("order, front", [(0, (0, 0, 1)), (1, (1, 0, 0)), (-1, (0, 0, 1))])
def test_order_comes_before_depth_and_sprites_have_order_zero(client, order, front):
    sprite = SPRITE(position=(0, 0, 3), size=(9, 9), color=(0, 0, 1, 1),
                    texture=client.texture(np.full((1, 1, 4), 255, "u1")))
    result = layers(client, dict(alpha_mode="blend", base_color=(1, 0, 0, 1), order=order),
                    dict(alpha_mode="blend", base_color=(0, 1, 0, 1)), more=SPRITE.pack(sprite))
    assert_allclose(result.hdr[4, 4, :3], front, atol=1e-3)


@both_paths
def test_a_decal_shows_all_over_a_wall_in_its_plane(client, path):
    turn = rotate(50, (1, 2, 0))
    decal = client.model(client.mesh(**quad(30)), client.material(shading="unlit", flags=["decal"]))
    wall = client.model(client.mesh(**quad(47)), client.material(shading="unlit", base_color=(1, 0, 0, 1)))
    result = client.render(client.target(32, 32, geometry_path=path),
                           [entity(decal, turn), entity(wall, turn)],
                           outputs="hdr", camera=look_at((0.3, 0.1, 5)))
    assert result.hdr.min() == 1


def test_a_sky_takes_no_fog_and_casts_no_shadow(client):
    mesh = client.mesh(**quad(5))
    sky = client.model(mesh, client.material(shading="unlit", flags=["sky", "double_sided"]))
    things = [entity(client.model(mesh, client.material(shading="matte"))), entity(sky, translate(0, 0, 4))]
    sun, target = [light(intensity=np.pi, flags="shadows")], client.target(8, 8)
    down = client.render(target, things, sun, "hdr", camera=translate(0, 0, 2))
    up = client.render(target, things, sun, "hdr", camera=look_at((0, 0, 2), (0, 0, 4)), fog_density=9)
    assert_allclose([down.hdr[4, 4], up.hdr[4, 4]], 1, rtol=2e-3)


def test_kiln_decode_is_within_a_tenth_of_a_level_of_srgb(client):
    shader = client.change("shader", None, surface="""
        void surface(inout Surface s) { s.base_color.rgb = kiln_decode(vec3(s.uv0.x)); }""")
    model = client.model(client.mesh(**quad()), client.material(shading="unlit", shader=shader))
    linear = client.render(client.target(256, 256, aa_samples=1), [entity(model)], outputs="hdr",
                           **FLAT).hdr[9, :, 0]
    assert abs(to_srgb(linear) - (np.arange(256) + 0.5) / 256).max() < 0.1 / 255 + 2 ** -11
