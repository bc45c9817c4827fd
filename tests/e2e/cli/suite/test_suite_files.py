"""Suite files: how they name cases, and what a mistake in one gives."""
import json
from pathlib import Path

import pytest
from sample_suites import files_under, save_box, save_suite


def listed(kiln, line="suite.json"):
    return [case["name"] for case in json.loads(kiln(f"test {line} --list").stdout)]


@pytest.mark.parametrize("cases, names", [
    (["m/*.glb"], ["m/a.glb", "m/b[1].GLB"]),
    (["m/**/*.obj", "./m/b[1].GLB"], ["m/c.obj", "m/in/deep/d.obj", "m/b[1].GLB"]),
    (["m\\in"], ["m/in/deep/d.obj", "m/in/loop/a.glb", "m/in/loop/b[1].GLB", "m/in/loop/c.obj"]),
    (["*/*/*/*", "../here/m/a.glb"], ["m/in/deep/d.obj", "here/m/a.glb"]),
    ([{"name": "n", "files": "m/**", "exclude": ["*.glb", "m/c.*"]}], ["n/in/deep/d.obj"]),
    ([{"name": "n", "files": ["m/a.glb", "m/c.obj"]}], ["n/m/a.glb", "n/m/c.obj"]),
    ([{"file": "m/a.glb", "size": "9x9"}, "m/*.glb"], ["m/a.glb", "m/b[1].GLB"]),
])
def test_files_folders_and_globs_become_cases(early, cases, names):
    for name in ("a.glb", "b[1].GLB", "c.obj", "c.mtl", "in/deep/d.obj", ".git/e.obj"):
        Path("here/m", name).parent.mkdir(parents=True, exist_ok=True)
        Path("here/m", name).touch()
    Path("here/m/in/loop").symlink_to("..")
    save_suite(*cases, path="here/suite.json")
    assert listed(early, "here/suite.json") == names


@pytest.mark.parametrize("case, words", [
    ({"sise": [8, 8]}, ['"sise"', 'did you mean "size"']),
    ({"Tolerance": {}}, ['"Tolerance"', 'did you mean "tolerance"']),
    ({"wobble": 1}, ['"wobble"', "use one of file"]),
    ({"size": [8]}, ['"size"']),
    ({"tolerance": {"maen": 1}}, ['"tolerance": "maen"', '"mean"']),
    ({"tolerance": {"mean": "0,1"}}, ['"mean"', "number"]),
    ({"cameras": ["front", "bakc"]}, ['"cameras"', "bakc"]),
    ({"cameras": ["front", "front"]}, ['"cameras"', "two are called"]),
    ({"camera": {"postion": [1, 2, 3]}}, ['"postion"', '"position"']),
    ({"camera": {"look_at": [1, 2, 3]}}, ['"look_at" needs "position"']),
    ({"time": 1, "times": [2]}, ['"time" and "times"']),
    ({"times": []}, ['"times"']),
    ({"frames": [1]}, ['"frames"']),
    ({"mask": [1, 2, 3, 4]}, ['"mask"']),
    ({"allow_warnings": 1}, ['"allow_warnings"']),
    ({"settings": {"tone.oprator": "aces"}}, ['"settings": "tone.oprator"']),
    ({"settings": {"tone.operator": "acse"}}, ['"tone.operator"', "acse"]),
    ({"settings": {"tone": {"operator": "aces"}}}, ['"settings": "tone"']),
])
def test_a_typo_names_the_file_the_case_and_the_key(kiln, case, words):
    save_box("a.gltf")
    save_suite("a.gltf", {"name": "chair", "file": "a.gltf", **case})
    kiln.refuses("test suite.json --update", "suite.json: case 2 (chair): ", *words)
    assert not Path("suite-baselines").exists()


@pytest.mark.parametrize("text, words", [
    ('{"case": []}', 'suite.json: "case": no such key; did you mean "cases"'),
    ('{"defaults": {"evn": "none"}}', 'suite.json: "defaults": "evn"'),
    ('{"cases": [{"flie": "a.glb"}]}', 'suite.json: case 1: "flie"'),
    ('{"cases": ["a.glb", "a.glb"]}', "two cases are called"),
    ('{"cases": [{"recording": "a.kiln", "size": "8x8"}]}', 'case 1 (a.kiln): "size"'),
    ('{"cases": [],\n "cases": []}', "suite.json:2"),
    ('{"cases": [\n"a.glb",\n]}', "suite.json:3"),
    ("", "suite.json:1"),
])
def test_a_broken_suite_is_refused_before_any_work(early, text, words):
    Path("suite.json").write_text(text)
    early.refuses("test suite.json", words)


def test_a_suite_may_be_saved_as_windows_saves_it(early):
    text = '{\r\n"cases": ["é.glb"]\r\n}'
    Path("suite.json").write_bytes(text.encode("utf-8-sig"))
    assert listed(early) == ["é.glb"]
    Path("suite.json").write_bytes(text.encode("utf-16"))
    assert listed(early) == ["é.glb"]
    Path("suite.json").write_bytes(text.encode("utf-16")[:-1])
    early.refuses("test suite.json", "UTF-16")


@pytest.mark.parametrize("flags, words", [
    ("--update nobody", "nobody"), ("--filter nobody", "no cases"), ("--shard 0/2", "I/N"),
    ("--shard 3/2", "I/N"), ("--update --list", "give one"), ("--update=", "CASE")])
def test_a_choice_of_nothing_is_refused(early, flags, words):
    save_suite("a.glb")
    early.refuses(f"test suite.json {flags}", words)


def test_no_name_leads_out_of_the_baselines(kiln):
    names = ["../up", "/root", "a//b/", ".new", "50%41", "a", "a/b", "C:\\x?"]
    save_box("in/a.gltf")
    Path(b"in/caf\xe9.gltf".decode(errors="surrogateescape")).write_bytes(Path("in/a.gltf").read_bytes())
    save_suite("caf*", *({"name": name, "file": "a.gltf", "camera": {"name": "../" + name}}
                         for name in names),
               path="in/suite.json", baselines="kept/here")
    kiln("test in/suite.json --update")
    assert kiln("test in/suite.json").stdout.startswith("9 passed")
    assert len(files_under("in/kept/here")) == 18 == len(files_under("in")) - 3
