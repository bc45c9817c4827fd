"""A device that hangs or is lost ends the daemon with a reason. Being slow or stopped does not."""
import signal
import time

import numpy as np
import pytest

from kilnd import Daemon, frame_held_in_driver
from scenes import FLAT, Still, assert_same
from shapes import speck
from wire import PATIENCE_S,  KilnError, entity


@pytest.fixture
def doomed(kilnd, socket_path):
    started = []
    yield lambda *args, **options: started.append(Daemon(kilnd, socket_path, *args, **options)) or started[0]
    started[0].process.kill()


def assert_gave_up(daemon, socket_path, *words):
    assert daemon.process.wait(PATIENCE_S) == 3
    daemon.reader.join()
    assert all(word in daemon.log for word in words), daemon.log
    assert list(socket_path.parent.iterdir()) == []


@pytest.mark.parametrize("smp", "01")
def test_a_device_that_hangs_ends_the_daemon_and_names_its_session(doomed, mock_driver, socket_path, tmp_path,
                                                                   smp):
    daemon = doomed("--smp", smp, "--set=watchdog_s=1", env=mock_driver)
    with daemon.connect(name="bystander"), daemon.connect(name="spinner") as spinner:
        target = spinner.target(4, 4)
        spinner.render(target)  # so that the next frame gets no extra time for compiling
        (tmp_path / "hold").touch()
        with pytest.raises(KilnError, match="spinner" if smp == "1" else None):
            spinner.render(target)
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
        thing = entity(client.model(client.mesh(**speck(500))))
        with pytest.raises(KilnError, match="watchdog_s, which is 2") as refusal:
            client.render(client.target(512, 512, geometry_path="cpu"), np.repeat(thing, 200_000), **FLAT)
        assert refusal.value.code == "limit"
        assert_same(still.render(), before)


def test_compiling_may_take_longer_than_a_frame_may(start_daemon, mock_driver, tmp_path):
    with start_daemon("--set=watchdog_s=1", env=mock_driver).connect() as client:
        new = client.change("shader", None, screen="vec4 screen(vec2 uv) { return uv.xyxy; }")
        target = client.target(4, 4)
        with frame_held_in_driver(client, tmp_path, lambda: client.submit(target, effect=new)):
            time.sleep(2)


def test_time_spent_stopped_in_mid_frame_does_not_count(start_daemon, mock_driver, tmp_path):
    daemon = start_daemon("--set=watchdog_s=3", env=mock_driver)
    with daemon.connect() as client:
        target = client.target(4, 4)
        client.render(target)  # so that the next frame gets no extra time for compiling
        with frame_held_in_driver(client, tmp_path, lambda: client.submit(target)):
            time.sleep(0.5)  # the watchdog sees the frame before the stop, and again after it
            daemon.process.send_signal(signal.SIGSTOP)
            time.sleep(3.5)
            daemon.process.send_signal(signal.SIGCONT)
            time.sleep(0.5)
