"""Each part of the API draws what it should, through a real daemon."""
import gc
import io
import pickle
import subprocess
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from flat_scene import CORNERS, SIDE, TRIANGLES, at_pixel, front_view, save_box, square

import kiln

RED, GREEN, BLUE, BLACK = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]
MIDDLE = SIDE // 2, SIDE // 2


def test_outputs_are_arrays_that_outlive_their_result_and_client(client):
    entity = kiln.Entity(square(client, 8, base_color=(1, 0, 0)), kiln.transform((4, 4, 3)), id=7)
    result = client.render(entity, front_view(client, "color hdr display depth ids normals stats"))
    assert result.stats.max == pytest.approx(0.2126, rel=0.01) and result.timings.visible == 1
    color, hdr, depth, ids, normals = result.color, result.hdr, result.depth, result.ids, result.normals
    copy = pickle.loads(pickle.dumps(result))
    del result
    client.close()
    gc.collect()
    covered = np.zeros((SIDE, SIDE), bool)
    covered[:8, 8:] = True
    assert (color.dtype, depth.dtype, ids.dtype) == (np.uint8, np.float32, np.uint32)
    assert np.array_equal(color, np.where(covered[..., None], RED, BLACK))
    assert np.array_equal(ids, 7 * covered) and np.allclose(depth, 7 * covered, atol=1e-3)
    assert np.allclose(hdr[covered], (1, 0, 0, 1)) and np.allclose(normals[covered], (0, 0, 1), atol=1e-2)
    assert np.array_equal(copy.color, color) and copy.stats.max > 0


def test_a_batch_is_drawn_as_it_stands_at_each_frame(client):
    rows, columns = np.divmod(np.arange(10_000), 100)
    crowd = kiln.Entity(square(client), at_pixel(columns, rows, 100), id=np.arange(1, 10_001))
    view = front_view(client, "ids", 100)
    grid = np.arange(1, 10_001).reshape(100, 100)
    assert np.array_equal(client.render(crowd, view).ids, grid)
    crowd.transform[:, 0, 3] *= -1
    assert np.array_equal(client.render(crowd, view).ids, grid[:, ::-1])
    assert np.array_equal(client.render(crowd[::2], view).ids, (grid * (grid % 2))[:, ::-1])


def test_results_find_their_frames_in_any_order_and_past_the_daemons_queue(client):
    model, view = square(client, 4), front_view(client, "ids")
    pending = [client.submit(kiln.Entity(model, id=number), view) for number in range(1, 8)]
    broken = client.submit(kiln.Entity(model, tint=(-1, 0, 0)), view)
    assert client.render(kiln.Entity(model, id=99), view).ids.max() == 99
    assert [frame.result().ids.max() for frame in reversed(pending)] == [7, 6, 5, 4, 3, 2, 1]
    with pytest.raises(kiln.InvalidError, match="tint"):
        broken.result()


def test_textures_take_any_layout_of_array_and_patches(client):
    pixels = np.random.default_rng(1).integers(0, 2, (SIDE, SIDE, 3), np.uint8) * 255
    texture = client.texture(pixels.transpose(1, 0, 2))
    texture.update(np.full((2, 3, 4), GREEN, np.uint8), x=5, y=1)
    sharp = kiln.Map(texture, filter="mag_nearest min_nearest no_mipmaps")
    model = square(client, SIDE, base_color_map=sharp)
    expected = pixels.transpose(1, 0, 2).copy()
    expected[1:3, 5:8] = GREEN[:3]
    assert np.array_equal(client.render(kiln.Entity(model), front_view(client)).color[..., :3], expected)


def test_resources_change_and_go(client):
    mesh, paint = client.mesh(CORNERS * 2, TRIANGLES), client.material((1, 0, 0), shading="unlit")
    view = front_view(client)
    with client.model([kiln.Part(mesh, paint)]) as model:
        mesh.update(CORNERS * 4)
        mesh.resize(4, 3)
        paint.update((0, 0, 1), shading="unlit")
        color = client.render(kiln.Entity(model), view).color
        assert color[9, 9].tolist() == BLUE and color[6, 6].tolist() == BLACK
        model.update([kiln.Part(mesh, paint, node=1)], nodes=[kiln.Node(translation=(-3, 3, 0))])
        assert client.render(kiln.Entity(model), view).color[6, 6].tolist() == BLUE
    model.destroy()
    with pytest.raises(kiln.InvalidError, match="model"):
        client.render(kiln.Entity(model), view)


