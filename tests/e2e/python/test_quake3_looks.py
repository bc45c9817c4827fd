"""Quake 3 maps, drawn, beside the formulas of the game's shader manual.

The game's frame buffer has 0.5 for white, and its light has 64. The eye is at the origin, and looks ahead."""
import warnings
from pathlib import Path

import numpy as np
import pytest
from model_io import png
from numpy.testing import assert_allclose, assert_array_equal
from optics import from_srgb
from PIL import Image
from quake3_maps import FLARE, SQUARE, WHITE, Map, page, wall
from quake_files import md3, surface

import kiln

SIDE = 32
V, U = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE
STEPS = (np.arange(64) + 0.5) / 64 * 255
RAMP = np.dstack([*np.meshgrid(STEPS, STEPS), np.zeros((64, 64))]).round()  # red is u, and green is v
CLAY, GLASS = np.array([200, 120, 40]), np.array([40, 80, 160, 102])
MIDDLE = SIDE // 2, SIDE // 2
OPENARENA = Path("/usr/share/games/openarena/baseoa")


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def save_game(script, **images):
    for name, pixels in {"ramp": RAMP, "clay": [[CLAY]], "glass": [[GLASS]], **images}.items():
        save(name + ".png", png(pixels))
    save("scripts/a.shader", script.replace(";", "\n").encode() + b"\n")


def load(client, made, script="", **images):
    save_game(script, **images)
    save("maps/a.bsp", made.bytes())
    return kiln.Entity(client.load("maps/a.bsp", mounts=["."]))


def draw(client, *things, eye=(0, 0, 0), ahead=(1, 0, 0), up=(0, 0, 1), time_s=0, **settings):
    target = client.target(SIDE, SIDE).set({"tone.operator": "linear", "bloom.strength": 0, **settings})
    camera = kiln.look_at(*np.roll([eye, np.add(eye, ahead), up], -1, 1))
    return client.render(*things, kiln.View(target, camera, fov_y_deg=90, outputs="color hdr"), time_s=time_s)


def shown(client, *things, **how):
    return np.asarray(draw(client, *things, **how).color)[..., :3].astype(int)


def painted(client, stages, time_s=0, light=WHITE, **more):
    made = Map()
    made.lumps["pages"].append(page(light))
    made.surface("it", light=0, **more)
    return shown(client, load(client, made, f"it {{ {stages} }}"), time_s=time_s)


# ---- Light ----

@pytest.mark.parametrize("light, gain", [((16, 32, 48), (16, 32, 48)), ((70, 100, 127), (70, 100, 127)),
                                         ((51, 255, 255), (25.5, 127.5, 127.5))])
@pytest.mark.parametrize("has_page", [True, False])
def test_light_goes_up_to_twice_white_and_then_keeps_its_hue(client, light, gain, has_page):
    made = Map()
    made.lumps["pages"].append(page(light))
    made.surface("clay", **dict(light=0) if has_page else dict(color=(*light, 255)))
    result = draw(client, load(client, made))
    encoded = CLAY * np.array(gain) * 4 / 255
    assert_allclose(result.color[MIDDLE][:3], np.minimum(encoded, 255), atol=1.5)
    assert (result.hdr[MIDDLE][0] > 1) == (encoded[0] > 255)


def test_no_page_bleeds_into_another_and_directions_are_passed_over(client):
    made = Map()
    made.lumps["pages"] += [page(light) for light in (16, 255, 96, 255, 48, 255)]
    for i in range(3):
        made.surface("clay", wall(64, 32, y=48 - 32 * i, z=16), light=2 * i, light_uv=SQUARE * 1.01 - 0.005)
    picture = shown(client, load(client, made))
    for i, light in enumerate((16, 96, 48)):
        assert np.abs(picture[8:16, 8 * i:8 * i + 8, 2] - CLAY[2] * light * 4 / 255).max() < 1.5


@pytest.mark.parametrize("ending, stored, light", [("png", 32, 0.5), ("hdr", 256, 4), ("exr", 9, 2.58)])
def test_light_maps_may_be_files_and_their_floats_have_no_ceiling(client, ending, stored, light):
    made = Map()
    made.surface("dim", light=0)
    Path("maps/a").mkdir(parents=True)
    if ending == "png":
        Image.new("L", (8, 4), stored).save("maps/a/lm_0000.png")
    else:
        kiln.Image(np.full((4, 8, 3), stored, "f4")).save(f"maps/a/lm_0000.{ending}")
    assert_allclose(shown(client, load(client, made, dim=[[(50, 50, 50)]]))[MIDDLE], 50 * light, atol=1.5)


