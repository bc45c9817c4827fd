"""`kiln test` replaces and removes only what its suite wrote, and its daemon's other users change nothing."""
import fcntl
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cli_programs import MATT, box, save_gltf
from kilnd import Daemon, running_daemon, socket_folder
from PIL import Image
from sample_suites import failures, files_under, results, save_box, save_suite

RED = (0.9, 0.1, 0.1)


@pytest.fixture
def two(kiln):
    """Suites a.json and b.json, of a box each, whose baselines are all in `kept`."""
    for name in "ab":
        save_box(f"{name}.gltf")
        save_suite(f"{name}.gltf", path=f"{name}.json", baselines="kept")
        kiln(f"test {name}.json --update")


def test_suites_that_share_a_folder_leave_each_other_alone(kiln, two):
    before = files_under("kept")
    assert len(before) == 4 and kiln("test a.json --update").stdout.startswith("1 passed")
    save_suite({"name": "b.gltf", "file": "a.gltf", "size": [9, 9]}, "a.gltf",
               path="a.json", baselines="kept")
    kiln("test a.json --update", 1)
    assert "belongs to the suite at ../../b.json" in failures()["b.gltf"] and files_under("kept") == before


def test_folders_that_share_their_baselines_do_too(kiln):
    for name in "ab":
        save_box(f"{name}/{name}.gltf")
        kiln(f"test {name} --update --baselines kept")
    kiln("test a --update --baselines kept")
    assert {path.name for path in Path("kept").iterdir()} == {"a.gltf", "b.gltf"}


@pytest.mark.parametrize("lose_its_owner", ["the suite is away", "it is of the first format"])
def test_a_baseline_that_may_be_anothers_is_removed_only_by_name(kiln, two, lose_its_owner):
    notes = Path("kept/b.gltf/baseline.json")
    if lose_its_owner == "the suite is away":
        Path("b.json").unlink()
    else:
        notes.write_text(json.dumps({"driver": "", "pictures": {"front": {}}}))
    kiln("test a.json --update", 1)
    assert "name the case" in failures()["b.gltf"] and len(files_under("kept")) == 4
    assert "1 removed" in kiln("test a.json --update b.gltf").stdout and len(files_under("kept")) == 2


def test_baselines_that_have_moved_still_miss_an_asset_and_can_be_updated(kiln):
    for name in "ab":
        save_box(f"m/{name}.gltf")
    kiln("test m --update")
    Path("m/kiln-baselines").rename("kept")
    Path("m/b.gltf").unlink()
    kiln("test m --baselines kept", 1)
    assert list(failures()) == ["b.gltf"]
    kiln("test m --baselines kept --update a.gltf")


@pytest.mark.parametrize("own, text", [("front.png", "a photo"), ("baseline.json", '{"speed": 3}'),
                                       ("baseline.json", "// by hand"), (".new/plan", "next")])
def test_the_users_own_files_are_never_replaced(kiln, own, text):
    save_box("a.gltf")
    for folder in ("porch", "other"):
        Path(folder, own).parent.mkdir(parents=True)
        Path(folder, own).write_text(text)
    save_suite({"name": "porch", "file": "a.gltf"}, baselines=".")
    kiln("test suite.json --update", 1)
    assert list(results()) == ["porch"] and f"porch/{Path(own).parts[0]}" in failures()["porch"]
    assert files_under("porch") == files_under("other") == {own: text.encode()}


def test_the_users_own_files_outlast_the_baseline_beside_them(kiln, two):
    for name in ("photo.png", "notes.json"):
        Path("kept/a.gltf", name).write_text("{}")
    save_suite({"name": "other", "file": "a.gltf"}, path="a.json", baselines="kept")
    assert "1 removed" in kiln("test a.json --update").stdout
    assert set(files_under("kept/a.gltf")) == {"photo.png", "notes.json"}


def test_updates_at_once_take_turns(kiln, two):
    def waiting():
        return sum("->" in line and f":{os.fstat(folder).st_ino} " in line
                   for line in Path("/proc/locks").read_text().splitlines())

    save_box("a.gltf", RED)
    before, folder = files_under("kept"), os.open("kept/a.gltf", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_SH)
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(kiln, f"test a.json --update --report {i}") for i in range(3)]
        while waiting() < len(runs) and not any(run.done() for run in runs):
            os.sched_yield()
        unchanged = files_under("kept") == before
        os.close(folder)
    assert unchanged and sorted(run.result().stdout.count("1 updated") for run in runs) == [0, 0, 1]
    kiln("test a.json")


