"""The daemon's own keys in a window. But for its first, the client sends no frames, as if it were paused."""
import os
import subprocess

import numpy as np
from PIL import Image

from kilnd import eventually
from overlays import draw, quad, text
from windowing import await_color, fields, fill, shown

BLUE = (0, 0, 255)
GAP_MS = 4  # GLFW takes two presses of a key in one millisecond for one


def type_in(screen, *parts):
    """Text, or a list of keys by X's names. xdotool types Return for \\r, and for \\n a key that PCs lack."""
    for part in parts:
        if isinstance(part, str):
            screen.xdotool("type", "--delay", GAP_MS, part.replace("\n", "\r"))
        else:
            screen.xdotool("key", "--delay", GAP_MS, *part)


def await_setting(client, target, name, value):
    eventually(lambda: client.settings(target)[name], value)


def test_the_console_drops_over_the_last_picture_and_is_in_no_result(client, screen):
    target, window = shown(client, screen, "console", width=300, height=200)
    await_color(screen, window, BLUE)
    type_in(screen, ["grave"])
    eventually(lambda: tuple(screen.pixels(window)[1, -1]) != BLUE, True)
    empty = screen.pixels(window)
    assert tuple(empty[-1, 0]) == BLUE
    type_in(screen, "nonsense 1\n")
    eventually(lambda: (screen.pixels(window) == (255, 115, 105)).all(axis=2).any(), True)
    assert (fill(client, target, (0, 255, 0), outputs="color").color == (0, 255, 0, 255)).all()
    type_in(screen, ["Escape"])
    await_color(screen, window, (0, 255, 0))


def test_the_console_is_the_overlays_own_text_and_keeps_its_size_in_a_paused_window(client, screen):
    _, window = shown(client, screen, "resized", width=200, height=150)
    type_in(screen, ["grave"], "clear\n", "gravel 42")
    window.configure(width=300, height=400)
    screen.display.flush()
    # Two fifths of the height, a rule of 2 and half a margin of 8. The caret is beyond the text.
    line = np.s_[140:154, :96]
    plain = client.target(300, 400)
    items = [quad(width=300, height=158, color=np.array((16, 16, 20, 232)) / 255),
             text("> gravel 42", x=8, y=154, pivot=(0, 1), size_px=14, flags="mono")]
    expected = draw(client, plain, *items, background_color=(0, 0, 1)).color[line][..., :3].astype(int)
    assert expected.max() == 255

    def difference():
        pixels = screen.pixels(window)
        return pixels.shape[:2] != (400, 300) or np.abs(pixels[line] - expected).max() > 1

    eventually(difference, False)


def test_it_sets_completes_recalls_and_resets(client, screen):
    target, _ = shown(client, screen, "settings")
    type_in(screen, ["grave"], "tone.op\tac\t\n")
    await_setting(client, target, "tone.operator", "aces")
    assert client.event("redraw")["target"] == target
    assert client.settings()["tone.operator"] == "neutral"
    type_in(screen, " Tone.Exposure_EV = 15 \naa.samples 99\n", ["Up", "Up", "Left", "Left"], ".\n")
    await_setting(client, target, "tone.exposure_ev", 1.5)
    type_in(screen, "junk", ["ctrl+u"], "maxfps 7", ["Up", "Down"], "23", ["BackSpace", "Home", "Return"])
    await_setting(client, target, "maxfps", 72)
    type_in(screen, "reset tone.op\t\n")
    await_setting(client, target, "tone.operator", "neutral")
    assert client.settings(target)["aa.samples"] == 1


def test_it_sets_the_daemons_own_settings_too(client, screen):
    shown(client, screen, "daemon")
    for value in (False, True):
        type_in(screen, ["grave"], f"smp {value}\n", ["grave"])
        await_setting(client, 0, "smp", value)


def test_the_owner_hears_nothing_that_is_typed_there_and_no_key_sticks(client, screen):
    shown(client, screen, "typing")
    screen.xdotool("keydown", "Shift_L", "key", "49", "keyup", "Shift_L", "key", "a", "keydown", "Escape",
                   "keyup", "Escape", "key", "z")
    heard = [fields(client.event("press", "release", "text"), "type", "key") for _ in range(5)]
    assert heard == [("press", "left_shift"), ("release", "left_shift"), ("press", "z"), ("text", None),
                     ("release", "z")]


def test_keys_toggle_the_gauges(client, screen):
    target, _ = shown(client, screen, "gauges")
    type_in(screen, ["F3", "F4", "F4", "a"])
    assert client.event("press")["key"] == "a"
    assert fields(client.settings(target), "overlay.stats", "overlay.lagometer") == (True, False)


def test_a_screenshot_is_the_last_picture_without_the_console(client, screen):
    shown(client, screen, "screenshot")
    type_in(screen, ["grave", "F12"])
    event = client.event("screenshot")
    assert fields(event, "width", "height", "blobs") == (64, 48, [bytes([*BLUE, 255]) * 64 * 48])


def test_any_game_on_libkiln_saves_screenshots_and_overwrites_none(build, daemon, screen, tmp_path):
    environment = dict(screen.environment, KILN_ENDPOINT=daemon.endpoint, KILN_SCREENSHOTS=str(tmp_path))
    with subprocess.Popen([build / "tests/bin/window-player", "shots"], env=environment, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as game:
        try:
            await_color(screen, screen.window("Player"), (255, 0, 0))
            type_in(screen, ["F12", "F12"])
            paths = {game.stderr.readline().removeprefix("kiln: saved ").strip() for _ in range(2)}
            assert len(paths) == 2
            for path in paths:
                assert np.array_equal(Image.open(path), np.full((32, 48, 3), (255, 0, 0)))
                os.remove(path)
            tmp_path.rmdir()
            type_in(screen, ["F12"])
            assert "No such file or directory" in game.stderr.readline()
            assert game.poll() is None
        finally:
            game.kill()
