"""Clips, sequences, levels of detail and `kiln info`, through the real daemon."""
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from cli_programs import MATT, box, picture, square, unlit
from gltf_reference import Reference, animate, banner, depth_picture, grid
from model_io import Gltf, close
from quake_files import mdl
from rigs import about, trs

SIDE = 48
SMALL = f"--size {SIDE}x{SIDE} --set aa.samples=1 --env none"
PATHS = ["cpu", "gpu"]


def save(name, g):
    Path(name).write_bytes(g.glb())
    return Path(name)


def words(vector):
    return ",".join(map(str, vector))


def check_against_reference(kiln, path, clip, start, fps, twin=None, tolerance=1e-3):
    """Three moments, on both geometry paths. A pixel or two may fall on the other side of an edge."""
    reference = Reference(twin or path)
    moments = [reference.triangles(clip, start + frame / fps) for frame in range(3)]
    low, high = np.min(moments, (0, 1, 2)), np.max(moments, (0, 1, 2))
    target, size = (low + high) / 2, np.linalg.norm(high - low)
    eye = target + size * np.array([0.41, 0.23, 1])
    expected = [depth_picture(triangles, eye, target, size, SIDE) for triangles in moments]
    assert (np.abs(expected[0] - expected[2]) > tolerance * size).sum() > 6
    for geometry in PATHS:
        kiln(f"render {path} --depth {geometry}.npy {SMALL} --set geometry.path={geometry} --clip {clip} "
             f"--frames 3 --time {start} --fps {fps} "
             f"--camera {words(eye)} --look-at {words(target)} --ortho {size}")
        for frame, depth in enumerate(expected):
            drawn = np.load(f"{geometry}_{frame:04}.npy").reshape(SIDE, SIDE)
            assert (np.abs(drawn - depth) > tolerance * size).sum() <= 3, (geometry, frame)


@pytest.mark.parametrize("joints, how", [(10, "STEP"), (1100, "LINEAR"), (10, "CUBICSPLINE")])
def test_a_rig_that_uses_everything_is_drawn_where_the_specification_puts_it(kiln, joints, how):
    check_against_reference(kiln, save("banner.glb", banner(joints, how)), 0, 0.1, 2)


@pytest.mark.parametrize("name, clip", [
    ("CesiumMan/CesiumMan.glb", 0), ("Fox/Fox.gltf", 2), ("RiggedFigure/RiggedFigure.glb", 0),
    ("RiggedSimple/RiggedSimple.glb", 0), ("SimpleSkin/SimpleSkin.gltf", 0),
    ("BoxAnimated/BoxAnimated.glb", 0),
    ("AnimatedMorphCube/quantized/AnimatedMorphCube.gltf", 0), ("InterpolationTest/InterpolationTest.glb", 4),
])
def test_corpus_files_are_drawn_where_the_specification_puts_them(kiln, corpus, name, clip):
    check_against_reference(kiln, corpus / "gltf" / name, clip, 0.13, 2.3)


def test_a_skin_under_draco_moves_like_its_plain_twin(kiln, corpus):
    folder = corpus / "gltf/RiggedFigure"
    check_against_reference(kiln, folder / "draco/RiggedFigure.gltf", 0, 0.13, 2.3,
                            folder / "RiggedFigure.glb", 1e-2)


@pytest.mark.parametrize("geometry", PATHS)
def test_a_mirrored_skin_still_shows_its_front(kiln, geometry):
    g = Gltf()
    g.add("skins", joints=[g.add("nodes", scale=[-1, 1, 1])])
    g.show({"POSITION": square(), "JOINTS_0": g.accessor([[0] * 4] * 6, "u1"),
            "WEIGHTS_0": [[1, 0, 0, 0]] * 6}, node={"skin": 0})
    kiln(f"render {save('a.glb', g)} --depth d.npy {SMALL} --set geometry.path={geometry} --camera 0,0,1")
    close(np.load("d.npy").max(), 1)


def lift(name="lift.glb", clips=("Near", "Far")):
    """A square at z = -1, which clip n carries from z = n to n + 2 in two seconds."""
    g = Gltf().show({"POSITION": square(9)}, node={"name": "floor", "translation": [0, 0, -1]})
    for n, clip in enumerate(clips):
        animate(g, (0, "translation", [0, 2], [[0, 0, n], [0, 0, n + 2]]), name=clip)
    return save(name, g)


