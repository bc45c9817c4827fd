"""An endless frame or a lost context ends the daemon with a reason. Being slow or stopped does not."""
import contextlib
import signal
import time

import numpy as np
import pytest

from kilnd import Daemon, eventually
from scenes import FLAT, Still, assert_same
from shapes import scale, sphere
from wire import PATIENCE_S, Closed, KilnError, entity

LOOP = """vec4 screen(vec2 uv) {
    for (float i = 0; i < turns; i++) uv = sin(uv.yx * 3 + i);
    return vec4(uv, 0, 1); }"""


@pytest.fixture
def doomed(kilnd, socket_path):
    started = []
    yield lambda *args, **options: started.append(Daemon(kilnd, socket_path, *args, **options)) or started[0]
    started[0].process.kill()


@contextlib.contextmanager
def frame_held_in_driver(client, folder, target, **view):
    """The block runs while the frame is in the driver. Afterwards the frame must finish."""
    (folder / "hold").touch()
    request = client.submit(target, **view)
    eventually((folder / "held").exists, True)
    yield
    (folder / "held").unlink()
    client.wait(request)


def assert_gave_up(daemon, socket_path, *words):
    assert daemon.process.wait(PATIENCE_S) == 3
    daemon.reader.join()
    assert all(word in daemon.log for word in words), daemon.log
    assert list(socket_path.parent.iterdir()) == []


def looping(client, side):
    """Draws once, briefly, so that all is compiled. Returns what submits a frame of so many turns."""
    shader = client.change("shader", None, screen=LOOP, params=[dict(name="turns")])
    target = client.target(side, side)

    def submit(turns):
        client.change("shader_set", shader, params=[dict(name="turns", value=[turns, 0, 0, 0])])
        return client.submit(target, outputs="hdr", effect=shader)

    client.wait(submit(1))
    return submit


@pytest.mark.parametrize("smp", "01")
def test_an_endless_frame_ends_the_daemon_and_names_its_session(doomed, socket_path, smp):
    daemon = doomed("--smp", smp, "--set=watchdog_s=1", "--set=driver.threads=1")
    with daemon.connect(name="bystander") as bystander, daemon.connect(name="spinner") as spinner:
        request = looping(spinner, 1024)(1e7)
        for client in (spinner, bystander):
            with pytest.raises(Closed, match="spinner" if smp == "1" else None):
                client.wait(request + 99)
    assert_gave_up(daemon, socket_path, "watchdog_s", "session 2 (spinner)")
    assert "bystander" not in daemon.log


@pytest.mark.parametrize("mishap", ["reset", "purge"])
def test_a_lost_context_ends_the_daemon_and_gives_no_picture(doomed, mock_driver, socket_path, tmp_path,
                                                             mishap):
    if mishap == "purge":
        (tmp_path / "nvidia").touch()
    daemon = doomed(env=mock_driver)
    with daemon.connect(name="game") as client:
        still = Still(client)
        still.render()
        (tmp_path / mishap).touch()
        with pytest.raises(KilnError, match="context is lost"):
            still.render()
    assert_gave_up(daemon, socket_path, "context is lost", "session 1 (game)")


def test_a_frame_that_would_hold_the_front_end_for_hours_fails_alone(start_daemon):
    daemon = start_daemon("--set=watchdog_s=2")
    with daemon.connect() as bystander, daemon.connect() as client:
        still = Still(bystander)
        before = still.render()
        speck = entity(client.model(client.mesh(**sphere(1, 500))), scale(1e-4))  # it covers no sample
        with pytest.raises(KilnError, match="watchdog_s, which is 2") as refusal:
            client.render(client.target(8, 8, geometry_path="cpu"), np.repeat(speck, 200_000), **FLAT)
        assert refusal.value.code == "limit"
        assert_same(still.render(), before)


def test_compiling_may_take_longer_than_a_frame_may(start_daemon, mock_driver, tmp_path):
    with start_daemon("--set=watchdog_s=1", env=mock_driver).connect() as client:
        new = client.change("shader", None, screen="vec4 screen(vec2 uv) { return uv.xyxy; }")
        with frame_held_in_driver(client, tmp_path, client.target(4, 4), effect=new):
            time.sleep(2)


def test_time_spent_stopped_in_mid_frame_does_not_count(start_daemon, mock_driver, tmp_path):
    daemon = start_daemon("--set=watchdog_s=3", env=mock_driver)
    with daemon.connect() as client:
        target = client.target(4, 4)
        client.render(target)  # so that the next frame gets no extra time for compiling
        with frame_held_in_driver(client, tmp_path, target):
            time.sleep(0.5)  # the watchdog sees the frame before the stop, and again after it
            daemon.process.send_signal(signal.SIGSTOP)
            time.sleep(3.5)
            daemon.process.send_signal(signal.SIGCONT)
            time.sleep(0.5)
