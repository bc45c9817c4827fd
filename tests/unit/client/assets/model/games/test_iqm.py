"""IQM files, and their animation in other files."""
import numpy as np
import pytest
from model_io import close, drawn, front_areas, png
from optics import from_srgb
from skeletal_files import IQM_FORMATS, Character, iqm, unit
from skeletal_formulas import Iqm, character_corners, in_kiln
from uploaded_pose import clip_names, skinned

NAME = "hero.iqm"


@pytest.fixture(autouse=True)
def skin(load):
    load.save("skin.png", png([[[9, 9, 9]]]))


def follows(upload, clip, c, tolerance=2e-3):
    """Frames hold 16 bits a number."""
    for index, frame in enumerate(c.frames):
        close(skinned(upload, clip, index / 10), character_corners(c, frame), tolerance)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("c", [Character(scaled=True), Character(parents=(2, 3, -1, 2, -1)),
                               Character(parents=range(-1, 8), influences=8)],
                         ids=["scaled", "children first", "8 weights"])
def test_vertices_follow_their_joints(load, c, version):
    upload = load(iqm(c, version=version), name=NAME)
    assert upload.warnings == []
    close(skinned(upload), in_kiln(c.positions[c.triangles]))
    follows(upload, "wave", c)


def test_a_skeleton_may_have_over_a_thousand_joints(load):
    c = Character(parents=[(joint - 1) // 8 for joint in range(1100)], frames=1)
    follows(load(iqm(c, {"bones": c.bones.astype("u2")}), name=NAME), "wave", c)


@pytest.mark.parametrize("kind", IQM_FORMATS)
def test_every_array_may_have_every_format(load, kind):
    c = Character()
    full = 1 if kind[0] == "f" else np.iinfo(kind).max
    widths = {"positions": 3, "uv": 2, "normals": 3, "tangents": 4, "colors": 4, "weights": 3}
    stored = {name: (c.chance.uniform(-(kind[0] != "u" and name not in ("colors", "weights")), 1, (30, width))
                     * full).astype(kind) for name, width in widths.items()}
    meant = {name: values[c.triangles[:, [0, 2, 1]].ravel()].astype(float) / full for name,
             values in stored.items()}
    load.save("skin_n.png", png([[[128, 128, 255]]]))
    upload = load(iqm(c, {**stored, "bones": c.bones.astype(kind), "wind": stored["uv"]}), name=NAME)

    for name in "positions", "normals":
        close(drawn(upload.mesh, name), meant[name][:, [1, 2, 0]])
    close(drawn(upload.mesh, "uv0"), meant["uv"])
    close(drawn(upload.mesh, "tangents"),
          np.c_[meant["tangents"][:, [1, 2, 0]], np.where(meant["tangents"][:, 3] < 0, -1, 1)])
    close(drawn(upload.mesh, "colors"), np.c_[from_srgb(meant["colors"][:, :3]), meant["colors"][:, 3]])
    c.positions, weights = (stored[name].astype(float) / full for name in ("positions", "weights"))
    c.weights = weights / weights.sum(1, keepdims=True)
    follows(upload, "wave", c)


def test_missing_components_and_arrays_have_defaults(load):
    c = Character(influences=1)
    c.positions[:, 2] = 0
    upload = load(iqm(c, {"positions": c.positions[:, :2], "normals": None, "weights": None,
                          "colors": np.full((30, 3), 255, "u1")}), name=NAME)
    follows(upload, "wave", c)
    assert (upload.mesh["colors"] == 1).all()
    close(drawn(upload.mesh, "normals")[::3], unit(front_areas(drawn(upload.mesh))))


def test_a_vertex_with_no_weight_stays_still(load):
    c = Character()
    c.weights[:3] = 0
    posed = skinned(load(iqm(c), name=NAME), "wave", 0.1)
    close(posed[:1], in_kiln(c.positions[:3]))
    close(posed[1:], character_corners(c, c.frames[1])[1:], 2e-3)


def test_a_model_needs_no_joints(load):
    c = Character()
    upload = load(iqm(c, joints=False, clips=()), name=NAME)
    close(upload.corners(), in_kiln(c.positions).reshape(-1, 3))
    assert "bones0" not in upload.mesh


def test_clips_have_their_own_frames_rates_and_looping(load):
    c = Character()
    upload = load(iqm(c, clips=[("fall", 1, 3, 4, 0), ("walk", 2, 2, 0, 1), ("empty", 0, 0, 1, 0)]),
                  name=NAME)
    assert upload.model["clips"] == [{"name": "fall", "duration_s": 0.5, "flags": ["once"]},
                                     {"name": "walk", "duration_s": pytest.approx(2 / 24)}]
    close(skinned(upload, "fall", 0.25), character_corners(c, c.frames[2]), 2e-3)
    close(skinned(upload, "walk", 2 / 24), character_corners(c, c.frames[2]), 2e-3)


def test_a_players_files_give_clips_and_skins(load):
    load.save("animation.cfg", "0 2 0 10 // bow\n2 2 2 10 // run\n")
    load.save("hero_red.skin", "body,red\n")
    load.save("red.png", png([[[200, 0, 0]]]))
    upload = load(iqm(Character()), "-v", "red", name=NAME)
    assert clip_names(upload) == ["bow", "run"]
    assert upload.texture["pixels"][0, 0, 0] == 200


def test_animation_beside_the_model_is_taken_if_it_fits_and_has_no_mesh(load):
    c, other = Character(), Character(seed=2)
    load.save("moves.IQM",
              iqm(other, mesh=False, joints=False, clips=[("wave", 0, 4, 10, 1), ("hop", 0, 1, 10, 0)]))
    load.save("horse.iqm", iqm(Character(parents=(-1, 0, 0, 0, 0)), mesh=False, clips=[("trot", 0, 1, 1, 0)]))
    load.save("villain.iqm", iqm(c, clips=[("sneer", 0, 1, 1, 0)]))
    load.save("torn.iqm", iqm(c, mesh=False)[:200])
    upload = load(iqm(c), name=NAME)
    assert clip_names(upload) == ["wave", "moves/wave", "hop"]
    assert ["torn.iqm: the file is cut off" in warning for warning in upload.warnings] == [True]
    c.frames = other.frames
    follows(upload, "moves/wave", c)


def test_named_animation_is_matched_by_the_names_of_its_joints(load):
    c, other = Character(), Character(parents=(1, 4, 3, 4, -1, 4))
    other.names = ["joint2", "joint1", "joint4", "joint3", "JOINT0", "tail"]
    load.save("beside.iqm", iqm(c, mesh=False, clips=[("not asked for", 0, 1, 1, 0)]))
    upload = load(iqm(c, clips=()), "-a", load.save("far/away.iqm", iqm(other)), name=NAME)
    assert clip_names(upload) == ["wave"]
    assert ["1 of the 6 joints" in warning for warning in upload.warnings] == [True]
    c.frames = other.frames[:, [4, 1, 0, 3, 2]]
    follows(upload, "wave", c)


@pytest.mark.parametrize("content, words", [
    (None, "No such file"), (iqm(Character(), clips=()), "has no animation"), (b"INTERQUAKE", "cut off"),
    (iqm(Character(parents=(-1, 0, 1)), mesh=False, joints=False), "another skeleton")], ids=range(4))
def test_named_animation_that_cannot_be_used_is_refused(load, content, words):
    path = load.save("moves.iqm", content) if content else load.folder / "moves.iqm"
    upload = load(iqm(Character()), "-a", path, name=NAME)
    assert upload.code == "file" and "moves.iqm" in upload.message and words in upload.message


def test_animation_alone_gives_its_clips_and_points_to_its_model(load):
    path = load.save("moves.iqm", iqm(Character(), mesh=False, joints=False))
    assert "put it beside the .iqm file that it moves" in load(path).warnings[0]
    load.save(NAME, iqm(Character(), clips=()))
    upload = load(path)
    assert clip_names(upload) == ["wave"] and f"open {NAME}" in upload.warnings[0]


@pytest.mark.parametrize("changes, words", [
    ({"vertex_count": 1 << 31}, "the positions"), ({"vertex_count": 29}, "names vertex 29"),
    ({"triangle_count": 9}, "10 triangles from triangle 0"), ({"triangles": 1 << 30}, "the triangles"),
    ({"meshes": 0xFFFFFFF0}, "the meshes"), ({"array_count": 9999}, "the vertex arrays"),
    ({"array_count": 0}, "no array of positions"), ({"text_count": 3}, "a name is at offset"),
    ({"frame_count": 999}, "the frames"), ({"frame_count": 3}, "4 frames from frame 0"),
    ({"channel_count": 2}, "more channels"), ({"pose_count": 4}, "5 joints, but poses for 4"),
    ({"clip_count": 999}, "the animations"), ({"bytes": 1 << 20}, "cut off"),
    ({"arrays": {"bones": np.full((30, 3), 5, "u1")}}, "names joint 5"),
    ({"arrays": {"positions": np.full((30, 3), np.inf, "f2")}}, "not finite")])
def test_a_broken_file_is_refused_with_the_cause(load, changes, words):
    load.refuses(iqm(Character(), **changes), words, name=NAME)


@pytest.mark.parametrize("parent, words", [(2, "cycle"), (0, "cycle"), (5, "has parent 5")])
def test_a_skeleton_that_is_no_tree_is_refused(load, parent, words):
    c = Character()
    c.parents[0] = parent
    load.refuses(iqm(c), words, name=NAME)


def test_other_versions_and_files_past_the_limits_are_refused(load):
    load.refuses(iqm(Character(), version=3), "version 3", name=NAME, code="unsupported")
    load.refuses(iqm(Character(frames=1), frame_count=1 << 31), "the limit", name=NAME, code="limit")
    load.refuses(b"solid cube", "not an IQM file", name=NAME)


@pytest.mark.parametrize("model, moves, clip, prefix", [
    ("mrfixit/mrfixit", "mrfixit/mrfixit", "idle", ""), ("guy/guy", "guy/guy", "jump", ""),
    ("guy/guy", "guy/guyanim", "dance", "guyanim/")])
def test_real_files_are_posed_as_the_format_says(load, corpus, model, moves, clip, prefix):
    paths = [corpus / "classic" / "iqm" / f"{name}.iqm" for name in (model, moves)]
    upload, (mesh, animation) = load(paths[0]), (Iqm(path.read_bytes()) for path in paths)
    first, count, fps, _ = animation.clips[clip]
    for frame in 0, count // 3, count - 1:
        close(skinned(upload, prefix + clip, frame / fps),
              in_kiln(mesh.corners(animation.frame(first + frame))), 1e-4)
    facing = (front_areas(skinned(upload)) * skinned(upload, array="normals").sum(1)).sum(1)
    assert (facing > 0).mean() > 0.98
