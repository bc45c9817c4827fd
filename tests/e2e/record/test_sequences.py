"""Numbered frames that are written over an earlier run's."""
import os
import shutil
from pathlib import Path

import pytest

from cli_programs import box, save_gltf, save_pfm


def files():
    return sorted(str(path) for path in Path().rglob("*") if path.suffix in (".png", ".npy"))


@pytest.fixture(params=["render", "replay"])
def write(request, kiln, game):
    save_gltf("box.gltf", box())

    def run(frames, outputs="-o out/", code=0):
        if request.param == "render":
            return kiln(f"render box.gltf --size 8x8 --frames {frames} {outputs}", code).stderr
        game(f"record={frames}.kiln join blind={frames}")
        return kiln(f"replay {frames}.kiln {outputs}", code).stderr
    return run


@pytest.mark.parametrize("outputs, names", [
    ("-o out/ --depth z/%d.npy --ids out/id%02d.png", ["out/{0:04}.png", "z/{0}.npy", "out/id{0:02}.png"]),
    ("-o '[é*] 100%%/'", ["[é*] 100%%/{0:04}.png"]), ("-o %d0-%03d.png", ["{0}0-{0:03}.png"])])
def test_a_shorter_sequence_replaces_all_of_a_longer_one(write, outputs, names):
    for frames in (11, 3, 1):
        assert write(frames, outputs) == ""
        assert files() == sorted(name.format(frame) for name in names for frame in range(frames))


def test_only_frames_that_kiln_wrote_for_that_pattern_are_removed(write):
    write(2, "-o out/1%04d.png")
    write(7)
    shutil.copy2("out/0000.png", "out/0020.png")
    os.rename("out/0006.png", "out/0030.png")
    with open("out/0005.png", "ab") as edited:
        edited.write(b"mine")
    Path("out/notes.png").touch()
    assert "out/0005.png is named like a frame" in write(3)
    kept = "0000 0001 0002 0005 0020 0030 10000 10001 notes".split()
    assert files() == [f"out/{name}.png" for name in kept]


def test_a_strange_file_that_would_continue_the_sequence_is_refused(write):
    write(3)
    Path("out/0003.png").write_text("mine")
    before = {name: os.stat(name).st_mtime_ns for name in files()}
    assert "out/0003.png would pass for the next frame" in write(3, code=2)
    assert {name: os.stat(name).st_mtime_ns for name in files()} == before


def test_a_range_of_frames_leaves_the_others(kiln, game):
    game("join blind=6")
    for frames in ("3-last", "0-1", "2", "0-5", "0-2"):
        before = files()
        kiln(f"replay game.kiln --frames {frames} -o out/")
        assert set(files()) >= set(before)
    assert len(files()) == 6


def test_a_run_that_cannot_start_removes_nothing_and_no_input_is_removed(kiln):
    save_gltf("box.gltf", box())
    kiln("render box.gltf --size 8x8 --frames 4 -o out/")
    kiln.refuses("render missing.gltf --frames 2 -o out/", "missing.gltf")
    kiln.refuses("render box.gltf --frames 2 -o out/ --env out/0003.png", "out/0003.png", "an input")
    assert len(files()) == 4


def test_tonemap_replaces_numbered_outputs_too(kiln):
    save_pfm("a.pfm", [[1, 2]])
    kiln("tonemap a.pfm a.pfm a.pfm -o out/%d.png")
    kiln("tonemap a.pfm a.pfm -o out/%d.png")
    assert files() == ["out/0.png", "out/1.png"]
