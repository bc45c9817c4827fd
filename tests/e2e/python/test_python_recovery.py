"""With the flag "recover", a client carries on in a new daemon as if it had not lost the last."""
import os
import select
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import kiln
from flat_scene import (CORNERS, EXACT, SIDE, TRIANGLES, UVS, at_pixel, drawn_id, eventually, front_view,
                        frozen, is_running, square)
from kilnd import Daemon, socket_folder

RED, GREEN, BLUE = ([255 * (i == channel) for i in range(3)] + [255] for channel in range(3))
TINT = "void surface(inout Surface s) { s.base_color.rgb = tint; }"
DEADLY_SIDE = 13  # see mock_driver.c


@pytest.fixture
def client():
    with kiln.connect(flags="private recover") as connected:
        yield connected


@pytest.fixture
def start_named(build):
    """Each daemon that it starts has the same endpoint."""
    started = []
    with socket_folder() as folder:
        def start(*args):
            started.append(Daemon(build / "bin/kilnd", folder / "kilnd.sock", *args))
            return started[-1]
        yield start
        for daemon in started:
            daemon.process.kill()
            daemon.process.wait()


@pytest.fixture
def mock_driver(build, tmp_path, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", str(build / "tests/bin/mock-driver.so"))
    monkeypatch.setenv("MOCK", str(tmp_path))


def kill(pid):
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not is_running(pid))


def kill_daemon(client):
    kill(client.status()["pid"])


def plain(color, side=4):
    return np.full((side, side, 4), color, np.uint8)


