"""MD5 meshes and their animations."""
import re

import numpy as np
import pytest
from model_io import close, drawn, png
from skeletal_files import Character, md5anim, md5mesh, unit
from skeletal_formulas import character_corners, in_kiln, md5_corners, md5_frame, md5_rest
from uploaded_pose import clip_names, skinned

NAME = "hero.md5mesh"
MESH, ANIM = md5mesh(Character()), md5anim(Character())


@pytest.fixture(autouse=True)
def skin(load):
    load.save("skin.png", png([[[9, 9, 9]]]))


def error(upload, mesh, anim, clip, frame, fps=10):
    expected = in_kiln(md5_corners(mesh, md5_frame(anim, frame)))
    return np.linalg.norm(skinned(upload, clip, frame / fps) - expected, axis=-1).max()


@pytest.mark.parametrize("c", [Character(), Character(parents=(2, 3, -1, 2, -1)),
                               Character(parents=range(-1, 8), influences=8)],
                         ids=["plain", "children first", "8 weights"])
def test_vertices_follow_their_joints(load, c):
    load.save("wave.md5anim", md5anim(c))
    upload = load(md5mesh(c), name=NAME)
    assert upload.warnings == []
    close(skinned(upload), character_corners(c, c.rest), 1e-4)
    close(drawn(upload.mesh, "uv0"), c.uv[c.triangles[:, [0, 2, 1]].ravel()])
    assert max(error(upload, md5mesh(c), md5anim(c), "wave", frame) for frame in range(4)) < 1e-4


def test_offsets_may_come_from_another_pose_than_that_of_the_joints(load):
    c = Character()
    offsets, c.rest = c.offsets(), c.frames[2]
    load.save("wave.md5anim", ANIM)
    upload = load(md5mesh(c, offsets), name=NAME)
    assert upload.warnings == []
    assert error(upload, md5mesh(c, offsets), ANIM, "wave", 1) < 1e-4


def test_offsets_that_fit_no_pose_come_as_near_as_the_warning_says(load):
    c = Character()
    mesh = md5mesh(c, c.offsets() + c.chance.uniform(-0.05, 0.05, (30, 3, 3)))
    load.save("wave.md5anim", ANIM)
    upload = load(mesh, name=NAME)
    warning, = upload.warnings
    stated = float(re.search(r"no single bind pose.* ([\d.]+)%", warning)[1]) / 100
    stated *= np.linalg.norm(np.ptp(c.positions, axis=0))
    assert stated / 3 < max(error(upload, mesh, ANIM, "wave", frame)
                            for frame in range(4)) < 1.1 * stated < 0.1


def test_weights_that_do_not_sum_to_one_are_scaled_with_a_warning(load):
    c = Character()
    c.weights *= 0.5
    upload = load(md5mesh(c), name=NAME)
    assert ["do not sum to 1" in warning for warning in upload.warnings] == [True]
    close(skinned(upload), in_kiln(c.positions), 1e-4)


def test_normals_point_out_and_are_smooth_across_seams(load):
    c = Character(vertices=12, influences=1)
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    c.positions, c.bones[:] = corners[[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]], 1
    upload = load(md5mesh(c), name=NAME)
    close(skinned(upload, array="normals"), unit(skinned(upload)), 1e-4)


@pytest.mark.parametrize("color, normal", [("", "_n"), ("_d", "_local")])
def test_maps_are_found_by_their_endings(load, color, normal):
    c = Character()
    c.material = "models/hero/face"
    for ending, pixel in (color, [1, 2, 3]), (normal, [100, 55, 230]), ("_s", [7, 8, 9]):
        load.save(f"models/hero/face{ending}.png", png([[pixel]]))
    upload = load(md5mesh(c), name="models/hero/" + NAME)
    assert upload.warnings == [] and upload.material["shading"] == "phong" and "tangents" in upload.mesh
    assert [list(upload.material[name + "_map"]["texture"]["pixels"][0, 0, :3])
            for name in ("base_color", "normal", "specular_color")] == [[1, 2, 3], [100, 200, 230], [7, 8, 9]]


def test_a_shape_for_collisions_is_not_drawn(load):
    hull = MESH[MESH.index("mesh {"):].replace('"skin"', '"textures/common/collision"')
    upload = load(MESH.replace("numMeshes 1", "numMeshes 2") + hull, name=NAME)
    assert upload.warnings == [] and upload.info["parts"] == 1