def test_a_dynamic_light_falls_on_the_picture_and_adds_to_the_maps_light(client):
    made = Map()
    made.surface("clay", color=(16, 16, 16, 255))
    world = load(client, made)
    sun = kiln.Light("directional", direction=(0, 0, 1), intensity=np.pi / 2)
    added = draw(client, world, sun).hdr[MIDDLE] - draw(client, world).hdr[MIDDLE]
    assert_allclose(added[:3], from_srgb(CLAY / 255) / 2, atol=0.005)


@pytest.mark.parametrize("azimuth, encoded", [(128, 0.6 * 20 + 8 + 30), (0, 0.6 * 20 + 8)])
def test_a_model_takes_its_light_from_the_grid(client, azimuth, encoded):
    made = Map(gridsize="64 64 64")
    made.surface("clay")
    made.lumps["probes"] += [bytes([20] * 3 + [30] * 3 + [64, azimuth])] * 27
    card = client.mesh([(9, -9, 20), (-9, -9, 20), (0, 9, 20)]).model(client.material(shading="matte"))
    assert_allclose(shown(client, load(client, made), kiln.Entity(card))[MIDDLE], 4 * encoded, atol=2)


def test_a_lamp_blooms_but_looks_the_same_in_plain_linear(client):
    made = Map()
    made.surface("it")
    plain, lamp = (draw(client, load(client, made, f"it {{ {line}; {{ map ramp; rgbGen identity }} }}"))
                   for line in ("", "q3map_surfacelight 1000"))
    assert np.abs(plain.color.astype(int) - lamp.color).max() <= 1
    assert lamp.hdr[0, -1, 0] > 3 * plain.hdr[0, -1, 0]


# ---- Stages ----

def test_any_blend_follows_opengls_formula(client):
    def factor(name, own, behind):
        value = {"ZERO": 0, "ONE": 1, "SRC_ALPHA": own[3], "SRC_COLOR": own, "DST_COLOR": behind,
                 "DST_ALPHA": 1}[name.removeprefix("ONE_MINUS_")]
        return 1 - value if name.startswith("ONE_MINUS_") else value

    shared = ["ZERO", "ONE", "SRC_ALPHA", "ONE_MINUS_SRC_ALPHA", "DST_ALPHA", "ONE_MINUS_DST_ALPHA"]
    owns, behinds = shared + ["DST_COLOR", "ONE_MINUS_DST_COLOR"], shared + ["SRC_COLOR",
                                                                             "ONE_MINUS_SRC_COLOR"]
    own = GLASS / 255 * (0.5, 0.5, 0.5, 1)
    for shift in 1, 6:
        for pairs in np.reshape(list(zip(owns, np.roll(behinds, shift))), (4, 2, 2)):
            stages, frame = "{ map clay }", np.append(CLAY / 255 / 2, 1)
            for first, second in pairs:
                stages += f"{{ map glass; blendFunc GL_{first} GL_{second}; rgbGen identityLighting }}"
                frame = np.minimum(own * factor(first, own, frame) + frame * factor(second, own, frame), 1)
            assert_allclose(painted(client, stages)[MIDDLE], np.minimum(510 * frame[:3], 255), atol=1.5,
                            err_msg=stages)


@pytest.mark.parametrize("blend, expected, tolerance", [
    ("filter", CLAY * GLASS[:3] / 255, 7), ("blend", 0.4 * GLASS[:3] + 0.6 * CLAY, 12),
    ("add; rgbGen const ( .1 .1 .1 )", CLAY + 0.2 * GLASS[:3], 8)])
def test_a_see_through_surface_is_near_the_games_blend_of_encoded_colours(client, blend, expected, tolerance):
    made = Map()
    made.surface("it", wall(32))
    made.surface("clay")
    picture = shown(client, load(client, made, f"it {{ {{ map glass; blendFunc {blend} }} }}"))
    assert_allclose(picture[MIDDLE], expected, atol=tolerance)


def test_the_sort_comes_before_the_distance(client):
    made = Map()
    made.surface("near", wall(32))
    made.surface("far", wall(64))
    script = "near { { map clay; blendFunc blend } } far { sort 16; { map $whiteimage; blendFunc blend } }"
    assert shown(client, load(client, made, script))[MIDDLE].min() > 245


