"""The manual's examples run, and do what it says."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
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


def save_chair(trimesh):
    """The front of its seat is 1 by 0.2 metres, and 2.5 from the pages' camera."""
    scene = trimesh.Scene()
    for name, material, extents, centre in (("seat", "velvet", (1, 0.2, 1), (0, 0.5, 0)),
                                            ("back", "velvet", (1, 0.6, 0.1), (0, 1, -0.45)),
                                            ("foot", "wood", (0.2, 0.4, 0.2), (0, 0.2, 0))):
        box = trimesh.creation.box(extents)
        look = trimesh.visual.material.PBRMaterial(material, baseColorFactor=(200, 60, 30), metallicFactor=0)
        box.visual = trimesh.visual.TextureVisuals(material=look)
        scene.add_geometry(box, node_name=name, transform=kiln.transform(centre))
    scene.export("chair.glb")


def test_the_scripts_beside_those_of_pyrender_run_in_turn(monkeypatch, trimesh):
    monkeypatch.setenv("KILN_ENDPOINT", kiln.shared().endpoint)
    save_chair(trimesh)
    names = {}
    exec("\n".join(examples("docs/pyrender.md") + examples("docs/ids.md")), names)
    pixels_a_metre = 120 / np.tan(np.radians(20)) / 2.5
    assert names["seat"].sum() == 4 * round(0.5 * pixels_a_metre) * round(0.1 * pixels_a_metre)
    assert np.allclose(names["depth"][names["seat"]], 2.5) and np.allclose(names["depths"][0], names["depth"])
    assert names["depths"].shape == (100, 240, 320) and names["color"].shape == (240, 320, 3)
    assert sorted(names["names"].values()) == ["back", "foot", "seat"]
    assert names["calibrated_depth"].any() and names["legs"].any()
    assert np.isclose(names["dots_depth"][:50], 3).sum() == pytest.approx(np.pi * 4.5 ** 2, rel=0.1)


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
