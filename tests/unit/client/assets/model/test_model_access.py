"""What a model may read. Each secret is a dummy file in the test's own folder."""
import os
import re

import pytest
from model_io import Gltf
from quake3_maps import rich_map
from quake_files import FACE, PALETTE, md3, mdl, pk3, surface, swatch, wearing
from skeletal_files import Character, md5anim, md5mesh
from test_archives import GREEN, RED, color

OBJ = "mtllib {}\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
PLY = """ply\nformat ascii 1.0\ncomment TextureFile {}\nelement vertex 3\nproperty float x\nproperty float y
property float z\nproperty float s\nproperty float t\nelement face 1\nproperty list uchar int vertex_indices
end_header\n0 0 0 0 0\n1 0 0 0 0\n0 1 0 0 0\n3 0 1 2\n"""
BUFFER = bytes(Gltf().show().data)


def gltf(image):
    g = Gltf()
    texture = g.add("textures", source=g.add("images", uri=image))
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}
    return g.show({"TEXCOORD_0": [[0, 0]] * 3}, material)


def showing(load, path, image):
    """Saves a model that names the image, in the format of its path."""
    if path.endswith(".obj"):
        load.save(path[:-3] + "mtl", f"newmtl paint\nmap_Kd {image}")
    return load.save(path, {"glb": gltf(image).glb(), "obj": OBJ.format(os.path.basename(path)[:-3] + "mtl"),
                            "ply": PLY.format(image), "md3": wearing(image)}[path[-3:]])


def link(load, name, target):
    path = load.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(load.folder / target)
    return path


def advice(message):
    """The option that a refusal names."""
    return "-M" + re.search(r"may read; --mount (.*) would allow it", message)[1]


def refused(load, model, *options, **run):
    """The model's one image is left unread, until it is mounted as the warning says."""
    upload = load(model, *options, **run)
    assert upload.code == "ok" and upload.all("texture") == []
    assert color(load(model, advice(upload.warning), **run)) == RED
    return upload.warning


@pytest.mark.parametrize("kind", ["glb", "obj", "ply", "md3"])
@pytest.mark.parametrize("name", ["../../../private/photo.png", "..\\..\\..\\PRIVATE\\Photo.png",
                                  "private/photo.png", "private/photo.tga", "linked/photo.png", "link.png"])
def test_an_image_elsewhere_is_left_unread(load, kind, name):
    load.save("private/photo.png", swatch(RED))
    link(load, "a/b/c/linked", "private")
    link(load, "a/b/c/link.png", "private/photo.png")
    warning = refused(load, showing(load, f"a/b/c/model.{kind}", name))
    assert f".png is not among the files that the model may read; --mount {load.folder}/private " in warning


def test_a_buffer_elsewhere_is_an_error_that_tells_nothing_of_it(load):
    for folder in "private", "a/textures":
        load.save(f"{folder}/token.png", BUFFER)
    link(load, "a/b/link.bin", "private/token.png")
    for uri in ("../../private/token.png", "%2e%2e/%2E%2E/private/token.png", "private/token.png", "link.bin",
                f"{load.folder}/private/token.png", f"file://{load.folder}/private/token.png",
                "../textures/token.png"):
        model = load.save("a/b/model.gltf", Gltf().show().text(uri))
        upload = load(model)
        assert upload.code == "file" and "buffers[0]" in upload.message and "bytes" not in upload.message
        assert load(model, advice(upload.message)).info["triangles"] == 1


@pytest.mark.parametrize("name, model, content", [
    ("a.mtl", "a.obj", OBJ.format("a.mtl")),
    ("a_default.skin", "a.md3", wearing("")),
    ("animation.cfg", "a.md3", md3(surface([FACE] * 2), frames=2)),
    ("a_1.md3", "a.md3", wearing("")),
    ("scripts/a.shader", "a.md3", wearing("paint")),
    ("palette.lmp", "a.mdl", mdl()),
    ("a.pk3", "a.md3", wearing("")),
    ("a.md5anim", "a.md5mesh", md5mesh(Character())),
    ("a/lm_0000.exr", "a.bsp", rich_map().bytes()),
    ("env/a_up.png", "a.bsp", rich_map().bytes())], ids=range(10))
