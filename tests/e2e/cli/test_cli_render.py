"""`kiln render`: each flag reaches the picture, the framing is good, and bad input is refused."""
import json
import os
from pathlib import Path

import numpy as np
import pytest
from cli_programs import LINEAR, MATT, box, picture, save_gltf, save_pfm, square, unlit
from PIL import Image

FILL = 0.88
HEAD_ON = "--size 64x48 --camera 0,0,3"
PLAIN = "--env none --set shadows=false"


@pytest.fixture
def draw(kiln):
    """Renders, and gives one output as an array."""
    def run(line, output="-o"):
        assert kiln(f"render {line} {output} out.npy").stdout == ""
        return np.load("out.npy")
    return run


@pytest.fixture(autouse=True)
def models(work_in_scratch_folder):
    save_gltf("square.gltf", square())
    save_gltf("box.gltf", box())


def outline(covered):
    """Left, top, right and bottom, as shares of the picture."""
    rows, columns = np.nonzero(covered)
    edges = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
    return edges / (covered.shape[::-1] * 2)


def assert_framed(ids):
    left, top, right, bottom = outline(ids)
    slack = 0.015 + 1.5 / min(ids.shape)
    assert max(right - left, bottom - top) == pytest.approx(FILL, abs=slack + 0.02)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((0.5, 0.5), abs=slack)


# ---- Framing ----

@pytest.mark.parametrize("seed", range(8))
def test_any_model_is_framed_at_any_scale_place_and_aspect(draw, seed):
    random = np.random.default_rng(seed)
    scale = 10.0 ** (seed - 3)
    parts = [box(random.uniform(0.3, 2, 3), random.uniform(-2, 2, 3)) for _ in range(3)]
    save_gltf("model.gltf", (np.concatenate(parts) + random.uniform(-300, 300, 3)) * scale)
    width, height = random.integers(100, 400, 2)
    assert_framed(draw(f"model.gltf --size {width}x{height} {PLAIN}", "--ids"))


@pytest.mark.parametrize("sides", [(1, 1, 0), (1, 0, 1), (0, 1, 1), (20, 1, 1), (1, 20, 1), (1, 1, 20)])
def test_flat_and_long_models_are_framed(draw, sides):
    save_gltf("model.gltf", box(sides))
    assert_framed(draw(f"model.gltf --size 320x200 {PLAIN}", "--ids"))


@pytest.mark.parametrize("lens", ["--fov 5", "--fov 80", "--intrinsics 300,200,40,130",
                                  "--intrinsics 400,400,-30,100", "--up 0,0,1", "--up 0,-1,0"])
def test_framing_follows_the_lens(draw, lens):
    assert_framed(draw(f"box.gltf --size 240x160 {PLAIN} {lens}", "--ids"))


def test_the_default_view_shows_the_front_then_a_side_and_the_top(draw):
    normals = draw(f"box.gltf --size 96x96 {PLAIN}", "--normals").reshape(-1, 3)
    side, top, front = (normals > 0.99).sum(0)
    assert front > side > top > 0 and normals.min() > -0.01


def test_up_turns_the_default_view(draw):
    normals = draw(f"box.gltf --size 96x96 --up 0,0,2 {PLAIN}", "--normals")
    assert normals[48, 40] == pytest.approx((0, -1, 0), abs=0.01)
    assert normals[np.nonzero(normals[:, 48].any(1))[0][1], 48] == pytest.approx((0, 0, 1), abs=0.01)


def test_files_are_framed_together_and_numbered_in_order(draw):
    save_gltf("far right.gltf", box(centre=(4, 0, 0)))
    Path("empty.gltf").write_text('{"asset": {"version": "2.0"}}')
    save_gltf("left.gltf", box(centre=(2, 0, 0)))
    ids = draw(f"'far right.gltf' empty.gltf left.gltf --size 200x100 {PLAIN}", "--ids")
    assert_framed(ids)
    assert set(ids.ravel()) == {0, 1, 3} and outline(ids == 3)[0] < outline(ids == 1)[0]


def test_an_empty_model_or_a_point_gives_the_background(kiln):
    Path("empty.gltf").write_text('{"asset": {"version": "2.0"}}')
    save_gltf("point.gltf", np.full((3, 3), 7))
    assert "nothing to draw" in kiln("render empty.gltf -o empty.png --size 8x8 --background 1,0,0").stderr
    kiln("render point.gltf -o point.png --size 8x8 --background 1,0,0")
    for name in "empty.png", "point.png":
        assert (picture(name) == (255, 0, 0, 255)).all()


# ---- Cameras ----

