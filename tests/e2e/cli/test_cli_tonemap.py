"""`kiln tonemap`: files, batches, sequences and sheets."""
import json
import os
import shlex
from pathlib import Path

import numpy as np
import pytest
from cli_programs import LINEAR, picture, save_pfm, srgb_bytes
from PIL import Image

METERED = f"{LINEAR} --set tone.auto_exposure=true"
GAP, CAPTION = 8, 26


def greys(*levels):
    """Saves a flat image for each level, each of another size, and gives their names."""
    for i, level in enumerate(levels):
        save_pfm(f"in{i}.pfm", np.full((3 + i, 9 - i), level))
    return " ".join(f"in{i}.pfm" for i in range(len(levels)))


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def written():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file() and path.suffix != ".pfm")


def test_pixels_keep_their_places_in_bytes_and_in_floats(kiln):
    light = np.random.default_rng(1).uniform(0, 1, (23, 37, 3))
    save_pfm("pícture 100%.pfm", light)
    for out in "'pícture 100%.png'", "out.npy":
        done = kiln(f"tonemap 'pícture 100%.pfm' -o {out} {LINEAR} --set tone.exposure_ev=1")
        assert (done.stdout, done.stderr) == ("", "")
    assert np.abs(picture("pícture 100%.png")[..., :3] - srgb_bytes(2 * light)).max() <= 1
    assert np.load("out.npy")[..., :3] == pytest.approx(np.minimum(2 * light, 1), abs=2e-3)


@pytest.mark.parametrize("name", ["in.npy", "in.png"])
def test_alpha_comes_through_straight(kiln, name):
    np.save("in.npy", np.full((2, 2, 4), (0.5029, 0.5029, 0.5029, 0.2), "f4"))
    Image.new("RGBA", (2, 2), (188, 188, 188, 51)).save("in.png")
    kiln(f"tonemap {name} -o out.png {LINEAR}")
    assert picture("out.png")[0, 0].tolist() == [188, 188, 188, 51]


def test_stats_are_a_line_of_json_a_file_and_need_no_output(kiln):
    light = np.random.default_rng(2).lognormal(0, 2, (5, 7))
    names = ['a "b".pfm', os.fsdecode(b"latin\xe9.pfm")]
    for gain, name in enumerate(names, 1):
        save_pfm(name, light * gain)
    lines = json_lines(kiln(f"tonemap --stats {shlex.join(names)}"))
    assert [line.pop("file") for line in lines] == ['a "b".pfm', "latin?.pfm"] and not written()
    for gain, line in enumerate(lines, 1):
        expected = dict(log_average=np.exp(np.log(light).mean()), min=light.min(), max=light.max(),
                        mean=light.mean())
        assert line == pytest.approx({key: value * gain for key, value in expected.items()}, rel=1e-3)


@pytest.mark.parametrize("out, names", [
    ("new/", ["new/in0.png", "new/in1.png"]),
    ("new", ["new/in0.png", "new/in1.png"]),
    (".", ["in0.png", "in1.png"]),
    ("100%d/", ["100%d/in0.png", "100%d/in1.png"]),
    ("%s.bmp", ["in0.bmp", "in1.bmp"]),
    ("f%03d.png", ["f000.png", "f001.png"]),
    ("%n%x%%d%20d-%d%.png", ["%n%x%d%20d-0%.png", "%n%x%d%20d-1%.png"]),
])
def test_a_folder_or_a_pattern_names_the_outputs(kiln, out, names):
    kiln(f"tonemap {greys(0.1, 0.25)} -o {out} {LINEAR}")
    assert written() == names
    assert [picture(name)[..., 0].tolist() for name in names] == [[[89] * 9] * 3, [[137] * 8] * 4]


def test_fps_makes_the_eye_adapt_across_sizes_unless_set_says_otherwise(kiln):
    def shown(flags):
        kiln(f"tonemap {greys(100, 50, 50)} -o %d.npy {METERED} {flags}")
        return [np.load(f"{i}.npy")[0, 0, 0] for i in range(3)]

    adapted = 50 + 50 * np.exp(-np.arange(3) / 5 / 0.4)  # the cones take 400 ms towards darker
    assert shown("--fps 5") == pytest.approx(0.18 * np.array([100, 50, 50]) / adapted, rel=2e-3)
    for flags in "--fps 5 --set tone.adapt=false", "--set tone.adapt=true":
        assert shown(flags) == pytest.approx([0.18] * 3, rel=2e-3)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("fault", ["missing", "empty", "truncated", "oversized"])
