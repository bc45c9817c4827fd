"""Image files through the command and a real daemon: textures that are too large, layers, and alpha."""
from pathlib import Path

import numpy as np
import pytest
from cli_programs import LINEAR, picture, save_pfm, srgb_bytes
from image_files import exr
from kilnd import running_daemon
from PIL import Image

HEAD_ON = f"--size 16x16 --camera 0,0,5 --look-at 0,0,0 --ortho 2 {LINEAR} --set bloom.strength=0"
QUARTERS = np.uint8([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]])


def save_glowing_square(pixels):
    Image.fromarray(pixels).save("map.png")
    Path("a.mtl").write_text("newmtl a\nKd 0 0 0\nKe 1 1 1\nmap_Ke map.png\n")
    Path("a.obj").write_text("mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                             "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n")


@pytest.fixture
def limited(build, alone):
    with running_daemon(build, "--set=limit.side=64", "--set=limit.pixels=2048") as daemon:
        yield alone.given(KILN_ENDPOINT=daemon.endpoint)


@pytest.mark.parametrize("width, height, reduced",
                         [(150, 30, "64x30"), (20, 102, "20x64"), (60, 60, "45x45")])
def test_a_texture_is_reduced_to_the_daemons_limits(limited, width, height, reduced):
    save_glowing_square(QUARTERS.repeat(height // 2, 0).repeat(width // 2, 1))
    done = limited(f"render a.obj -o a.png {HEAD_ON}")
    assert f"map.png is reduced from {width}x{height} to {reduced}" in done.stderr
    assert np.abs(picture("a.png")[4::8, 4::8, :3] - QUARTERS).max() <= 1


def test_reducing_keeps_the_light(limited):
    save_glowing_square(np.tile(np.uint8([0, 255]), (4, 128)))
    limited(f"render a.obj -o a.png {HEAD_ON}")
    assert np.abs(picture("a.png")[..., :3] - srgb_bytes(0.5)).max() <= 1

    save_pfm("sky.pfm", np.tile([0, 0, 9], (20, 64)))
    done = limited(f"render a.obj -o a.npy {HEAD_ON} --ortho 9 --env sky.pfm --background env")
    assert "sky.pfm is reduced" in done.stderr
    assert np.load("a.npy")[0, 0, :3] == pytest.approx([3] * 3, rel=0.01)


def test_a_strip_wider_than_any_device_keeps_its_rows(kiln):
    save_glowing_square(QUARTERS.repeat(8, 0).repeat(20000, 1))
    assert "is reduced from 40000x16" in kiln(f"render a.obj -o a.png {HEAD_ON}").stderr
    assert np.abs(picture("a.png")[4::8, 4::8, :3] - QUARTERS).max() <= 1


def test_tonemap_takes_the_layer_that_is_named(kiln):
    Path("a.exr").write_bytes(exr({"beauty.R": np.ones((2, 2)), "albedo.G": np.ones((2, 2))}))
    for flag, expected in (("", [255, 0, 0]), ("--layer albedo", [0, 255, 0])):
        kiln(f"tonemap a.exr -o a.png {LINEAR} {flag}")
        assert picture("a.png")[0, 0, :3].tolist() == expected
    kiln.refuses("tonemap a.exr -o a.png --layer depth", "a.exr", "depth", "albedo, beauty")


def test_tonemap_says_when_a_format_has_no_alpha(kiln):
    np.save("in.npy", np.full((8, 8, 4), (1, 1, 1, 0.25), "f4"))
    assert "over black" in kiln(f"tonemap in.npy -o a.pcx {LINEAR}").stderr
    assert np.abs(picture("a.pcx")[..., :3] - srgb_bytes(0.25)).max() <= 1
    kiln.refuses("tonemap in.npy -o a.jpg --keep-alpha", "a.jpg", "transparency", ".png")


@pytest.mark.parametrize("flag", ["--normals", "--depth"])
def test_a_format_that_would_spoil_an_output_is_refused_before_any_work(early, flag):
    early.refuses(f"render absent.obj {flag} out.hdr", "out.hdr", ".exr, .pfm, .npy")
