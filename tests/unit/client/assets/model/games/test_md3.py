"""MD3 models, with their tags, skins, animation.cfg, levels of detail and shader scripts."""
from pathlib import Path

import numpy as np
import pytest
from model_io import close, drawn, front_areas
from quake_files import (FACE, PLAYER_CLIPS, UVS, animation_cfg, md3, name_cause, pk3, rich_md3, rising,
                         surface, swatch, turned, wearing)

RED, GREEN = [255, 0, 0], [0, 255, 0]
OPENARENA = Path("/usr/share/games/openarena/baseoa")


def read(load, content, *options, name="a.md3"):
    upload = load(content, *options, name=name)
    assert upload.code == "ok", upload.message
    return upload


def clips(upload):
    return {clip["name"]: clip for clip in upload.model.get("clips", [])}


def frame_at(load, path, clip, time_s):
    """Of a model from `rising`."""
    number = list(clips(load(path))).index(clip) + 1
    return round(load(path, f"-c{number}", f"-t{time_s}").info["min"][1], 3)


def colors(upload):
    materials = [upload.made[part["material"]] for part in upload.model["parts"]]
    return [m["base_color_map"]["texture"]["pixels"][0, 0, :3].tolist() for m in materials]


def test_a_surface_has_its_vertices_and_faces_the_front(load):
    corners = [[-512, 0.015625, 0], [0, 0, 511.984375], [0, 1, 0]]
    load.save("a.png", swatch(RED))
    upload = read(load, md3(surface([corners], shaders=["a"], normal=(32, 96))))
    close(upload.mesh["positions"], turned(corners))
    close(upload.mesh["normals"], turned([[-0.5, 0.5, 0.5 ** 0.5]] * 3))
    close(upload.mesh["uv0"], UVS)
    assert upload.mesh["label"] == "body" and not clips(upload)
    close(front_areas(drawn(read(load, md3(surface())).mesh)), [[0, 0, 0.5]])


def test_frames_without_an_animation_cfg_are_one_loop(load):
    path = load.save("a.md3", rising(4))
    assert [frame_at(load, path, "all", frame / 15) for frame in (0, 1.5, 3, 3.5, 5)] == [0, 1.5, 3, 1.5, 1]


def test_a_model_may_be_tags_alone_which_turn_and_mirror_but_do_not_scale(load):
    left = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
    upload = read(load, md3(tags={"tag_weapon": [([1, 2, 3], 2 * left)], "tag_flash": [([0] * 3, -left)],
                                  "tag_none": [([0] * 3, 0 * left)]}))
    assert [node["name"] for node in upload.model["nodes"]] == ["tag_weapon", "tag_flash", "tag_none"]
    weapon, flash, none = upload.worlds()[1:]
    close(weapon[:3, 3], turned([1, 2, 3]))
    close(turned(np.eye(3)) @ weapon[:3, :3].T, turned(left))
    close(turned(np.eye(3)) @ flash[:3, :3].T, turned(-left))
    close(none, np.eye(4))


def test_each_half_of_a_player_gets_its_own_clips(load):
    load.save("Animation.cfg", animation_cfg() + "24 2 0 10\n")
    upper, lower = load.save("upper.md3", rising(26)), load.save("LOWER.md3", rising(36))
    assert list(clips(load(upper))) == PLAYER_CLIPS[:13] + ["TORSO_GETFLAG"]
    assert list(clips(load(lower))) == PLAYER_CLIPS[:6] + PLAYER_CLIPS[13:]
    assert list(clips(load(load.save("head.md3", rising(2))))) == ["all"]
    assert frame_at(load, upper, "TORSO_STAND", 0.05) == 22.5
    assert frame_at(load, lower, "BOTH_DEAD3", 0) == 10
    assert frame_at(load, lower, "LEGS_RUN", 0.1) == 31 - 14, "the legs' file lacks the torso's 14 frames"


@pytest.mark.parametrize("row, frames", [
    ((0, 4, 0, 1), [0, 1, 2, 3, 3, 3, 3]), ((0, 4, 4, 1), [0, 1, 2, 3, 0, 1, 2]),
    ((1, 4, 2, 1), [1, 2, 3, 4, 3, 4, 3]), ((1, -3, 3, 0), [3, 2, 1, 3, 2, 1, 3])])
