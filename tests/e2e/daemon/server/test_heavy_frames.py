"""One client's heavy frame holds up nobody else, and is given up when its client goes or its time is up."""
import contextlib
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kilnd import eventually, frame_held_in_driver
from scenes import FLAT, SUN, Still, assert_same, paint, plain_target, speckles
from shapes import quad, speck, sphere, translate
from wire import HEADER, VISIBILITY_MASK, MESSAGES, SPRITE, KilnError, entity, light, view


def lamps(count):
    many = np.repeat(light("point", intensity=1 / count), count)
    many["position"] = np.random.default_rng(1).uniform(-1, 1, (count, 3)) + (0, 0, 2)
    return many


def veils(count):
    return SPRITE.pack(np.repeat(SPRITE(size=(9, 9), color=(1, 0.5, 0.2, 0.02)), count))


def wall(client, material=0):
    return entity(client.model(client.mesh(**quad()), material))


# Each of these submits a frame that would take many minutes.
def many_lights(client):
    return client.submit(client.target(2048, 2048, aa_samples=1), wall(client), lamps(16384), **FLAT)


def many_sprites(client):
    return client.submit(client.target(1024, 1024), more=veils(500_000), **FLAT)


def long_loop(client):
    source = """vec4 screen(vec2 uv) {
        for (int i = 0; i < 40000; i++) uv = sin(uv.yx * 3 + i);
        return uv.xyxy; }"""
    effect = client.change("shader", None, screen=source)
    return client.submit_views([view(client.target(4, 4)), view(client.target(2048, 2048), effect=effect)])


def layers(spread, count=200_000):
    corners = np.tile(quad()["positions"], (count, 1)) * spread + np.repeat(np.linspace(0, 1, count),
                                                                            4)[:, None] * (0, 0, 1)
    return dict(positions=np.vstack([corners, [(0, 0, -900), (0, 0, 900)]]),
                indices=np.add.outer(4 * np.arange(count), np.ravel(quad()["indices"])))


def from_inside_a_mesh(client):
    thing = entity(client.model(client.mesh(**layers(9))))
    return client.submit(client.target(1024, 1024, geometry_path="gpu"), thing, [SUN],
                         camera=translate(0, 0, 3))


def moved_vertices(client):
    shader = client.change("shader", None, vertex="void vertex(inout Vertex v) { v.position.xy *= 1e5; }")
    thing = entity(client.model(client.mesh(**layers(1e-5)), client.material(shader=shader)))
    return client.submit(client.target(1024, 1024), thing, [SUN], **FLAT)


def many_triangles(client):
    thing = entity(client.model(client.mesh(**speck(300))))
    return client.submit(client.target(512, 512, geometry_path="cpu"), np.repeat(thing, 200_000), **FLAT)


def is_idle(client):
    """The daemon uses under a tenth of a core."""
    before = client.status()
    time.sleep(0.1)
    after = client.status()
    return not after["drawing"] and after["cpu_s"] - before["cpu_s"] < 0.01


def has_answer(client):
    messages = client.link.socket
    while messages.poll(0):
        if HEADER.unpack(messages.recv_multipart()[0])[2] < MESSAGES["ping"]:
            return True
    return False


def frames_of(onlooker, name):
    """How many it has had accepted, and how many requests it has at the device. None once it has gone."""
    found = [(s["frames"], s["queued"]) for s in onlooker.status()["sessions"] if s["name"] == name]
    return found[0] if found else None


@pytest.mark.parametrize("heavy, smp, stage", [
    (many_lights, "1", None), (many_lights, "0", None), (many_sprites, "1", "shared"), (long_loop, "1", None),
    (from_inside_a_mesh, "1", None), (moved_vertices, "1", None),
    (many_triangles, "1", None), (many_triangles, "0", None), (many_triangles, "1", "shared")])
def test_small_frames_land_while_a_heavy_one_is_unfinished(start_daemon, heavy, smp, stage):
    daemon = start_daemon("--smp", smp, "--set=watchdog_s=0")
    joined = dict(stage=stage) if stage else {}
    with daemon.connect(**joined) as small:
        still = Still(small)
        expected = still.render()
        with daemon.connect(name="heavy", flags=["hidden"], **joined) as client:
            heavy(client)
            if heavy is many_triangles:  # which is never accepted, off a stage
                eventually(lambda: is_idle(small), False)
            else:
                eventually(lambda: frames_of(small, "heavy"), (1, 1))
            for _ in range(3):
                assert_same(still.render(), expected)
            assert not has_answer(client)
        eventually(lambda: is_idle(small), True)


def test_a_newcomer_is_served_while_the_only_thread_draws(start_daemon):
    daemon = start_daemon("--smp=0", "--set=watchdog_s=0")
    with daemon.connect(name="heavy") as client:
        many_lights(client)
        with daemon.connect() as newcomer:
            eventually(lambda: frames_of(newcomer, "heavy"), (1, 1))
            assert Still(newcomer).render().ids.any() and frames_of(newcomer, "heavy") == (1, 1)


def test_a_client_that_leaves_a_busy_stage_is_freed(start_daemon):
    daemon = start_daemon()
    with daemon.connect(stage="s") as game, daemon.connect() as onlooker:
        things = np.repeat(entity(game.model(game.mesh(**speck(100)))), 2000)
        target = game.target(256, 256)
        with daemon.connect(stage="s") as editor:
            editor.texture(speckles(512, 512))
            held, requests = onlooker.status()["resource_bytes"], [game.submit(target, things, **FLAT)
                                                                   for _ in range(3)]
        for _ in range(4):
            game.wait(requests.pop(0))
            requests.append(game.submit(target, things, **FLAT))
        assert onlooker.status()["resource_bytes"] < held - 512 * 512 * 4


