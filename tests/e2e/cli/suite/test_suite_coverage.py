"""What `kiln test` covers with no suite and no flag, and the words in which it says what changed."""
import json
import re
import shutil
from pathlib import Path

import faults
import numpy as np
import pytest
from checkout import ROOT
from cli_programs import box, picture
from gltf_edits import Gltf
from sample_suites import SMALL, failures, files_under, results, save_box, save_suite

SIDES = ("front", "right", "back", "left")


def save_robot(path):
    """A body of 1 m that hides six gears, with two arms, two clips, a morph, two variants and more scenes."""
    save_box(path)
    file = Gltf(Path(path))
    gltf, body = file.json, file.json["meshes"][0]["primitives"][0]
    gltf["nodes"][0]["name"] = gltf["meshes"][0]["name"] = "Body"
    gltf["meshes"][0]["extras"] = {"targetNames": ["Swell"]}
    body["targets"] = [{"POSITION": file.add_floats(box() * (0, 0, 0.5), "VEC3")}]
    paints = [file.append("materials", {"pbrMetallicRoughness": {"baseColorFactor": color}})
              for color in ([0, 1, 0, 1], [0, 0, 1, 1])]
    gltf["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "Green"}, {"name": "Blue"}]}}
    body["extensions"] = {"KHR_materials_variants": {"mappings": [
        {"material": paint, "variants": [index]} for index, paint in enumerate(paints)]}}

    def add_node(name, side, place):
        corners = file.add_floats(box((side,) * 3), "VEC3")
        mesh = file.append("meshes", {"name": name, "primitives": [{"attributes": {"POSITION": corners}}]})
        return file.append("nodes", {"name": name, "mesh": mesh, "translation": place})

    def add_clip(name, ways):
        times = file.add_floats([0, 1, 2], "SCALAR")
        file.append("animations", {
            "name": name,
            "samplers": [{"input": times, "output": file.add_floats(way, "VEC3")} for way in ways.values()],
            "channels": [{"sampler": index, "target": {"node": node, "path": "translation"}}
                         for index, node in enumerate(ways)]})

    gears = [add_node(f"Gear{i}", 0.05 + i / 100, [i / 10 - 0.25, 0, 0]) for i in range(6)]
    left, right = (add_node(name, 0.3 + x / 3, [x, 0, 0.5]) for name, x in (("Left", -0.3), ("Right", 0.3)))
    camera = file.append("cameras", {"name": "Shot", "type": "perspective",
                                     "perspective": {"yfov": 0.8, "znear": 0.1}})
    twins = [file.append("cameras", {"type": "perspective", "perspective": {"yfov": fov, "znear": 0.1}})
             for fov in (0.5, 1)]
    marks = [file.append("nodes", node)
             for node in ({"name": "Socket"}, *({"camera": index} for index in (camera, *twins)))]
    file.scene["nodes"] += [*gears, left, right, *marks]
    file.append("scenes", {"name": "Crate", "nodes": [add_node("Lid", 2, [0, 0, 0])]})
    file.append("scenes", {"name": "Nothing"})
    add_clip("Tick", {gears[0]: [(-0.25, y, 0) for y in (0, 0.2, 0)]})
    add_clip("Walk", {left: [(-0.3, y, 0.5) for y in (0, 0.4, 0)],
                      right: [(0.3, y, 0.5) for y in (0, -0.4, 0)]})
    file.save()


def move_a_hidden_part(file):
    file.json["nodes"][3]["translation"][1] = 0.1


def reshape_a_morph(file):
    file.primitives()[0]["targets"][0]["POSITION"] = file.add_floats(box() * (0, 0.25, 0), "VEC3")


def slow_a_clip(file):
    for sampler in file.json["animations"][1]["samplers"]:
        sampler["input"] = file.add_floats([0, 1.5, 3], "SCALAR")


def stop_a_hidden_gear(file):
    file.json["animations"][0]["samplers"][0]["interpolation"] = "STEP"


def reverse_a_hidden_gear(file):
    file.json["animations"][0]["samplers"][0]["output"] = file.add_floats(
        [(-0.25, y, 0) for y in (0, -0.2, 0)], "VEC3")


def move_nothing_instead(file):
    clip = file.json["animations"][0]
    clip["channels"][0]["target"]["node"] = 9
    clip["samplers"][0]["output"] = file.add_floats([(0, y, 0) for y in (0, 0.2, 0)], "VEC3")


def move_the_marks(file):
    file.json["nodes"][9]["translation"] = [0, 0, 3]
    file.json["nodes"][10]["rotation"] = [0, 1, 0, 0]
    file.json["cameras"][0]["perspective"]["yfov"] = 0.7


def rename_a_variant(file):
    file.json["extensions"]["KHR_materials_variants"]["variants"][0]["name"] = "Lime"


WORDS = {
    faults.scramble_channels: "clip Walk: ",
    faults.lose_a_channel: "clip Walk moves differently",
    faults.delete_animations: "clip Walk is gone",
    faults.delete_morphs: "morph Swell is gone",
    faults.paint_a_variant: "variant Blue, front: ",
    faults.replace_a_scene: "scene Crate: part Lid is gone",
    faults.add_a_stray: "the bounds grew from 1 m to 41.5 m along X",
    faults.remove_parts: "the parts went from 9 to 7\npart Gear0 is gone\npart Gear1 is gone",
    faults.rename_a_node: "node Body.001 is new\nnode Body is gone",
    move_a_hidden_part: "part Gear2 moved by 0.1 m",
    reshape_a_morph: "morph Swell moved the surface by",
    slow_a_clip: "clip Walk lasted 2 s, and now lasts 3 s",
    stop_a_hidden_gear: "clip Tick moves differently",
    reverse_a_hidden_gear: "clip Tick moves differently",
    move_nothing_instead: "clip Tick moves differently",
    move_the_marks: "camera Shot has turned\ncamera Shot has another lens\nnode Socket moved by 3 m",
    rename_a_variant: "variant Lime is new\nvariant Green is gone",
}


def test_each_fault_is_caught_and_named_and_each_re_export_passes(kiln):
    for edit in [*WORDS, *faults.HARMLESS]:
        save_robot(f"{edit.__name__}.gltf")
    save_suite("*.gltf", defaults=SMALL)
    kiln("test suite.json --update")
    assert all([faults.inflict(edit, Path(f"{edit.__name__}.gltf")) for edit in [*WORDS, *faults.HARMLESS]])
    kiln("test suite.json", 1)
    assert set(failures()) == {f"{edit.__name__}.gltf" for edit in WORDS}
    assert not any(result["blocked"] for result in results().values())
    for edit, words in WORDS.items():
        assert words in failures()[f"{edit.__name__}.gltf"]
    kiln("test suite.json --update")
    kiln("test suite.json")


def test_a_folder_covers_every_clip_morph_variant_and_scene(kiln):
    save_robot("m/a.gltf")
    kiln("test m --update")
    looks = ("", "variant Green, ", "variant Blue, ", "scene Crate, ")
    assert {name.removesuffix(".png") for name in files_under("m/kiln-baselines/a.gltf")} == {
        "baseline.json", "morph Swell", *(look + side for look in looks for side in SIDES),
        *(f"{look}clip {name}" for look in looks[::3] for name in ("Tick", "Walk"))}
    for name, flags in (("variant Blue, front", "--variant Blue --size 384x384"),
                        ("scene Crate, front", "--scene Crate --size 384x384"),
                        ("morph Swell", "--morph Swell --size 192x192")):
        kiln(f"render m/a.gltf -o it.png {flags}")
        assert np.array_equal(picture("it.png"), picture(f"m/kiln-baselines/a.gltf/{name}.png"))
    kiln(f"render m/a.gltf -o walk/ --size 192x192 --clip Walk --frames 8 --fps 4 --time {0.618 / 4}")
    frames = [picture(path) for path in sorted(Path("walk").iterdir())]
    assert np.array_equal(np.vstack(frames), picture("m/kiln-baselines/a.gltf/clip Walk.png"))


@pytest.mark.parametrize("keys, pictures", [
    ({"clips": ["Walk", 0], "variants": [], "scenes": [], "morphs": []}, "front;clip Walk;clip #0"),
    ({"clip": "all", "variant": "Green"}, "front;clip Walk;clip Tick"),
    ({"clips": ["Walk"], "times": [0, 1], "scene": "Crate"}, "front;clip Walk, front@0s;clip Walk, front@1s"),
    ({"variants": "all", "clip": "Walk"}, "front;variant Green, front;variant Blue, front"),
    ({"scenes": "all", "time": 1}, "front@1s;scene Crate, front@1s"),
    ({"morph": "Swell"}, "front"),
])
def test_a_suite_takes_one_a_list_or_all(kiln, keys, pictures):
    save_robot("a.gltf")
    save_suite({"file": "a.gltf", **keys})
    kiln("test suite.json --update")
    assert set(files_under("suite-baselines/a.gltf")) == {
        "baseline.json", *(f"{name}.png" for name in pictures.split(";"))}


def test_what_is_called_all_can_still_be_chosen_and_what_is_not_there_fails(kiln):
    save_robot("a.gltf")
    Path("a.gltf").write_text(re.sub("Walk|Blue", "all", Path("a.gltf").read_text()))
    kinds = ["clips", "variants", "morphs"]
    save_suite({"name": "one", "file": "a.gltf", "clip": "all", "variant": "all"},
               *({"name": kind, "file": "a.gltf", kind: ["Gone"]} for kind in kinds))
    kiln("test suite.json --update", 1)
    assert list(failures()) == kinds and all("Gone" in why for why in failures().values())
    kiln("render a.gltf -o it.png --size 48x48 --clip all --variant all")
    assert np.array_equal(picture("it.png"), picture("suite-baselines/one/front.png"))


def test_an_stl_that_is_inside_out_fails_and_one_that_is_shuffled_passes(kiln):
    def save(path, triangles):
        facets = ("facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {x} {y} {z}\n" for x, y, z in corners)
                  + "endloop\nendfacet\n" for corners in triangles)
        Path(path).write_text("solid\n" + "".join(facets) + "endsolid\n")

    triangles = box((1, 2, 3)).reshape(-1, 3, 3)
    for name in "abc":
        save(f"{name}.stl", triangles)
    save_suite("*.stl", {"name": "unheld", "file": "a.stl", "structure": False})
    kiln("test suite.json --update")
    part, = json.loads(Path("suite-baselines/a.stl/baseline.json").read_text())["structures"][""]["parts"]
    assert (part["count"], part["area"], part["volume"]) == pytest.approx((12, 22, 6))
    Path("a.stl").write_bytes(faults.turn_inside_out(Path("a.stl").read_bytes()))
    save("b.stl", np.roll(triangles[::-1], 1, 1) + 1e-6)
    save("c.stl", [triangles[0, ::-1], *triangles[1:]])
    kiln("test suite.json", 1)
    assert list(failures()) == ["a.stl", "c.stl"]
    assert "is inside out" in failures()["a.stl"] and "faces have turned" in failures()["c.stl"]


def test_the_summary_counts_the_files_that_were_passed_over(kiln):
    save_box("m/a.gltf")
    for name in ("b.usdz", "deep/c.blend", "a.bin", "wood.PNG", "README.md", ".hidden.step"):
        Path("m", name).parent.mkdir(exist_ok=True)
        Path("m", name).touch()
    save_suite("m")
    for flags in ("--update", ""):
        said = kiln(f"test suite.json {flags}").stdout
        assert "2 files were passed over" in said and "m/b.usdz, m/deep/c.blend." in said
    assert "m/deep/c.blend" in Path("kiln-report/report.html").read_text()


def test_baselines_of_the_first_format_pass_until_an_update_covers_more(kiln):
    shutil.copytree(ROOT / "tests/frozen/0.1", "old")
    before = files_under("old/baselines")
    said = kiln("test old/suite.json").stdout
    assert said.startswith("5 passed") and "--update would cover 4 cases better" in said
    assert files_under("old/baselines") == before
    assert "5 updated" in kiln("test old/suite.json --update").stdout
    assert "--update" not in kiln("test old/suite.json").stdout
    assert set(before) < set(files_under("old/baselines"))