@pytest.mark.parametrize("lens, share", [("", 1 / 6 / np.tan(np.radians(22.5))), ("--fov=90", 1 / 6),
                                         ("--ortho 4", 1 / 4), ("--intrinsics 240,240,59.5,59.5", 2 / 3)])
def test_the_lens_sets_the_size_of_a_square(draw, lens, share):
    depth = draw(f"square.gltf --size 120x120 --camera 0,0,3 {lens} {PLAIN}", "--depth")
    assert outline(depth) == pytest.approx(0.5 + np.array([-1, -1, 1, 1]) * share / 2, abs=0.6 / 120)
    assert depth[60, 60] == pytest.approx(3, rel=1e-4)


def test_ortho_alone_centres_the_model_at_the_height_given(draw):
    save_gltf("model.gltf", box((0.2, 1, 0.2), (50, 60, -70)))
    left, top, right, bottom = outline(draw(f"model.gltf --size 200x200 --ortho 2 {PLAIN}", "--ids"))
    assert (left + right, top + bottom, bottom - top) == pytest.approx((1, 1, 0.52), abs=0.02)


def test_a_camera_looks_at_the_centre_unless_told_where(draw):
    save_gltf("model.gltf", square(centre=(-5, 2, 0)))
    line = f"model.gltf --size 41x41 --camera -5,2,4 --fov 90 {PLAIN}"
    assert draw(line.replace("-5,2,4", "-2,2,4"), "--depth")[20, 20] == pytest.approx(5, rel=1e-4)
    assert outline(draw(f"{line} --look-at -3,2,0", "--ids"))[2] < 0.5
    assert outline(draw(f"{line} --look-at -3,2,0 --up 0,-1,0", "--ids"))[0] > 0.5


@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
def test_the_near_plane_spares_what_is_close_to_an_eye_inside_the_scene(draw, scale):
    room = np.concatenate([box((10, 10, 10)), square(0.001, (0, 0, -0.01))])
    save_gltf("room.gltf", room * scale, unlit(1, 1, 1))
    depth = draw(f"room.gltf --size 33x33 --camera 0,0,0 --look-at 0,0,-1 {PLAIN}", "--depth")
    assert (depth[16, 16], depth[0, 0]) == pytest.approx((0.01 * scale, 5 * scale), rel=1e-3)


def test_a_files_camera_is_found_by_name_or_index(kiln, draw):
    plan = dict(xmag=1, ymag=1, znear=0, zfar=9)
    cameras = [{"name": "near", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}},
               {"name": "plan", "type": "orthographic", "orthographic": plan}]
    nodes = [{"camera": 0, "translation": [0, 0, 2]}, {"camera": 1, "translation": [0, 0, 5]}]
    save_gltf("set.gltf", square(), more_nodes=nodes, cameras=cameras)
    line = f"box.gltf set.gltf --size 40x40 {PLAIN} --file-camera"
    assert draw(f"{line} 0", "--depth")[20, 20] == pytest.approx(1.5, rel=1e-4)
    depth = draw(f"{line} plan", "--depth")
    assert depth[20, 20] == pytest.approx(4.5, rel=1e-4)
    assert outline(depth).tolist() == [0.25, 0.25, 0.75, 0.75]
    assert outline(draw(f"{line} 1 --ortho 4", "--depth")).tolist() == [0.375, 0.375, 0.625, 0.625]
    kiln.refuses("render set.gltf -o a.png --file-camera 2", "set.gltf", "0 (near), 1 (plan)")
    kiln.refuses("render box.gltf -o a.png --file-camera plan", "box.gltf", "no camera")


# ---- Light and background ----

def test_the_defaults_give_a_smooth_lit_picture_on_grey(kiln):
    done = kiln("render box.gltf -o out.png")
    color = picture("out.png")
    assert (done.stdout, done.stderr, color.shape) == ("", "", (720, 1280, 4))
    assert len(set(color[0, 0, :3])) == 1 and color[..., 3].min() == 255
    assert color[360, 640, 1] > color[0, 0, 1] + 40


def test_stills_are_anti_aliased_unless_set_says_otherwise(kiln):
    line = f"render box.gltf -o out.png --size 48x48 --background transparent {PLAIN}"
    kiln(line)
    assert len(np.unique(picture("out.png")[..., 3])) > 2
    kiln(f"{line} --set aa.samples=4 --set aa.samples=1")
    assert np.unique(picture("out.png")[..., 3]).tolist() == [0, 255]


