"""What the user does in a window reaches its owner."""
import struct
from pathlib import Path

import pytest
from Xlib import Xcursorfont as glyphs

from kilnd import eventually
from windowing import fields, fill, shown
from wire import KilnError, frame, view

# X's name for a key, and ours.
KEYS = dict(a="a", z="z", F1="f1", F12="f12", KP_Enter="kp_enter", KP_Add="kp_add", space="space",
            grave="grave", bracketright="right_bracket", Escape="escape", Return="enter", Left="left",
            Down="down", Next="page_down", End="end", Pause="pause", Shift_L="left_shift",
            Control_L="left_control", **{"0": "0", "9": "9"})
GLYPHS = dict(text=glyphs.xterm, hand=glyphs.hand2, crosshair=glyphs.crosshair, move=glyphs.fleur,
              resize_ew=glyphs.sb_h_double_arrow, resize_ns=glyphs.sb_v_double_arrow,
              resize_nesw=glyphs.bottom_left_corner, resize_nwse=glyphs.bottom_right_corner,
              not_allowed=glyphs.circle, wait=glyphs.watch)


def test_keys_come_by_name_with_their_modifiers_and_their_text(client, screen):
    target, _ = shown(client, screen, "keys", overlay_keys=False)
    screen.xdotool("key", "--delay", 0, *KEYS)
    for name in KEYS.values():
        assert fields(client.event("press"), "key", "target") == (name, target)
        assert client.event("release")["key"] == name
    screen.xdotool("key", "ctrl+shift+s", "shift+a")
    assert fields([client.event("press") for _ in range(3)][-1], "key", "mods") == ("s", ["shift", "control"])
    assert client.event("text")["text"] == "A"


def test_text_is_utf8(client, screen):
    shown(client, screen, "text")
    spare = screen.display.display.info.max_keycode
    for character in "\u00e9\u0416\u20ac\U0001f525":
        code = ord(character)
        screen.display.change_keyboard_mapping(spare, [[code if code < 256 else 0x1000000 + code] * 2])
        screen.display.sync()
        screen.xdotool("key", spare)
        assert client.event("text")["text"] == character


def test_the_mouse_moves_clicks_and_scrolls_in_the_targets_pixels(client, screen):
    _, window = shown(client, screen, "mouse")
    screen.xdotool("mousemove", "--window", window.id, 10, 20)
    assert fields(client.event("motion"), "position", "delta") == ([10, 20], None)
    screen.xdotool("mousemove", "--window", window.id, 13, 15)
    assert fields(client.event("motion"), "position", "delta") == ([13, 15], [3, -5])
    screen.xdotool("click", "--delay", 0, 3, "click", "--delay", 0, 4)
    assert fields(client.event("press"), "key", "position") == ("mouse_right", [13, 15])
    assert fields(client.event("wheel"), "delta", "position") == ([0, 1], [13, 15])
    screen.xdotool("mousemove_relative", 5, 7)
    assert fields(client.event("motion"), "position", "delta") == ([18, 22], [5, 7])


def test_a_captured_cursor_moves_without_bounds_and_stays_in_the_window(client, screen):
    target, window = shown(client, screen, "captured")
    client.change("window", target, flags=["capture_cursor"])
    moved = 0
    for step in range(1, 5):
        screen.xdotool("mousemove_relative", 300, 0)
        while moved < 300 * step:
            moved += client.event("motion").get("delta", [0])[0]
    assert moved == 1200
    assert 0 <= window.query_pointer().win_x < 64


def test_losing_the_focus_releases_what_is_held(client, screen):
    first, _ = shown(client, screen, "left")
    screen.xdotool("keydown", "w")
    try:
        client.event("press")
        second = client.change("target", None, width=8, height=8, flags=["window"])
        fill(client, second, (0, 0, 0))
        assert client.event("blur")["target"] == first
        assert fields(client.event("release"), "key", "target") == ("w", first)
        assert client.event("focus")["target"] == second
    finally:
        screen.xdotool("keyup", "w")


def test_dropped_files_and_requests_to_close_arrive_and_the_window_stays(client, screen):
    target, window = shown(client, screen, "dropped on")
    paths = [Path("/models/caf\u00e9 100%.glb"), Path("/b.obj")]
    screen.drop(window, *paths)
    assert [Path(client.event("drop")["text"]) for _ in paths] == paths
    screen.ask_to_close(window)
    assert client.event("close")["target"] == target
    assert "dropped on" in screen.windows()


def test_a_gamepad_comes_is_used_and_goes(build, start_daemon, screen, folder):
    def hold(buttons=(), axes=(0, 0, 0, 0, -1, -1)):
        (folder / "next").write_bytes(struct.pack("15B6f", *(n in buttons for n in range(15)), *axes))
        (folder / "next").replace(folder / "pad")

    hold()
    daemon = start_daemon(DISPLAY=screen.name, LD_PRELOAD=str(build / "tests/bin/window-mock.so"),
                          MOCK=str(folder))
    with daemon.connect() as client:
        target = client.change("target", None, width=8, height=8, flags=["window"])
        assert client.event("pad_added")["text"] == "Mock pad"
        fill(client, target, (0, 0, 0))
        hold(buttons=(0, 14), axes=(0, -0.5, 0, 0, -1, 0))
        assert [client.event("press")["key"] for _ in range(2)] == ["pad_a", "pad_left"]
        assert [fields(client.event("axis"), "axis", "value") for _ in range(2)] == [
            ("left_y", -0.5), ("right_trigger", 0.5)]
        (folder / "pad").unlink()
        assert [client.event("release", "pad_removed")["type"] for _ in range(3)] == [
            "release", "release", "pad_removed"]


def test_a_client_that_reads_nothing_loses_old_input_is_told_so_and_delays_nobody(daemon, client, screen):
    target, window = shown(client, screen, "deaf")
    screen.xdotool("mousemove", "--window", window.id, 5, 5)
    clicks = 4000
    screen.xdotool("click", "--repeat", clicks, "--delay", 0, 1)
    screen.ask_to_close(window)
    with daemon.connect() as other:
        assert other.wait(other.post("frame", frame([view(other.target(4, 4))]))).color.shape == (4, 4, 4)
        other.sync()
    heard = lost = 0
    while (event := client.event("press", "release", "lost", "close"))["type"] != "close":
        heard += event["type"] != "lost"
        lost += event.get("count", 0)
    assert lost > 0 and heard + lost == 2 * clicks


def test_the_cursor_has_each_shape_and_keeps_it_through_a_capture(client, screen):
    target, window = shown(client, screen, "cursor")
    images = {shape: screen.glyph_cursor(glyph) for shape, glyph in GLYPHS.items()}
    window.warp_pointer(10, 10)
    arrow = screen.cursor()
    for shape, image in images.items():
        client.change("cursor", target, shape=shape)
        eventually(screen.cursor, image)
    client.change("window", target, flags=["capture_cursor"])
    eventually(lambda: any(screen.cursor()), False)
    client.change("window", target, flags=[])
    eventually(screen.cursor, images["wait"])
    client.change("cursor", target, shape="hidden")
    eventually(lambda: any(screen.cursor()), False)
    client.change("cursor", target, shape="arrow")
    eventually(screen.cursor, arrow)
    with pytest.raises(KilnError, match="not a window"):
        client.change("cursor", client.target(4, 4), shape="hand")
