"""Assets from memory and from the caller's functions, and an opened game, beside the game's formulas.

The eye is at the origin, and looks along the game's +X, which is Kiln's +Z."""
from pathlib import Path

import numpy as np
import pytest
from model_io import png
from numpy.testing import assert_allclose
from quake3_maps import WHITE, Map, page, wall
from quake_files import md3, pk3, surface

import kiln

SIDE = 16
CLAY = np.array([200, 120, 40])
TRIANGLE = b"mtllib ../looks/a.mtl\nusemtl clay\nv 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\nf 1/1 2/1 3/1\n"
LOOKS = {"looks/a.mtl": b"newmtl clay\nKd 0.5 0.25 1\nmap_Kd ..\\clay.png\n", "clay.png": png([[CLAY]])}
SCRIPTS = """
tinted { { map clay.png; rgbGen entity } }
glow { { map clay.png; blendFunc add; rgbGen wave sawtooth 0 1 0 1 } }
fine { nopicmip; { map stripes.png; rgbGen identity } }
coarse { { map stripes.png; rgbGen identity } }
screen { { videoMap intro.roq; rgbGen identity } }
water { { map clay.png; blendFunc GL_DST_COLOR GL_ONE; rgbGen const ( 0 1 1 ) } }
unseen { surfaceparm nodraw }
""".replace(";", "\n").encode()


def turned(points):
    return np.roll(points, -1, -1)


def two_rooms():
    made = Map(message="hello")
    made.lumps["pages"].append(page(2 * WHITE - 1))
    lit, unmarked = made.surface("clay", light=0), made.surface("clay", wall(-64), flags=0x20)
    made.door("clay", wall(32, side=8), origin="0 500 0")
    made.node((1, 0, 0, -16), made.leaf(0, [lit]), 1)
    made.node((1, 0, 0, -100), made.leaf(1, [unmarked]), made.leaf(-1))
    made.pvs(0b01, 0b11)
    made.lumps["probes"] += [bytes([8 + 8 * (i % 3), 0, 0, 0, 32, 0, 0, 0]) for i in range(9)]
    return made.bytes()


FILES = {
    "scripts/a.shader": SCRIPTS, "clay.png": png([[CLAY]]), "maps/a.bsp": two_rooms(),
    "stripes.png": png(np.broadcast_to([[[0], [255]]], (2, 2, 3))),
    "models/a.md3": md3(surface([wall()[:3], wall(32)[:3]], shaders=["clay"], normal=(64, 128)), frames=2),
    "models/a.skin": b"tag_head,\r\nBODY, tinted \r\n"}


def draw(client, *things, time_s=0):
    target = client.target(SIDE, SIDE)
    target.set({"tone.operator": "linear", "bloom.strength": 0, "blend.srgb": True})
    view = kiln.View(target, kiln.look_at((0, 0, 0), (0, 0, 1)), fov_y_deg=90, outputs="color")
    return np.asarray(client.render(*things, view, time_s=time_s).color)[..., :3].astype(int)


def corner(client, game, shader=None, time_s=0, **inputs):
    """The colour of the model's triangle, which fills the top right half."""
    material = game.load_shader(shader).material if shader else None
    entity = kiln.Entity(game.load_model("models/a.md3").model, material=material)
    return draw(client, entity, kiln.EntityInputs(game.inputs(**inputs)), time_s=time_s)[1, -2]


def test_an_asset_is_read_through_the_callers_functions_and_not_from_the_disk(client):
    Path("clay.png").write_bytes(LOOKS["clay.png"])
    whole = kiln.Asset("models/a.obj", files={"models/a.obj": TRIANGLE, **LOOKS})
    assert (whole.warnings, whole.info.images) == ([], 1)
    client.load(whole)
    lacking = kiln.Asset("a.obj", bytes=TRIANGLE.replace(b"../", b""),
                         files={"looks/a.mtl": LOOKS["looks/a.mtl"]})
    assert "clay.png was not found" in lacking.warnings[0]
    with pytest.raises(kiln.FileError, match="b.obj: there is no such file"):
        kiln.Asset("b.obj", files=LOOKS)
    with pytest.raises(kiln.InvalidError, match="either mounts or files"):
        kiln.Asset("a.obj", files=LOOKS, mounts=["."])


