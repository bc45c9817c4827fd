"""MDR and MD4 files. None is public, so all of these are built from the formats' descriptions."""
import numpy as np
import pytest
from model_io import close, png
from skeletal_files import Character, iqm, md5anim, md5mesh, mdr, mdr_bones, unit
from skeletal_formulas import Iqm, blend, in_kiln
from uploaded_pose import clip_names, node_worlds, skinned

NAME, FPS = "hero.mdr", 15


@pytest.fixture(autouse=True)
def skin(load):
    load.save("skin.png", png([[[9, 9, 9]]]))


def corners(c, bones):
    return in_kiln(blend(bones, c.bones, c.weights, c.offsets())[c.triangles])


def follows(upload, c, compressed=False, tolerance=2e-4):
    assert upload.warnings == []
    for index, bones in enumerate(mdr_bones(c, compressed)):
        close(skinned(upload, "all", index / FPS), corners(c, bones), tolerance)


@pytest.mark.parametrize("kind, compressed",
                         [("mdr", False), ("mdr", True), ("md4", False), ("md4-early", False)])
def test_vertices_follow_their_bones_though_no_frame_is_the_bind_pose(load, kind, compressed):
    c = Character()
    upload = load(mdr(c, kind, compressed), name="hero." + kind[:3])
    follows(upload, c, compressed, 1e-3 if compressed else 2e-4)
    assert upload.model["nodes"][4]["name"] == ("joint4" if kind == "md4" else "bone4")


def joined(pairs):
    """Each vertex is shared by a pair of bones, or held by one."""
    c = Character(influences=2, vertices=len(pairs))
    c.bones = np.array(pairs)
    return c


def flat():
    c = Character()
    c.positions[:, 2] = 1
    return c


def half_turned():
    c = Character(parents=[-1] * 5)
    c.rest[:, 3:7], c.frames[0, :, 3:7] = [0, 0, 0, 1], np.eye(4)[[3, 0, 1, 2, 0]]
    return c


def scaled(at_rest, in_frames):
    c = Character(parents=[-1] * 5)
    c.rest[1, 7:], c.frames[:, 1, 7:] = at_rest, in_frames
    return c


