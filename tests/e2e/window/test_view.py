"""`kiln view`, by its mouse and keys, judged by its window."""
import itertools
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from kilnd import eventually
from desktop import until
from model_io import Gltf

RED, GREEN, BLUE = range(3)
WIDTH, HEIGHT = 320, 300
HEAD_ON = "--camera 0,0,4 --look-at 0,0,0 --fov 90".split()
SIDE_PX = HEIGHT / 8  # of a metre, 4 m from that camera


def square(channel):
    """A metre across, facing +Z, and unlit."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2
    return Gltf().show({"POSITION": corners}, indices=[0, 1, 2, 0, 2, 3], material={
        "pbrMetallicRoughness": {"baseColorFactor": [*np.eye(3)[channel] * 0.7, 1]},
        "extensions": {"KHR_materials_unlit": {}}})


class Viewer:
    def __init__(self, desktop, model, *flags, quality=("--quality", "fast"), **variables):
        self.desktop, self.file = desktop, desktop.folder / "a square.glb"
        self.file.write_bytes(model.glb())
        self.process = desktop.start("bin/kiln", "view", self.file, "--size", f"{WIDTH}x{HEIGHT}", "--env",
                                     "none", *quality, *flags, **variables)
        self.window = desktop.screen.window("a square.glb - Kiln")
        desktop.focus(self.window)

    def keys(self, *keys):
        self.desktop.screen.xdotool("key", *keys)

    def box(self, channel=RED):
        """Its middle, from the window's, and its size. The words at the top and the bottom are left out."""
        rows, columns = np.nonzero(self.desktop.where(self.window, channel)[50:-80])
        return len(rows) and (columns.mean() + 0.5 - WIDTH / 2, rows.mean() + 50.5 - HEIGHT / 2,
                              np.ptp(columns) + 1, np.ptp(rows) + 1)

    def shows(self, x=0, y=0, width=SIDE_PX, height=SIDE_PX, channel=RED):
        eventually(lambda: self.box(channel) or (), pytest.approx((x, y, width, height), abs=2))


def test_it_outlives_its_private_daemon_with_its_camera_and_its_windows_size(desktop):
    viewer = Viewer(desktop, square(RED), *HEAD_ON)
    viewer.shows()
    desktop.drag(viewer.window, (100, 150), (130, 150), button=2)
    viewer.shows(x=30)
    desktop.screen.xdotool("windowsize", "--sync", viewer.window.id, WIDTH + 40, HEIGHT)
    viewer.shows(x=50)
    children = Path(f"/proc/{viewer.process.pid}/task/{viewer.process.pid}/children")
    old = children.read_text()
    os.kill(int(old), signal.SIGKILL)
    until(lambda: children.read_text() not in (old, ""))
    viewer.window = desktop.screen.window("a square.glb - Kiln")
    viewer.shows(x=50)


def test_the_mouse_and_the_keys_move_the_camera(desktop):
    viewer = Viewer(desktop, square(RED), *HEAD_ON)
    viewer.shows()
    desktop.drag(viewer.window, (100, 100), (140, 120), button=2)
    viewer.shows(40, 20)  # it follows the cursor
    viewer.keys("f")
    viewer.shows()
    desktop.point(viewer.window, 100, 100, "click", "--repeat", 3, "--delay", 0, 4)
    viewer.shows(width=SIDE_PX * 1.15**3, height=SIDE_PX * 1.15**3)
    viewer.keys("f")

    desktop.drag(viewer.window, (100, 100), (175, 100))  # a radian round
    near, far = (4 + sign * np.sin(1) / 2 for sign in (-1, 1))
    viewer.shows(width=HEIGHT / 4 * np.cos(1) * (1 / near + 1 / far), height=HEIGHT / 2 / near)
    viewer.keys("f", "Tab")
    desktop.drag(viewer.window, (100, 100), (175, 100))  # in flight, it turns the head by 0.4 of that
    until(lambda: viewer.box() and abs(viewer.box()[0] + HEIGHT / 2 * np.tan(0.4)) < 3)
    viewer.keys("f")
    viewer.shows()
    viewer.keys(*"dddddd")
    until(lambda: not viewer.box() or viewer.box()[0] < -0.5)
    viewer.keys("ctrl+q")
    assert (viewer.process.wait(), viewer.process.log.read_text()) == (0, "")