def test_one_bad_file_is_named_and_loses_no_other(kiln, fault, place):
    names, bad = greys(0.1, 0.2, 0.3), Path(f"in{place}.pfm")
    if fault == "missing":
        bad.unlink()
    elif fault == "oversized":
        save_pfm(bad, np.ones((1, 32769)))
    else:
        bad.write_bytes(bad.read_bytes()[:40 if fault == "truncated" else 0])
    done = kiln(f"tonemap {names} -o out/ --stats", code=2)
    good = [i for i in range(3) if i != place]
    assert bad.name in done.stderr and "1 of 3" in done.stderr
    assert written() == [f"out/in{i}.png" for i in good]
    assert [round(line["max"] * 10) for line in json_lines(done)] == [i + 1 for i in good]


def test_an_image_past_the_devices_limit_is_named_with_the_limit(kiln):
    limit = json.loads(kiln("status --json").stdout)["device"]["max_side"]
    save_pfm("wide.pfm", np.ones((1, limit + 1)))
    kiln.refuses(f"tonemap {greys(1)} wide.pfm -o . --sheet", "wide.pfm", str(limit), "1 of 2")
    assert written() == ["in0.png"]


def test_a_bad_setting_stops_the_batch(kiln):
    assert kiln.refuses(f"tonemap {greys(1, 2)} -o . --set tone.key=7", "tone.key").count("\n") == 1
    assert not written()


def test_a_progress_bar_is_shown_on_a_terminal(kiln):
    shown = kiln.on_terminal(f"tonemap {greys(1, 2, 3)} -o .")
    assert "1/3 in0.pfm" in shown and "3/3 in2.pfm" in shown and shown.endswith("\r\033[K")


def test_a_sheet_has_every_operator_reduced_in_linear_light_under_its_own_caption(kiln):
    operators = json.loads(kiln("status --json").stdout)["operators"]
    save_pfm("in.pfm", np.tile([[0, 1]], (8, 500)))
    assert len(kiln("tonemap in.pfm -o sheet.png --sheet --stats").stdout.splitlines()) == 1
    rows = -(-len(operators) // 4)
    cells = picture("sheet.png")[GAP:, GAP:, 0].reshape(rows, 4 + CAPTION + GAP, 4, 500 + GAP).swapaxes(1, 2)
    cells = cells.reshape(-1, *cells.shape[2:])
    assert len({cell[4:].tobytes() for cell in cells}) >= len(operators)
    for name in operators[0], operators[2], operators[-1]:
        kiln(f"tonemap in.pfm -o one.npy --set tone.operator={name}")
        reduced = np.load("one.npy")[..., 0].reshape(4, 2, 500, 2).mean((1, 3))
        assert np.abs(cells[operators.index(name), :4, :500] - srgb_bytes(reduced)).max() <= 1


@pytest.mark.parametrize("line, words", [
    ("-o out.png", ["image file"]),
    ("in0.pfm", ["-o"]),
    ("in0.pfm --sheet --stats", ["-o"]),
    ("in0.pfm -o out.gif", ["out.gif", ".png"]),
    ("in0.pfm -o out.exr --sheet", ["out.exr", ".png"]),
    ("in0.pfm -o out.png --sheet --set tone.operator=aces", ["tone.operator"]),
    ("in0.pfm -o out.png --fps 0", ["--fps"]),
    ("in0.pfm -o out.png --fps 29,97", ["--fps", "29,97"]),
    ("in0.pfm -o no/such/", ["no/such/"]),
    ("in0.pfm in1.pfm -o out.png", ["out.png", "folder"]),
    ("in0.pfm other/in0.pfm -o .", ["in0.png", "two pictures"]),
    ("in0.pfm -o ./in0.pfm", ["in0.pfm", "an input"]),
    ("in0.pfm -o link.pfm", ["link.pfm", "an input"]),
    ("in1.pfm in0.pfm -o in%d.pfm", ["an input"]),
])
def test_bad_usage_is_refused_before_any_work(early, line, words):
    greys(1, 2)
    os.symlink("in0.pfm", "link.pfm")
    early.refuses(f"tonemap {line}", *words)
    assert not written()


@pytest.mark.parametrize("flag, flame, alpha", [("", 0.9, 1), ("--keep-alpha", 0, 0)])
def test_a_flame_with_no_alpha_is_shown_over_black_unless_told_not_to(kiln, flag, flame, alpha):
    np.save("in.npy", np.array([[(0.9, 0.9, 0.9, 0), (0.4, 0.4, 0.4, 0.5)]], "f4"))
    done = kiln(f"tonemap in.npy -o out.npy {LINEAR} {flag}")
    assert ("over black" in done.stderr) == (not flag)
    assert np.load("out.npy")[0, 0] == pytest.approx([flame] * 3 + [alpha])
    assert np.load("out.npy")[0, 1] == pytest.approx([0.4] * 3 + [0.5] if flag else [0.2] * 3 + [1])


def test_a_patterns_folder_is_made(kiln):
    kiln(f"tonemap {greys(1, 2)} -o out/%04d.png")
    assert written() == ["out/0000.png", "out/0001.png"]