SKINS = {
    "rigid": Character(influences=1), "flat": flat(), "half turns": half_turned(),
    "one vertex a joint": joined([(0, 1), (1, 2), (2, 3), (3, 4), (4, 4), (0, 0)]),
    "hinges": joined([(0, 1), (1, 2), (3, 4)] * 2), "a loop of hinges": joined([(0, 1), (1, 2), (2, 0)] * 2),
    "mirrored": scaled([-1, 2, 1], [-1, 2, 1]), "grown": scaled(1, 3),
    "128 bones": Character(parents=[(bone - 1) // 2 for bone in range(128)], vertices=600, frames=2)}


@pytest.mark.parametrize("c", SKINS.values(), ids=SKINS)
def test_the_bind_pose_is_found_however_little_the_bones_share(load, c):
    follows(load(mdr(c), name=NAME), c, tolerance=5e-4)


def mrfixit(corpus):
    """A real character's skin, where neighbouring bones share only rings of vertices."""
    source, c = Iqm((corpus / "classic/iqm/mrfixit/mrfixit.iqm").read_bytes()), Character()
    joints = source.rows("Ii10f", "joints", "joint_count")
    c.names, c.parents, c.rest = [""] * len(joints), [j[1] for j in joints], np.array(joints)[:, 2:]
    c.positions, c.uv, c.normals, _, c.bones, weights = source.arrays.values()
    c.weights = weights / weights.sum(1, keepdims=True)
    c.triangles = np.array(source.rows("3I", "triangles", "triangle_count"))
    c.frames = np.array([source.frame(index) for index in (30, 70)])
    return c


def test_the_bind_pose_of_a_real_character_is_found(load, corpus):
    c = mrfixit(corpus)
    follows(load(mdr(c, compressed=True), name=NAME), c, True, 1e-3)


def test_a_bone_may_start_shrunk_to_nothing(load):
    c = scaled(1, 1)
    c.frames[0, 1, 7:] = 0
    follows(load(mdr(c), name=NAME), c)


def test_offsets_that_fit_no_pose_give_a_warning_and_the_nearest(load):
    c = Character()
    offsets = c.offsets() + c.chance.uniform(-0.05, 0.05, (30, 3, 3))
    upload = load(mdr(c, offsets=offsets), name=NAME)
    assert ["no single bind pose" in warning for warning in upload.warnings] == [True]
    close(skinned(upload), in_kiln(blend(mdr_bones(c)[0], c.bones, c.weights, offsets)), 0.1)


@pytest.mark.parametrize("influences", [1, 3])
def test_normals_turn_with_their_bones(load, influences):
    """The format's own sum holds for one bone, and for several if they have one space."""
    c = Character(influences=influences)
    if influences > 1:
        c.rest[:, :7] = [0, 0, 0, 0, 0, 0, 1]
    turns = mdr_bones(c)[2] * [1, 1, 1, 0]
    expected = unit(blend(turns, c.bones, c.weights, np.repeat(c.normals[:, None], influences, 1)))
    close(skinned(load(mdr(c), name=NAME), "all", 2 / FPS, "normals"), in_kiln(expected), 1e-4)


def test_frames_blend_as_matrices(load):
    c = Character()
    bones = mdr_bones(c)
    close(skinned(load(mdr(c), name=NAME), "all", 1.25 / FPS), corners(c, 0.75 * bones[1] + 0.25 * bones[2]),
          2e-4)


def test_a_tag_goes_where_its_bone_does(load):
    c = Character()
    upload = load(mdr(c, tags=[(3, "tag_weapon"), (1, "tag_head")]), name=NAME)
    names = [None] + [node["name"] for node in upload.model["nodes"]]
    for bone, name in (3, "tag_weapon"), (1, "tag_head"):
        close(node_worlds(upload, "all", 2 / FPS)[names.index(name)][:3],
              mdr_bones(c)[2, bone][[1, 2, 0]][:, [1, 2, 0, 3]])


def test_levels_of_detail_take_over_from_each_other(load):
    c = Character()
    upload = load(mdr(c, levels=3), name=NAME)
    parts = upload.model["parts"]
    assert [upload.made[part["mesh"]]["index_count"] for part in parts] == [30, 27, 24]
    assert [part.get("max_px") for part in parts] + [None] == [None] + [part.get("min_px") for part in parts]
    follows(upload, c)


def test_a_players_files_give_clips_and_skins(load):
    c = Character()
    load.save("animation.cfg", "0 1 0 10 // stand\r\n1 3 3 5 // run\r\n")
    load.save("hero_default.skin", "body,red\n")
    load.save("red.png", png([[[200, 0, 0]]]))
    upload = load(mdr(c), name=NAME)
    assert clip_names(upload) == ["stand", "run"] and upload.texture["pixels"][0, 0, 0] == 200
    close(skinned(upload, "run", 0.2), corners(c, mdr_bones(c)[2]), 2e-4)


@pytest.mark.parametrize("changes, words", [
    ({"frame_count": 99}, "the frames"), ({"frame_count": 0}, "0 frames"),
    ({"frames": -(2 ** 31)}, "the frames"),
    ({"bone_count": -1}, "-1 bones"), ({"bone_count": 4, "frame_count": 1}, "names joint 4"),
    ({"lods": 1 << 20}, "the levels of detail"), ({"level_count": 2}, "a level of detail"),
    ({"level_count": 1 << 30}, "the limit is 32"), ({"tag_count": 1}, "the tags"),
    ({"tags": [(5, "tag_head")]}, '"tag_head" is on bone 5'),
    ({"offsets": np.full((30, 3, 3), np.nan)}, "not finite")])
def test_a_broken_file_is_refused_with_the_cause(load, changes, words):
    load.refuses(mdr(Character(), **changes), words, name=NAME)


SMALL = Character(vertices=3, frames=2)
WHOLE = {"a.iqm": iqm(SMALL), "a.md5mesh": md5mesh(SMALL).encode(), "a.md5anim": md5anim(SMALL).encode(),
         "a.mdr": mdr(SMALL, compressed=True, levels=2, tags=[(0, "tag")]), "a.md4": mdr(SMALL, "md4")}


@pytest.mark.parametrize("name", WHOLE)
def test_a_skeletal_file_that_is_cut_off_anywhere_says_so(load, name):
    load.refuses_cuts(WHOLE[name], name, range(1, len(WHOLE[name]) - 1, 13))
