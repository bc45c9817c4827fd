"""Starts Blender once to run the tests of the inside_*.py files, and once more for its viewport."""
import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from checkout import ROOT
from kilnd import eventually

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("inside_*.py"))
NAMES = [name for file in FILES for name in re.findall(r"^def (test_\w+)", file.read_text(), re.M)]
PATIENCE_S = 300
RENDER = ["--engine", "KILN", "--render-output", "./", "--render-frame"]

pytestmark = pytest.mark.skipif(not shutil.which("blender"), reason="Blender is missing")


@contextlib.contextmanager
def blender(build, script, *flags, then=(), **variables):
    """With the add-on enabled, and away from the user's own Blender and daemon."""
    with tempfile.TemporaryDirectory(prefix="kiln-blender-") as home:
        Path(home, "addons").symlink_to(ROOT / "client/blender")
        environment = {name: value for name, value in os.environ.items()
                       if name not in ("KILN_ENDPOINT", "KILN_RECORD", "DISPLAY", "WAYLAND_DISPLAY")}
        environment.update(PATH="/usr/bin:/bin", KILN_BUILD=str(build), XDG_RUNTIME_DIR=home, TMPDIR=home,
                           BLENDER_USER_CONFIG=home, BLENDER_USER_SCRIPTS=home, OPENBLAS_NUM_THREADS="1",
                           PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", **variables)
        command = ["blender", *flags, "--factory-startup", "-noaudio", "--addons", "kiln_blender",
                   "--python-exit-code", "1",
                   "--python-expr", f"import sys; sys.path.append({str(HERE)!r}); {script}", *then]
        with subprocess.Popen(command, cwd=home, env=environment) as process:
            try:
                yield process, Path(home)
            finally:
                process.kill()


@pytest.fixture(scope="module")
def outcomes(build):
    words = ["--noconftest", "--junitxml=inside.xml", "--tb=short", "-qq", *map(str, FILES)]
    with blender(build, f"import pytest; assert pytest.main({words}) in (0, 1)", "-b") as (process, home):
        assert process.wait(PATIENCE_S) == 0
        return list(ElementTree.parse(home / "inside.xml").iter("testcase"))


@pytest.mark.parametrize("name", NAMES)
def test_inside(outcomes, name):
    cases = [case for case in outcomes if case.get("name").partition("[")[0] == name]
    problems = [f"{case.get('name')}\n{problem.text}" for case in cases for problem in case]
    assert cases and not problems, "\n".join(problems)


@pytest.mark.parametrize("variables, code, saved",
                         [({}, 0, ["0001.png"]), ({"KILND": "no-such-daemon"}, 1, [])])
def test_a_render_from_the_shell_saves_the_default_cube_or_fails(build, variables, code, saved):
    script = "import bpy; s = bpy.context.scene; s.render.resolution_percentage = 5; s.kiln.quality = 'fast'"
    with blender(build, script, "-b", then=[*RENDER, "1"], **variables) as (process, home):
        assert process.wait(PATIENCE_S) == code
        assert [path.name for path in home.glob("*.png")] == saved
        for name in saved:
            grey = np.asarray(Image.open(home / name).convert("L"), int)
            assert np.ptp(grey[:5]) < 4 and grey[20:34, 41:55].max() > grey[0, 0] + 50


def test_an_exception_in_one_frame_fails_the_whole_command(build):
    script = ("import bpy; from kiln_blender import final; "
              "final.render = lambda _, graph: 1 / (graph.scene.frame_current - 1); "
              "bpy.context.scene.render.resolution_percentage = 1")
    with blender(build, script, "-b", then=[*RENDER, "1,2"]) as (process, home):
        assert process.wait(PATIENCE_S) == 1
        assert not (home / "0001.png").exists()


def test_the_viewport_shows_the_scene_and_follows_an_edit(build, screen):
    def patch(color, least=1):
        """Waits for so many pixels of the colour, and gives their rows and columns."""
        deadline = time.monotonic() + PATIENCE_S
        while len((found := np.nonzero((screen.pixels(screen.root) == color).all(axis=2)))[0]) < least:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        return found

    script = "import blender_scenes; blender_scenes.show_viewport()"
    with blender(build, script, "-p", "0", "0", "480", "400", DISPLAY=screen.name) as (process, _):
        red, green = patch((255, 0, 0), 100), patch((0, 188, 0), 100)
        assert green[0].max() < red[0].min() and green[1].min() > red[1].max()
        assert len(green[0]) == pytest.approx(len(red[0]), rel=0.15)  # though it is nearer
        edges = np.s_[red[0].min() - 2:red[0].max() + 3, red[1].min() - 2:red[1].max() + 3, 0]
        # Only a refined picture is anti-aliased.
        eventually(lambda: np.isin(screen.pixels(screen.root)[edges], range(130, 250)).any(), True)
        screen.xdotool("mousemove", 200, 200, "mousemove", 201, 201, "key", "Tab", "s", "2", "Return")
        patch((255, 0, 0), 3.5 * len(red[0]))
