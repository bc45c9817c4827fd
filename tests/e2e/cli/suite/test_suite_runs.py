"""`kiln test`: what passes, what fails, and how baselines change."""
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from cli_programs import MATT, box, picture, save_gltf, square
from gltf_edits import Gltf, data_uri
from PIL import Image
from sample_suites import QUICK, SMALL, failures, files_under, results, save_box, save_suite

RED = (0.9, 0.1, 0.1)


@pytest.fixture
def three(kiln):
    """A suite of three boxes, with their baselines."""
    for name in "abc":
        save_box(f"m/{name}.gltf")
    save_suite("m/*.gltf")
    assert "3 updated" in kiln("test suite.json --update").stdout


def test_a_folder_needs_no_suite_and_fails_until_it_has_baselines(kiln):
    save_box("m/deep/é x.GLTF")
    for stray in ("m/notes.txt", "m/deep/._é x.GLTF"):
        Path(stray).write_text("no model")
    kiln("test m", 1)
    assert "no baseline" in failures()["deep/é x.GLTF"] and not Path("m/kiln-baselines").exists()
    kiln("test m --update")
    assert kiln("test m").stdout.startswith("1 passed")
    assert {Path(name).name for name in files_under("m/kiln-baselines")} == \
        {"baseline.json", "front.png", "right.png", "back.png", "left.png"}


def test_a_case_is_drawn_as_kiln_render_draws_it(kiln):
    save_box("a.gltf")
    save_box("b.gltf", RED, centre=(1, 1, 0))
    Image.fromarray(np.uint8([[(255, 200, 90), (20, 60, 255)] * 2] * 2)).save("sky.png")
    save_suite({"name": "both", "file": "a.gltf", "with": "b.gltf", "size": "40x30", "env": "sky.png",
                "env_ev": 1, "env_rotation": 40, "background": "env", "settings": {"tone.operator": "aces"},
                "cameras": ["front",
                            {"name": "high", "position": [1, 4, 3], "look_at": [0, 0, 0], "fov": 50}]},
               defaults={"settings": {"tone.exposure_ev": -0.5, "tone.operator": "agx"}})
    kiln("test suite.json --update")
    for name, camera in (("front", ""), ("high", "--camera 1,4,3 --look-at 0,0,0 --fov 50")):
        kiln("render a.gltf b.gltf -o it.png --size 40x30 --env sky.png --env-ev 1 --env-rotation 40 "
             f"--background env --set tone.operator=aces --set tone.exposure_ev=-0.5 {camera}")
        assert np.array_equal(picture("it.png"), picture(f"suite-baselines/both/{name}.png"))


@pytest.mark.parametrize("line", ["suite.json --update m/a.gltf", "suite.json --update=m/a.gltf",
                                  "--update m/a.gltf suite.json", "suite.json --update --filter '*a.g*'"])
def test_accepting_one_case_changes_no_other(kiln, three, line):
    for name in "ab":
        save_box(f"m/{name}.gltf", RED)
    kiln(f"test {line}")
    kiln("test suite.json", 1)
    assert list(failures()) == ["m/b.gltf"]


def test_an_update_that_changes_nothing_writes_nothing(kiln, three):
    stamps = {path: path.stat().st_ino for path in Path("suite-baselines").rglob("*")}
    assert kiln("test suite.json --update").stdout.startswith("3 passed")
    assert stamps == {path: path.stat().st_ino for path in Path("suite-baselines").rglob("*")}


@pytest.mark.parametrize("change", [{"centre": (0.1, 0, 0)}, {"centre": (50, 0, 0)},
                                    {"sides": (100, 100, 100)}])
def test_cameras_stay_with_the_baseline_until_it_is_updated(kiln, three, change):
    save_box("m/a.gltf", **change)
    kiln("test suite.json", 1)
    assert list(failures()) == ["m/a.gltf"] and not results()["m/a.gltf"]["blocked"]
    kiln("test suite.json --update")
    kiln("test suite.json")


def test_a_baseline_whose_asset_is_gone_fails_until_it_is_accepted(kiln, three):
    Path("m/b.gltf").unlink()
    kiln("test suite.json", 1)
    assert list(failures()) == ["m/b.gltf"] and "gone" in failures()["m/b.gltf"]
    assert "1 removed" in kiln("test suite.json --update").stdout
    assert not Path("suite-baselines/m/b.gltf").exists()
    kiln("test suite.json")


def test_assets_that_are_all_out_of_reach_lose_no_baseline(kiln, three):
    before = files_under("suite-baselines")
    Path("m").rename("elsewhere")
    kiln("test suite.json --update", 1)
    assert "matches no" in failures()["m/*.gltf"] and files_under("suite-baselines") == before