def test_a_named_daemon_that_dies_leaves_a_report_of_what_ran(alone, build):
    for name in "abc":
        save_box(f"{name}.gltf")
    save_suite("*.gltf")
    with socket_folder() as folder, ThreadPoolExecutor() as pool:
        daemon = Daemon(build / "bin/kilnd", folder / "kilnd.sock")
        named = alone.given(KILN_ENDPOINT=daemon.endpoint)
        named("test suite.json --update")
        notes = Path("suite-baselines/b.gltf/baseline.json")
        text = notes.read_text()
        notes.unlink()
        os.mkfifo(notes)
        run = pool.submit(named, "test suite.json --jobs 1", 3)
        with notes.open("w") as pipe:
            daemon.process.kill()
            daemon.process.wait()
            pipe.write(text)
        run.result()
    assert results()["a.gltf"]["status"] == "passed" and list(failures()) == ["b.gltf", "c.gltf"]
    assert "not run" in failures()["c.gltf"] and "2 failed" in Path("kiln-report/report.html").read_text()


def test_a_run_that_is_refused_leaves_the_last_report(kiln, two):
    before = files_under("kiln-report")
    kiln.refuses("test a.json --filter nothing")
    assert len(before) == 3 and files_under("kiln-report") == before


def test_only_its_own_settings_shape_a_case_or_a_still(alone, build):
    save_box("a.gltf")
    save_suite("a.gltf")
    with running_daemon(build) as daemon:
        named = alone.given(KILN_ENDPOINT=daemon.endpoint)
        named("test suite.json --update")
        named("set debug.view=normals tone.operator=aces")
        named("test suite.json")
        named("render a.gltf -o it.png --size 48x48")
        named("compare it.png suite-baselines/a.gltf/front.png")
        named("test suite.json --set tone.exposure_ev=1", 1)
        named.refuses("test suite.json --set smp=0", "smp")
    alone("test suite.json --set tone.exposure_ev=1 --set smp=0", 1)


def test_a_case_reads_under_the_folder_that_was_named_and_follows_no_link_out_of_it(kiln):
    for name in ("private/secret.gltf", "m/.git/secret.gltf", "m/in/own.gltf"):
        save_box(name)
    for name, real in (("out", "../private/secret"), ("hidden", ".git/secret"), ("inner", "in/own")):
        Path(f"m/{name}.gltf").symlink_to(f"{real}.gltf")
    Path("m/skins").mkdir()
    glowing = MATT | {"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}
    for name, image in (("near", "skins/a.png"), ("far", "../private/a.png"), ("git", ".git/a.png")):
        Image.new("RGB", (2, 2), "red").save(f"m/{image}")
        save_gltf(f"m/in/{name}.gltf", box(), glowing, textures=[{"source": 0}],
                  images=[{"uri": f"../{image}"}])
    save_suite("**", path="m/suite.json")
    kiln("test m/suite.json --update", 1)
    assert set(failures()) == {"out.gltf", "hidden.gltf", "in/far.gltf", "in/git.gltf"}
    assert not results()["out.gltf"]["pictures"]
    for name in ("out.gltf", "in/far.gltf"):
        assert f"--mount {Path('private').resolve()} " in failures()[name]
    kiln("test m/suite.json --update --mount private", 1)
    assert set(failures()) == {"hidden.gltf", "in/git.gltf"}


@pytest.mark.parametrize("link, real", [("front.png", "private/front.png"), (".new", "private"),
                                        (".kiln-writing", "private")])
def test_a_link_in_a_baseline_neither_shows_nor_loses_what_it_leads_to(kiln, two, link, real):
    Path("private").mkdir()
    Image.new("RGB", (48, 48), "red").save("private/front.png")
    before = files_under("private")
    Path("kept/a.gltf", link).unlink(missing_ok=True)
    Path("kept/a.gltf", link).symlink_to(f"../../{real}")
    kiln("test a.json", 1)
    assert "is a link" in failures()["a.gltf"]
    assert not any("old" in picture for picture in results()["a.gltf"]["pictures"])
    kiln("test a.json --update", int(link != "front.png"))
    assert files_under("private") == before


def test_a_baseline_that_is_all_links_to_one_folder_is_read(kiln, two):
    Path("kept/a.gltf").rename("real")
    Path("kept/a.gltf").mkdir()
    for file in Path("real").iterdir():
        Path("kept/a.gltf", file.name).symlink_to(file.resolve())
    kiln("test a.json")
