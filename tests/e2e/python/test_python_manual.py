"""The manual's examples run, and do what it says."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from checkout import ROOT
from flat_scene import PATIENCE_S, save_box

import kiln


def examples(page, language="python"):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_the_examples_of_the_python_page_run_in_turn(monkeypatch):
    monkeypatch.setenv("KILN_ENDPOINT", kiln.shared().endpoint)
    save_box("box.obj")
    *offscreen, _ = examples("docs/python.md")
    names = {}
    exec("\n".join(offscreen).replace("helmet.glb", "box.obj"), names)
    assert examples("README.md") == offscreen[:1]
    assert np.array_equal(kiln.read_image("helmet.png"), names["shot"].color)
    assert 1 < names["seen"][0] < names["seen"][1] < names["seen"][2]


def test_the_example_of_a_window_ends_on_escape(screen):
    script = "import kiln\n" + examples("docs/python.md")[-1]
    with subprocess.Popen([sys.executable, "-c", script], env=dict(os.environ, DISPLAY=screen.name)) as game:
        try:
            screen.window("Press Escape")
            screen.xdotool("key", "Escape")
            assert game.wait(PATIENCE_S) == 0
        finally:
            game.kill()


def test_the_suites_of_the_manual_are_sound(build):
    for name in ("props/old/pot.glb", "models/chair.glb", "models/table.glb"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    listed = []
    for text in examples("docs/testing.md", "json") + examples("docs/suites.md", "json"):
        Path("suite.json").write_text(text)
        cases = json.loads(subprocess.check_output([build / "bin/kiln", "test", "suite.json", "--list"]))
        listed.append([case["name"] for case in cases])
    assert listed == [["models/chair.glb", "models/table.glb"],
                      ["props/old/pot.glb", "fox.glb", "shoe.glb", "porch", "level1.kiln"]]