def test_a_damaged_baseline_fails_and_an_update_mends_it(kiln, three):
    Image.new("RGB", (20, 20)).save("suite-baselines/m/a.gltf/front.png")
    Path("suite-baselines/m/b.gltf/front.png").write_bytes(b"")
    Path("suite-baselines/m/c.gltf/baseline.json").write_text("<<<<<<< HEAD")
    kiln("test suite.json", 1)
    causes = ("20x20 and is now 48x48", "empty", "baseline.json:1")
    for problem, words in zip(failures().values(), causes, strict=True):
        assert words in problem
    kiln("test suite.json --update")
    kiln("test suite.json")


def test_a_picture_that_is_added_or_dropped_fails(kiln, three):
    save_suite("m/*.gltf", {"file": "m/a.gltf", "camera": "back"})
    kiln("test suite.json", 1)
    assert list(failures()) == ["m/a.gltf"]
    assert "back: the baseline has no" in failures()["m/a.gltf"] and "no longer" in failures()["m/a.gltf"]
    kiln("test suite.json --update")
    assert set(files_under("suite-baselines/m/a.gltf")) == {"back.png", "baseline.json"}


@pytest.mark.parametrize("flags", ["", "--update"])
def test_a_suite_with_no_cases_fails(kiln, flags):
    save_suite()
    Path("bare").mkdir()
    assert "no cases" in kiln(f"test suite.json {flags}", 1).stdout
    assert "matches no model" in kiln(f"test bare {flags}", 1).stdout


def test_a_glob_whose_files_are_all_excluded_says_so(kiln):
    Path("a.obj").touch()
    save_suite({"files": "*.obj", "exclude": "a*"})
    assert "*.obj matches no model file that is not excluded" in kiln("test suite.json", 1).stdout


def test_an_empty_picture_is_never_accepted_unless_it_is_allowed(kiln):
    save_box("a.gltf")
    save_gltf("flat.gltf", square())
    away = {"file": "a.gltf", "camera": {"position": [0, 0, 5], "look_at": [0, 0, 9]}}
    save_suite({"name": "away", **away}, {"name": "sky", "background": "env", **away},
               {"name": "allowed", "allow_empty": True, **away}, "flat.gltf",
               {"name": "behind", "file": "flat.gltf", "camera": "back"}, defaults=SMALL)
    kiln("test suite.json --update", 1)
    assert list(failures()) == ["away", "sky", "behind"]
    assert all("empty" in text for text in failures().values())
    assert {path.name for path in Path("suite-baselines").iterdir()} == {"allowed", "flat.gltf"}


