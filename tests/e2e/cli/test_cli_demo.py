"""`kiln demo`, and the example programs."""
import os

import numpy as np
import pytest
from checkout import ROOT
from cli_programs import Program, box, picture, save_gltf

EXAMPLES = ROOT / "client" / "examples"
WALK = "demo --walk --size 48x27 --set shadows.size=256 --set aa.samples=1"


@pytest.fixture
def example(build, kiln):
    return lambda name: Program(build / "examples" / name, **kiln.variables)


def test_the_demo_is_a_repeatable_hdr_picture_with_bloom_and_shadows(kiln):
    def still(name, flags=""):
        assert kiln(f"demo --size 96x54 --quality fast {flags}").stdout == f"{name}\n"
        return np.load(name) if name.endswith(".npy") else picture(name)

    color = still("demo.png")
    assert color.shape == (54, 96, 4) and 40 < color[..., :3].mean() < 160
    assert (still("again.png", "-o again.png") == color).all()
    assert still("plain.png", "-o plain.png --set bloom.strength=0").sum() < color.sum()
    assert still("flat.png", "-o flat.png --set shadows=false").sum() > color.sum()
    light = still("light.npy", "-o light.npy")[..., :3]
    assert light.max() > 100 * np.median(light)


def test_the_still_is_of_good_quality_unless_another_is_given(kiln):
    for name, flags in ("default", ""), ("good", "--quality good"), ("fast", "--quality fast"):
        kiln(f"demo --size 48x27 --set light.indirect=none --set shadows=false -o {name}.png {flags}")
    assert (picture("default.png") == picture("good.png")).all()
    assert (picture("default.png") != picture("fast.png")).any()


def test_the_walk_dazzles_then_blinds_the_eye_which_recovers_each_time(kiln):
    assert "24/24" in kiln.on_terminal(f"{WALK} --fps 2")
    names = sorted(os.listdir("walk"))
    assert names == [f"{i:04d}.png" for i in range(24)]
    levels = np.array([picture(f"walk/{name}")[..., :3].mean() for name in names])
    dazzled, blind = levels.argmax(), levels.argmin()
    assert 0 < dazzled < 12 < blind < 23
    assert levels[dazzled] > max(levels[0], levels[12]) + 40
    assert levels[blind] < min(levels[12], levels[-1]) - 40


def test_the_walks_sheet_holds_a_frame_of_each_second(kiln):
    kiln(f"{WALK} --fps 1 --set shadows=false -o f%d.png")
    kiln(f"{WALK} --fps 1 --set shadows=false --sheet")
    sheet = picture("walk.png")
    for second in range(12):
        top, left = 8 + second // 4 * (27 + 34), 8 + second % 4 * 188
        assert (sheet[top:top + 27, left:left + 48] == picture(f"f{second}.png")).all()


@pytest.mark.parametrize("flags, words", [
    ("extra", ["extra"]),
    ("-o demo.txt", ["demo.txt"]),
    ("--fps 10", ["--walk"]),
    ("--sheet", ["--walk"]),
    ("--walk --fps 1000", ["240"]),
    ("--walk -o one.png", ["one.png", "folder"]),
])
def test_bad_usage_is_refused_before_any_work(early, flags, words):
    early.refuses(f"demo {flags}", *words)


def test_draw_model_fits_in_40_lines_draws_and_reports_errors(example):
    assert len((EXAMPLES / "draw_model.c").read_text().splitlines()) <= 40
    draw_model = example("draw_model")
    save_gltf("box.gltf", box())
    draw_model.given(KILN_ENDPOINT=None)("box.gltf out.png")
    color = picture("out.png")
    assert color[0, 0].tolist() == [0, 0, 0, 255] and color[300, 400].min() > 80
    draw_model.refuses("absent.glb out.png", "absent.glb", code=1)
    draw_model.refuses("box.gltf no/out.png", "no/out.png", code=1)
    draw_model.refuses("", "usage")


def test_waving_flag_moves_and_gains_its_stripes(example):
    with open("video", "wb") as video:
        example("waving_flag")(stdout=video)
    frames = np.fromfile("video", "u1").reshape(48, 240, 320, 4).astype(int)
    assert all((a != b).any() for a, b in zip(frames, frames[1:]))
    red = frames[:, :, 100, 0] > frames[:, :, 100, 1] + 20
    stripes = (red[:, 1:] & ~red[:, :-1]).sum(1)
    assert stripes.tolist() == [0] * 8 + [1] * 16 + [2] * 16 + [3] * 8