def height(kiln, line):
    kiln(f"render {line} --depth d.npy {SMALL} --camera 0,0,10 --look-at 0,0,0")
    return 10 - np.load("d.npy").ravel()[SIDE * SIDE // 2 + SIDE // 2]


@pytest.mark.parametrize("flags, z", [
    ("", -1), ("--time 0.5", 0.5), ("--clip Far", 1), ("--clip far --time 1", 2), ("--clip 1 --time=2", 3),
    ("--clip 0 --time 4.25", 0.25),
])
def test_clip_and_time_choose_the_moment(kiln, flags, z):
    close(height(kiln, f"{lift()} {flags}"), z, 1e-4)


def test_time_is_ignored_by_a_file_with_no_clips(kiln):
    close(height(kiln, f"{lift(clips=())} --time 3"), -1, 1e-4)


def test_time_flips_the_pages_of_a_material(kiln):
    Path("gfx").mkdir()
    Path("gfx/palette.lmp").write_bytes(bytes([255, 0, 0, 0, 255, 0] * 128))
    Path("a.mdl").write_bytes(mdl(skins=[{0.5: [0] * 8, 1: [1] * 8}]))
    kiln(f"render a.mdl -o %d.png {SMALL} --background 0,0,0 --time 0.25 --frames 3 --fps 2")
    assert [picture(f"{frame}.png")[..., :3].sum((0, 1)).argmax() for frame in range(3)] == [0, 1, 0]


def test_a_clip_may_come_from_another_file_in_a_mount(kiln):
    with zipfile.ZipFile("moves.pk3", "w") as archive:
        archive.write(lift("rise.glb", [""]), "clips/rise.glb")
    flags = "--mount moves.pk3 --animation clips/rise.glb --clip rise --time 1.5"
    close(height(kiln, f"{lift()} {flags}"), 1.5, 1e-4)


@pytest.mark.parametrize("flags, causes", [
    ("--clip Jump", ["--clip", "Jump", "lift.glb", "0 (Near), 1 (Far)"]),
    ("--clip 2", ["--clip", "0 (Near)"]),
    ("--turntable", ["--frames"]),
    ("--fps 24", ["--frames"]),
    ("--frames 0", ["--frames", "1 to"]),
    ("--frames 2 --turntable --file-camera 0", ["--file-camera", "--turntable"]),
    ("--frames 2 --hdr a.exr --depth a.exr", ["a_0000.exr", "one file"]),
    ("--animation gone.glb", ["gone.glb"]),
])
def test_what_cannot_be_played_is_refused_with_the_cause(kiln, flags, causes):
    kiln.refuses(f"render {lift()} -o a.png {flags}", *causes)
    assert not list(Path().glob("*.png"))


@pytest.mark.parametrize("out, names",
                         [("out", "out/000%d.png"), ("f%d.png", "f%d.png"), ("a.png", "a_000%d.png")])
def test_a_sequence_is_numbered_from_zero(kiln, out, names):
    kiln(f"render {lift()} -o {out} --frames 3 {SMALL}")
    assert sorted(map(str, Path().rglob("*.png"))) == [names % frame for frame in range(3)]


def outlines(kiln, line, frames):
    kiln(f"render {line} --depth %d.npy --frames {frames} {SMALL}")
    return np.array([np.load(f"{frame}.npy").reshape(SIDE, SIDE) for frame in range(frames)])


@pytest.mark.parametrize("flags", ["", "--turntable", "--turntable --up 0,0,1"])
def test_a_framed_camera_holds_the_whole_motion_and_little_more(kiln, flags):
    g = Gltf().show({"POSITION": box((3, 1, 1))})
    animate(g, (0, "translation", [0, 1, 2], [[40, 0, 0], [42, 4, 0], [36, 0, 1]]))
    covered = outlines(kiln, f"{save('a.glb', g)} --fps 4 {flags}", 8) > 0
    assert covered.any((1, 2)).all()
    rows, columns = np.nonzero(covered.any(0))
    assert min(*rows, *columns) >= 2 and max(*rows, *columns) < SIDE - 2
    assert max(np.ptp(rows), np.ptp(columns)) > 0.8 * SIDE


def test_a_turntable_goes_once_round_to_the_right(kiln):
    model = save("a.glb", Gltf().show({"POSITION": box((4, 1, 2), (10.5, 0, 0.25))}))
    depths = outlines(kiln, f"{model} --turntable --camera 10,0,5 --look-at 10,0,0", 4)
    close(depths[:, SIDE // 2, SIDE // 2], [3.75, 2.5, 4.25, 3.5], 1e-4)


def test_a_files_camera_and_light_move_with_its_clip(kiln):
    g = Gltf().show({"POSITION": square(50)}, MATT)
    g.add("cameras", type="perspective", perspective={"yfov": 0.01, "znear": 0.1})
    g.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": np.pi}]}}
    torch = g.add("nodes", camera=0, extensions={"KHR_lights_punctual": {"light": 0}})
    animate(g, (torch, "translation", [0, 1], [[0, 0, 1], [0, 0, 4]]))
    depths = outlines(kiln, f"{save('a.glb', g)} --file-camera 0 --fps 3 --hdr light%d.npy", 3)
    close(depths.mean((1, 2)), [1, 2, 3], 1e-4)
    close([np.load(f"light{frame}.npy")[..., :3].mean() for frame in range(3)], [1, 1 / 4, 1 / 9], 0.01)


def limb():
    """At rest a flat sheet, which two triangles could draw. Its clip folds one half and raises a bump."""
    g = Gltf()
    points, indices = grid(48, 48)
    upper = np.clip((points[:, 1] - 0.45) * 10, 0, 1)
    bump = np.exp(-((points[:, 0] - 0.5) ** 2 + (points[:, 1] - 0.2) ** 2) * 80)[:, None] * [0, 0, 0.3]
    g.add("skins", joints=[g.add("nodes", children=[1]), g.add("nodes", translation=[0, 0.5, 0])],
          inverseBindMatrices=g.accessor([np.eye(4), trs((0, -0.5, 0)).T]))
    g.show({"POSITION": points, "JOINTS_0": g.accessor([[0, 1, 0, 0]] * len(points), "u1"),
            "WEIGHTS_0": np.c_[1 - upper, upper, 0 * upper, 0 * upper]}, unlit(1, 1, 1), indices,
           targets=[{"POSITION": g.accessor(bump)}], node={"skin": 0})
    animate(g, (1, "rotation", [0], [about((1, 0, 0), 50)]), (2, "weights", [0], [1]))
    return save("limb.glb", g)


@pytest.mark.parametrize("geometry", PATHS)
@pytest.mark.parametrize("height_m", [1.5, 3])
def test_a_made_level_stays_within_a_pixel_or_two_of_the_full_mesh_as_it_moves(kiln, geometry, height_m):
    view = f"{limb()} {SMALL} --clip 0 --camera 0.5,0.5,5 --look-at 0.5,0.5,0 --ortho {height_m}"
    kiln(f"render {view} --depth full.npy --set geometry.path={geometry}")
    kiln(f"render {view} --depth coarse.npy --set geometry.path={geometry} --lods")
    full, coarse = np.load("full.npy"), np.load("coarse.npy")
    assert ((full > 0) == (coarse > 0)).all()
    assert 0.01 < np.abs(full - coarse).max() / (height_m / SIDE) < 2


def test_made_levels_cover_every_size_once_and_shrink(early):
    levels = json.loads(early(f"info {limb()} --lods --json").stdout)["meshes"]
    assert len(levels) >= 3 and levels[0]["count"] == 2 * 48 * 48
    assert levels[0]["max_px"] == levels[-1]["min_px"] == 0
    for finer, coarser in zip(levels, levels[1:]):
        assert finer["min_px"] == coarser["max_px"] > coarser["min_px"]
        assert coarser["count"] <= 0.75 * finer["count"] and coarser["vertices"] < finer["vertices"]
        assert (coarser["influences"], coarser["morphs"]) == (2, 1)


def test_info_lists_what_a_file_holds_and_needs_no_daemon(early):
    g = banner(10, "STEP")
    g.json["nodes"][9]["name"], g.json["nodes"][0]["name"] = "hip", "knee\x1b[2J é"
    g.json["meshes"][0].update(name="sheet", extras={"targetNames": ["peaks", "curl"]})
    g.json["animations"][0]["name"] = "Flap"
    info = json.loads(early(f"info {save('a.glb', g)} --json").stdout)
    assert [(m["name"], m["count"], m["influences"], m["morphs"]) for m in info["meshes"]] == [
        ("sheet", 50, 8, 2), ("sheet", 50, 0, 2)]
    knee = info["joints"][-1]
    assert (len(info["joints"]), knee["name"], knee["parent"], info["tags"]) == (10, "knee?[2J é", "hip", [])
    close(knee["position"], [0, 0.9, 0])
    assert [(m["name"], m["weight"]) for m in info["morphs"]][2:] == [("peaks", 1), ("curl", 0.5)]
    assert info["clips"] == [{"name": "Flap", "duration_s": 2, "loops": True, "loop_s": 0}]

    done = early("info gone.glb a.glb", code=2)
    assert "gone.glb" in done.stderr
    for line in "sheet  36 vertices, 50 triangles, skinned with up to 8", "under hip", "0  Flap  2 s, loops":
        assert line in done.stdout