def test_with_no_environment_one_light_stands_in_for_a_files_own(draw):
    assert draw(f"square.gltf {HEAD_ON} --env none")[24, 32] == pytest.approx([2 / np.pi] * 3 + [1], rel=0.02)
    red = {"type": "directional", "color": [1, 0, 0], "intensity": 6}
    save_gltf("lit.gltf", square(), more_nodes=[{"extensions": {"KHR_lights_punctual": {"light": 0}}}],
              extensions={"KHR_lights_punctual": {"lights": [red]}})
    assert draw(f"lit.gltf {HEAD_ON} --env none")[24, 32] == pytest.approx([6 / np.pi, 0, 0, 1], rel=0.02)


def test_a_panorama_lights_the_scene_and_can_be_shown_dimmed_and_turned(draw):
    save_pfm("sky.pfm", np.broadcast_to([0.25, 0.5, 1], (8, 16, 3)))
    light = draw(f"square.gltf {HEAD_ON} --env sky.pfm --background env --env-ev -1")
    for pixel in light[0, 0], light[24, 32]:
        assert pixel == pytest.approx([0.125, 0.25, 0.5, 1], rel=0.03)

    save_pfm("sky.pfm", np.repeat([[1] * 8 + [3] * 8], 8, 0))  # -Z is at a quarter of the width
    line = f"square.gltf {HEAD_ON} --env sky.pfm --background env"
    assert draw(line)[0, 32, 0] == pytest.approx(1, rel=0.02)
    assert draw(f"{line} --env-rotation 180")[0, 32, 0] == pytest.approx(3, rel=0.02)


def test_scene_and_variant_choose_within_the_file(kiln, draw):
    mapping = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    save_gltf("shop.gltf", square(), primitive={"extensions": mapping},
              materials=[unlit(1, 0, 0), unlit(0, 1, 0)],
              extensions={"KHR_materials_variants": {"variants": [{"name": "green"}]}},
              scenes=[{"nodes": [0]}, {"name": "bare"}])
    line = f"shop.gltf {HEAD_ON} {PLAIN}"
    assert draw(line)[24, 32].tolist() == [1, 0, 0, 1]
    assert draw(f"{line} --variant green")[24, 32].tolist() == [0, 1, 0, 1]
    assert not draw(f"{line} --scene bare", "--ids").any()
    kiln.refuses(f"render {line} -o a.png --variant blue", "shop.gltf", "blue")
    kiln.refuses(f"render {line} -o a.png --scene 7", "shop.gltf", "7")


# ---- Outputs ----

def test_all_outputs_come_from_one_frame(kiln):
    save_gltf("model.gltf", square(), unlit(0.125, 0.125, 0.125))
    frames = json.loads(kiln("status --json").stdout)["frames"]
    kiln(f"render model.gltf {HEAD_ON} {PLAIN} {LINEAR} --set tone.exposure_ev=1 --output=color.PNG "
         "--hdr hdr.npy --depth depth.npy --ids ids.png --normals normals.png")
    assert json.loads(kiln("status --json").stdout)["frames"] == frames + 1
    assert picture("color.PNG")[24, 32].tolist() == [137, 137, 137, 255]
    assert np.load("hdr.npy")[24, 32].tolist() == [0.125, 0.125, 0.125, 1]
    with Image.open("ids.png") as ids:
        assert (np.asarray(ids) == (np.load("depth.npy") > 0)).all() and ids.getpixel((32, 24)) == 1
    assert picture("normals.png")[24, 32] == pytest.approx([127.5, 127.5, 255, 255], abs=0.5)
    assert picture("normals.png")[0, 0].tolist() == [128, 128, 128, 255]