@pytest.mark.parametrize("test, kept", [("GE128", U > 0.5), ("LT128", U < 0.5), ("GT0", U > 0.25)])
def test_an_alpha_test_cuts_holes(client, test, kept):
    made = Map()
    made.surface("it")
    fence = [[(255, 255, 255, alpha) for alpha in np.repeat([0, 100, 200, 255], 8)]] * SIDE
    picture = shown(client,
                    load(client, made, f"it {{ nomipmaps; {{ map fence; alphaFunc {test} }} }}", fence=fence))
    assert_array_equal(picture[..., 0] > 128, kept)


T = 0.3
COS, SIN = np.cos(np.radians(-100 * T)), np.sin(np.radians(-100 * T))
LEFT, UP = 64 - 128 * U, 64 - 128 * V
FAR = np.sqrt(64**2 + LEFT**2 + UP**2)


@pytest.mark.parametrize("lines, u, v", [
    ("tcMod scroll 1 -0.5; tcMod scale 0.5 2", (U + T) / 2, 2 * (V - T / 2)),
    ("tcMod scale 0.5 2; tcMod scroll 1 -0.5", U / 2 + T, 2 * V - T / 2),
    ("tcMod transform .1 .2 .3 .4 .05 .15", 0.1 * U + 0.3 * V + 0.05, 0.2 * U + 0.4 * V + 0.15),
    ("tcMod rotate 100", 0.5 + (U - 0.5) * COS - (V - 0.5) * SIN, 0.5 + (U - 0.5) * SIN + (V - 0.5) * COS),
    ("tcMod stretch sawtooth 1 2 0 1", 0.5 + (U - 0.5) / 1.6, 0.5 + (V - 0.5) / 1.6),
    ("tcMod turb 0 0.2 0.1 2", U + 0.2 * np.sin(2 * np.pi * ((64 + UP) / 1024 + 0.7)),
     V + 0.2 * np.sin(2 * np.pi * (LEFT / 1024 + 0.7))),
    ("tcGen vector ( .005 .002 0 ) ( .01 0 -.003 )", 0.32 + 0.002 * LEFT, 0.64 - 0.003 * UP),
    ("tcGen environment", 0.5 + LEFT / FAR / 2, 0.5 - UP / FAR / 2)])
def test_texture_coordinates_are_made_and_moved(client, lines, u, v):
    expected = np.dstack([u, v]) % 1
    inside = (np.abs(expected - 0.5) < 0.42).all(-1)
    picture = painted(client, f"{{ map ramp; {lines} }}", T)
    assert inside.sum() > 400
    assert_allclose(picture[inside][:, :2], 255 * expected[inside], atol=2)


@pytest.mark.parametrize("shape, values", [
    ("sin", np.sin([0.2 * np.pi, 1.2 * np.pi])), ("triangle", (0.4, -0.4)), ("square", (1, -1)),
    ("sawtooth", (0.1, 0.6)), ("inverseSawtooth", (0.9, 0.4))])
def test_a_colour_follows_its_wave(client, shape, values):
    for time_s, value in zip((0.3, 0.55), values):
        picture = painted(client, f"{{ map clay; rgbGen wave {shape} 0.5 0.4 0.5 2 }}", time_s)
        assert_allclose(picture[MIDDLE], CLAY * (0.5 + 0.4 * value), atol=1.5)


def test_a_script_with_more_numbers_than_a_shader_has_params_keeps_them_all(client):
    there_and_back = "tcMod stretch sin 2 0 0 0; tcMod stretch sin 0.5 0 0 0;" * 3
    stage = f"{{ map ramp; blendFunc add; rgbGen const ( .0625 .0625 0 ); {there_and_back} }}"
    picture = painted(client, stage.replace("blendFunc add", "") + stage * 7)
    assert_allclose(picture[2:-2, 2:-2, :2], 255 * np.dstack([U, V])[2:-2, 2:-2], atol=2)


