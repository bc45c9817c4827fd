"""--quality, --ground and the background's flags, in the commands and in suites."""
import json
import re
from pathlib import Path

import numpy as np
import pytest
from cli_programs import box, picture, save_gltf, save_pfm
from model_io import Gltf
from sample_suites import failures, save_suite

SMALL = "--size 64x48"
# What `best` sets, put back as `fast` has it.
UNDONE = {"aa.passes": 1, "shadows.softness_deg": 0, "light.sun": False, "light.indirect": "none"}
UNDO = " ".join(f"--set {key}={value}" for key, value in UNDONE.items())


@pytest.fixture
def draw(kiln):
    save_gltf("steps.gltf", np.concatenate([box((2, 0.5, 2)), box((0.5, 2, 0.5), (0, 1, 0))]))

    def run(line):
        kiln(f"render {line} -o out.png")
        return picture("out.png")
    return run


def noted(case, key):
    index = json.loads(next(Path("suite-baselines", case).glob("*.json")).read_text())
    return {name: entry.get(key) for name, entry in index["pictures"].items()}


def save_jumper():
    """A cube of 1 m, which starts 2 m up, falls until its base is 0.75 m below 0, and rises again."""
    model = Gltf().show({"POSITION": box()})
    path = [(0, 2, 0), (0, -0.25, 0), (0, 2, 0)]
    model.add("animations", channels=[{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
              samplers=[{"input": model.accessor([0, 0.5, 1]), "output": model.accessor(path)}])
    Path("jumper.glb").write_bytes(model.glb())


def test_settings_adjust_the_quality_in_any_order(draw):
    def shot(flags):
        return draw(f"steps.gltf {SMALL} {flags}")

    fast = shot("--quality best --quality fast")
    assert (shot("--quality good") != fast).any()
    for flags in f"--quality best {UNDO}", f"{UNDO} --quality best", f"{UNDO} --set quality=best":
        assert (shot(flags) == fast).all()


@pytest.mark.parametrize("line, words", [
    *((f"{command} --quality high", ["--quality", "high", "fast, good or best"])
      for command in "render view attach test demo replay bench".split()),
    ("render a.glb -o a.png --background env --background-blur 2", ["--background-blur", "0 to 1"]),
    ("render a.glb -o a.png --background-ev 1", ["--background env"]),
])
def test_bad_flags_are_refused_before_any_work(early, line, words):
    early.refuses(line, *words)


def test_a_slow_still_shows_its_passes(kiln, draw):
    for side in 128, 256, 512, 1024, 2048, 4096:  # until it is slow here
        shown = kiln.on_terminal(f"render steps.gltf --quality best --size {side}x{side} -o out.png")
        if counts := [tuple(map(int, found)) for found in re.findall(r"(\d+)/(\d+) passes", shown)]:
            break
    assert counts and counts == sorted(counts) and all(done <= total for done, total in counts)
    assert shown.endswith("\r\033[K")


@pytest.mark.parametrize("flags", ["", "--up 0,0,1", "--quality best"])
def test_the_ground_catches_a_shadow_and_the_picture_has_room_for_it(draw, flags):
    """Under an even sky, the foot of a wall has lost half of its light."""
    save_gltf("box.gltf", box(centre=(5, 7, -3)))
    save_pfm("sky.pfm", np.ones((4, 8)))
    line = f"box.gltf --size 96x96 --env sky.pfm {flags} --ground --background transparent --ids ids.npy"
    shadow = draw(line)[..., 3] / 255
    rows, columns = np.nonzero(np.load("ids.npy").reshape(shadow.shape))
    assert 96 - rows.max() > 0.06 * 96 + 3  # the margin of any framed picture, and more
    column = 40
    assert shadow[rows[columns == column].max() + 2, column] == pytest.approx(0.5, abs=0.15)
    assert shadow[-1].max() < 0.25 and not shadow[0].any()


def test_the_background_has_its_own_gain_and_blur(kiln, draw):
    save_pfm("sky.pfm", np.kron([[0.1, 0.4] * 8], np.ones((32, 4))))

    def light(flags):
        kiln(f"render steps.gltf {SMALL} --env sky.pfm --background env --fov 90 {flags} -o out.npy")
        return np.load("out.npy")[..., 0]

    plain, brighter, blurred = light(""), light("--background-ev 2"), light("--background-blur 1")
    assert brighter[0] == pytest.approx(4 * plain[0], rel=0.01)
    assert np.ptp(blurred[0]) < np.ptp(plain[0]) / 4
    assert plain[30, 32] == brighter[30, 32] == blurred[30, 32]


def test_a_suites_ground_is_under_the_whole_clip_along_up(kiln):
    save_jumper()
    save_suite({"name": "rest", "file": "jumper.glb", "ground": True, "clips": []},
               {"name": "aloft", "file": "jumper.glb", "ground": True, "time": 0},
               {"name": "sideways", "file": "jumper.glb", "ground": True, "time": 0,
                "camera": {"side": "front", "up": [0, -3, 0]}})
    kiln("test suite.json --update")
    for case, plane in ("rest", (0, 1, 0, 0.5)), ("aloft", (0, 1, 0, 0.75)), ("sideways", (0, -1, 0, 2.5)):
        assert list(noted(case, "ground").values()) == [pytest.approx(plane, abs=1e-3)]
    kiln("test suite.json")


def test_a_suite_takes_a_quality_that_settings_adjust(kiln, draw):
    steps = {"file": "steps.gltf"}
    save_suite({**steps, "name": "a", "quality": "best"},
               {**steps, "name": "b", "settings": {"quality": "best"}},
               {**steps, "name": "c", "quality": "fast"},
               defaults={"size": [48, 48], "camera": "front", "settings": UNDONE, "quality": "good"})
    kiln("test suite.json --update")
    a, b, c = (picture(f"suite-baselines/{name}/front.png") for name in "abc")
    assert (a == c).all() and (b == c).all()
    assert [noted(name, "quality") for name in "ac"] == [{"front": "best"}, {"front": None}]

    save_suite({**steps, "quality": "high"})
    kiln.refuses("test suite.json", '"quality"', "fast, good or best")


def test_a_failure_says_that_the_quality_differs(kiln, draw):
    save_suite("steps.gltf")
    kiln("test suite.json --update --quality best")
    kiln("test suite.json --quality best")
    kiln("test suite.json", code=1)
    assert "the baseline is best, and this run is fast" in failures()["steps.gltf"]
