"""The example game, with `kiln attach` as its editor. Nobody starts a daemon for them."""
import os
import signal
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image

from kilnd import eventually
from desktop import until
from scenes import paint
from shapes import look_at, quad, translate
from wire import entity

RED, GREEN = range(2)
PLAYER = 1
GAME_SIZE, EDITOR_SIZE = (192, 108), (400, 260)


class Game:
    def __init__(self, desktop, *flags, **variables):
        self.desktop = desktop
        self.process = desktop.start("examples/ember", "--size", "%dx%d" % GAME_SIZE, *flags, **variables)
        self.find_window()

    def find_window(self):
        """It is slowed, to spare the machine, and its eye is fixed, so that colours hold still."""
        self.window = self.desktop.screen.window("Ember")
        self.desktop.kiln("set", "idle_s=0.01")
        self.desktop.kiln("set", "--target", "Ember", "maxfps=10", "tone.auto_exposure=false",
                          "tone.adapt=false",
                          "tone.operator=linear", "tone.exposure_ev=2")
        self.goes_on()  # its layer has the settings of its last frame

    def layer(self):
        with self.desktop.connect(stage="ember") as client:
            return next(layer for layer in client.call("stage")["layers"] if layer["name"] == "ember")

    def place(self):
        return np.mean(next(thing["bounds"] for thing in self.layer()["entities"] if thing["id"] == PLAYER),
                       0)

    def goes_on(self):
        keeps_drawing(self.desktop, "ember")


def keeps_drawing(desktop, name):
    drawn = desktop.frames(name)
    until(lambda: desktop.frames(name) > drawn + 1)


def attach(desktop):
    process = desktop.start("bin/kiln", "attach", "ember", "--size", "%dx%d" % EDITOR_SIZE,
                            "--quality", "fast", "--set", "maxfps=5", "--set", "aa.samples=1")
    window = desktop.screen.window("ember - Kiln")
    desktop.screen.xdotool("windowmove", "--sync", window.id, 230, 200)
    desktop.focus(window)
    return process, window


