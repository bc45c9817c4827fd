"""The gate on baselines, and pytest's fixture as a user runs it."""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from checkout import ROOT
from flat_scene import save_box

import kiln
from kiln.asset import Witness
from kiln.baselines import Gate, file_name, witnessing

RAMP = np.tile(np.arange(64, 192, 4, np.uint8)[:, None], (32, 1, 3))
SPOTTED = RAMP.copy()
SPOTTED[10:13, 2:5] = 255
DEPTH = np.linspace(1, 2, 32 * 32, dtype=np.float32).reshape(32, 32)
IDS = np.arange(32 * 32, dtype=np.uint32).reshape(32, 32) * 1000
ALL = {"color": RAMP, "depth": DEPTH, "ids": IDS, "hdr": RAMP / 16}


def judged(pictures, warnings=(), **options):
    result = Gate("case", Path("case"), **options).judge(pictures, Witness(warnings=warnings))
    return result["status"], "\n".join(result["problems"])


def stored():
    return {path.name: (path.read_bytes(), path.stat().st_ino) for path in Path("case").iterdir()}


def test_a_baseline_must_be_accepted_and_is_then_left_alone():
    assert judged(ALL) == ("failed", "there is no baseline in case") and not Path("case").exists()
    assert judged(ALL, update=True) == ("updated", "")
    before = stored()
    assert judged(ALL) == judged(ALL, update=True) == judged({**ALL, "color": RAMP + 1}) == ("passed", "")
    assert stored() == before
    assert set(before) == {"color.png", "depth.npy", "ids.npy", "hdr.npy", "baseline.json"}
    assert judged({"color": RAMP + 1}, update=True)[0] == "updated"
    assert set(stored()) == {"color.png", "baseline.json"}
    assert np.array_equal(kiln.read_image("case/color.png")[..., :3], RAMP + 1)


@pytest.mark.parametrize("pictures, problem", [
    ({**ALL, "color": SPOTTED}, "color: .*pixels"),
    ({**ALL, "depth": DEPTH * 1.05}, "depth: "),
    ({**ALL, "ids": IDS + (IDS < 1000)}, "ids: "),
    ({**ALL, "hdr": RAMP / 12}, "hdr: "),
    ({**ALL, "color": RAMP[:16]}, "color: the size was 32x32 and is now 32x16"),
    ({**ALL, "color": RAMP / 255}, "color: it held bytes, and now holds floats"),
    ({**ALL, "more": RAMP}, "more: the baseline has no such picture"),
    ({"color": RAMP}, "depth: the baseline has this picture, but the case no longer draws it"),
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
    with witnessing() as seen, pytest.warns(kiln.LoadWarning):
        client.load(save_box("box.obj", texture="gone.png"))
    warnings = seen.warnings
    assert judged(0 * RAMP, update=True) == ("failed", "every picture is empty")
    assert "gone.png" in judged(RAMP, warnings, update=True, allow_warnings=["another"])[1]
    assert not Path("case").exists()
    assert judged(0 * RAMP, warnings, update=True, allow_empty=True, allow_warnings="gone")[0] == "updated"


def test_a_failure_says_when_the_driver_differs_and_damage_can_be_replaced():
    judged(RAMP, update=True)
    assert "driver" not in judged(SPOTTED)[1]
    notes = Path("case/baseline.json")
    notes.write_text(json.dumps({**json.loads(notes.read_text()), "driver": "Voodoo 2"}), "utf-8-sig")
    assert "the baseline is from Voodoo 2" in judged(SPOTTED)[1] and judged(RAMP)[0] == "passed"
    for damaged in (notes, Path("case/picture.png")):
        damaged.write_text("<<<<<<< ours")
        assert damaged.name in judged(RAMP)[1]
        assert judged(RAMP, update=True)[0] == "updated" and judged(RAMP)[0] == "passed"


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


def run(*words):
    environment = dict(os.environ, KILN_ENDPOINT=kiln.shared().endpoint, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    command = [sys.executable, "-m", "pytest", "-p", "kiln.pytest_plugin", "--assert=plain", *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def test_the_fixture_gates_reports_and_prints_the_command_that_accepts():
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


WAYS_TO_FRAME = """
import kiln, numpy, pytest

def draw(**fields):
    return kiln.render("a.obj", size=(32, 32), outputs="color", environment=None, **fields)

@pytest.fixture(scope="module")
def drawn_before():
    return draw()

def test_result(kiln_baseline):
    kiln_baseline(draw())

def test_array(kiln_baseline):
    kiln_baseline(numpy.array(draw().color))

def test_with_no_baseline(drawn_before):
    assert drawn_before.color.any()

@pytest.mark.parametrize("turn", [1, 2])
def test_fixture(drawn_before, kiln_baseline, turn):
    kiln_baseline(drawn_before)

def test_own_scene(kiln_client, kiln_baseline):
    asset = kiln.Asset("a.obj")
    view = kiln.View(kiln_client.target(32, 32), asset.framing(), outputs="ids")
    kiln_baseline(kiln_client.render(kiln.Entity(kiln_client.load(asset), id=1), view))
"""


@pytest.mark.parametrize("scale, shift, words", [(1, 5, "moved by 5 m"), (100, 0, "grew from 1 m to 100 m")])
def test_the_fixture_fails_a_model_that_has_moved_or_grown(scale, shift, words):
    def changed(vertex):
        return "v {} {} {}".format(*np.array(vertex[1].split(), float) * scale + (shift, 0, 0))

    Path("test_models.py").write_text(WAYS_TO_FRAME)
    save_box("a.obj")
    assert "5 updated" in run("--kiln-update")
    Path("a.obj").write_text(re.sub(r"(?m)^v (.*)", changed, Path("a.obj").read_text()))
    assert "5 failed" in run()
    assert Path("kiln-report/results.jsonl").read_text().count(f"the bounds {words}") == 5


def test_a_shared_fixture_frames_as_the_first_release_did_for_its_baselines():
    shutil.copytree(ROOT / "tests/frozen/0.1-pytest", ".", dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/frozen/0.1/tile.gltf", ".")
    drawing = re.search(r"shot = (.*)", Path("users_tests.py").read_text())[1]
    Path("users_tests.py").write_text(f"""import kiln, pytest
shot = pytest.fixture(name="shot", scope="module")(lambda: {drawing})
def test_first(shot): assert shot.ids.any()
def test_tile(shot, kiln_baseline): kiln_baseline(shot)
""")
    assert "kiln baselines: 1 passed" in run("users_tests.py")


def test_the_baselines_of_the_first_release_pass_and_an_update_moves_them_on():
    shutil.copytree(ROOT / "tests/frozen/0.1-pytest", ".", dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/frozen/0.1/tile.gltf", ".")
    before = {path for path in Path("baselines").rglob("*.*") if path.name != "notes.json"}
    said = run("users_tests.py")
    assert "kiln baselines: 2 passed" in said and "--kiln-update would cover 1 of them better" in said
    assert "kiln baselines: 2 updated" in run("users_tests.py", "--kiln-update")
    assert {path for path in Path("baselines").rglob("*.*") if path.name != "baseline.json"} == before
    said = run("users_tests.py")
    assert "kiln baselines: 2 passed" in said and "better" not in said
