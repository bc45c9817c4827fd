"""Quake's maps, through the real daemon, beside the game's formulas."""
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from optics import from_srgb
from quake_files import PALETTE
from quake_maps import MAGICS, START, Tile, bsp, join, lit, lumps

import kiln

RANDOM = np.random.default_rng(8)
TEXELS = RANDOM.integers(0, 224, (16, 32))
LUXELS = RANDOM.integers(0, 200, (3, 5, 5))
AS_BUILT = 12 * 22 / 128  # the letter m


@pytest.fixture(autouse=True)
def game(work_in_scratch_folder):
    for folder in "gfx", "maps":
        Path(folder).mkdir()
    Path("gfx/palette.lmp").write_bytes(PALETTE.tobytes())


def read(*args, **options):
    Path("maps/a.bsp").write_bytes(bsp(*args, **options))
    return kiln.Asset("maps/a.bsp")


def from_above(*assets, x=32, side=64, **fields):
    """Rows and columns are then the map's y and x, when they are turned over."""
    camera = [[0, 1, 0, 32], [0, 0, 1, 100], [1, 0, 0, x], [0, 0, 0, 1]]
    fields = dict(projection="orthographic", height_m=64, background_color=(0, 0, 0)) | fields
    return kiln.render(*assets, size=(side, side), camera=camera, outputs="color hdr",
                       settings={"aa.samples": 1, "bloom.strength": 0}, **fields)


def floor(*assets, **fields):
    return from_above(*assets, **fields).color[::-1, :, :3].astype(float)