def test_the_callers_functions_are_never_asked_for_a_name_above_their_root():
    asked = []

    class Watched(dict):
        def __contains__(self, name):
            asked.append(name)
            return super().__contains__(name)

    kiln.Asset("a.obj", files=Watched({"a.obj": TRIANGLE}))
    assert "a.mtl" in asked and not any(".." in name for name in asked)


def test_an_asset_in_memory_reads_its_mounts_and_nothing_beside_its_name():
    Path("a.mtl").write_bytes(b"newmtl clay\nKd 0.5 0.25 1\n")
    model = TRIANGLE.replace(b"../looks/", b"")
    assert "may read" in kiln.Asset("a.obj", bytes=model).warnings[0]
    assert kiln.Asset("a.obj", bytes=model, mounts=["."]).warnings == []


def test_an_asset_gives_its_meshes_and_materials():
    asset = kiln.Asset("models/a.obj", bytes=TRIANGLE,
                       files={"looks/a.mtl": b"newmtl clay\nKd 1 0 1\nd 0.5\n"})
    (mesh,), (material,) = asset.meshes, asset.materials
    asset.close()
    assert mesh.positions.tolist() == [[0, 0, 0], [2, 0, 0], [0, 3, 0]]
    assert (material.label, material.alpha_mode) == ("clay", "blend")
    assert material.base_color.tolist() == [1, 0, 1, 0.5]