def test_a_light_of_pi_makes_a_white_matt_surface_1(client):
    matt = client.material(roughness=1, flags="specular", specular=0)
    wall = kiln.Entity(client.mesh(CORNERS * SIDE, TRIANGLES).model(matt))
    lights = kiln.Light(intensity=np.pi, color=[(1, 0, 0), (0, 0.5, 0)])
    hdr = client.render(wall, lights, front_view(client, "hdr")).hdr
    assert np.allclose(hdr[MIDDLE], (1, 0.5, 0, 1), atol=0.01)


def test_a_later_view_shows_an_earlier_ones_target(client):
    target = client.target(4, 4, flags="sampled")
    first = kiln.View(target, kiln.transform((100, 0, 0)), outputs="color", background_color=(0, 1, 0))
    result = client.render(kiln.Entity(square(client, 4, base_color_map=target)), [first, front_view(client)])
    assert [view.color.shape[0] for view in result] == [4, SIDE]
    assert result.color[MIDDLE].tolist() == GREEN and result.color[0, 0].tolist() == BLACK


def test_shader_parameters_are_dicts(client):
    shader = client.shader(screen="vec4 screen(vec2 uv) { return vec4(ink * gain, 1); }",
                           params={"ink": (1, 0, 0), "gain": 0.5})
    view = front_view(client, "hdr", effect=shader)
    assert np.allclose(client.render(view).hdr[MIDDLE], (0.5, 0, 0, 1))
    shader.set(ink=(0, 0, 4))
    assert np.allclose(client.render(view).hdr[MIDDLE], (0, 0, 2, 1))


def test_clips_joints_morphs_and_riders_move_things(client):
    mesh = client.mesh(CORNERS, TRIANGLES, morph_positions=np.tile((0, -2, 0), (1, 4, 1)))
    arm = client.model(kiln.Part(mesh, node=1, first_morph=1), nodes=kiln.Node(name="hand"),
                       morphs=kiln.Morph(name="droop"), clips=kiln.Clip(name="wave", duration_s=2),
                       channels=kiln.Channel(clip=1, property="translation", target=1, key_count=2, values=2),
                       keys=[0, 2, 0, 0, 0, 8, 0, 0])
    pose = kiln.Pose(arm.clip("wave"), 1)
    assert [(clip.name, clip.duration_s) for clip in arm.clips] == [("wave", 2)]
    assert arm.joint("hand", pose)[:3, 3].tolist() == [4, 0, 0]
    with client.frame() as frame:
        body = frame.add(kiln.Entity(arm, at_pixel(1, 1), id=1, pose=pose),
                         kiln.Weight(morph=arm.morph("droop"), weight=1),
                         kiln.Joint(node=1, mode="added", transform=kiln.transform((1, 0, 0))))
        rider = frame.add(kiln.Entity(square(client), id=2, parent=body, joint=arm.node("hand")))
        assert np.allclose(frame.joint(rider), at_pixel(6, 1))
        frame.add(front_view(client, "ids"))
        ids = frame.render().ids
    assert np.argwhere(ids).tolist() == [[1, 6], [3, 6]] and (ids[1, 6], ids[3, 6]) == (2, 1)
    with pytest.raises(kiln.InvalidError, match="inside its `with` block"):
        frame.add(front_view(client))


def test_quads_and_text_are_drawn_over_the_picture(client):
    style = {"font": client.find_font("sans"), "size_px": 20, "x": 4, "y": 10}
    extent = client.measure("Hé", **style)
    color = client.render(front_view(client, side=64), kiln.Quad([0, 62], 0, 2, 2, color=(1, 0, 0)),
                          kiln.Text("Hé", color=(0, 1, 0), **style)).color
    assert np.argwhere(color[0, :, 0]).ravel().tolist() == [0, 1, 62, 63]
    rows, columns = np.nonzero(color[..., 1] > 127)
    assert 4 + 0.8 * extent.width < columns.max() < 4 + extent.width
    assert rows.max() + 1 == pytest.approx(10 + extent.baseline, abs=1)


