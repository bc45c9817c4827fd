"""2D triangles: each pixel follows the formula of its blend, in sRGB values."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import overlays
from overlays import draw, inked
from scenes import plain_target, speckles
from wire import TRIANGLES_2D, KilnError, vertices

UNDER, OVER = np.array((0.2, 0.4, 0.8)), np.array((0.9, 0.5, 0.1, 0.6))
BLENDS = dict(over=OVER[:3] * OVER[3] + UNDER * (1 - OVER[3]), add=OVER[:3] * OVER[3] + UNDER,
              multiply=UNDER * (OVER[:3] * OVER[3] + 1 - OVER[3]), opaque=OVER[:3])


def rect(x=0, y=0, width=32, height=32, colors=1, repeats=1, **fields):
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    return (vertices((x, y) + corners * (width, height), [0, 1, 2, 1, 2, 3], corners * repeats, colors)
            + TRIANGLES_2D.one(**fields))


@pytest.fixture
def target(client):
    return plain_target(client)


@pytest.mark.parametrize("blend", BLENDS)
def test_a_blend_follows_its_formula(client, target, blend):
    picture = draw(client, target, rect(4, 8, 10, 12, OVER, blend=blend), background_color=UNDER).color
    expected = np.full((32, 32, 3), UNDER)
    expected[8:20, 4:14] = BLENDS[blend]
    assert_allclose(picture[..., :3], 255 * expected, atol=1.01)
    assert picture[..., 3].min() == 255


@pytest.mark.parametrize("alpha_mode, blend", [("blend", "over"), ("add", "add"), ("filter", "multiply"),
                                               ("opaque", "opaque")])
def test_a_material_blends_as_its_alpha_mode_says(client, target, alpha_mode, blend):
    material = client.material(alpha_mode=alpha_mode)
    picture = draw(client, target, rect(colors=OVER, material=material), background_color=UNDER).color
    assert_allclose(picture[..., :3], np.full((32, 32, 3), 255 * BLENDS[blend]), atol=1.01)


def test_colours_are_interpolated_between_vertices(client, target):
    picture = draw(client, target,
                   rect(colors=[(0, 0, 0, 1), (1, 0, 0, 1), (0, 1, 0, 1), (1, 1, 0, 1)])).color
    assert_allclose(picture[..., :2], 255 * np.dstack(np.meshgrid(*[(np.arange(32) + 0.5) / 32] * 2)), atol=1)


@pytest.mark.parametrize("by", ["texture", "material", "quad"])
def test_a_texture_comes_out_texel_for_texel_and_repeats(client, target, by):
    pixels = speckles(8, 8)
    texture = client.texture(pixels)
    shape = dict(texture=rect(repeats=4, texture=texture),
                 material=rect(repeats=4, material=client.material(base_color_map=texture)),
                 quad=overlays.quad(stretch=(1, 1), texture=texture, uv=(-1, -1, 3, 3)))[by]
    assert_allclose(draw(client, target, shape).color, np.tile(pixels, (4, 4, 1)), atol=1)


def test_a_texture_can_be_clamped_and_magnified_in_blocks(client, target):
    pixels = speckles(4, 4)
    picture = draw(client, target,
                   rect(repeats=2, texture=client.texture(pixels), flags="nearest clamp")).color
    assert_allclose(picture, np.pad(pixels, ((0, 4), (0, 4), (0, 0)), "edge").repeat(4, 0).repeat(4, 1),
                    atol=1)


@pytest.mark.parametrize("with_material", [False, True])
def test_the_scissor_cuts_only_its_own_triangles(client, target, with_material):
    fields = dict(material=client.material()) if with_material else {}
    assert inked(draw(client, target, rect(clip=(3, 5, 10, 20), **fields)).color) == (3, 5, 13, 25)
    assert inked(draw(client, target, rect(clip=(3, 5, 1, 1), **fields),
                      rect(8, 8, 4, 4, **fields)).color) == \
        (3, 5, 12, 12)


def test_triangles_quads_and_materials_keep_their_order(client, target):
    material, colors = client.material(), speckles(6, 1)[0]
    shapes = [[lambda x, c: rect(x, colors=c), lambda x, c: rect(x, colors=c, material=material),
               lambda x, c: overlays.quad(x=x, stretch=(1, 1), color=c)][n % 3](n, color / 255)
              for n, color in enumerate(colors)]
    result = draw(client, target, *shapes, outputs="color display")
    assert_allclose(result.color[9, :6], colors, atol=1)
    encoded = 255 * (1.055 * result.display[9, :6, :3] ** (1 / 2.4) - 0.055)
    assert_allclose(encoded[colors[:, :3] > 12], colors[:, :3][colors[:, :3] > 12], atol=1.5)


def test_on_a_transparent_picture_colour_stays_straight(client, target):
    picture = draw(client, target, rect(width=8, colors=OVER), background="transparent").color
    assert_allclose(picture[4, [4, 20]], [255 * OVER, (0, 0, 0, 0)], atol=1.5)


def test_each_shape_gives_a_shader_its_own_parameters(client, target):
    shader = client.change("shader", None,
                           surface="void surface(inout Surface s) { s.base_color = kiln_entity_params[3]; }")
    material = client.material(shader=shader)
    shapes = [rect(8 * n, material=material, params=np.pad(np.eye(4)[n] + np.eye(4)[3], (12, 0)))
              for n in range(3)]
    assert_array_equal(draw(client, target, *shapes).color[0, [4, 12, 20], :3], 255 * np.eye(3))


@pytest.mark.parametrize("shape", [rect, lambda colors: overlays.quad(stretch=(1, 1), color=colors)])
def test_a_colour_that_overshoots_is_clamped(client, target, shape):
    assert_array_equal(draw(client, target, shape(colors=(1.01, -0.02, 1, 1.01))).color[3, 3],
                       (255, 0, 255, 255))


def test_a_material_leaves_no_room_for_a_texture(client, target):
    with pytest.raises(KilnError, match="material"):
        draw(client, target, rect(material=client.material(), texture=client.texture(speckles(1, 1))))