def test_a_row_plays_once_and_then_repeats_its_looping_frames(load, row, frames):
    load.save("animation.cfg", animation_cfg(BOTH_DEATH1=row))
    path = load.save("upper.md3", rising(26))
    assert [load(path, "-c1", f"-t{second}").info["min"][1] for second in range(7)] == frames


def test_other_models_take_their_clips_names_from_the_comments(load):
    load.save("animation.cfg",
              "\ufeff0 2 2 10 //idle\r/* 9 9 9 9 */\r2 1 0 10\r\n2 5 0 10 // long\n7 1 0 1 // gone")
    upload = read(load, rising(4))
    assert list(clips(upload)) == ["idle", "clip2", "long"]
    assert "long is cut short" in upload.warnings[0] and "gone is left out" in upload.warnings[1]
    load.save("animation.cfg", "0 2 ten\n")
    load.refuses(rising(4), "animation.cfg", '"0 2 ten" needs four numbers', name="a.md3")


def test_the_variant_chooses_a_skin_file(load):
    load.save("red.png", swatch(RED))
    load.save("green é.png", swatch(GREEN))
    load.save("a_default.skin", "tag_head,\nBody,red.tga\ncape,nodraw\n")
    load.save("A_Team.skin", '\ufeff// green\r\n"body" , "green é.png" \r\ntag_head\r\ncape,')
    model = md3(surface(name="body_1"), surface(name="cape", shaders=["red"]))
    assert colors(read(load, model)) == [RED]
    assert colors(read(load, model, "-vteam")) == [GREEN, RED]
    refusal = load(model, "-vblue", name="a.md3")
    assert refusal.code == "invalid" and "its skins are default, Team" in refusal.message


def test_with_no_default_skin_another_stands_in_for_missing_shaders(load):
    load.save("red.png", swatch(RED))
    load.save("green.png", swatch(GREEN))
    load.save("a_red.skin", "body,red\ncape,red")
    model = md3(surface(shaders=["gone"]), surface(name="cape", shaders=["green"]))
    assert colors(read(load, model)) == [RED, GREEN]


def test_a_numbered_variant_chooses_among_a_surfaces_shaders(load):
    load.save("red.png", swatch(RED))
    load.save("green.png", swatch(GREEN))
    model = md3(surface(shaders=["red", "green"]))
    assert colors(read(load, model)) + colors(read(load, model, "-v1")) == [RED, GREEN]
    assert "no skin 2" in load(model, "-v2", name="a.md3").message


def test_numbered_files_are_levels_of_detail(load):
    load.save("a_1.md3", md3(surface([FACE] * 3, "middle"), frames=3))
    load.save("A_2.MD3", md3(surface([FACE] * 2, "far"), frames=2))
    upload = read(load, rising(2))
    near, middle, far = upload.model["parts"]
    assert [upload.made[part["mesh"]]["label"] for part in (near, middle, far)] == ["body", "middle", "far"]
    assert near["min_px"] == middle["max_px"] > middle["min_px"] == far["max_px"] > 0
    assert len(upload.all("material")) == 1 and upload.info["triangles"] == 1

    assert "A_2.MD3 has only 2 frames of 3" in read(load, rising(3)).warnings[0]
    load.save("a_1.md3", rising(2)[:-1])
    load.refuses(rising(2), "a_1.md3", "cut off", name="a.md3")


def scripted(load, body, **images):
    for name, color in {"a": RED, "b": GREEN, **images}.items():
        load.save(f"gfx/{name}.png", swatch(color))
    load.save("scripts/a.shader", f"other {{ {{ map none }} }}\nModels\\Thing // so\n{{\n{body}\n}}\n")
    return read(load, wearing("models/thing.tga"), name="models/a.md3")


def texel(material, name="base_color_map"):
    return material[name]["texture"]["pixels"][0, 0].tolist()


@pytest.mark.parametrize("lines, alpha_mode", [
    ("", "opaque"), ("alphaFunc GE128\ndepthWrite", "mask"),
    ("blendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA", "blend")])
