"""Paths into archives, mounts, a loose file's game, and names as the games resolve them."""
import io
import os
import resource
import zipfile

import pytest
from model_io import Gltf
from quake_files import PALETTE, mdl, pak, pk3, swatch, wearing
from test_other_formats import OBJ

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
MODEL, SKIN = "models/box/box.md3", "models/box/skin.png"
BOX = wearing(SKIN)


def color(upload):
    assert upload.code == "ok" and upload.warnings == [], upload.message
    return upload.material["base_color_map"]["texture"]["pixels"][0, 0, :3].tolist()


def mounted(load, path, *mounts):
    return load.many([path], *(f"-M{load.folder / mount}" for mount in mounts))[0]


def textured_gltf():
    g = Gltf()
    texture = g.add("textures", source=g.add("images", uri="../art/my%20paint.png"))
    g.show({"TEXCOORD_0": [[0, 0]] * 3}, {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
    return {"props/a.gltf": g.text("a.bin"), "props/a.bin": bytes(g.data), "art/my paint.png": swatch(RED)}


@pytest.mark.parametrize("name, pack", [("a.pk3", pk3), ("A.PK3", pk3), ("a.pk4", pk3), ("a.zip", pk3),
                                        ("a.pak", pak), ("zipped.pak", pk3)])
def test_a_path_runs_into_an_archive_in_any_spelling(load, name, pack):
    archive = load.save(name, pack({MODEL: BOX, SKIN: swatch(RED)}))
    paths = [f"{archive}/{entry}" for entry in (MODEL, "MODELS\\Box\\BOX.md3", "./x/..//" + MODEL)]
    assert [color(upload) for upload in load.many(paths)] == [RED] * 3
    assert load(archive / SKIN.upper(), "-m", "texture").texture["pixels"][0, 0, :3].tolist() == RED


@pytest.mark.parametrize("model, files", [
    ("props/a.gltf", textured_gltf()),
    ("a.obj", {"a.obj": OBJ, "paint.mtl": "newmtl my paint\nmap_Kd art/my paint.png",
               "art/my paint.png": swatch(RED)})])
def test_any_format_finds_its_files_in_archives_that_override_each_other(load, model, files):
    archive = load.save("pak0.pk3", pk3(files))
    assert color(load(archive / model)) == RED
    load.save("pak1.pk3", pk3({"Art/My Paint.png": swatch(GREEN)}))
    assert color(load(archive / model)) == GREEN


def test_a_buffer_may_be_in_another_archive(load):
    files = textured_gltf()
    load.save("a.pk3", pk3({"props/a.bin": files.pop("props/a.bin")}))
    assert color(load(load.save("b.pk3", pk3(files)) / "props/a.gltf")) == RED


def test_archives_override_in_alphabetical_order_and_loose_files_override_them(load):
    model = load.save("pak0.pk3", pk3({MODEL: BOX})) / MODEL
    for shade, name in enumerate(["a.pk3", "PAK10.pk3", "pak2.pak", "Z.pk3", "_last.pk3", SKIN]):
        image = swatch([shade] * 3)
        load.save(name, image if name == SKIN else (pak if "pak2" in name else pk3)({SKIN: image}))
        assert color(load(model)) == [shade] * 3


def test_a_model_that_is_replaced_keeps_the_files_of_its_own_archive(load):
    old = load.save("pak0.pk3", pk3({MODEL: BOX, SKIN: swatch(RED)}))
    load.save("pak1.pk3", pk3({MODEL: BOX, SKIN: swatch(GREEN)}))
    assert color(load(old / MODEL)) == RED
    assert color(load(load.folder / MODEL)) == GREEN


def test_a_later_mount_overrides_and_only_mounts_are_used(load):
    load.save("base/pak0.pk3", pk3({MODEL: BOX, SKIN: swatch(RED)}))
    load.save("base/pak1.pk3", pk3({SKIN: swatch(BLUE)}))
    load.save("mod/" + SKIN, swatch(GREEN))
    load.save("mod.zip", pk3({"top/" + SKIN: swatch(GREEN)}))
    assert color(mounted(load, MODEL, "base", "mod")) == GREEN
    assert color(mounted(load, MODEL, "mod", "base")) == BLUE
    assert color(mounted(load, MODEL, "base/pak0.pk3")) == RED
    assert color(mounted(load, MODEL, "base", "mod.zip/top")) == GREEN
    assert color(mounted(load, load.folder / "base/pak0.pk3" / MODEL, "mod")) == GREEN


def test_a_loose_file_finds_its_game_above_it(load):
    model = load.save("game/" + MODEL, wearing("textures/metal/rust"))
    load.save("game/Textures/metal/RUST.png", swatch(RED))
    assert color(load(model)) == RED
    assert color(load.many(["box.md3"], cwd=model.parent)[0]) == RED

    load.save("quake/id1/PAK0.PAK", pak({"gfx/palette.lmp": PALETTE.tobytes()}))
    for game in "id1", "mod":
        assert color(load(load.save(f"quake/{game}/progs/a.mdl", mdl()))) == PALETTE[0].tolist()


def test_a_stray_picture_above_a_model_is_not_its_texture(load):
    load.save("skin.png", swatch(RED))
    assert "skin.png was not found" in load(load.save("a/b/box.md3", wearing("skin.png"))).warnings[0]


def test_a_game_may_be_a_folder_in_a_download(load):
    files = {"mod-1.0/" + MODEL: wearing("gfx/a"), "mod-1.0/gfx/a.png": swatch(RED)}
    archive = load.save("mod.zip", pk3(files))
    assert color(load(archive / "mod-1.0" / MODEL)) == RED


@pytest.mark.parametrize("name", [
    "MODELS\\BOX\\Skin.PNG", "models/box/skin.tga", "models/box/skin", "skin.jpg",
    "/models//box/skin.png", "C:\\q3\\baseq3\\models\\box\\skin.tga"])
def test_a_texture_is_found_in_any_case_with_either_slash_and_another_extension(load, name):
    files = {MODEL: wearing(name), "Models/other.txt": "a second spelling of the folder", SKIN: swatch(RED)}
    paths = [load.save("packed/a.pk3", pk3(files)) / MODEL]
    paths += [load.save("loose/" + path, content) for path, content in files.items()][:1]
    assert [color(upload) for upload in load.many(paths)] == [RED, RED]


def test_the_named_extension_is_tried_first_and_then_tga(load):
    load.save("a.tga", swatch(RED, "TGA"))
    load.save("a.bmp", swatch(GREEN, "BMP"))
    assert color(load(wearing("a.bmp"), name="box.md3")) == GREEN
    assert color(load(wearing("a.png"), name="box.md3")) == RED


def test_a_folder_may_hold_more_archives_than_a_process_may_open_files(load):
    for i in range(60):
        load.save(f"{i:02}.pk3", pk3({SKIN: swatch([i] * 3)}))
    upload = load(load.save(MODEL, BOX),
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
    assert color(upload) == [59] * 3


def test_archives_need_no_home_folder(load):
    archive = load.save("a.pk3", pk3({MODEL: BOX, SKIN: swatch(RED)}))
    assert color(load(archive / MODEL, env={**os.environ, "HOME": str(load.folder / "none")})) == RED


def test_what_is_missing_or_broken_is_named(load):
    whole = pk3({MODEL: BOX, SKIN: swatch(RED)})
    archive = load.save("a/pak0.pk3", whole)
    load.refuses(archive / "models/ball.md3", "pak0.pk3", "no such file")
    load.refuses(archive / "../pak0.pk3" / MODEL, "no such file")
    load.refuses(load.save("b/cut.pk3", whole[:-30]) / MODEL, "cut.pk3", "cut off")
    load.save("x.rar", "x")
    for mount, cause in ("none", "No such file"), ("b/cut.pk3", "cut off"), ("x.rar", "use a folder"):
        upload = mounted(load, MODEL, mount)
        assert upload.code == "file" and f"{mount} cannot be mounted" in upload.message
        assert cause in upload.message
    assert "in the mounts" in mounted(load, "ball.md3", "a").message

    load.save("a/pak1.pk3", "not an archive")
    upload = load(archive / MODEL)
    assert upload.info["images"] == 1 and "pak1.pk3 is left out" in upload.warnings[0]


@pytest.mark.parametrize("pack", [pk3, pak])
def test_a_damaged_archive_is_read_or_refused_by_name(load, pack):
    whole = pack({MODEL: wearing("")})
    cut = [whole[:length] for length in range(0, len(whole), 7)]
    flipped = [whole[:i] + bytes([whole[i] ^ 0xF0]) + whole[i + 1:] for i in range(0, len(whole), 3)]
    paths = [load.save(f"{i}/a.{pack.__name__}", content) / MODEL for i, content in enumerate(cut + flipped)]
    uploads = load.many(paths, "-m", "quiet")
    assert {upload.code for upload in uploads[:len(cut)]} == {"file"}
    assert all(upload.code == "ok" or str(path) in upload.message for path, upload in zip(paths, uploads))


@pytest.mark.parametrize("layout", ["plain", "commented", "appended", "zip64"])
def test_a_changed_byte_in_a_zip_is_noticed(load, monkeypatch, layout):
    if layout == "zip64":
        monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 0)
    whole = pk3({"readme.txt": "a box", MODEL: wearing("")}, zipfile.ZIP_STORED)
    whole = {"commented": whole[:-2] + b"\4\0note", "appended": b"a program" + whole}.get(layout, whole)
    assert load(load.save("a/a.pk3", whole) / MODEL).code == "ok"
    load.refuses(load.save("b/a.pk3", whole.replace(b"body", b"bodx")) / MODEL, "checksum is wrong")


def test_a_link_in_an_archive_cannot_lead_out_of_it(load):
    out, link = io.BytesIO(), zipfile.ZipInfo("link.md3")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(link, str(load.save("outside.md3", BOX)))
    load.refuses(load.save("a.pk3", out.getvalue()) / "link.md3")