def test_each_node_can_be_a_model_in_its_own_space(client):
    asset = kiln.Asset("maps/a.bsp", files=FILES)
    world, door = client.load_nodes(asset)
    assert draw(client, kiln.Entity(world)).any(axis=2).all()
    assert draw(client, kiln.Entity(door)).any(axis=2).sum() == (SIDE * 8 // 64) ** 2


@pytest.mark.parametrize("bits", [0, 1, 2])
def test_a_map_is_as_bright_as_its_overbright_bits_allow(client, bits):
    with client.game(files=FILES, overbright_bits=bits) as game:
        shown = draw(client, kiln.Entity(game.load_model("maps/a.bsp").model))
    assert_allclose(shown[8, 8], np.minimum(CLAY * min(127 * 4 / 255, 2 ** bits), 255), atol=2)


def test_a_dynamic_light_multiplies_a_map_and_an_editor_can_paint_it(client):
    with kiln.connect(client.endpoint, stage="painted") as player, player.game(files=FILES) as game:
        world = kiln.Entity(game.load_model("maps/a.bsp").model, id=7)
        lamp = kiln.Light("point", position=(0, 0, 60), range_m=200, intensity=0.06127 * 200 ** 2,
                          color=(0, 0.5, 1))
        assert_allclose(draw(player, world, lamp)[8, 8], CLAY * (1, 1.5, 2), atol=2)
        player.override(id=7, base_color=(0, 1, 0, 1))
        assert_allclose(draw(player, world)[8, 8], CLAY * (0, 1, 0), atol=2)


@pytest.mark.parametrize("bits", [0, 1])
def test_an_entity_brings_its_own_light_colour_and_time(client, bits):
    with client.game(files=FILES, overbright_bits=bits) as game:
        light = dict(ambient=(0.2, 0.2, 0.2), directed=(0.5, 1, 0), direction=(0, 0.8, -0.6))
        assert_allclose(corner(client, game, light=light), CLAY * (0.5, 0.8, 0.2), atol=2)
        assert_allclose(corner(client, game, "tinted", color=(0.2, 0.4, 0, 1)),
                        CLAY * (0.2, 0.4, 0) * 2 ** bits, atol=2)
        assert_allclose(corner(client, game, "glow", time_s=5, start_s=4.75), CLAY * 0.25, atol=2)


def test_a_stage_can_brighten_what_is_behind_it(client):
    with client.game(files=FILES) as game:
        world = kiln.Entity(game.load_model("maps/a.bsp").model)
        water = kiln.Entity(game.load_model("*1").model, material=game.load_shader("water").material)
        assert_allclose(draw(client, world, water)[8, 8], CLAY * (1 + CLAY * (0, 1, 1) / 255), atol=2)


def test_shaders_say_what_they_read_and_are_loaded_once(client):
    game = client.game(files=FILES)
    flags = [set(game.load_shader(name).flags) for name in ("tinted", "glow", "fine")]
    assert flags == [{"reads_params"}, {"reads_time"}, set()]
    assert game.load_shader("GLOW").material.id == game.load_shader("glow").material.id
    assert game.load_shader("unseen").material is None
    with pytest.warns(kiln.LoadWarning, match="absent was not found"):
        assert "missing" in game.load_shader("absent", "icon").flags


def test_picmip_halves_the_textures_that_allow_it(client):
    with client.game(files=FILES, picmip=1) as game:
        assert_allclose(corner(client, game, "coarse"), 127.5, atol=1)
        assert abs(corner(client, game, "fine")[0] - 127.5) > 30


def test_a_video_is_black_until_it_is_played_into_its_texture(client):
    with client.game(files=FILES) as game:
        assert corner(client, game, "screen").tolist() == [0, 0, 0]
        frame = np.full((kiln.GAME_VIDEO_PX, kiln.GAME_VIDEO_PX, 4), (*CLAY, 255), np.uint8)
        game.videos["intro.roq"].update(frame)
        assert_allclose(corner(client, game, "screen"), CLAY, atol=1)


def test_models_and_skins_come_from_mounts_too(client):
    Path("pak0.pk3").write_bytes(pk3(FILES))
    with client.game(mounts=["."]) as game:
        loaded = game.load_model("models/a.md3")
        assert (loaded.frame_count, loaded.asset.parts[0].material) == (2, "clay")
        assert_allclose(loaded.bounds, [(-64, -64, 64), (64, 64, 64)])
        assert game.read_skin("models/a.skin", ["body", "body_1", "tag_head"]) == ["tinted", "tinted", None]
        assert_allclose(corner(client, game, "tinted", color=(1, 1, 1, 1)), CLAY, atol=1)
        for name in "models/b.md3", "*1":
            with pytest.raises(kiln.FileError, match=name.replace("*", r"\*")):
                game.load_model(name)
    with pytest.raises(kiln.DisconnectedError):
        loaded.asset.info


def test_the_current_map_answers_a_games_questions(client):
    game = client.game(files=FILES, overbright_bits=2)
    assert (game.entities, game.world, game.cell_at((0, 0, 0))) == (None, None, 0)
    game.load_model("maps/a.bsp")
    assert '"message" "hello"' in game.entities and len(game.world.cells) == 2
    assert_allclose(game.load_model("*1").bounds, [(-4, -4, 32), (4, 4, 32)])
    assert [game.cell_at(turned((x, 0, 0))) for x in (0, -50, -200)] == [1, 2, 0]
    assert [game.sees(*cells) for cells in ((1, 2), (2, 1), (1, 0))] == [False, True, False]
    assert game.area_of(2) == 0
    light = game.light_at(turned((16, 0, 0)))
    assert_allclose([light.ambient, light.directed, light.direction],
                    [(18 * 4 / 255, 0, 0), (0, 32 * 4 / 255, 0), (0, 1, 0)], atol=1e-5)
    marked = game.triangles_in((-99,) * 3, (99,) * 3).corners.reshape(-1, 3, 3)
    assert_allclose(np.cross(marked[:, 1] - marked[:, 0], marked[:, 2] - marked[:, 0]),
                    [(0, 0, -128 ** 2)] * 2)
    assert len(game.triangles_in((-9,) * 3, (9,) * 3)) == 0


@pytest.mark.parametrize("fields, cause", [({}, "either mounts or files"),
                                           (dict(files={}, picmip=17), "picmip is 17"),
                                           (dict(files={}, overbright_bits=3), "overbright_bits is 3")])
def test_a_bad_game_is_refused_by_its_field(client, fields, cause):
    with pytest.raises(kiln.InvalidError, match=cause):
        client.game(**fields)