def green_below(desktop, window):
    """The share of the lower half, where the game has nothing green of its own."""
    mask = desktop.where(window, GREEN)
    return mask[len(mask) // 2:].mean()


def paint_floor_green(desktop, game, window):
    """From another camera than the game's: picks a slab, and changes all of its material."""
    assert green_below(desktop, game.window) == 0
    desktop.drag(window, (100, 100), (120, 130))
    desktop.point(window, 137, 185, "click", 1)
    until(lambda: desktop.where(window, GREEN)[76:92, -150:-130].any())  # the panel's swatch
    desktop.screen.xdotool("key", "m", "4")
    until(lambda: green_below(desktop, game.window) > 0.3)


@pytest.fixture
def game(desktop):
    return Game(desktop)


def test_a_key_moves_the_player_and_the_window_resizes(desktop, game):
    assert np.abs(game.place()[[0, 2]]).max() < 0.5
    desktop.focus(game.window)
    desktop.screen.xdotool("keydown", "d")
    until(lambda: game.place()[0] > 1.5)
    desktop.screen.xdotool("keyup", "d", "windowsize", game.window.id, 120, 150)
    assert abs(game.place()[2]) < 0.7
    eventually(lambda: [(target["width"], target["height"]) for session in desktop.status()["sessions"]
                        for target in session["targets"]], [(120, 150)])
    game.goes_on()
    desktop.screen.xdotool("key", "Escape")
    assert (game.process.wait(), game.process.log.read_text()) == (0, "")


def test_an_editor_recolours_the_game_and_either_outlives_the_other(desktop, game):
    assert 'the daemon has "ember"' in desktop.kiln("attach", "embers", code=2)
    editor, window = attach(desktop)
    assert desktop.settings("viewer")["tone.operator"] == "linear"
    paint_floor_green(desktop, game, window)
    until(lambda: green_below(desktop, window) > 0.2)

    editor.send_signal(signal.SIGSTOP)
    game.goes_on()
    editor.kill()
    until(lambda: green_below(desktop, game.window) == 0)
    game.goes_on()

    def sees_game():
        return (desktop.screen.pixels(window)[60:-70].max(-1) > 128).mean() > 0.05

    editor, window = attach(desktop)
    until(sees_game)
    game.process.send_signal(signal.SIGSTOP)
    desktop.screen.xdotool("keydown", "s")
    keeps_drawing(desktop, "kiln attach")
    desktop.screen.xdotool("keyup", "s", "key", "f")
    until(sees_game)
    game.process.kill()
    until(lambda: not sees_game())
    Game(desktop)
    until(sees_game)
    assert (editor.poll(), editor.log.read_text()) == (None, "")


def test_the_editor_starts_from_the_games_view_and_picks_one_thing(desktop, own_daemon):
    with desktop.connect(stage="ember") as owner:
        model = owner.model(owner.mesh(**quad(0.5)), paint(owner, (128, 0, 0, 255)))
        things = [entity(model, translate(10, y, 0), id=id) for id, y in ((7, 0.6), (8, -0.6))]
        target = owner.target(*EDITOR_SIZE, **{"tone.operator": "linear", "tone.exposure_ev": -1})

        def own_picture():
            return owner.render(target, things, camera=look_at((12, 0, 4), (12, 0, 0)), fov_y_deg=60,
                                background_color=(0, 0, 0.6)).color[..., :3]

        first = own_picture()
        _, window = attach(desktop)
        until(lambda: np.array_equal(desktop.screen.pixels(window)[50:-50], first[50:-50]))
        desktop.point(window, 88, 164, "click", 1)
        picked = owner.event("picked")
        assert picked["id"] == 8 and picked["point"] == pytest.approx([10, -0.6, 0], abs=0.03)
        until(lambda: desktop.where(window, GREEN).any())
        desktop.point(window, 400 - 244 + 10 + 3.5 * 27, 84, "click", 1)  # the green swatch
        assert owner.event("overridden")["id"] == 8
        assert [own_picture()[y, 88].argmax() for y in (96, 164)] == [RED, GREEN]
        desktop.drag(window, (400 - 244 + 90, 192), (400 - 244 + 134, 192))  # metallic, to the middle
        until(lambda: owner.event("overridden").get("metallic") == 0.5)
        desktop.screen.xdotool("key", "BackSpace")
        until(lambda: not owner.event("overridden").get("fields"))
        assert np.array_equal(own_picture(), first)


def replace_daemon(desktop, how, *titles):
    """Returns the windows that take the place of these."""
    old = desktop.status()["pid"]
    os.kill(old, how)
    until(lambda: f'"pid": {old},' not in (said := subprocess.run(
        [desktop.build / "bin/kiln", "status", "--json"], env=desktop.environment, capture_output=True,
        text=True).stdout) and said.count('"window": true') == len(titles))
    return [desktop.screen.window(title) for title in titles]


def test_the_game_and_its_editor_outlive_their_daemon_with_the_same_pictures(desktop):
    game = Game(desktop)
    editor, window = attach(desktop)
    paint_floor_green(desktop, game, window)
    desktop.focus(game.window)
    desktop.screen.xdotool("key", "p")  # the game's pause

    def pictures():
        """Of the editor's, the part that has no words."""
        desktop.screen.xdotool("windowmove", "--sync", game.window.id, 0, 0,
                               "windowmove", "--sync", window.id, 230, 200)
        return desktop.screen.pixels(game.window), desktop.screen.pixels(window)[70:-70, :140]

    def has_paused():
        before = game.layer()["time_s"]
        game.goes_on()
        return game.layer()["time_s"] == before

    until(has_paused)
    keeps_drawing(desktop, "kiln attach")
    before = pictures()
    for how in signal.SIGKILL, signal.SIGTERM:
        game.window, window = replace_daemon(desktop, how, "Ember", "ember - Kiln")
        until(lambda: all(map(np.array_equal, pictures(), before)))
    assert game.process.poll() is editor.poll() is None
    desktop.kiln("set", "idle_s=0.01")


def test_the_game_can_keep_an_edit_after_its_editor_and_its_daemon_have_gone(desktop):
    game = Game(desktop, "--keep-edits")
    editor, window = attach(desktop)
    paint_floor_green(desktop, game, window)
    game.goes_on()
    editor.kill()
    before = game.layer()["time_s"]
    game.window, = replace_daemon(desktop, signal.SIGKILL, "Ember")
    until(lambda: green_below(desktop, game.window) > 0.3 and game.layer()["time_s"] > before)
    desktop.kiln("set", "idle_s=0.01")


def test_a_gamepad_moves_the_player(desktop):
    (desktop.folder / "pad").write_bytes(struct.pack("15B6f", *[0] * 15, 0, 0, 0, 0, -1, -1))
    game = Game(desktop, LD_PRELOAD=str(desktop.build / "tests/bin/window-mock.so"), MOCK=str(desktop.folder))
    desktop.focus(game.window)
    (desktop.folder / "next").write_bytes(struct.pack("15B6f", *[0] * 15, 0, 1, 0, 0, -1, -1))
    (desktop.folder / "next").replace(desktop.folder / "pad")
    until(lambda: game.place()[2] > 1.5)


def test_autoplay_needs_no_display_and_a_seed_fixes_it(desktop):
    del desktop.environment["DISPLAY"]

    def last_picture(frames, skip, *flags):
        process = desktop.start("examples/ember", "--out", ".", "--size", "96x54", "--frames", frames,
                                "--skip", skip, *flags)
        assert process.wait() == 0, process.log.read_text()
        return np.asarray(Image.open(desktop.folder / f"{frames - 1:04}.png"))

    first = last_picture(3, 20)
    assert np.array_equal(first, last_picture(3, 20))
    assert not np.array_equal(first, last_picture(3, 20, "--seed", 2))