def test_a_file_is_read_again_when_saved_and_a_bad_one_loses_nothing(desktop):
    viewer = Viewer(desktop, square(BLUE), *HEAD_ON)
    desktop.drag(viewer.window, (100, 100), (140, 60), button=2)
    viewer.shows(40, -40, channel=BLUE)
    green = square(GREEN).glb()
    viewer.file.write_bytes(green[:len(green) // 2])
    until(lambda: "keeping the last good version: " + str(viewer.file) in viewer.process.log.read_text())
    until(lambda: desktop.where(viewer.window, RED)[-60:].sum() > 1000)  # the same words, on red
    viewer.shows(40, -40, channel=BLUE)
    viewer.file.write_bytes(green)
    viewer.shows(40, -40, channel=GREEN)
    until(lambda: not desktop.where(viewer.window, RED).any())
    assert viewer.process.log.read_text().count("\n") == 1

    (desktop.folder / "notes.txt").write_text("no picture")
    (desktop.folder / "blue é.gltf").write_bytes(square(BLUE).gltf())
    Image.new("RGB", (8, 4), "red").save(desktop.folder / "sky.png")
    desktop.screen.drop(viewer.window, desktop.folder / "notes.txt")
    until(lambda: "notes.txt" in viewer.process.log.read_text())
    desktop.screen.drop(viewer.window, desktop.folder / "blue é.gltf", desktop.folder / "sky.png")
    desktop.screen.window("blue é.gltf - Kiln")
    until(lambda: desktop.where(viewer.window, BLUE).mean() > 0.3)  # framed anew
    until(lambda: desktop.where(viewer.window, RED)[HEIGHT // 2, 2])
    desktop.screen.ask_to_close(viewer.window)
    assert viewer.process.wait() == 0


def test_clips_are_played_and_stepped(desktop):
    model = square(RED)
    for end in [3, 0, 0], [0, 0, -4]:
        model.add("animations", channels=[{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                  samplers=[
            {"input": model.accessor([0, 1]), "output": model.accessor([[0, 0, 0], end])}])
    viewer = Viewer(desktop, model, *HEAD_ON, "--time", 0.5)
    viewer.shows(1.5 * SIDE_PX)
    viewer.keys(*["comma"] * 5)  # thirtieths of a second
    viewer.shows(SIDE_PX)
    viewer.keys("bracketright", *["comma"] * 6)
    viewer.shows(width=HEIGHT / 2 / 7.2, height=HEIGHT / 2 / 7.2)
    viewer.keys("bracketleft", "space")
    until(lambda: viewer.box()[0] > SIDE_PX)


def solid(points):
    """Red from every side: a triangle between each three of the points."""
    return Gltf().show({"POSITION": np.array(points, float)}, material={
        "pbrMetallicRoughness": {"baseColorFactor": [0.7, 0, 0, 1]}, "doubleSided": True,
        "extensions": {"KHR_materials_unlit": {}},
    }, indices=np.ravel(list(itertools.combinations(range(len(points)), 3))).tolist())


def assert_in_view(viewer, least_px):
    """Once the picture has changed. It keeps off every edge, and is not tiny."""
    before = getattr(viewer, "seen", None)
    until(lambda: (now := viewer.desktop.where(viewer.window, RED)).any() and not np.array_equal(now, before))
    viewer.seen = viewer.desktop.where(viewer.window, RED)
    rows, columns = np.nonzero(viewer.seen)
    assert not viewer.seen[[0, -1]].any() and not viewer.seen[:, [0, -1]].any()
    assert max(np.ptp(rows), np.ptp(columns)) > least_px


@pytest.mark.parametrize("points, flags", [
    ([(-1, 0, -9), (1, 0, -9), (0, 2, -9), (0, 4, 9)], ""),
    ([(100, 50, 0), (110, 50, 0), (100, 50.5, 10), (100, 50, 10)], "--up 0,0,1"),
    (list(itertools.product((-1, 1), repeat=3)), "--intrinsics 300,300,130,170"),
], ids=["long", "flat and far off", "cube"])
def test_a_model_stays_in_the_window_from_every_side(desktop, points, flags):
    viewer = Viewer(desktop, solid(points), "--set", "aa.samples=1", *flags.split())
    assert_in_view(viewer, 30)
    for end in (50, 100), (50, 100), (100, 170), (50, 100), (50, 100), (100, 20):
        desktop.drag(viewer.window, (100, 100), end)
        assert_in_view(viewer, 30)


def test_a_model_stays_in_the_window_through_each_clip(desktop):
    model = solid(list(itertools.product((-1, 1), repeat=3)))
    for path in [[0, 0, 0], [0, 6, 0], [0, 0, 0]], [[50, 0, 0], [53, 0, 0], [50, 0, -5]]:
        model.add("animations", channels=[{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                  samplers=[{"input": model.accessor([0, 0.1, 0.2]), "output": model.accessor(path)}])
    viewer = Viewer(desktop, model, "--set", "aa.samples=1", "--time", 0)
    assert_in_view(viewer, 40)
    for key in *["period"] * 4, "bracketright", *["period"] * 5, "bracketright":
        viewer.keys(key)
        assert_in_view(viewer, 40)


def test_a_model_stays_in_a_window_that_is_made_narrow(desktop):
    viewer = Viewer(desktop, solid(list(itertools.product((-1, 1), repeat=3))))
    desktop.screen.xdotool("windowsize", "--sync", viewer.window.id, 100, HEIGHT)
    until(lambda: len(rows := desktop.where(viewer.window, RED).nonzero()[0]) and 50 < np.ptp(rows) < 100)
    assert_in_view(viewer, 50)


def test_it_draws_only_for_a_change_whoever_makes_it(desktop, own_daemon):
    viewer = Viewer(desktop, square(RED), *HEAD_ON, "--set", "aa.samples=1")
    viewer.shows()
    status = desktop.status()
    drawn = desktop.frames("kiln view")
    for x in range(20, 200, 20):
        desktop.point(viewer.window, x, 100)
    viewer.keys("h")
    until(lambda: not viewer.box())  # the help covers it
    assert desktop.frames("kiln view") - drawn in (1, 2)  # the first size may have been on its way

    viewer.keys("h", "o", "o", "shift+v", "equal")
    operators = status["operators"]
    eventually(lambda: [desktop.settings("viewer")[key]
                        for key in ("tone.operator", "debug.view", "tone.exposure_ev")],
               [operators[operators.index("neutral") + 2], status["debug_views"][-1], 0.5])
    desktop.kiln("set", "--target", "viewer", "debug.view=normals")
    until(lambda: tuple(desktop.screen.pixels(viewer.window)[HEIGHT // 2, WIDTH // 2] // 4) in (
        (32, 32, 63), (31, 31, 63)))


def test_a_picture_at_rest_is_refined_but_for_what_the_user_has_chosen(desktop, own_daemon):
    def has(**wanted):
        eventually(lambda: {key: desktop.settings("viewer")[key.replace("_", ".")] for key in wanted}, wanted)

    flags = "--camera 1,2,3 --look-at 0,0,0 --set light.sun=false --set aa.samples=1".split()
    viewer = Viewer(desktop, square(RED), *flags, quality=())
    desktop.kiln("render", viewer.file, "--size", f"{WIDTH}x{HEIGHT}", "--env", "none", "--quality", "best",
                 *flags, "-o", "best.png")
    best = np.asarray(Image.open(desktop.folder / "best.png").convert("RGB")).astype(int)
    until(lambda: np.abs(desktop.screen.pixels(viewer.window) - best)[50:-50].max() <= 2)
    has(quality="best", light_sun=False, light_indirect="traced")

    desktop.kiln("set", "--target", "viewer", "aa.passes=3")
    viewer.keys("space")  # which plays
    has(quality="fast", aa_passes=3, light_indirect="none")
    viewer.keys("space")
    has(quality="best", aa_passes=3, light_sun=False)

    desktop.kiln("set", "--target", "viewer", "quality=good")
    drawn = desktop.frames("kiln view")
    viewer.keys("space")
    until(lambda: desktop.frames("kiln view") > drawn + 3)
    has(quality="good", preemptible=False)


def test_a_map_is_entered_at_its_spawn_point_as_render_draws_it(desktop, corpus):
    flags = (corpus / "classic/quake/maps/lqdm2.bsp", "--size", "240x200", "--set", "aa.samples=1",
             "--time", 0, "--quality", "fast")
    desktop.kiln("render", *flags, "-o", "map.png")
    still = np.asarray(Image.open(desktop.folder / "map.png").convert("RGB")).astype(int)
    desktop.start("bin/kiln", "view", *flags)
    window = desktop.screen.window("lqdm2.bsp - Kiln")
    until(lambda: np.abs(desktop.screen.pixels(window) - still)[40:-40].mean() < 0.5)


def test_what_cannot_be_shown_is_refused(desktop):
    (desktop.folder / "a.glb").write_bytes(square(RED).glb())
    assert "missing.glb" in desktop.kiln("view", "missing.glb", code=2)
    assert "no clips" in desktop.kiln("view", "a.glb", "--env", "none", "--clip", "Run", code=2)
    del desktop.environment["DISPLAY"]
    assert "display" in desktop.kiln("view", "a.glb", code=2).lower()
