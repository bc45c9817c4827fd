"""A user works Dear ImGui in a Kiln window."""
import contextlib
import subprocess
import threading

import numpy as np
import pytest
from Xlib import Xatom, Xcursorfont

from clipboard import Neighbour
from kilnd import eventually, running_daemon
from model_io import Gltf

CLICKS, WHEEL, CTRL, SIZE, TEXT = range(5)


@contextlib.contextmanager
def running(build, screen, *command):
    with running_daemon(build, env=screen.environment) as daemon, subprocess.Popen(
            command, env={"KILN_ENDPOINT": daemon.endpoint}, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            encoding="utf-8", bufsize=1) as process:
        try:
            yield process
        finally:
            process.kill()


class Form:
    """It draws only when it is looked at, so whatever was done before arrives within one frame."""

    def __init__(self, screen, process):
        self.screen, self.process = screen, process
        self.look()
        self.window = screen.window("form")
        screen.xdotool("windowfocus", "--sync", self.window.id)

    def look(self):
        self.process.stdin.write("\n")
        return self.process.stdout.readline().rstrip("\n").split("|")

    def shows(self, field, value):
        eventually(lambda: self.look()[field], value)

    def point(self, x, y, *then):
        self.screen.xdotool("mousemove", "--window", self.window.id, x, y, *then)


@pytest.fixture
def form(build, screen):
    with running(build, screen, build / "tests/bin/imgui-form") as process:
        yield Form(screen, process)
        process.stdin.close()
        assert process.wait() == 0


def test_clicks_shorter_than_a_frame_all_count_where_they_were_made(form):
    form.point(20, 20, "click", "--repeat", 3, "--delay", 0, 1)
    form.point(150, 90, "click", 1, "click", "--repeat", 2, "--delay", 0, 4, "click", 6)
    form.shows(WHEEL, "1,2")
    form.shows(CLICKS, "3")


def test_typing_and_editing_keep_their_order(form, screen):
    form.point(20, 50, "click", 1)
    screen.xdotool("type", "--delay", 0, "aab `~X")
    screen.xdotool("key", "--delay", 0, "BackSpace", "Home", "Right", "Delete", "z", "End", "exclam")
    form.shows(TEXT, "azb `~!")


def test_text_is_copied_to_other_programs_and_pasted_from_them(form, screen):
    form.point(20, 50, "click", 1)
    screen.xdotool("key", "--delay", 0, "o", "k", "ctrl+a", "ctrl+c", "End", "ctrl+v")
    form.shows(TEXT, "okok")
    with Neighbour(screen) as neighbour:
        assert neighbour.paste() == "ok"
        neighbour.own()
        screen.xdotool("key", "ctrl+v")
        threading.Thread(target=neighbour.give, args=[" Жар".encode()], daemon=True).start()
        form.shows(TEXT, "okok Жар")


def test_the_cursor_is_a_beam_over_the_field(form, screen):
    beam = screen.glyph_cursor(Xcursorfont.xterm)
    for y, is_beam in (50, True), (90, False):
        form.point(20, y)
        eventually(lambda: form.look() and screen.cursor() == beam, is_beam)


def test_losing_the_focus_releases_the_keys_and_a_resize_is_followed(form, screen):
    screen.xdotool("keydown", "ctrl")
    try:
        form.shows(CTRL, "1")
        screen.xdotool("windowfocus", screen.root.id)
        form.shows(CTRL, "0")
    finally:
        screen.xdotool("keyup", "ctrl")
    screen.xdotool("windowsize", form.window.id, 250, 120)
    form.shows(SIZE, "250x120")


def test_on_a_dense_display_units_are_two_pixels(build, screen):
    screen.root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi:\t192\n")
    screen.display.sync()
    try:
        with running(build, screen, build / "tests/bin/imgui-form") as process:
            form = Form(screen, process)
            form.point(90, 50, "click", 1)
            form.shows(CLICKS, "1")
            assert (form.look()[SIZE], screen.pixels(form.window).shape) == ("200x100", (200, 400, 3))
    finally:
        screen.root.delete_property(Xatom.RESOURCE_MANAGER)
        screen.display.sync()


def test_the_example_shows_a_model_in_its_panel_and_the_picked_colour_behind_it(build, screen, tmp_path):
    red = {"pbrMetallicRoughness": {"baseColorFactor": [0.7, 0, 0, 1]},
           "extensions": {"KHR_materials_unlit": {}}}
    corners = np.array([[-1.0, -1, 0], [1, -1, 0], [0, 1, 0]])
    (tmp_path / "red.glb").write_bytes(Gltf().show({"POSITION": corners}, material=red).glb())
    with running(build, screen, build / "examples/editor", tmp_path / "red.glb") as process:
        window = screen.window("editor")
        screen.xdotool("windowsize", window.id, 640, 480)
        eventually(lambda: tuple(screen.pixels(window)[300, 630] > 100), (True, False, False))
        picked = screen.pixels(window)[70, 150].astype(int)
        screen.xdotool("mousemove", "--window", window.id, 150, 70, "click", 1)
        eventually(lambda: abs(screen.pixels(window)[50, 340] - picked).max() <= 3, True)
        screen.ask_to_close(window)
        assert process.wait() == 0