def tiled(texels):
    return PALETTE[np.tile(texels, 64 // np.array(np.shape(texels)))].astype(float)


def spread(luxels):
    """A luxel lies on every 16th texel's corner."""
    weights = np.maximum(1 - abs((np.arange(64)[:, None] + 0.5) / 16 - np.arange(5)), 0)
    return np.einsum("yi,ij...,xj->yx...", weights, luxels, weights).reshape(64, 64, -1) / 255


def assert_shows(picture, expected, within=4.5):
    """A software driver filters to 8 bits, which the light's gain then doubles."""
    assert_allclose(picture, np.minimum(np.broadcast_to(expected, picture.shape), 255), atol=within)


@pytest.mark.parametrize("kind", MAGICS)
def test_a_face_is_its_texture_times_its_light_map_and_keeps_the_overbright_range(kind):
    asset = read([Tile(x=-64), Tile(light={0: LUXELS[0]})], [("floor", TEXELS)], kind=kind,
                 spare_vertices=1000 if kind == "bsp29" else 70000)
    result, expected = from_above(asset), tiled(TEXELS) * spread(LUXELS[0]) * AS_BUILT
    assert_shows(result.color[::-1, :, :3], expected)
    assert expected.max() > 350
    assert_allclose(result.hdr[::-1, :, :3], from_srgb(expected / 255), rtol=0.15, atol=0.01)


@pytest.mark.parametrize("time_s, pulse, strobe", [(0.05, 0, 0), (0.95, 9, 25), (3.05, 20, 25), (5.25, 1, 0)])
def test_styles_follow_their_letters_and_a_light_that_starts_off_is_dark(time_s, pulse, strobe):
    tiles = [Tile(light={2: LUXELS[0] // 3, 32: 30, 9: LUXELS[1] // 4, 33: 200})]
    asset = read(tiles, entities=[START, {"classname": "light_fluoro", "style": 33, "spawnflags": 1}])
    light = (spread(LUXELS[0] // 3) * pulse + spread(LUXELS[1] // 4) * strobe + 30 / 255 * 12) * 22 / 128
    assert_shows(floor(asset, time_s=time_s), PALETTE[40] * light, within=9)


def test_a_face_that_no_light_reaches_is_black_unless_the_map_has_no_light_at_all():
    assert_shows(floor(read([Tile(light={}), Tile(x=64)])), 0, within=0)
    assert_shows(floor(read([Tile(light={})])), PALETTE[40], within=1)


def test_a_lit_file_colours_the_light():
    colors = np.moveaxis(LUXELS, 0, -1)
    Path("maps/A.LIT").write_bytes(lit(colors))
    assert_shows(floor(read()), PALETTE[40] * spread(colors) * AS_BUILT)


@pytest.mark.parametrize("content, cause", [(lit([9] * 72), "has 80 bytes, but this map's would have 83"),
                                            (lit([9] * 78), "has 86 bytes"),
                                            (b"QLIT\2" + bytes(78), "version 1"),
                                            (b"QL", "version 1")])
def test_a_lit_file_that_does_not_fit_is_skipped_with_a_warning(content, cause):
    Path("maps/a.lit").write_bytes(content)
    with pytest.warns(kiln.LoadWarning, match="skipped: .*a.lit .*" + cause):
        assert_shows(floor(read()), PALETTE[40] * (100 / 255) * AS_BUILT)


def test_fullbright_texels_ignore_the_light_and_only_a_full_channel_overflows():
    texels = np.array([[40, 224], [240, 255]]).repeat(32, 0).repeat(32, 1)
    result = from_above(read([Tile(light={0: 20})], [("lamp", texels)]))
    gain = np.where(texels < 224, 20 / 255 * AS_BUILT, 1)[..., None]
    assert_shows(result.color[::-1, :, :3], tiled(texels) * gain, within=1)
    assert_array_equal(result.hdr[::-1, :, :3] > 1.5, tiled(texels) == 255)


@pytest.mark.parametrize("own, time_s, shown",
                         [(1, 0.1, 10), (0, 0.3, 20), (0, 0.5, 30), (2, 0.7, 10), (3, 0.3, 50)])
def test_pictures_with_numbered_or_lettered_names_take_turns(own, time_s, shown):
    names = {"+0go": 10, "+1GO": 20, "+2go": 30, "+ago": 40, "+Bgo": 50, "+3stop": 60}
    asset = read([Tile(own, {0: 124})], [(name, [[texel]]) for name, texel in names.items()])
    assert_shows(floor(asset, time_s=time_s), PALETTE[shown], within=2)


def test_only_a_fence_has_holes():
    texels = np.array([[40, 255], [240, 80]]).repeat(32, 0).repeat(32, 1)
    expected = tiled(texels) * np.select([texels == 255, texels < 224], [0, 50 / 255 * AS_BUILT], 1)[...,
                                                                                                     None]
    assert_shows(floor(read([Tile(light={0: 50})], [("{bars", texels)])), expected, within=1.5)


@pytest.mark.parametrize("time_s", [0, 2.5])
def test_a_liquid_is_warped_at_every_pixel(time_s):
    texels = np.arange(64)[:, None] + np.arange(64) // 32 * 100
    asset = read([Tile(light={}, special=True), Tile(x=64)], [("*water", texels)])
    t, s = (np.indices((256, 256)) + 0.5) / 4
    places = [np.floor(a + 8 * np.sin(b * np.pi / 64 + time_s)).astype(int) % 64 for a, b in ((t, s), (s, t))]
    wrong = abs(floor(asset, side=256, time_s=time_s) - PALETTE[texels[tuple(places)]]).max(-1) > 1
    assert wrong.mean() < 0.005


@pytest.mark.parametrize("pvs, share", [((3, 3), 0.25), ((1, 2), 1)])
def test_water_is_clear_only_in_a_map_that_was_built_for_that(pvs, share):
    asset = read([Tile(light={})], [("*water", [[40]])], {"_wateralpha": 0.25}, pvs=pvs,
                 contents=(-3, -1))
    assert_allclose(from_above(asset).hdr[9, 9, 3], share, atol=0.01)


def wrapped(image, rows, columns):
    """Filtered, at places that run from 0 to 1 across it."""
    total = 0
    y, x = rows * len(image) - 0.5, columns * len(image) - 0.5
    for row in np.floor(y), np.floor(y) + 1:
        for column in np.floor(x), np.floor(x) + 1:
            weight = (1 - abs(y - row)) * (1 - abs(x - column))
            total += weight[..., None] * image[row.astype(int) % len(image), column.astype(int) % len(image)]
    return total


@pytest.mark.parametrize("world, haze", [({}, 0), ({"fog": "0.5 1 0.5 0"}, 0.5),
                                         ({"_fog": "0.5 1 0.5 0", "skyfog": 0.25}, 0.25)])
def test_the_sky_is_two_drifting_layers_on_a_dome_under_the_fog(world, haze):
    texels = TEXELS[:8, :16] * (TEXELS[8:, :16] > 100) | np.repeat([0, 1], 8)
    asset = read([Tile(light={}, special=True)], [("sky1", texels)], world)
    picture = floor(asset, projection="perspective", fov_y_deg=np.degrees(2 * np.arctan(0.32)), time_s=3)
    y, x = np.indices((64, 64)) - 31.5
    t, s = np.array([y, x]) * 378 / np.sqrt(x * x + y * y + 300 ** 2)
    rgba = np.dstack([PALETTE[texels], np.full(texels.shape, 255)]) * (texels > 0)[..., None]
    clouds = wrapped(rgba[:, :8], (t + 16 * 3) / 128, (s + 16 * 3) / 128)
    back = wrapped(rgba[:, 8:], (t + 8 * 3) / 128, (s + 8 * 3) / 128)
    sky = (clouds + back * (1 - clouds[..., 3:] / 255))[..., :3]
    assert_shows(picture, sky * (1 - haze) + np.array([255, 127.5, 0]) * haze)


def test_the_fog_covers_walls_by_their_distance():
    asset = read([Tile(light={0: 0})], world={"fog": "0.32 1 0 0"})
    middle = from_above(asset, projection="perspective", fov_y_deg=5).hdr[32, 32, :3]
    assert_allclose(middle, [100 * 0.32 / 128, 0, 0], atol=0.01)


def test_missing_textures_are_listed_once_and_drawn_as_a_checker():
    with pytest.warns(kiln.LoadWarning, match="2 textures were not found.*: texture 1, texture 0$") as caught:
        picture = floor(read([Tile(1, {0: 62}), Tile(0, x=64), Tile(1, x=128)], [None, None]))
    assert len(caught) == 1
    assert_shows(picture, np.where((np.indices((64, 64)) // 16).sum(0) % 2, 40, 88)[..., None], within=1)


@pytest.mark.parametrize("fields, origin", [
    (dict(classname="func_wall"), (0, 0, 0)), (dict(classname="func_wall", origin="1 2 3"), (1, 2, 3)),
    (dict(classname="func_door", angle=90), (0, 0, 0)),
    (dict(classname="func_door", angle=90, spawnflags=1), (0, 56, 0)),
    (dict(classname="func_door", angle=-2, spawnflags=1, lip=2), (0, 0, -30)),
    (dict(classname="func_plat"), (0, 0, -24)), (dict(classname="func_plat", height=100), (0, 0, -100)),
    (dict(classname="func_plat", targetname="lift"), (0, 0, 0)),
    (dict(classname="func_train", target="stop"), (10, 20, 22)),
    (dict(classname="trigger_once"), None), (dict(classname="func_wall", spawnflags=512), None)])
def test_brush_entities_are_where_the_game_starts_them(fields, origin):
    things = [{"model": "*1", **fields},
              {"classname": "path_corner", "targetname": "stop", "origin": "10 20 30"}]
    asset = read(entities=things, brushes=[Tile(z=40)])
    assert asset.info.triangles == (2 if origin is None else 4)
    if origin is not None:
        node, = asset.nodes
        assert node.name == "*1"
        assert_allclose(node.to_model[:3, 3], np.roll(origin, -1), atol=1e-4)


def test_spawn_points_are_cameras_and_a_picture_starts_at_the_first():
    asset = read(entities=[{"classname": "info_intermission", "origin": "1 2 3", "mangle": "30 0 0"},
                           {"classname": "info_player_deathmatch", "message": "two\nlines {}"}, START, START])
    assert asset.info.is_world
    assert [camera.name for camera in asset.cameras] == [
        "info_player_start", "info_player_start 2", "info_player_deathmatch", "info_intermission"]
    start, *_, intermission = asset.cameras
    assert_allclose(start.camera[:3], [[0, 0, -1, 32], [0, 1, 0, 46], [1, 0, 0, 32]], atol=1e-6)
    assert_allclose(intermission.camera[:3, 2:].T, [[0, 0.5, -0.75 ** 0.5], [2, 3, 1]], atol=1e-6)

    # The floor runs away under the eye, which is 46 above it. At 4:3 the view is 90 degrees wide.
    asset = read(entities=[{**START, "origin": "32 -64 24"}])
    rows, columns = np.nonzero(kiln.render(asset, size=(128, 96), outputs="ids").ids)
    assert_allclose([rows.min(), rows.max() + 1, np.ptp(columns) + 1], [48 + 23, 48 + 46, 64], atol=2)


@pytest.mark.parametrize("text", [
    b'\xef\xbb\xbf{\r\n"classname" "info_player_start"\r\n"origin" "1 2 3"\r\n}\r\n',
    b'// a\n{"CLASSNAME""Info_Player_Start""origin""1 2 3""wad" "c:\\a\\" "m" "\xe9 // x" "e" ""}\n\x1a',
    b'{ classname info_player_start origin "1 2 3" "message" "}" }'])
def test_entities_are_read_however_an_editor_saved_them(text):
    Path("maps/a.bsp").write_bytes(join(lumps() | {"entities": text}))
    assert_allclose(kiln.Asset("maps/a.bsp").cameras[0].camera[:3, 3], [2, 25, 1])


@pytest.mark.parametrize("pvs, triangles", [((3, 3), 4), ((1, 3), 2), ((0, 3), 2)])
def test_a_leaf_hides_what_it_cannot_see(pvs, triangles):
    asset = read([Tile(), Tile(x=-64)], pvs=pvs)
    result = from_above(asset, projection="perspective", fov_y_deg=120)
    assert result.timings.triangles == triangles


@pytest.mark.parametrize("x, level", [(-160, 40), (160, 160)])
def test_a_model_is_lit_by_the_floor_below_it(client, x, level):
    tiles = [Tile(light={0: 40 if left < 0 else 160}, x=left) for left in range(-256, 256, 64)]
    corners = np.array([[-4, 0, -4], [-4, 0, 4], [4, 0, 4], [4, 0, -4]]) + (32, 60, x)
    card = client.model([kiln.Part(client.mesh(corners, [0, 1, 2, 0, 2, 3]),
                                   client.material(shading="matte"))])
    light = from_above(read(tiles), x=x, extras=[kiln.Entity(card)], client=client).hdr[32, 32, :3]
    ambient, facing = from_srgb(np.array([min(level, 128), min(2 * level, 192)]) / 128)
    assert_allclose(light, ambient + (facing - ambient) * 0.5 ** 0.5, rtol=0.02)


def test_a_dynamic_light_falls_on_the_world():
    lamp = kiln.Light("point", position=(32, 50, 32), intensity=np.pi * 50 ** 2)
    assert_shows(floor(read([Tile(light={0: 0})]), extras=[lamp])[32, 32], PALETTE[40], within=1.5)
