"""The gate on baselines, and pytest's fixture as a user runs it."""
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from python_kit import save_box

import kiln
from kiln.baselines import Trial, file_name, noting_warnings

RAMP = np.tile(np.arange(64, 192, 4, np.uint8)[:, None], (32, 1, 3))
SPOTTED = RAMP.copy()
SPOTTED[10:13, 2:5] = 255
DEPTH = np.linspace(1, 2, 32 * 32, dtype=np.float32).reshape(32, 32)
IDS = np.arange(32 * 32, dtype=np.uint32).reshape(32, 32) * 1000
ALL = {"color": RAMP, "depth": DEPTH, "ids": IDS, "hdr": RAMP / 16}


def judged(pictures, warnings=(), **options):
    result = Trial("case", Path("case"), **options).judge(pictures, warnings)
    return result["status"], "\n".join(result["problems"])


def stored():
    return {path.name: (path.read_bytes(), path.stat().st_ino) for path in Path("case").iterdir()}


def test_a_baseline_must_be_accepted_and_is_then_left_alone():
    assert judged(ALL) == ("failed", "there is no baseline in case") and not Path("case").exists()
    assert judged(ALL, update=True) == ("updated", "")
    before = stored()
    assert judged(ALL) == judged(ALL, update=True) == judged({**ALL, "color": RAMP + 1}) == ("passed", "")
    assert stored() == before
    assert set(before) == {"color.png", "depth.npy", "ids.npy", "hdr.npy", "notes.json"}
    assert judged({"color": RAMP + 1}, update=True)[0] == "updated"
    assert set(stored()) == {"color.png", "notes.json"}
    assert np.array_equal(kiln.read_image("case/color.png")[..., :3], RAMP + 1)


@pytest.mark.parametrize("pictures, problem", [
    ({**ALL, "color": SPOTTED}, "color: .*pixels"),
    ({**ALL, "depth": DEPTH * 1.05}, "depth: "),
    ({**ALL, "ids": IDS + (IDS < 9000)}, "ids: "),
    ({**ALL, "hdr": RAMP / 12}, "hdr: "),
    ({**ALL, "color": RAMP[:16]}, "color: it was 32x32 of uint8, and is now 32x16"),
    ({**ALL, "more": RAMP}, "more: the baseline has no such picture"),
    ({"color": RAMP}, "depth: the baseline has it, but the case no longer draws it"),
])
def test_a_change_fails_by_name_until_it_is_accepted(pictures, problem):
    judged(ALL, update=True)
    status, problems = judged(pictures)
    assert status == "failed" and re.search(problem, problems)
    assert judged(pictures, update=True)[0] == "updated" and judged(pictures)[0] == "passed"


def test_limits_and_masks_are_those_of_compare():
    judged(RAMP, update=True)
    assert judged(SPOTTED, limits={"mask": (SPOTTED != RAMP).any(2)})[0] == "passed"
    assert judged(SPOTTED, limits={"max_bad_pixels": 100, "max_shifted": 1, "max_mean": 1})[0] == "passed"
    assert judged(RAMP + 1, limits={"max_mean": 0})[0] == "failed"


def test_an_empty_picture_or_a_warning_fails_even_an_update(client):
    with noting_warnings() as warnings, pytest.warns(kiln.LoadWarning):
        client.load(save_box("box.obj", texture="gone.png"))
    assert judged(0 * RAMP, update=True) == ("failed", "every picture is empty")
    assert "gone.png" in judged(RAMP, warnings, update=True, allow_warnings=["another"])[1]
    assert not Path("case").exists()
    assert judged(0 * RAMP, warnings, update=True, allow_empty=True, allow_warnings="gone")[0] == "updated"


def test_a_failure_says_when_the_driver_differs_and_damage_can_be_replaced():
    judged(RAMP, update=True)
    assert "driver" not in judged(SPOTTED)[1]
    notes = Path("case/notes.json")
    notes.write_text(json.dumps({**json.loads(notes.read_text()), "driver": "Voodoo 2"}), "utf-8-sig")
    assert "the baseline is from Voodoo 2" in judged(SPOTTED)[1] and judged(RAMP)[0] == "passed"
    for damaged in (notes, Path("case/picture.png")):
        damaged.write_text("<<<<<<< ours")
        assert damaged.name in judged(RAMP)[1]
        assert judged(RAMP, update=True)[0] == "updated" and judged(RAMP)[0] == "passed"


def test_an_interrupted_update_leaves_the_baseline_as_it_was(monkeypatch):
    def save_one(image, path, save=kiln.Image.save):
        monkeypatch.setattr(kiln.Image, "save", lambda *_: signal.default_int_handler(signal.SIGINT, None))
        save(image, path)

    judged(ALL, update=True)
    before = stored()
    monkeypatch.setattr(kiln.Image, "save", save_one)
    with pytest.raises(KeyboardInterrupt):
        judged({**ALL, "color": SPOTTED, "depth": DEPTH * 2}, update=True)
    assert stored() == before


def test_no_name_leaves_the_folder_or_meets_another():
    names = ["..", ".", "", "a/b", "a%2Fb", "../../x", "é" * 300, "é" * 301, "\udcff"]
    files = list(map(file_name, names))
    assert len(set(files)) == len(names)
    assert all(file[0] != "." and "/" not in file and len(file) < 250 for file in files)


USERS_TESTS = """
import kiln, pytest

@pytest.mark.parametrize("file", ["<script> a.obj", "b.obj"])
def test_model(kiln_client, kiln_baseline, file):
    shot = kiln.render(file, size=(32, 32), outputs="depth normals", environment=None, client=kiln_client)
    kiln_baseline(shot)
"""


def test_the_fixture_gates_reports_and_prints_the_command_that_accepts():
    def run(*words):
        environment = dict(os.environ, KILN_ENDPOINT=endpoint, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        command = [sys.executable, "-m", "pytest", "-p", "kiln.pytest_plugin", "--assert=plain", *words]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    endpoint = kiln.shared().endpoint
    Path("test_models.py").write_text(USERS_TESTS)
    save_box("<script> a.obj")
    save_box("b.obj")
    assert "kiln baselines: 2 updated" in run("--kiln-update")
    assert Path("baselines/test_models/test_model[b.obj]/normals.png").exists()
    save_box("<script> a.obj", (1, 2, 1))
    output = run("-p", "xdist.plugin", "-n1")
    page = Path("kiln-report/report.html").read_text()
    assert "1 failed, 1 passed in" in output
    assert "&#60;script&#62; a.obj" in page and 'class="heat_map"' in page
    command = shlex.split(re.search("To accept it: (.*)", output)[1])
    assert "kiln baselines: 1 updated." in run(*command[1:])
