"""Small files with a trait that people's real files have. Each case.json gives a command, a measure of its
picture, the right value and the reason. A `control` file is the same thing without the trait."""
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from checkout import output_of
from kilnd import running_daemon
from PIL import Image

import kiln

CASES = sorted(path.parent for path in Path(__file__).parent.glob("*/case.json"))


@pytest.fixture(scope="module")
def endpoint(build):
    with running_daemon(build) as daemon:
        yield daemon.endpoint


def covered(picture):
    return np.abs(picture - 64).max(2) > 40


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_case(folder, build, endpoint, tmp_path):
    case = json.loads((folder / "case.json").read_text())
    file, program = folder / case["input"], build / "bin/kiln"

    def draw(path):
        words = {"kiln": program, "--private": f"--connect={endpoint}", case["input"]: path,
                 "got.png": tmp_path / "got.png"}
        output_of(*(words.get(word, word) for word in shlex.split(case["command"])))
        return np.array(Image.open(words["got.png"]).convert("RGB")).astype(int)

    def iou(other):
        a, b = covered(picture), covered(draw(folder / other))
        return (a & b).sum() / (a | b).sum()

    def metallic():
        with kiln.connect(endpoint) as client:
            view = kiln.View(client.target(64, 64), kiln.look_at((0, 0, 5)), outputs="pick", pick_at=(32, 32))
            return client.render(kiln.Entity(client.load(file)), view).pick.metallic

    picture = draw(file)
    value = eval(case["measure"], {
        "rc": 0, "iou": iou, "metallic": metallic,
        "px": lambda x, y: tuple(picture[y, x].tolist()),
        "size": lambda: picture.shape[1::-1],
        "count": lambda k: (picture[..., k] > np.delete(picture, k, 2).max(2) + 30).sum(),
        "area": lambda: covered(picture).mean() * 2.5 ** 2,
        "info": lambda: json.loads(output_of(program, "info", file, "--json"))})
    assert eval(case["right"], {"v": value}), f"{case['measure']} is {value}. {case['why']}"