def test_no_file_that_goes_with_a_model_may_be_a_link_to_elsewhere(load, name, model, content):
    load.save("private/token", "newmtl paint\nmap_Kd hunter2\nbody,hunter2\npaint { { map hunter2 } }")
    load.save("stranger/scripts/sky.shader", "sky { skyParms env/a }")
    link(load, f"stranger/{name}", "private/token")
    upload = load(load.save(f"stranger/{model}", content))
    said = " ".join([upload.message, *upload.warnings])
    assert f"{name} is not among the files" in said and "hunter2" not in said


def test_an_animation_that_the_user_names_may_be_anywhere(load):
    animation = load.save("private/wave.md5anim", md5anim(Character()))
    upload = load(md5mesh(Character()), f"-a{animation}", name="m/a.md5mesh")
    assert [clip["name"] for clip in upload.model["clips"]] == ["wave"]


@pytest.mark.parametrize("name, file", [
    ("../textures/a.png", "textures/a.png"), ("..\\Textures\\a.png", "Textures/a.png"),
    ("../materials/textures/a.png", "materials/textures/a.png"), ("../TEX/a.png", "tex/a.png"),
    ("../images/a.png", "images/a.png"), ("../maps/a.png", "Maps/a.png"),
    ("textures/a.png", "textures/a.png"), ("a.png", "materials/textures/a.png"),
    ("C:\\Users\\ann\\a.png", "Textures/a.png")])
def test_images_may_be_in_the_usual_folders_beside_the_models(load, name, file):
    load.save("pack/" + file, swatch(RED))
    assert color(load(showing(load, "pack/source/a.glb", name))) == RED
    archive = load.save("a.zip", pk3({"source/a.glb": gltf(name).glb(), file: swatch(RED)}))
    assert color(load(archive / "source/a.glb")) == RED


def test_those_folders_give_only_their_own_images(load):
    for name in "pack/textures/notes.txt", "pack/photo.png", "textures/far.png", "private/photo.png":
        load.save(name, swatch(RED))
    link(load, "pack/maps", "private")
    for name in "../textures/notes.txt", "../photo.png", "../../textures/far.png", "../maps/photo.png":
        refused(load, showing(load, "pack/source/a.glb", name))


def test_the_pictures_in_a_home_are_not_a_downloads(load):
    load.save("Images/photo.png", swatch(RED))
    refused(load, showing(load, "Downloads/a.glb", "../Images/photo.png"), env={"HOME": str(load.folder)})


@pytest.mark.parametrize("name", [".git/a.png", "art/.cache/a.png", ".a.png"])
def test_what_is_hidden_is_read_only_if_it_is_mounted_itself(load, name):
    load.save(".work/repo/" + name, swatch(RED))
    model = showing(load, ".work/repo/a.glb", name)
    refused(load, model, f"-R{model.parent}", f"-M{model.parent}")


def test_a_readable_folder_is_allowed_and_not_searched(load):
    for name in "suite/shared/a.png", "suite2/a.png":
        load.save(name, swatch(RED))
    readable = f"-R{load.folder}/suite"
    assert color(load(showing(load, "suite/x/y/a.glb", "../../shared/a.png"), readable)) == RED
    assert "was not found" in load(showing(load, "suite/x/y/a.glb", "shared/a.png"), readable).warning
    refused(load, showing(load, "suite/x/a.glb", "../../suite2/a.png"), readable)


@pytest.mark.parametrize("store", ["cache/blobs/{hash}", "repo/.git/annex/objects/{hash}/{hash}",
                                   "nix/store/{hash}/file", "workspace/{name}"])