def test_a_warning_fails_even_an_update_unless_it_is_allowed(kiln):
    save_gltf("a.gltf", box(), MATT | {"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]},
              textures=[{"source": 0}], images=[{"uri": "lost.png"}])
    save_suite(*({"name": name, "file": "a.gltf", "allow_warnings": allowed} for name, allowed in
                 dict(none=False, other=["other.png"], that=["lost.png"], any=True).items()))
    for flags in ("--update", ""):
        kiln(f"test suite.json {flags}", 1)
        assert list(failures()) == ["none", "other"] and "lost.png" in failures()["none"]
    assert {path.name for path in Path("suite-baselines").iterdir()} == {"that", "any"}
    kiln("test suite.json --update --allow-warnings")


def test_one_bad_asset_fails_one_case(kiln, three):
    Path("m/a.gltf").write_text('{"asset": ')
    save_suite("m/*.gltf", "gone.glb", {"name": "sky", "file": "m/b.gltf", "env": "gone.hdr"})
    kiln("test suite.json --jobs 1", 1)
    assert list(failures()) == ["m/a.gltf", "gone.glb", "sky"] and len(results()) == 5


def test_a_failure_says_when_the_driver_differs(kiln, three):
    notes = Path("suite-baselines/m/a.gltf/baseline.json")
    driver = json.loads(notes.read_text())["driver"]
    assert json.loads(kiln("status --json").stdout)["device"]["renderer"] in driver
    notes.write_text(notes.read_text().replace(driver, "Voodoo 2"))
    kiln("test suite.json")
    for name in "ab":
        save_box(f"m/{name}.gltf", RED)
    kiln("test suite.json", 1)
    assert "Voodoo 2" in failures()["m/a.gltf"] and driver in failures()["m/a.gltf"]
    assert "driver" not in failures()["m/b.gltf"]


def test_tolerances_and_masks_belong_to_their_cases(kiln):
    mask = np.zeros((48, 48), np.uint8)
    mask[:, :24] = 255
    Image.fromarray(mask).save("left.png")
    cases = dict(plain={}, loose={"tolerance": {"bad_pixels": 500, "mean": 0.1, "shifted": 0.01}},
                 file={"mask": "left.png"}, boxed={"mask": [[0, 0, 24, 99]]},
                 missed={"mask": [[24, 0, 24, 48]]}, own={"camera": {"side": "front", "mask": "left.png"}})
    save_suite(*({"name": name, "file": "a.gltf", "with": "b.gltf", **case} for name, case in cases.items()))
    save_box("a.gltf", centre=(1, 0, 0))
    save_box("b.gltf", centre=(-1, 0, 0), sides=(0.4, 0.4, 0.4))
    kiln("test suite.json --update")
    save_box("b.gltf", RED, centre=(-1, 0, 0), sides=(0.4, 0.4, 0.4))
    kiln("test suite.json", 1)
    assert list(failures()) == ["plain", "missed"]


def test_a_recording_is_a_case(kiln):
    def record(color):
        save_box("a.gltf", color)
        kiln.given(KILN_RECORD="games/one.kiln")("render a.gltf -o drawn.png --size 40x30")
    Path("games").mkdir()
    record(RED)
    kiln("test games --update")
    assert np.array_equal(picture("games/kiln-baselines/one.kiln/frame-0.png"), picture("drawn.png"))
    save_suite({"name": "last", "recording": "games/one.kiln", "frames": -1,
                "settings": {"tone.exposure_ev": -2}},
               {"name": "past", "recording": "games/one.kiln", "frames": [0, 7]})
    kiln("test suite.json --update", 1)
    assert list(failures()) == ["past"] and "asks for 7" in failures()["past"]
    assert picture("suite-baselines/last/frame-0.png").sum() < picture("drawn.png").sum()
    record((0.1, 0.9, 0.1))
    kiln("test games", 1)


def test_shards_merge_into_the_whole_and_a_lost_one_fails(kiln, early, three):
    save_box("m/b.gltf", RED)
    Path("m/c.gltf").unlink()
    names = [case["name"] for case in json.loads(early("test suite.json --list").stdout)]
    assert names == ["m/a.gltf", "m/b.gltf", "m/c.gltf"]
    for shard, code in ((1, 0), (2, 1), (3, 1), (4, 0)):
        kiln(f"test suite.json --shard {shard}/4 --report part-{shard}", code)
        assert list(results(f"part-{shard}")) == names[shard - 1:shard]
    early("test suite.json --merge part-3 part-2/results.jsonl part-1 part-2 part-4", 1)
    assert list(results()) == names and list(failures()) == names[1:]
    assert Path("kiln-report/report.html").read_text().count("data:image/png") == 3
    early("test suite.json --merge part-1 --filter a.gltf")
    early("test suite.json --merge part-2 part-3", 1)
    assert "not run" in failures()["m/a.gltf"]
    early.refuses("test suite.json --merge suite.json", "suite.json:1")


def test_a_private_daemon_draws_the_same_with_any_threads(alone, three):
    save_suite("m/*.gltf", defaults=QUICK | {"tolerance": {"mean": 0}})
    alone("test suite.json --set smp=0 --set driver.threads=3 --jobs 1")
    assert "] 2/3" in alone.on_terminal("test suite.json --set driver.threads=0")


def test_each_time_of_a_clip_is_a_picture(kiln):
    keys = np.float32([0, 1, 0, 0, 0, 2, 0, 0])
    save_box("a.gltf")
    file = Gltf(Path("a.gltf"))
    buffer = file.append("buffers", {"byteLength": 32, "uri": data_uri(keys.tobytes())})
    view = {"bufferView": file.append("bufferViews", {"buffer": buffer, "byteLength": 32}),
            "componentType": 5126, "count": 2}
    sampler = {"input": file.append("accessors", {**view, "type": "SCALAR", "min": [0], "max": [1]}),
               "output": file.append("accessors", {**view, "type": "VEC3", "byteOffset": 8})}
    file.json["animations"] = [{"name": "slide", "samplers": [sampler],
                                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]
    file.save()
    with zipfile.ZipFile("pack.pk3", "w") as archive:
        archive.write("a.gltf", "models/packed.gltf")
    Path("in").mkdir()
    save_suite({"name": "a", "file": "models/packed.gltf", "mounts": "../pack.pk3",
                "clip": "slide", "times": [0, 0.5],
                "camera": {"name": "near", "position": [0, 0, 5], "look_at": [0, 0, 0]}},
               {"name": "b", "file": "../a.gltf", "clip": "walk"}, path="in/suite.json")
    kiln("test in/suite.json --update", 1)
    assert list(failures()) == ["b"] and "slide" in failures()["b"]
    for time in (0, 0.5):
        save_box("still.gltf", centre=(2 * time, 0, 0))
        kiln("render still.gltf -o still.png --size 48x48 --camera 0,0,5 --look-at 0,0,0")
        kiln(f"compare still.png in/suite-baselines/a/near@{time}s.png")