def middle(result):
    return result.color[SIDE // 2, SIDE // 2].tolist()


def reconnections(client):
    return sum(event.type == "reconnected" for event in client.events())


def test_every_kind_of_resource_comes_back_as_it_was_last_changed(client):
    noise = np.random.default_rng(1).integers(0, 256, (600, 600, 4), np.uint8)
    texture = client.texture(noise)
    texture.update(plain(GREEN, 200), x=100, y=300)
    mesh = client.mesh(CORNERS[:3], [(0, 1, 2)], uv0=UVS[:3])
    mesh.resize(4, 6)
    mesh.update(positions=CORNERS * 6, uv0=UVS, indices=TRIANGLES)
    paint = client.material(base_color=(1, 0, 0))
    model = mesh.model(paint)
    paint.update(base_color_map=texture, roughness=0.5)
    shader = client.shader(surface=TINT, params={"tint": (1, 0, 0), "spare": 1})
    tinted = square(client, 3, shader=shader, params={"spare": 2})
    shader.update(surface=TINT, params={"tint": (0, 1, 0)})
    shader.set(tint=(0, 0, 1))
    world = square(client, 2)
    world.set_world(fogs=kiln.Fog(min=(-9, -9, -9), max=(-4, 9, 9), color=(1, 0, 1), opaque_m=20))
    group = client.group(kiln.Entity(tinted, at_pixel(13, 2)))
    panorama = client.texture(np.full((8, 16, 3), (0.5, 0.25, 1), np.float32))
    environment = client.environment(panorama)
    panorama.update(np.zeros((8, 16, 3), np.float32))
    font = client.find_font("serif")
    view = front_view(client, "color hdr depth", environment=environment, background="environment")
    target = client.target(4, 4).set({"quality": "good", "aa.samples": 1, "tone.exposure_ev": -1})
    target.update(2 * SIDE, 2 * SIDE)
    view.target = target
    for used in texture, mesh, paint, shader, tinted, panorama:
        used.destroy()
    spare = [client.material() for _ in range(8)]  # which must not take their slots
    client.set({"tone.operator": "reinhard"})

    def draw():
        return client.render(kiln.Entity(model), kiln.Entity(world, at_pixel(2, 13)), group, view,
                             kiln.Text("R", font=font, size_px=12))

    def resources():
        client.sync()
        with kiln.connect(client.endpoint) as other:
            return max(session["resources"] for session in other.status()["sessions"])

    before, settings, count, session = draw(), target.settings(), resources(), client.session
    for _ in range(2):
        kill_daemon(client)
        after = draw()
        assert all(np.array_equal(after.images[name], image) for name, image in before.images.items())
        assert (target.settings(), resources(), client.session) == (settings, count, session)
        assert reconnections(client) == 1
    spare[0].update(metallic=1)
    with pytest.raises(kiln.InvalidError, match="stale"):
        paint.update(metallic=1)


def test_frames_in_flight_see_the_resources_as_they_were_when_each_was_sent(client):
    texture = client.texture(plain(RED))
    thing, view = kiln.Entity(square(client, 8, base_color_map=texture)), front_view(client)
    pid = client.status()["pid"]
    with frozen(pid):
        frames = []
        for color in GREEN, BLUE, RED:
            frames.append(client.submit(thing, view))
            texture.update(plain(color))
        os.kill(pid, signal.SIGKILL)
    assert [middle(frame.result()) for frame in frames] == [RED, GREEN, BLUE]


def test_a_target_that_is_a_texture_has_its_picture_though_what_drew_it_is_gone(client):
    screen, model = client.target(8, 8, flags="sampled").set(EXACT), square(client, 99, base_color=(0, 1, 0))
    client.submit(kiln.Entity(model), kiln.View(screen, kiln.look_at((0, 0, 10))))
    thing, view = kiln.Entity(square(client, 8, base_color_map=screen)), front_view(client)
    model.destroy()
    screen.destroy()
    client.sync()
    kill_daemon(client)
    assert middle(client.render(thing, view)) == GREEN


def screen_showing(client, *others, screen=None, **material):
    screen = screen or client.target(8, 8, flags="sampled").set(EXACT)
    with square(client, 99, **material) as model:
        client.submit(kiln.Entity(model), kiln.View(screen, kiln.look_at((0, 0, 10))), *others)
    return screen


def seen(client, screen):
    return middle(client.render(kiln.Entity(square(client, 8, base_color_map=screen)), front_view(client)))


@pytest.mark.parametrize("fate", ["drawn again", "destroyed", "resized"])
def test_a_target_that_was_drawn_from_others_has_its_picture(client, fate):
    first = screen_showing(client, base_color=(0, 1, 0))
    with client.material(shading="unlit", base_color_map=first) as paint:
        second = client.target(8, 8, flags="sampled").set(EXACT)
        with client.mesh(CORNERS * 99, TRIANGLES, uv0=UVS).model(paint) as model:
            client.submit(kiln.Entity(model), kiln.View(second, kiln.look_at((0, 0, 10))))
    {"drawn again": lambda: screen_showing(client, screen=first, base_color=(0, 1, 0)),
     "destroyed": first.destroy, "resized": lambda: first.update(4, 4)}[fate]()
    client.sync()
    kill_daemon(client)
    assert seen(client, second) == GREEN
    if fate == "resized":
        assert seen(client, first)[:3] == [0, 0, 0]


def test_a_frame_is_drawn_again_though_one_of_its_targets_has_been_resized():
    with kiln.connect(flags="private recover", stage="yard") as game:
        with kiln.connect(game.endpoint, stage="yard", flags="recover") as editor:
            hud = game.target(4, 4)
            still = kiln.View(hud, image=game.texture(plain(RED)))
            screen = screen_showing(game, still, base_color=(0, 1, 0))
            hud.update(8, 8)
            game.sync()
            kill_daemon(game)
            assert game.render(kiln.View(hud, outputs="color"), flags="keep_layer").color.shape == (8, 8, 4)
            assert middle(editor.render(front_view(editor))) == GREEN
        assert seen(game, screen) == GREEN


def test_a_frame_whose_model_has_gone_and_whose_material_has_gained_a_map_is_drawn_again(client):
    paint, screen = client.material(shading="unlit"), client.target(8, 8, flags="sampled").set(EXACT)
    with client.mesh(CORNERS * 99, TRIANGLES).model(paint) as model:
        client.submit(kiln.Entity(model), kiln.View(screen, kiln.look_at((0, 0, 10))))
    paint.update(shading="unlit", base_color_map=client.texture(plain(GREEN)))
    client.sync()
    kill_daemon(client)
    assert seen(client, screen) == GREEN


def test_a_picture_that_cannot_be_drawn_again_is_an_error(client):
    shader = client.shader(screen="vec4 screen(vec2 uv) { return vec4(1); }")
    client.submit(kiln.View(client.target(8, 8, flags="sampled"), effect=shader))
    shader.update(surface=TINT, params={"tint": (0, 1, 0)})
    kill_daemon(client)
    with pytest.raises(kiln.Error, match="new daemon refused.*no screen source"):
        client.sync()


@pytest.mark.parametrize("were_drawn", [False, True])
def test_destroyed_resources_do_not_crowd_live_ones_out_of_the_new_daemon(were_drawn):
    """Each takes 5 MiB."""
    with kiln.connect(flags="private recover", daemon_args=["--set", "limit.client_memory_mib=64"]) as client:
        for _ in range(500):  # which make the journal's sweeps rare
            client.material()
        client.material().destroy()
        client.sync()
        view = front_view(client)
        for _ in range(16):
            with client.target(1024, 1024, flags="sampled") as large:
                if were_drawn:
                    screen = client.target(8, 8, flags="sampled")
                    client.submit(kiln.View(screen), kiln.Quad(0, 0, 8, 8, texture=large))
            client.render(view)
        live = client.target(1024, 1024, flags="sampled")
        assert seen(client, live)[:3] == [0, 0, 0]
        kill_daemon(client)
        assert seen(client, live)[:3] == [0, 0, 0]


def test_what_was_refused_stays_refused_and_a_mesh_can_be_lost_while_it_is_being_mended(client):
    shader = client.shader(surface=TINT, params={"tint": (0, 1, 0)})
    with pytest.raises(kiln.Error, match="surface:1"):
        shader.update(surface="nonsense")
    mesh = client.mesh([*CORNERS * 8, (0, 0, 0)], [*TRIANGLES, (4, 4, 4)])
    model = mesh.model(client.material(shading="unlit", shader=shader))
    mesh.resize(4, 9)
    kill_daemon(client)
    mesh.update(indices=[(0, 0, 0)], first_index=6)
    assert middle(client.render(kiln.Entity(model), front_view(client))) == GREEN


def test_settings_that_another_client_changed_come_back(client):
    target = client.target(4, 4, label="tuned")
    with kiln.connect(client.endpoint) as other:
        other.set({"tone.exposure_ev": 3}, label="tuned")
    client.render(kiln.View(target, outputs="color"))
    client.set({"bloom.strength": 0.5}, label="tuned")
    kill_daemon(client)
    assert (target.settings()["tone.exposure_ev"], target.settings()["bloom.strength"]) == (3, 0.5)


def test_they_come_back_though_their_owner_has_not_drawn_since(client):
    target = client.target(4, 4, label="tuned")
    client.sync()
    with kiln.connect(client.endpoint) as other:
        for exposure in 2, 3:
            other.set({"tone.exposure_ev": exposure}, label="tuned")
        kill_daemon(other)
    assert target.settings()["tone.exposure_ev"] == 3


@pytest.fixture
def red_game(client):
    with kiln.connect(client.endpoint, stage="yard", flags="recover") as game:
        game.submit(kiln.Entity(square(game, 8, base_color=(1, 0, 0)), id=7))
        game.sync()
        yield game


@pytest.mark.parametrize("changes, color", [([None], RED), ([(0, 1, 0)], GREEN), ([None, (0, 1, 0)], GREEN)])
def test_an_override_can_be_changed_before_its_owner_is_back(red_game, changes, color):
    with kiln.connect(red_game.endpoint, stage="yard", flags="recover") as editor:
        editor.override(session=red_game.session, id=7, base_color=(0, 0, 1))
        kill_daemon(editor)
        for change in changes:
            editor.override(session=red_game.session, id=7, **({"base_color": change} if change else {}))
        red_game.sync()
        assert middle(editor.render(front_view(editor))) == color


@pytest.mark.parametrize("returning", ["game later earlier", "earlier later game"])
def test_the_later_of_two_authors_overrides_still_wins(red_game, returning):
    later, earlier = (kiln.connect(red_game.endpoint, stage="yard", flags="recover") for _ in range(2))
    with later, earlier:
        earlier.override(session=red_game.session, id=7, base_color=(0, 0, 1))
        later.override(session=red_game.session, id=7, base_color=(0, 1, 0))
        kill_daemon(later)
        for name in returning.split():
            {"game": red_game, "later": later, "earlier": earlier}[name].sync()
        assert middle(later.render(front_view(later))) == GREEN


@pytest.mark.parametrize("first", ["game", "editor", "stranger"])
def test_a_stage_gets_its_layers_and_overrides_back_whoever_returns_first(first):
    with kiln.connect(flags="private recover") as host:
        game, editor = (kiln.connect(host.endpoint, stage="yard", flags="recover") for _ in range(2))
        wall = square(game, 8, base_color=(1, 0, 0))
        game.submit(kiln.Entity(wall, id=7), kiln.Entity(wall, at_pixel(0, 0), id=8))
        wall.destroy()
        game.sync()
        view = front_view(editor)
        for id, color in (7, (0, 0, 1)), (8, (0, 0, 1)), (7, (0, 1, 0)):
            editor.override(session=game.session, id=id, base_color=color)
        editor.override(session=game.session, id=8)
        kill_daemon(editor)
        strangers = [kiln.connect(host.endpoint, stage="yard") for _ in range(3 * (first == "stranger"))]
        for each in game if first == "game" else editor, game:
            each.sync()
        result = editor.render(view)
        assert (middle(result), result.color[0, 0].tolist()) == (GREEN, RED)
        assert len({each.session for each in (game, editor, *strangers)}) == 2 + len(strangers)


def test_a_recording_goes_on_and_holds_each_frame_once():
    with kiln.connect(flags="private recover", record="game.kiln") as client:
        texture = client.texture(plain(RED))
        thing, view = kiln.Entity(square(client, 8, base_color_map=texture)), front_view(client)
        for color in GREEN, BLUE:
            client.render(thing, view)
            kill_daemon(client)
            texture.update(plain(color))
        client.render(thing, view)
    assert [middle(result) for result in kiln.shared().replay("game.kiln")] == [RED, GREEN, BLUE]


def test_a_named_daemon_is_waited_for_without_holding_up_a_poll(start_named):
    daemon = start_named()
    with kiln.connect(daemon.endpoint, flags="recover") as client:
        thing, view = kiln.Entity(square(client, 8, base_color=(0, 1, 0))), front_view(client)
        daemon.stop()
        assert [reconnections(client) for _ in range(3)] == [0] * 3
        threading.Timer(0.3, start_named).start()
        assert middle(client.render(thing, view)) == GREEN


POLLING_GUEST = """
import sys, kiln
guest = kiln.connect(sys.argv[1], flags="recover", timeout_ms=600_000)
print(flush=True)
input()
print(sum(len(list(guest.events())) for _ in range(100)), flush=True)
guest.sync()
print(*(event.type for event in guest.events()))
"""


def test_a_poll_does_not_wait_at_a_socket_that_has_no_daemon_behind_it(client):
    """The guest is another process, so it cannot start the daemon."""
    guest = subprocess.Popen([sys.executable, "-c", POLLING_GUEST, client.endpoint], text=True,
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        guest.stdout.readline()
        kill_daemon(client)
        print(file=guest.stdin, flush=True)
        eventually(lambda: select.select([guest.stdout], [], [], 0)[0])
        assert guest.stdout.readline() == "0\n"
        client.sync()
        assert guest.stdout.readline() == "reconnected\n"
    finally:
        guest.kill()
        guest.communicate()


def test_a_daemon_that_does_not_return_or_cannot_take_the_session_is_an_error(start_named):
    daemon = start_named()
    with kiln.connect(daemon.endpoint, flags="recover", timeout_ms=1000) as client:
        client.texture(plain(RED, 300), label="wide")
        client.sync()
        daemon.stop()
        daemon = start_named("--set", "limit.side=256")
        with pytest.raises(kiln.Error, match='new daemon refused.*"wide"'):
            client.sync()
        daemon.stop()
        with pytest.raises(kiln.DisconnectedError, match="stopping, and no other took its place"):
            client.sync()


def test_a_private_daemon_that_cannot_start_is_an_error_at_once():
    with pytest.raises(kiln.InvalidError, match="nonsense"):
        kiln.connect(flags="private recover", daemon_args=["--set", "nonsense=1"])


def test_a_guest_does_not_wait_for_a_private_daemon_whose_client_has_gone(client):
    with kiln.connect(client.endpoint, flags="recover") as guest:
        client.close()
        with pytest.raises(kiln.DisconnectedError, match="has gone too"):
            guest.sync()


def test_a_frame_that_kills_every_daemon_fails_alone_and_many_such_end_the_client(mock_driver, client):
    deadly = front_view(client, "hdr", DEADLY_SIDE)
    with pytest.raises(kiln.Error, match="lost 3 times during this frame"):
        client.render(deadly)
    assert drawn_id(client, 5) == 5
    codes = []
    for _ in range(4):
        with pytest.raises(kiln.Error) as raised:
            client.render(deadly)
        codes.append(raised.value.code)
    assert codes == ["device", "device", "disconnected", "disconnected"]


def test_a_lost_device_costs_nothing(mock_driver, client, tmp_path):
    thing, view = kiln.Entity(square(client, 8, base_color=(0, 1, 0))), front_view(client)
    client.sync()
    pid = client.status()["pid"]
    (tmp_path / "reset").touch()
    frame = client.submit(thing, view)
    eventually(lambda: not is_running(pid))
    (tmp_path / "reset").unlink()
    assert middle(frame.result()) == GREEN


def test_an_opengl_error_is_no_loss(mock_driver, client, tmp_path):
    pid = client.status()["pid"]
    (tmp_path / "error").touch()
    for _ in range(4):
        with pytest.raises(kiln.Error, match="^the driver reported the OpenGL error"):
            client.render(front_view(client, "hdr"))
    assert (client.status()["pid"], reconnections(client)) == (pid, 0)


LONG_SESSION = """
import resource, kiln, numpy
from flat_scene import *
client = kiln.connect(flags="private recover", stage="yard")
pixels = numpy.zeros((256, 256, 4), numpy.uint8)
kept, last = client.texture(pixels), client.target(4, 4, flags="sampled")
for turn in range(240):
    kept.update(pixels)
    texture, target = client.texture(pixels), client.target(4, 4, flags="sampled")
    paint = client.material(shading="unlit", base_color_map=texture, emissive_map=last)
    with client.mesh(CORNERS, TRIANGLES, uv0=UVS) as mesh, texture, paint, last, mesh.model(paint) as model:
        client.submit(kiln.Entity(model), kiln.View(target))
    last = target
    if turn in (39, 239):
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def test_the_copy_does_not_grow_with_the_length_of_the_session():
    """The later turns upload 100 MiB, and each target is drawn from the one before."""
    early_kib, late_kib = map(int, subprocess.check_output([sys.executable, "-c", LONG_SESSION]).split())
    assert late_kib - early_kib < 10 << 10


MANY_SKIES = """
import kiln, numpy
client = kiln.connect(flags="private recover")
materials = [client.material() for _ in range(1000)]
panorama = client.texture(numpy.ones((256, 512, 4), numpy.float32))
materials.pop().destroy()
client.sync()
for turn in range(14):
    client.environment(panorama).destroy()
    client.render(kiln.View(client.target(1, 1), outputs="depth"))
    if turn in (1, 13):
        print(open("/proc/self/statm").read().split()[1])
"""


def test_the_copy_lets_go_of_the_panoramas_of_destroyed_environments():
    """Each has 2 MiB."""
    early, late = map(int, subprocess.check_output([sys.executable, "-c", MANY_SKIES]).split())
    assert (late - early) * os.sysconf("SC_PAGESIZE") < 8 << 20
