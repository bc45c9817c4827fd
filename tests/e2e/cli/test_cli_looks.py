"""Ids and their names, point sizes, wireframes and ambient light, from the command and from suites."""
import json
from pathlib import Path

import numpy as np
import pytest

from cli_programs import picture

FRONT = "--size 16x16 --ortho 16 --camera 0,0,9 --look-at 0,0,0"


@pytest.fixture(autouse=True)
def models(work_in_scratch_folder):
    Path("dot.obj").write_text("v 0 0 0\np 1\n")
    Path("two.obj").write_text("v -8 -8 0\nv 8 -8 0\nv 8 8 0\nv -8 8 0\no low\nf 1 2 3\no hé\nf 1 3 4\n")


def test_ids_come_with_a_table_of_names(kiln):
    kiln(f"render dot.obj two.obj {FRONT} --ids ids.npy --ids-by node --id-names names.json")
    ids, rows = np.load("ids.npy"), json.loads(Path("names.json").read_text())
    assert rows[1:] == [dict(id=2, name="low", file="two.obj"), dict(id=3, name="hé", file="two.obj")]
    assert (ids[-1, 9], ids[0, 3]) == (2, 3)


def test_what_cannot_work_is_refused_before_any_drawing(early):
    early.refuses("render two.obj -o a.png --ids-by part", "add --ids")
    early.refuses("render two.obj --ids a.png --ids-by mesh", "node, part or material")
    early.refuses("render two.obj --ids a.png --id-names two.obj", "two.obj")
    early.refuses("render dot.obj -o a.png --point-size-px 300", "255")


@pytest.mark.parametrize("flag", ["--point-size-px 4", "--point-size-m 4"])
def test_a_point_has_the_size_that_is_given(kiln, flag):
    kiln(f"render dot.obj {FRONT} --ids ids.npy {flag}")
    assert np.load("ids.npy").sum() == 12  # a square of 4 by 4, less its corners


def test_ambient_light_takes_the_place_of_the_sun(kiln):
    kiln(f"render two.obj {FRONT} --hdr light.npy --env none --ambient-light 1,0.5,0")
    red, green, blue = np.load("light.npy")[4, 4, :3]
    assert red > 0.5 and green == pytest.approx(red / 2, rel=0.01) and blue == 0


@pytest.mark.parametrize("file, key, value, words", [
    ("dot.obj", "point_size_px", 9, "9"), ("dot.obj", "point_size_m", 5, "5"),
    ("two.obj", "wireframe", True, ""), ("two.obj", "ambient_light", [1, 0, 0], "1,0,0")])
def test_a_suite_draws_as_the_command_does(kiln, file, key, value, words):
    case = {"file": file, "size": [32, 32], "camera": {"position": [0, 0, 30]}, key: value}
    Path("suite.json").write_text(json.dumps({"cases": [case]}))
    kiln("test suite.json --update")
    line = f"render {file} --size 32x32 --camera 0,0,30"
    kiln(f"{line} -o plain.png")
    kiln(f"{line} -o given.png --{key.replace('_', '-')} {words}")
    stored, = map(picture, Path("suite-baselines").rglob("*.png"))
    assert np.array_equal(stored, picture("given.png")) and not np.array_equal(stored, picture("plain.png"))