def test_animations_are_those_named_or_else_those_beside_it_that_fit(load):
    stranger = Character()
    stranger.names[2] = "hoof"
    for name, c in ("b", Character()), ("A", Character()), ("horse", stranger), ("far/c", Character()):
        load.save(f"{name}.md5anim", md5anim(c))
    assert clip_names(load(MESH, name=NAME)) == ["A", "b"]
    assert clip_names(load(MESH, "-a", load.folder / "far/c.md5anim", "-a", "b.md5anim", name=NAME)) == ["c",
                                                                                                         "b"]


def test_a_loop_does_not_stall_on_a_copy_of_its_first_frame(load):
    c = Character()
    load.save("a.md5anim", md5anim(c))
    c.frames[-1] = c.frames[0]
    load.save("b.md5anim", md5anim(c))
    assert load(MESH, name=NAME).model["clips"] == [{"name": "a", "duration_s": pytest.approx(0.4)},
                                                    {"name": "b", "duration_s": pytest.approx(0.3)}]


def test_animation_alone_gives_its_clip_and_points_to_its_mesh(load):
    load.save(NAME, MESH)
    upload = load(ANIM, name="wave.md5anim")
    assert clip_names(upload) == ["wave"] and f"open {NAME}" in upload.warnings[0]
    assert [node["name"] for node in upload.model["nodes"]] == Character().names


@pytest.mark.parametrize("change", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r"), str.upper,
    lambda text: text.replace("( ", "(").replace(" )", ")").rstrip(), lambda text: text.replace(".", ","),
    lambda text: text.replace("\nnum", "\n/* é\n} */ num"),
    lambda text: text.replace('commandline "', 'commandline "-in "C:\\my art\\a" ')],
    ids=["windows", "old mac", "capitals", "tight", "commas", "comments", "quotes"])
def test_text_as_people_save_it_reads_the_same(load, change):
    load.save("wave.md5anim", change(ANIM))
    upload = load(change(MESH), name=NAME)
    assert upload.warnings == [] and error(upload, MESH, ANIM, "wave", 2) < 1e-4


@pytest.mark.parametrize("old, new, words", [
    ('"joint0" -1', '"joint0" 2', "cycle"), ('"joint0" -1', '"joint0" 9', "has parent 9"),
    ("numverts 30", "numverts 2000000000", "numverts is 2000000000 at line 14"),
    ("numtris 10", "numtris -1", "numtris is -1"),
    ("numverts 30", "numverts 31", "'numtris' where vert should"),
    ("tri 0 0", "tri 0 30", "names vertex 30"), (") 87 3", ") 88 3", "3 weights from weight 88"),
    ("weight 0 ", "weight 0 7", "names joint 7"), ("vert 0 (", "vert 0 ( nan", "line 15 has 'nan'"),
    ("numMeshes 1", "numMeshes 2", "cut off"), ("MD5Version", "v", "MD5Version should come")])
def test_a_broken_mesh_is_refused_with_the_cause(load, old, new, words):
    load.refuses(MESH.replace(old, new), words, name=NAME)


@pytest.mark.parametrize("old, new, words", [
    ('"joint0" -1', '"joint0" 2', "cycle"), ("-1 63 0", "-1 63 9", "takes 6 numbers from number 9"),
    ("numFrames 4", "numFrames 5", "cut off"), ("frameRate 10", "frameRate 0", "frameRate is 0")])
def test_a_broken_animation_is_refused_with_the_cause(load, old, new, words):
    load.refuses(ANIM.replace(old, new), words, name="wave.md5anim")


def test_real_animations_are_posed_as_the_format_says(load, corpus):
    path = corpus / "classic/md5/models/weapons/mdriver/mdriver_view.md5mesh"
    upload = load(path)
    assert ["legacy_hand" in warning for warning in upload.warnings] == [True]
    frames = {"fire": 9, "idle": 0, "lower": 9, "raise": 3, "reload": 20}
    assert clip_names(upload) == [f"mdriver_view_{name}" for name in frames]
    for clip, frame in zip(clip_names(upload), frames.values()):
        anim = path.with_name(clip + ".md5anim").read_text()
        assert error(upload, path.read_text(), anim, clip, frame, 30) < 3e-3  # of 50 units


def test_real_meshes_rest_as_the_format_says(load, corpus, testmodels):
    grenade = corpus / "classic/md5/models/weapons/grenade/grenade.md5mesh"
    for path in grenade, testmodels / "MD5/SimpleCube.md5mesh":
        upload, text = load(path), path.read_text()
        assert upload.warnings == []
        close(skinned(upload), in_kiln(md5_corners(text, md5_rest(text))), 1e-3)