def test_a_frame_whose_time_is_up_fails_alone(start_daemon):
    with start_daemon("--set=watchdog_s=1").connect() as client:
        target, thing = client.target(2048, 2048, aa_samples=1), wall(client)
        before = client.render(target, thing, lamps(3), **FLAT)  # so that the next compiles nothing
        with pytest.raises(KilnError, match="not drawn within watchdog_s, which is 1") as refusal:
            client.render(target, thing, lamps(16384), **FLAT)
        assert refusal.value.code == "limit"
        assert_same(client.render(target, thing, lamps(3), **FLAT), before)


def test_clients_that_share_a_pipeline_leave_one_that_is_stuck_in_the_driver(start_daemon, mock_driver,
                                                                             tmp_path):
    daemon = start_daemon(env=mock_driver)
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(daemon.connect()) for _ in range(10)]
        targets = [client.target(4, 4) for client in clients]
        with frame_held_in_driver(clients[0], tmp_path, lambda: clients[0].submit(targets[0])):
            for client, target in zip(clients[1:], targets[1:]):
                picture = client.render(target, background_color=(1, 0, 0)).color
                assert (picture == (255, 0, 0, 255)).all()


def two_views(client):
    """What submits a frame whose first piece ends before its second view, which shows the stage."""
    views = [view(client.target(1024, 1024), show_mask=2, **FLAT), view(plain_target(client, 8), **FLAT)]
    return lambda: client.submit_views(views, more=VISIBILITY_MASK.one(value=2) + veils(16))


def test_an_overtaken_frame_shows_the_stage_as_it_was(start_daemon, mock_driver, tmp_path):
    daemon = start_daemon(env=mock_driver)
    with daemon.connect(stage="s") as game, daemon.connect(stage="s") as editor:
        editor.set(geometry_path="gpu")
        mesh, texture, target = game.mesh(**quad()), game.texture(speckles(8, 8)), plain_target(game, 8)
        material = game.material(shading="unlit", base_color_map=texture)
        model = game.model(mesh, material)
        before, submit = game.render(target, entity(model), **FLAT).color, two_views(editor)
        with frame_held_in_driver(editor, tmp_path, submit) as overtaken:
            game.texture_write(texture, speckles(8, 4, seed=1))
            game.mesh_write(mesh, positions=np.add(quad()["positions"], (1, 0, 0)))
            after = game.render(target, entity(model), **FLAT).color
            game.destroy(model, material, texture, mesh)
            game.render(target, wall(game, game.material(base_color_map=game.texture(speckles(8, 8, 2)))),
                        **FLAT)
        assert_array_equal(overtaken[0].views[1].color, before)
        assert not after[:, :4, :3].any()
        assert_array_equal(after[4:, 4:], before[4:, :4])
        assert_array_equal(after[:4, 4:], speckles(8, 4, seed=1)[:, :4])


def test_resources_that_are_queued_behind_a_slow_frame_show_on_the_stage(start_daemon, mock_driver, tmp_path):
    daemon = start_daemon(env=mock_driver)
    with daemon.connect(stage="s") as game, daemon.connect(stage="s", name="editor") as editor:
        target, small = plain_target(game, 8), plain_target(editor, 8)
        texture = editor.texture(speckles(8, 8))
        shown = wall(editor, editor.material(shading="unlit", base_color_map=texture))
        with frame_held_in_driver(editor, tmp_path, lambda: editor.submit(small, shown, **FLAT)) as slow:
            editor.post("texture_write", dict(handle=texture, x=0, y=0, width=8, height=8, pixels=0),
                        [speckles(8, 8, seed=1).tobytes()])
            eventually(lambda: np.array_equal(game.render(target, **FLAT).color, speckles(8, 8, seed=1)),
                       True)
        assert_array_equal(slow[0].color, speckles(8, 8))


@pytest.mark.parametrize("samples", [1, 4])
def test_the_size_of_the_pieces_changes_no_byte(start_daemon, samples):
    def draw(threads):
        daemon = start_daemon(f"--set=driver.threads={threads}")  # a piece is in proportion to them
        with daemon.connect() as client:
            glass = client.model(client.mesh(**sphere(0.3, 24)),
                                 paint(client, (0, 90, 255, 120), alpha_mode="blend"))
            things = [wall(client, client.material(base_color_map=client.texture(speckles(64, 64)))),
                      *(entity(glass, translate(x, 0, 1)) for x in np.linspace(-1, 1, 300))]
            target = client.target(333, 250, aa_samples=samples, geometry_path="gpu")
            result = client.render(target, things, np.append(lamps(150), SUN), "hdr", more=veils(40), **FLAT)
        daemon.stop()
        return result
    assert_same(draw(0), draw(8))


def test_programs_that_nobody_uses_are_dropped(start_daemon):
    daemon = start_daemon()
    with daemon.connect() as onlooker:
        with daemon.connect() as client:
            target, texture, mesh = client.target(4, 4), client.texture(speckles(2, 2)), client.mesh(**quad())
            maps = "base_color_map emissive_map".split()
            kinds = [client.material(shading="unlit", alpha_mode=mode, flags=flags,
                                     **dict.fromkeys(maps[:count], texture))
                     for mode in ("opaque", "mask", "blend") for flags in ([], ["double_sided"])
                     for count in range(3)]
            things = [entity(client.model(mesh, material)) for material in kinds]
            for fog in 0, 1:
                client.render(target, things, fog_density=fog, **FLAT)
            assert client.render(target, things, **FLAT).timings.compiled == 0
            most = client.status()["programs"]
        # Of 26 for surfaces, 16 are kept, and one more is made to have the driver let go of the rest.
        eventually(lambda: onlooker.status()["programs"], most - 26 + 16 + 1)
