"""Sprites, beams, flares and lines: where they land, how they blend, and how few draws they take."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scenes import BLUE, FLAT, GREEN, RED, both_paths, paint, plain_target
from shapes import look_at, quad, translate
from wire import LINE, SPRITE, KilnError, entity


def draw(client, sprites=(), things=(), lines=(), outputs="hdr", target=None, **fields):
    return client.render(target or plain_target(client), things, outputs=outputs,
                         more=SPRITE.pack(sprites) + LINE.pack(lines), **FLAT | fields)


def solid(client):
    return client.texture(np.full((1, 1, 4), 255, np.uint8))


def extent(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


# A texel is 4 pixels by 2. The corner is taken between the middles of red ones, where filtering adds no blue.
@pytest.mark.parametrize("degrees, area, corner", [(0, (16, 4, 32, 12), (5, 18)),
                                                   (90, (20, 0, 28, 16), (13, 21))])
def test_a_sprite_has_its_place_its_size_its_turn_and_its_part_of_the_atlas(client, degrees, area, corner):
    atlas = np.uint8([[BLUE] * 8] * 4)
    atlas[:2, 4:6] = RED
    hdr = draw(client, [SPRITE(position=(0.5, 0.5, 0), size=(1, 0.5), rotation_rad=np.radians(degrees),
                               texture=client.texture(atlas), uv=(0.5, 0, 1, 1), color=(40, 1, 1, 1))]).hdr
    assert extent(hdr[..., 3]) == area
    assert_allclose(hdr[corner], (40, 0, 0, 1), atol=0.01)


@pytest.mark.parametrize("side", [8, 256], ids=["enlarged", "shrunk"])
@pytest.mark.parametrize("uv", [(0.25, 0.25, 0.5, 0.5), (0.5, 0.5, 0.25, 0.25)], ids=["upright", "flipped"])
def test_the_neighbours_in_an_atlas_do_not_bleed_in(client, side, uv):
    atlas = np.uint8([[BLUE] * side] * side)
    atlas[side // 4:side // 2, side // 4:side // 2] = RED
    sprite = SPRITE(position=(0.02, 0.02, 0), size=(1.1, 0), texture=client.texture(atlas), uv=uv)
    hdr = draw(client, [sprite]).hdr
    assert hdr[..., 0].sum() > 280 and hdr[..., 2].max() < 0.01


def test_a_sprite_faces_any_camera_and_shrinks_with_distance(client):
    hdr = draw(client, [SPRITE(size=(5, 0), texture=solid(client))], projection="perspective", fov_y_deg=90,
               camera=look_at((3, 4, 0))).hdr
    assert extent(hdr[..., 3]) == (8, 8, 24, 24)


@both_paths
def test_sprites_and_see_through_parts_blend_far_first_whatever_their_order(client, path):
    rng = np.random.default_rng(0)
    colors, depths, kinds = rng.uniform(0.1, 0.9, (12, 4)), rng.permutation(12) / 2, np.arange(12) % 3
    pane = client.model(client.mesh(**quad()), client.material(shading="unlit", alpha_mode="blend"))
    wall = entity(client.model(client.mesh(**quad()), paint(client, (0, 0, 0, 255))), translate(0, 0, -1))
    textures = [solid(client) for _ in range(6)]
    expected = np.zeros(3)
    for n in np.argsort(depths):
        expected = expected * (1 if kinds[n] == 2 else 1 - colors[n, 3]) + colors[n, :3] * colors[n, 3]
    sprites = [SPRITE(position=(0, 0, depths[n]), size=(2, 0), color=colors[n], texture=textures[n // 2],
                      flags=kinds[n] - 1) for n in range(12) if kinds[n]]
    hdr = draw(client, sprites,
               [wall, *(entity(pane, translate(0, 0, depths[n]), tint=colors[n]) for n in range(0, 12, 3))],
               target=plain_target(client, geometry_path=path)).hdr
    assert_allclose(hdr[16, 16, :3], expected, rtol=0.01)


def test_added_light_shows_on_a_plain_background(client):
    color = draw(client, [SPRITE(size=(1, 0), color=(1, 0, 0, 0.5), flags="additive", texture=solid(client))],
                 outputs="display", background_color=(0, 0, 1)).display
    assert_allclose(color[16, 16], (0.5, 0, 0.5, 1), atol=0.01)


def test_thousands_of_sprites_of_four_textures_and_beams_and_lines_are_one_draw(client):
    rng = np.random.default_rng(1)
    sprites = np.zeros(3000, SPRITE.dtype)
    sprites["position"], sprites["end"] = rng.uniform(-1, 1, (2, 3000, 3))
    sprites["size"], sprites["flags"] = 0.02, rng.integers(4, size=3000)
    sprites["texture"] = rng.choice([0, *(solid(client) for _ in range(4))], 3000)
    timings = draw(client, sprites, lines=[LINE(end=(1, 1, 0))]).timings
    assert (timings.draws, timings.triangles) == (1, 6002)


def test_a_beam_runs_between_its_ends_and_fades_across(client):
    beam = SPRITE(position=(-0.5, 0, 0), end=(1, 0, 3), size=(0.5, 0), flags="beam")
    alpha = draw(client, [beam]).hdr[..., 3]
    assert extent(alpha) == (8, 12, 32, 20)
    assert_allclose(alpha[12:20, 10], (1 - np.linspace(-7 / 8, 7 / 8, 8) ** 2) ** 2, atol=0.002)


def test_a_line_keeps_its_width_into_the_distance_and_from_behind_the_camera(client):
    alpha = draw(client, lines=[LINE(start=(0, -1, 30), end=(0, -1, -100), width_px=4)],
                 projection="perspective", fov_y_deg=45).hdr[..., 3]
    assert_array_equal(alpha[17:].sum(1), 4)
    assert extent(alpha)[::2] == (14, 18)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("flags, x, expected",
                         [("", -0.2, (0, 1)), ("on_top", -0.2, (1, 1)), ("flare", -0.2, (0, 0)),
                          ("flare", 0.2, (1, 1)), ("flare", 1.2, (0, 0))])
def test_a_wall_cuts_a_sprite_but_hides_a_flare_wholly_or_not_at_all(client, samples, flags, x, expected):
    wall = entity(client.model(client.mesh(**quad()), paint(client, GREEN)), translate(-1, 0, 1))
    hdr = draw(client, [SPRITE(position=(x, 0, 0), size=(4, 0), color=(1, 0, 0, 1), texture=solid(client),
                               flags=flags)],
               [wall], target=plain_target(client, aa_samples=samples)).hdr
    assert_allclose(hdr[16, [8, 24], 0], expected)


def test_fog_dims_sprites_as_it_does_surfaces(client):
    hdr = draw(client, [SPRITE(size=(1, 0), color=(1, 0, 0, 1), texture=solid(client))], fog_density=0.1,
               fog_color=(0, 0, 1)).hdr
    assert_allclose(hdr[16, 16], (np.exp(-1), 0, 1 - np.exp(-1), 1), atol=0.002)


@pytest.mark.parametrize("fields, cause",
                         [(dict(size=(-1, 0)), "sprite 1: size"), (dict(texture=99), "texture is 99"),
                          (dict(end=(0, np.nan, 0)), "end"), (dict(flags=64), "flags")])
def test_a_bad_sprite_is_refused_by_name(client, fields, cause):
    with pytest.raises(KilnError, match=cause):
        draw(client, [SPRITE(), SPRITE(**fields)])