def test_a_script_of_one_lit_picture_is_an_ordinary_material(load, lines, alpha_mode):
    upload = scripted(load, f"qer_editorimage gfx/b\n{{ MAP gfx/a.tga\nrgbGen lightingDiffuse\n{lines} }}")
    assert texel(upload.material)[:3] == RED and upload.material.get("alpha_mode", "opaque") == alpha_mode
    assert upload.warnings == upload.all("shader") == [] and "double_sided" not in upload.material["flags"]


def test_a_script_gives_culling_clamping_and_pages_or_hides_the_surface(load):
    material = scripted(load, "cull none\n{ clampmap gfx/a\nrgbGen lightingDiffuse }").material
    assert "double_sided" in material["flags"] and material["base_color_map"]["wrap_u"] == "clamp"
    upload = scripted(load, "{ animMap 4 gfx/a gfx/b\nblendFunc GL_ONE GL_ONE }")
    assert [page["duration_s"] for page in upload.material["pages"]] == [0.25, 0.25]
    assert scripted(load, "surfaceparm nodraw").info["parts"] == 0


def test_a_later_archive_cannot_define_a_script_again_under_another_files_name(load):
    load.save("pak0.pk3", pk3({"scripts/0.shader": b"models/thing { { map gfx/b } }"}))
    load.save("pak1.pk3", pk3({"scripts/z.shader": b"models/thing { { map gfx/a } }"}))
    assert texel(scripted(load, "{ map gfx/a }").material)[:3] == GREEN


def test_the_last_script_file_wins(load):
    load.save("scripts/Z.shader", "models/thing { { map gfx/b } }\nmodels/thing { { map gfx/a } }")
    assert texel(scripted(load, "{ map gfx/a }").material)[:3] == GREEN


HUGE = 2 ** 31 - 1


@pytest.mark.parametrize("content, cause", [
    (md3(magic=b"IDP2"), "IDP3"), (md3(frame_count=HUGE), "the frames"), (md3(frame_count=0), "no frames"),
    (md3(tag_count=HUGE), "the tags"), (md3(surface(), surfaces_at=-4), "the surfaces"),
    (md3(surface(), surface_count=2), "surface"), (md3(end_at=HUGE), "its end"),
    (md3(surface(vertex_count=-1)), "is -1"), (md3(surface(vertices_at=HUGE)), "the vertices"),
    (md3(surface(triangle_count=HUGE)), "the triangles"), (md3(surface(shader_count=99)), "the shaders"),
    (md3(surface(uvs_at=999)), "the texture coordinates"), (md3(surface(end_at=0)), 'surface "body"'),
    (md3(surface(triangles=[(0, 1, 3)])), "only 3"), (md3(surface(), frames=2), "has 1 frames"),
    (md3(tags={"tag_a": [([np.nan] * 3, np.eye(3))]}), '"tag_a" is not finite')], ids=name_cause)
def test_a_broken_file_is_refused_with_the_cause(load, content, cause):
    load.refuses(content, cause, name="a.md3")


def test_a_file_cut_off_anywhere_is_refused(load):
    whole = rich_md3()
    load.refuses_cuts(whole, "a.md3", range(1, len(whole), 13))


def test_a_real_weapon_finds_its_texture_and_a_real_hand_has_only_a_tag(load, corpus):
    folder = corpus / "classic/md3/models/weapons/mdriver"
    weapon, hand = load.many([folder / "tpvwep.md3", folder / "mdriver_hand.md3"])
    assert (weapon.warnings, weapon.info["images"], len(weapon.model["nodes"])) == ([], 1, 2)
    assert (hand.info["parts"], len(hand.model["nodes"]), clips(hand)["all"]["duration_s"]) == (0, 1, 1)


@pytest.mark.skipif(not OPENARENA.is_dir(), reason="Debian's openarena-data is not installed")
def test_a_real_player_is_read_from_its_archive(load):
    upload = load(OPENARENA / "pak0.pk3/models/players/sarge/upper.md3")
    assert upload.warnings == [] and upload.info["images"] == 1 and len(upload.model["parts"]) == 3
    assert list(clips(upload)) == PLAYER_CLIPS[:13]
    assert {node["name"] for node in upload.model["nodes"]} == {"tag_head", "tag_weapon"}