def test_sprites_and_lines_come_in_batches(client):
    white = client.texture(np.full((1, 1, 3), 255, np.uint8))
    sprites = kiln.Sprite([(-4, 4, 0), (4, 4, 0)], (4, 4), texture=white, color=[(1, 0, 0), (0, 1, 0)])
    color = client.render(sprites, kiln.Line((-8, -4, 0), (8, -4, 0), color=(0, 0, 1), width_px=2),
                          front_view(client)).color
    assert [color[at].tolist() for at in ((4, 4), (4, 12), (12, 8), MIDDLE)] == [RED, GREEN, BLUE, BLACK]


def test_a_group_keeps_its_entities_as_they_were(client):
    entities = kiln.Entity(square(client), at_pixel([1, 5], [2, 9]), id=[3, 4])
    with client.group(entities) as group:
        entities.id = 0
        ids = client.render(group, front_view(client, "ids")).ids
    assert (ids[2, 1], ids[9, 5], np.count_nonzero(ids)) == (3, 4, 2)


def test_a_world_takes_lists_and_a_whole_grid(client):
    world = client.mesh(CORNERS * 4, TRIANGLES).model()
    lists = {"surfaces": kiln.Surface(first_index=[0, 3], index_count=3), "cell_surfaces": [0, 1],
             "splits": [{"plane": (0, 0, 1, 5), "front": -1, "back": -2}], "sights": kiln.Span([1, 2], 1),
             "cells": kiln.Cell(surfaces=kiln.Span([0, 1], 1), sights=kiln.Span([0, 1], 1))}
    probes = kiln.Probe(ambient=np.ones((8, 3)))
    with pytest.raises(kiln.InvalidError, match="probes has 8, and grid_size needs 12"):
        world.set_world(**lists, probes=probes, grid_size=(2, 2, 3), grid_step=(1, 1, 1))
    world.set_world(**lists, probes=probes, grid_size=(2, 2, 2), grid_step=(1, 1, 1))
    view = kiln.View(client.target(SIDE, SIDE), kiln.look_at((0, 0, 8)), fov_y_deg=90, outputs="ids")
    ids = client.render(kiln.Entity(world, id=1), view).ids
    assert (ids[9, 9], ids[6, 6]) == (1, 0)  # the other triangle's cell is out of sight


def test_an_editor_picks_and_recolours_what_a_game_draws(client):
    with (kiln.connect(client.endpoint, stage="yard", name="game") as game,
          kiln.connect(client.endpoint, stage="yard") as editor):
        scene = kiln.Entity(square(game, 8, base_color=(1, 0, 0)), id=7), front_view(game)
        game.render(scene)
        assert [layer["name"] for layer in editor.stage()["layers"]] == ["game"]
        hit, miss = editor.render([front_view(editor, "pick", pick_at=at) for at in (MIDDLE, (0, 0))])
        editor.override(hit.pick, base_color=(0, 0, 1), roughness=0)
        assert game.render(scene).color[MIDDLE].tolist() == BLUE
        assert [(event.type, event.session, event.id, event.fields) for event in game.events()] == [
            ("picked", editor.session, 7, set()),
            ("overridden", editor.session, 7, {"base_color", "roughness"})]
        editor.override(hit.pick)
        assert game.render(scene).color[MIDDLE].tolist() == RED
        with pytest.raises(kiln.InvalidError, match="found nothing"):
            editor.override(miss.pick, metallic=1)


def test_settings_reach_a_target_by_handle_or_by_label(client):
    target = client.target(4, 4, label="python's own").set({"shadows": False, "aa.samples": 4})
    client.set({"tone.operator": "aces"}, label="python's own")
    now = target.settings()
    assert [now["shadows"], now["aa.samples"], now["tone.operator"]] == [False, 4, "aces"]
    assert client.settings()["tone.operator"] == "neutral"
    assert list(client.events()) == [] and client.wait_event(0.01) is None


def test_a_recording_plays_the_same_pictures(client):
    with kiln.connect(client.endpoint, record="game.kiln", name="game") as game:
        model, view = square(game), front_view(game)
        live = [game.render(kiln.Entity(model, at_pixel(t, 2)), view, time_s=t).color for t in range(6)]
        game.stop_recording()
    recording = kiln.Recording("game.kiln")
    assert (recording.info.client, len(recording.frames)) == ("game", 6)
    assert np.array_equal([result.color for result in client.replay(recording)], live)
    dimmed = next(client.replay("game.kiln", "display", {"tone.exposure_ev": -1}))
    assert dimmed.display[2, 0, 0] == pytest.approx(0.5, abs=0.001)


# ---- Files ----

