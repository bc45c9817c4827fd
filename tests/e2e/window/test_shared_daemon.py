"""A client on libkiln that names a stage, with no daemon started by hand."""
import contextlib
import json
import os
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from kilnd import eventually
from windowing import await_color
from wire import Client


@pytest.fixture
def start_player(build, bare_environment, folder):
    """Its daemon ends as soon as it is idle."""
    with contextlib.ExitStack() as stack:
        def start(*args, stage="yard", **variables):
            player = stack.enter_context(subprocess.Popen(
                [build / "tests/bin/window-player", stage, "--set", "idle_s=0.05", *args], text=True,
                env=bare_environment | variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                stderr=subprocess.PIPE, start_new_session=True))
            stack.callback(player.kill)
            return player
        yield start
    eventually(lambda: list(folder.glob("kiln/*")), [])


def daemon_of(player):
    return json.loads(player.stdout.readline())["pid"]


def test_clients_that_race_share_one_daemon_which_outlives_any_of_them(start_player, folder):
    players = [start_player() for _ in range(4)]
    (pid,) = {daemon_of(player) for player in players}
    with Client(f"ipc://{folder}/kiln/kilnd.sock") as last:
        for player in players:
            os.killpg(player.pid, signal.SIGKILL)
            player.communicate()  # the daemon holds none of its pipes
        eventually(lambda: last.status()["sessions"], [])
        assert last.status()["pid"] == pid
        assert last.render(last.target(4, 4)).color.shape == (4, 4, 4)


def test_a_client_that_comes_as_the_daemon_ends_is_served_all_the_same(start_player):
    for _ in range(3):
        player = start_player("--set", "idle_s=0.001")
        assert player.communicate()[1] == "" and player.returncode == 0


def test_a_daemon_that_cannot_start_says_why(start_player):
    assert "tone.key is 9" in start_player("--set", "tone.key=9").communicate()[1]
    assert "there is no device 63" in start_player("--device", "63").communicate()[1]
    assert "stage has 64 bytes" in start_player(stage="x" * 64).communicate()[1]


def test_a_game_is_played_paused_closed_and_replayed(build, start_player, bare_environment, screen, folder):
    player = start_player(DISPLAY=screen.name, KILN_RECORD=str(folder / "game.kiln"))
    daemon_of(player)
    window = screen.window("Player")
    await_color(screen, window, (255, 0, 0))
    player.send_signal(signal.SIGSTOP)
    screen.xdotool("key", "g", "windowsize", window.id, 60, 40)
    await_color(screen, window, (255, 0, 0))  # its last picture, stretched
    with Client(f"ipc://{folder}/kiln/kilnd.sock") as other:
        assert other.render(other.target(4, 4)).color.shape == (4, 4, 4)
    player.send_signal(signal.SIGCONT)
    await_color(screen, window, (0, 255, 0))
    screen.ask_to_close(window)
    assert player.stdout.read().split("\n") == ["resize 48 32", "press g", "text g", "resize 60 40", ""]
    assert player.wait() == 0

    subprocess.run([build / "bin/kiln", "--private", "replay", "game.kiln", "-o", "%03d.png"], cwd=folder,
                   env=bare_environment, check=True)
    first, *_, last = (np.asarray(Image.open(path).convert("RGB")) for path in sorted(folder.glob("*.png")))
    assert (first.shape, tuple(first[0, 0])) == ((32, 48, 3), (255, 0, 0))
    assert (last.shape, tuple(last[0, 0])) == ((40, 60, 3), (0, 255, 0))