def test_a_missing_texture_is_a_warning(kiln):
    textured = {**MATT, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    save_gltf("model.gltf", square(), textured, textures=[{"source": 0}], images=[{"uri": "gone.png"}])
    warning = kiln(f"render model.gltf -o out.png {HEAD_ON} {PLAIN}").stderr
    assert "warning" in warning and "gone.png" in warning and picture("out.png").shape == (48, 64, 4)


# ---- Refusals ----

@pytest.mark.parametrize("flags, words", [
    *[(f"--size {size}", ["--size", size])
      for size in "640 0x10 10x0 -4x4 4x4x4 1.5x2 axb 99999999999x1".split()],
    *[(f"--camera {at}", ["--camera", "X,Y,Z"])
      for at in "1,2 1,2,3,4 1,,3 a,b,c nan,0,0 1e39,0,0 1,5,2,5,3".split()],
    ("--fov 180", ["--fov", "179"]),
    ("--fov 22,5", ["--fov", "22,5"]),
    ("--env-ev 40", ["--env-ev", "32"]),
    ("--env ''", ["--env"]),
    ("--ortho 0", ["--ortho"]),
    ("--intrinsics 0,100,5,5", ["--intrinsics"]),
    ("--up 0,0,0", ["--up"]),
    ("--fov 30 --ortho 2", ["--fov", "--ortho"]),
    ("--look-at 0,0,0", ["--camera"]),
    ("--camera 1,2,3 --look-at 1,2,3", ["same point"]),
    ("--camera 1,2,3 --file-camera 0", ["--file-camera"]),
    ("--background 255,0,0", ["--background", "0 to 1"]),
    ("--background red", ["transparent"]),
    ("--background env --env none", ["--env none"]),
    ("--set bloom", ["KEY=VALUE"]),
    ("--set a=1 " * 101, ["100 settings"]),
    ("-o out.xyz", ["out.xyz", ".png"]),
    ("-o nowhere/out.png", ["nowhere/out.png"]),
    ("--depth depth.png", ["depth.png", ".exr"]),
    ("--hdr hdr.jpg", ["hdr.jpg", ".exr"]),
    ("--ids ids.jpg", ["ids.jpg"]),
    ("--normals ./out.png", ["out.png", "two pictures"]),
    ("--env sky.hdr --hdr sky.hdr", ["sky.hdr", "an input"]),
])
def test_bad_flags_are_refused_before_any_work(early, flags, words):
    early.refuses(f"render box.gltf -o out.png {flags}", *words)
    assert sorted(os.listdir()) == ["box.gltf", "square.gltf"]


def test_a_model_and_an_output_are_required(early):
    early.refuses("render -o out.png", "model file")
    early.refuses("render box.gltf", "-o")


@pytest.mark.parametrize("line, words", [
    ("absent.glb", ["absent.glb"]),
    ("box.gltf broken.gltf", ["broken.gltf"]),
    ("box.gltf --env absent.hdr", ["absent.hdr"]),
    ("box.gltf --set tone.operator=best", ["tone.operator", "best"]),
    ("box.gltf --set no.such=1", ["no.such"]),
])
def test_bad_input_is_named_and_leaves_the_old_picture(kiln, line, words):
    Path("broken.gltf").write_text(Path("box.gltf").read_text()[:200])
    Path("out.png").write_text("old")
    kiln.refuses(f"render {line} -o out.png", *words)
    assert Path("out.png").read_text() == "old"


def test_a_size_past_the_limit_is_refused_with_the_limit(kiln):
    limit = 32768
    for side in limit + 1, 4000000000:
        kiln.refuses(f"render box.gltf -o out.png --size {side}x8", str(limit), str(side))


def test_a_models_own_texture_is_never_overwritten(kiln):
    Path("chair.obj").write_text("mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                 "usemtl a\nf 1/1 2/1 3/1\n")
    Path("chair.mtl").write_text("newmtl a\nmap_Kd chair.png\n")
    Image.new("RGB", (2, 2), "red").save("chair.png")
    kiln.refuses("render chair.obj -o chair.png", "chair.png", "overwrite")
    assert Image.open("chair.png").size == (2, 2)


def test_an_obj_that_is_something_else_is_refused(kiln):
    Path("notes.obj").write_text("These are only some notes, and hold no geometry at all.\n")
    kiln.refuses("render notes.obj -o out.png", "notes.obj", "no faces")


def test_a_camera_at_the_scenes_centre_must_say_where_it_looks(kiln):
    kiln.refuses("render box.gltf -o out.png --camera 0,0,0", "--look-at")


def test_lights_past_those_that_can_cast_shadows_are_refused(kiln):
    lamp = {"translation": [0, 3, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}
    save_gltf("lamps.gltf", box(), more_nodes=[lamp] * 342,
              extensions={"KHR_lights_punctual": {"lights": [{"type": "point"}]}})
    line = "render lamps.gltf -o out.png --size 8x8 --set shadows.size=64"
    kiln.refuses(line, "1 of the lights", "shadows=false")
    assert not Path("out.png").exists()
    kiln(f"{line} --set shadows=false")


@pytest.mark.parametrize("light", ["--env none", "--background env --env-rotation 40"])
def test_up_turns_the_light_with_the_camera(kiln, light):
    shape = np.concatenate([box((1, 2, 1)), box((3, 0.1, 3), (0, -1, 0))])
    save_gltf("y.gltf", shape)
    save_gltf("z.gltf", shape[:, [0, 2, 1]] * (1, -1, 1))
    kiln(f"render y.gltf -o y.png --size 64x64 {light} --set shadows=false")
    kiln(f"render z.gltf -o z.png --size 64x64 {light} --set shadows=false --up 0,0,1")
    kiln("compare y.png z.png")


def test_a_transparent_picture_needs_a_format_with_alpha(early):
    early.refuses("render absent.gltf -o out.jpg --background transparent", "out.jpg", ".png")