def test_a_model_that_is_a_link_into_a_store_reads_its_links_into_that_store(load, store):
    files = {"source/a.gltf": gltf("../textures/a.png").text("a.bin"), "source/a.bin": bytes(gltf("").data),
             "textures/a.png": swatch(RED)}
    for i, (name, content) in enumerate(files.items()):
        link(load, f"repo/{name}", load.save(store.format(hash=f"{i:08}", name=name), content))
    assert color(load(load.folder / "repo/source/a.gltf")) == RED

    stranger = load.save("stranger/a.gltf", files["source/a.gltf"])
    link(load, "stranger/a.bin", "repo/source/a.bin")
    load.refuses(stranger, "a.bin is not among the files")


def test_a_pipe_is_never_opened(load):
    os.mkfifo(load.folder / "pipe")
    load.refuses(Gltf().show().text("pipe"), "was not found", name="a.gltf")


def test_an_archive_gives_no_way_out(load):
    load.save("private/photos.zip", pk3({"a.png": swatch(RED)}))
    refused(load, showing(load, "stranger/a.glb", "../private/photos.zip/a.png"))

    photo = load.save("private/photo.png", swatch(RED))
    for archive, name in ("a.zip", "private/photo.png"), ("a.zip", photo), ("a.pk3", "private/photo.png"):
        refused(load, load.save(archive, pk3({"a.glb": gltf(str(name)).glb()})) / "a.glb")


def test_only_an_id_format_has_a_game(load):
    load.save("game/gfx/a.png", swatch(RED))
    load.save("game/pak0.pk3", pk3({"gfx/b.png": swatch(GREEN)}))
    assert color(load(showing(load, "game/models/a/a.md3", "gfx/a.png"))) == RED
    assert color(load(showing(load, "game/models/a/a.md3", "gfx/b.png"))) == GREEN
    refused(load, showing(load, "game/models/a/a.glb", "gfx/a.png"))
    refused(load, load.folder / "game/models/a/A.GLB")
    assert "was not found" in load(showing(load, "game/models/a/a.glb", "gfx/b.png")).warning


def test_a_game_is_only_its_usual_folders_and_files(load):
    load.save("game/pak0.pk3", pk3({"readme.txt": "a game"}))
    for name in ("game/private/a.png", "game/a.png", "game/textures/a.key", "home/textures/a.png",
                 "home/gfx/a.png"):
        load.save(name, swatch(RED))
    for name in "private/a.png", "a.png", "textures/a.key":
        refused(load, showing(load, "game/models/a/a.md3", name))
    refused(load, showing(load, "home/a/b/a.md3", "textures/a.png"))
    link(load, "stranger/id1", "home")
    refused(load, showing(load, "stranger/a.md3", "gfx/a.png"))


def test_a_games_archives_and_its_base_may_be_links_to_another_copy(load):
    link(load, "quake/mod/pak0.pk3", load.save("shop/pak0.pk3", pk3({"gfx/a.png": swatch(RED)})))
    assert color(load(showing(load, "quake/mod/models/a.md3", "gfx/a.png"))) == RED
    load.save("shop/Id1/gfx/palette.lmp", PALETTE.tobytes())
    link(load, "quake/id1", "shop/Id1")
    assert color(load(load.save("quake/mod/progs/a.mdl", mdl()))) == PALETTE[0].tolist()


@pytest.mark.parametrize("kind", ["glb", "obj", "ply", "md3"])
def test_a_relative_name_that_takes_a_file_from_another_folder_names_both(load, kind):
    other = load.save("m/albedo.png", swatch(GREEN))
    for name in "../albedo.png", "wall\\albedo.png", "brick/albedo.png":
        model = showing(load, f"m/a.{kind}", name)
        assert f"{name} was not found, so {other} is used in its place" in load(model).warning
    load.save("art/brick/albedo.png", swatch(RED))
    assert color(load(model, f"-M{load.folder}/art")) == RED
    for name in "/ann/brick/albedo.png", "C:\\brick\\albedo.png", "model://a/albedo.png", "m/albedo.png":
        assert color(load(showing(load, f"m/a.{kind}", name))) == GREEN


def test_a_copy_of_a_model_takes_its_own_files_in_place_of_the_originals(load):
    original = load.save("original/a.png", swatch(RED))
    load.save("copy/a.png", swatch(GREEN))
    assert color(load(showing(load, "copy/a.glb", str(original)))) == GREEN