def test_two_stages_flip_their_pictures_each_at_its_own_rate(client):
    made = Map()
    made.surface("it")
    images = {f"{name}{i}": [[np.multiply(axis, 60 * i)]] for name, axis in zip("rg", np.eye(3))
              for i in range(3)}
    world = load(client, made, "it { { animMap 2 r1 r2 } { animMap 5 g0 g1 g2; blendFunc add } }", **images)
    for t in 0.1, 0.45, 0.55, 1.3, 2.9, 4.1:
        assert_allclose(shown(client, world, time_s=t)[MIDDLE],
                        (60 + int(2 * t) % 2 * 60, int(5 * t) % 3 * 60, 0), atol=1)


def test_a_models_script_glows_in_the_dark_and_takes_kilns_light(client):
    save_game("it { { map clay; rgbGen lightingDiffuse } { map ramp; blendFunc add; tcMod scale 0 0;"
              "tcMod scroll 0.15 0.05 } }")
    save("a.md3", md3(surface([wall()], shaders=["it"], triangles=[(0, 1, 2), (0, 2, 3)], normal=(64, 128))))
    model = kiln.Entity(client.load("a.md3", mounts=["."]))
    sun, glow = kiln.Light("directional", direction=(0, 0, 1), intensity=np.pi), np.array([38, 13, 0])
    assert_allclose(shown(client, model, time_s=1)[MIDDLE], glow, atol=1.5)
    assert_allclose(shown(client, model, sun, time_s=1)[MIDDLE], CLAY + glow, atol=2)


def test_a_sprite_has_the_light_of_its_vertices_in_place_of_its_light_map(client):
    stages = "deformVertexes autosprite; { map clay; rgbGen identity } { map $lightmap; blendFunc filter }"
    assert_allclose(painted(client, stages, color=(32, 32, 32, 255))[MIDDLE], CLAY / 2, atol=1.5)


# ---- Shapes ----

def box_of(picture):
    rows, columns = np.nonzero(picture[..., 0] > 100)
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


@pytest.mark.parametrize("lines, box", [
    ("deformVertexes move 0 16 -8 sawtooth 0 2 0 1", (8, 16, 14, 22)),
    ("deformVertexes wave 1e9 square 0 32 0 0.5; deformVertexes move 0 8 0 sin 1 0 0 0", (4, 20, 8, 24)),
    ("deformVertexes bulge 0 32 3.14159", (8, 24, 8, 24))])
def test_deforms_move_the_vertices_in_turn(client, lines, box):
    assert box_of(painted(client, lines + ";{ map clay }", 0.5, points=wall(64, 32))) == box


@pytest.mark.parametrize("deform, height", [("autosprite", 32), ("autosprite2", 64)])
def test_a_sprite_seen_edge_on_turns_to_the_eye(client, deform, height):
    edge_on = [(48, 0, height / 2), (80, 0, height / 2), (80, 0, -height / 2), (48, 0, -height / 2)]
    picture = painted(client, f"deformVertexes {deform}; {{ map clay }}", points=edge_on, normal=(0, -1, 0))
    assert box_of(picture) == (12, 20, 16 - height / 8, 16 + height / 8)


@pytest.mark.parametrize("cull, sides", [("front", [1, 0]), ("back", [0, 1]), ("none", [1, 1])])
def test_cull_chooses_the_sides_that_show(client, cull, sides):
    made = Map()
    made.surface("it")
    world = load(client, made, f"it {{ cull {cull}; {{ map clay }} }}")
    views = shown(client, world), shown(client, world, eye=(128, 0, 0), ahead=(-1, 0, 0))
    assert [view[MIDDLE][0] > 100 for view in views] == sides


def test_a_cluster_hides_what_it_cannot_see(client):
    made = Map()
    made.node((1, 0, 0, 32), made.leaf(1, [made.surface("clay")]), made.leaf(0))
    made.pvs(0b01, 0b11)
    world = load(client, made)
    views = shown(client, world), shown(client, world, eye=(40, 0, 0)), shown(client, world,
                                                                              **{"cull.pvs": False})
    assert [view[MIDDLE][0] > 100 for view in views] == [False, True, True]


# ---- Skies, fog, flares and portals ----

def under_sky(client, script, **images):
    made = Map()
    made.surface("sky", wall(64))
    for points in wall(-64), *(np.roll(wall(x), turn, 1) for x in (64, -64) for turn in (1, 2)):
        made.surface("sky", points)
    return load(client, made, f"sky {{ {script} }}", **images)