@pytest.mark.parametrize("flags, fields", [
    ("", {}),
    ("--camera=2,1,4 --look-at=0,0,0", {"camera": kiln.look_at((2, 1, 4))}),
    ("--env=none", {"environment": None, "extras": [kiln.Text("")]}),
    ("--up=0,0,1", {"up": (0, 0, 1)}),
    ("--intrinsics=30,40,20,15", {"intrinsics": (30, 40, 20, 15)}),
    ("--ortho=3 --background=transparent", {"height_m": 3, "background": "transparent"}),
    ("--fov=70 --set=tone.operator=aces", {"fov_y_deg": 70, "settings": {"tone.operator": "aces"}}),
])
def test_render_draws_the_bytes_that_the_command_does_and_leaves_nothing_behind(build, flags, fields):
    files = [save_box("a.obj"), save_box("ü b.obj", (0.5, 2, 0.5), (1, 0, 0))]
    subprocess.run([build / "bin/kiln", "--connect", kiln.shared().endpoint, "render", *files, "-ocli.png",
                    "--size=48x32", "--ids=ids.png", *flags.split()], check=True)
    held = []
    for _ in range(2):
        shot = kiln.render(*files, size=(48, 32), outputs="color ids", **fields)
        kiln.shared().sync()
        held.append(kiln.shared().status()["gl_objects"])
    assert np.array_equal(kiln.read_image("cli.png"), shot.color)
    assert np.array_equal(kiln.read_image("ids.png", "ids"), shot.ids) and shot.ids.max() == 2
    assert held[0] == held[1]


def test_a_lens_needs_no_projection():
    """The front face, 1 m across and 4 m away, is 100 / 4 pixels across, or half of a view 2 m tall."""
    fields = {"size": (64, 64), "outputs": "ids", "camera": kiln.look_at((0, 0, 4.5))}
    assert kiln.render(save_box("a.obj"), intrinsics=(100, 100, 32, 32), **fields).ids.sum() == 25 ** 2
    assert kiln.render("a.obj", height_m=2, **fields).ids.sum() == 32 ** 2


def test_a_scene_plays_a_sequence_and_outlives_no_asset(client):
    with kiln.Scene(save_box("a.obj")) as scene:
        scene.set_motion(frames=4)
        first = scene.aim(width=16, height=16, flags="turntable").camera[:3, 3]
        assert scene.seek(2).camera[:3, 3] == pytest.approx(first * (-1, 1, -1), abs=1e-5)
        scene.upload(client)
        with client.frame() as frame:
            view = kiln.View(scene.target(client, 16, 16), outputs="ids", **scene.seek(1).as_dict())
            scene.add_to(frame, view)
            frame.add(view)
            assert frame.render().ids[8, 8] == 1
        scene.assets[0].close()
        with pytest.raises(kiln.Error, match="the asset is closed"):
            scene.seek(3)


@pytest.mark.parametrize("scale, size", [(1e-4, (50, 20)), (1, (20, 50)), (1e4, (40, 40))])
def test_render_frames_a_model_of_any_size_and_place(scale, size):
    box = save_box("box.obj", np.array((1, 2, 3)) * scale, np.array((30, -20, 10)) * scale)
    rows, columns = np.nonzero(kiln.render(box, size=size, outputs="ids").ids)
    assert 0 < columns.min() and columns.max() < size[0] - 1 and 0 < rows.min() and rows.max() < size[1] - 1
    assert max((np.ptp(columns) + 1) / size[0], (np.ptp(rows) + 1) / size[1]) == pytest.approx(0.88, abs=0.08)


def test_an_asset_tells_what_it_holds_and_loading_warns(client):
    with kiln.Asset(save_box("box.obj", (2, 4, 6), texture="gone.png")) as asset:
        assert (asset.info.max.tolist(), asset.info.triangles, asset.reach((1, 1, 0))) == ([1, 2, 3], 12, 3)
        assert [part.material for part in asset.parts] == ["skin"]
        with pytest.warns(kiln.LoadWarning, match="gone.png"):
            client.load(asset)
    with pytest.raises(kiln.Error, match="the asset is closed"):
        asset.info
    assert kiln.is_model_path("BOX.OBJ") and not kiln.is_model_path("box.png")


def test_render_plays_a_files_clips(corpus):
    fox = kiln.Asset(next((corpus / "gltf/Fox").rglob("Fox.gl*")))
    assert [clip.name for clip in fox.clips] == ["Survey", "Walk", "Run"]
    fields = {"size": (32, 32), "outputs": "depth", "camera": fox.framing(), "time_s": 0.3}
    by_name, by_number, other = (kiln.render(fox, clip=clip, **fields).depth for clip in ("Run", 3, "Walk"))
    assert np.array_equal(by_name, by_number) and not np.array_equal(by_name, other)


def test_panoramas_and_textures_load_from_files(client):
    kiln.Image(np.full((4, 8, 3), (0.25, 0.5, 2))).save("sky.pfm")
    PIL.Image.new("RGB", (2, 2), (0, 0, 255)).save("blue.png")
    model = square(client, 4, base_color_map=client.load_texture("blue.png"))
    view = front_view(client, "hdr", environment=client.load_environment("sky.pfm"), background="environment")
    hdr = client.render(kiln.Entity(model), view).hdr
    assert np.allclose(hdr[0, 0], (0.25, 0.5, 2, 1), rtol=0.02) and np.allclose(hdr[MIDDLE], (0, 0, 1, 1))


# ---- Images ----

def test_images_save_and_read_as_pillow_and_numpy_do():
    pixels = np.random.default_rng(2).integers(0, 256, (5, 7, 4), np.uint8)
    kiln.Image(pixels)[::-1].save(Path("a.png"))
    kiln.Image(pixels[..., 0] / 4).save("a.npy")
    assert np.array_equal(PIL.Image.open("a.png"), pixels[::-1])
    assert np.array_equal(np.load("a.npy"), pixels[..., 0] / 4)
    assert np.array_equal(kiln.decode_image(Path("a.png").read_bytes()), pixels[::-1])
    assert kiln.read_image("a.png", "data")[1:].format == "rgba8"
    assert isinstance(kiln.Image(pixels).mean(), float) and type(kiln.Image(pixels) + 1) is np.ndarray
    with pytest.raises(kiln.Error, match=r"\.exr"):
        kiln.check_image_path("depth.png", "r32f")


def test_every_output_shows_in_jupyter(client):
    view = front_view(client, "color hdr depth ids normals")
    result = client.render(kiln.Entity(square(client, 8), id=1), view)
    for shown in (result, *result.images.values()):
        picture = np.asarray(PIL.Image.open(io.BytesIO(shown._repr_png_())).convert("RGB"))
        assert picture.shape == (SIDE, SIDE, 3) and picture[MIDDLE].max() > 127 and picture[0, 0].max() == 0
    assert result.color[0, 0]._repr_png_() is None


def test_compare_passes_rounding_and_fails_a_spot():
    grey = np.full((64, 64, 3), 128, np.uint8)
    spotted = np.zeros_like(grey)
    spotted[30:33, 30:33] = 255
    assert kiln.compare(grey, grey + 1) and not kiln.compare(grey, grey + 1, max_mean=0)
    difference = kiln.compare(0 * grey, spotted)
    assert not difference and "pixels" in difference.reason and difference.heat_map.shape == (64, 64, 4)
    assert kiln.compare(0 * grey, spotted, mask=spotted[..., 0] > 0)
    assert pickle.loads(pickle.dumps(difference)).heat_map.shape == (64, 64, 4)


def test_a_place_to_pick_asks_for_the_pick_and_bytes_as_floats_are_refused(client):
    assert kiln.render(save_box("a.obj"), size=(16, 16), pick_at=(8, 8)).pick.id == 1
    with pytest.raises(kiln.InvalidError, match="np.uint8"):
        client.mesh(np.eye(3), colors=np.full((3, 3), 200.0))


def test_a_map_needs_coordinates_and_daemon_args_a_daemon_to_start(client):
    def model(side, **arrays):
        image = client.texture(np.zeros((side, side, 4), np.uint8))
        client.mesh(np.eye(3), **arrays).model(client.material(base_color_map=image))
        client.sync()

    model(1)
    model(2, uv0=np.zeros((3, 2)))
    with pytest.raises(kiln.InvalidError, match="give its mesh uv0"):
        model(2)
    with pytest.raises(kiln.InvalidError, match="daemon_args"):
        kiln.connect(client.endpoint, daemon_args=["--set", "smp=0"])
    with pytest.raises(kiln.InvalidError, match="blend"):
        client.submit(kiln.Entity(pose=kiln.Pose(1, next_clip=2)))