def test_each_side_of_a_sky_box_is_upright_and_far_away(client):
    views = {"rt": ((1, 0, 0), (0, 0, 1)), "lf": ((-1, 0, 0), (0, 0, 1)), "bk": ((0, 1, 0), (0, 0, 1)),
             "ft": ((0, -1, 0), (0, 0, 1)), "up": ((0, 0, 1), (-1, 0, 0)), "dn": ((0, 0, -1), (1, 0, 0))}
    world = under_sky(client, "skyParms box - -",
                      **{f"box_{side}": RAMP + (0, 0, 40 * i) for i, side in enumerate(views)})
    for i, (ahead, up) in enumerate(views.values()):
        assert_allclose(shown(client, world, eye=(20, -30, 10), ahead=ahead, up=up),
                        np.dstack([255 * U, 255 * V, 40 * i + 0 * U]), atol=2)


def test_clouds_lie_on_a_sphere_at_their_height(client):
    world = under_sky(client, "skyParms - 1000 -; { map ramp; tcMod scale 0.3 0.3 }")
    rays = np.dstack([-UP, LEFT, 64 + 0 * U]) / FAR[..., None]
    reach = np.sqrt((4096 * rays[..., 2:]) ** 2 + 5096**2 - 4096**2) - 4096 * rays[..., 2:]
    assert_allclose(shown(client, world, ahead=(0, 0, 1), up=(-1, 0, 0))[..., :2],
                    255 * 0.3 * np.arccos(rays[..., :2] * reach / 5096), atol=2)


@pytest.mark.parametrize("color", [(1, 1, 1), (0.5, 0.4, 0.4), (0, 0, 0)])
@pytest.mark.parametrize("depth", [100, 500])
def test_fog_covers_by_the_square_root_of_the_way_through_it(client, color, depth):
    made = Map()
    made.surface("dim")
    made.fog("mist", (14, -99, -99), (99, 99, 0))
    script = "mist { fogParms ( %g %g %g ) %g }" % (*color, depth)
    picture = shown(client, load(client, made, script, dim=[[(64, 64, 64)]]))
    cover = np.sqrt(50 / depth)
    assert_allclose(picture[MIDDLE], 255 * cover * np.array(color) + 64 * (1 - cover), atol=12)
    assert_allclose(picture[:SIDE // 2], 64, atol=1)


def test_a_flare_shines_in_its_colour_unless_it_is_hidden(client):
    made = Map()
    made.surface("clay", color=(0, 0, 0, 255))
    made.surface("flare", [(60, 0, 0)], FLARE, color=(0, 255, 0, 255))
    made.surface("flare", [(90, 0, 0)], FLARE, color=(255, 0, 0, 255))
    red, green, _ = shown(client, load(client, made))[MIDDLE]
    assert red == 0 and green > 30


@pytest.mark.parametrize("target, box", [("", (18, 22, 14, 18)), ("eye", (12, 16, 14, 18))])
def test_a_mirror_shows_what_is_behind_the_eye_and_a_portal_what_its_camera_sees(client, target, box):
    made = Map()
    made.surface("it", wall(32))
    made.surface("clay", wall(-64, 32, y=-32))
    made.surface("clay", np.roll(wall(500, 32, z=-16), 1, 1), normal=(0, -1, 0))
    made.entity(classname="misc_portal_surface", origin="20 0 0", target=target)
    made.entity(classname="misc_portal_camera", origin="0 404 0", targetname="eye", angle=90)
    world = load(client, made, "it { portal; { map $whiteimage; blendFunc filter; depthWrite } }")
    assert box_of(shown(client, world)) == box


# ---- A real game ----

@pytest.mark.skipif(not (OPENARENA / "pak1-maps.pk3").exists(), reason="OpenArena is not installed")
def test_a_real_map_lacks_nothing_and_culling_changes_none_of_its_pixels(client):
    with warnings.catch_warnings(), kiln.Asset(OPENARENA / "pak1-maps.pk3/maps/oa_dm1.bsp") as asset:
        warnings.simplefilter("error")
        world, cameras = kiln.Entity(client.load(asset)), asset.cameras
    targets = [client.target(160, 90).set({"cull.pvs": pvs}) for pvs in (True, False)]
    for camera in cameras[:4]:
        culled, whole = (client.render(world, kiln.View(target, camera.camera, fov_y_deg=74, near_m=4,
                                                        outputs="color"))
                         for target in targets)
        assert_array_equal(culled.color, whole.color)
        assert culled.color[..., :3].std() > 3 and culled.timings.triangles < whole.timings.triangles
