"""A bad file is refused, by name and with its cause."""
import io
import os
import shutil
import struct
import subprocess

import image_files
import numpy as np
import pytest
from image_peers import npy, opencv_write, pil_bytes
from image_tool import FILE, LIMIT, R32F, RGB32F, SRGBA8, UNSUPPORTED, Refused, noise
from PIL import Image

PIXELS = noise((9, 13), SRGBA8)


def assert_refused(tool, path, status, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        tool.read(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert refusal.value.status == status


def assert_every_cut_is_refused(tool, path):
    tool.read(path)
    results = tool.run("cut", path).decode().splitlines()
    assert len(results) == path.stat().st_size - 1
    assert {result for result in results if not result.startswith(f"{FILE} copy: ")} == set()
    assert {result for result in results if "truncated" not in result} == set()


def claiming(width, height):
    """The start of a file of each format, which says that it has this size."""
    jpeg = pil_bytes(PIXELS, "JPEG", "RGB")
    sides = struct.pack(">HH", 9, 13)
    bmp = pil_bytes(PIXELS, "BMP", "RGB")
    array = io.BytesIO()
    np.lib.format.write_array_header_1_0(array, dict(descr="<f4", fortran_order=False, shape=(height, width)))
    return [
        image_files.png(width, height, 8, 6, []),
        jpeg.replace(sides, struct.pack(">HH", height, width), 1),
        bmp[:18] + struct.pack("<ii", width, height) + bmp[26:],
        struct.pack("<BBB9xHHBB", 0, 0, 10, width, height, 32, 8) + bytes(9),
        image_files.radiance(f"-Y {height} +X {width}", bytes(8)),
        image_files.exr({"Y": np.ones((1, 1))}, claimed_size=(width, height)),
        f"PF\n{width} {height}\n-1\n".encode(),
        array.getvalue(),
    ]


@pytest.mark.parametrize("kind, mode, options", [
    ("PNG", "RGBA", {}), ("PNG", "P", {}), ("JPEG", "RGB", {}), ("JPEG", "RGB", {"progressive": True}),
    ("WEBP", "RGBA", {"exif": b"after the pixels"}), ("WEBP", "RGB", {"lossless": True}), ("BMP", "RGB", {}),
    ("BMP", "P", {}), ("GIF", "P", {}), ("PPM", "RGB", {}), ("TGA", "RGB", {}), ("TGA", "P", {}),
    ("TGA", "RGBA", {"rle": True})], ids=str)
def test_truncated_bytes(tool, saved, kind, mode, options):
    content = pil_bytes(PIXELS, kind, mode, **options)
    # A TGA's footer is optional, so a file without it is whole.
    assert_every_cut_is_refused(tool, saved(content[:-26] if kind == "TGA" else content))


@pytest.mark.parametrize("extension, size, format", [
    ("hdr", (9, 13), RGB32F), ("hdr", (9, 3), RGB32F), ("pfm", (5, 3), RGB32F), ("exr", (35, 3), R32F)])
def test_truncated_floats(tool, tmp_path, extension, size, format):
    assert_every_cut_is_refused(tool, opencv_write(tmp_path / f"whole.{extension}", noise(size, format)))


def test_truncated_npy_and_psd(tool, saved):
    for content in (npy(PIXELS), image_files.psd(PIXELS[..., :3])):
        assert_every_cut_is_refused(tool, saved(content))


@pytest.mark.skipif(not shutil.which("exrmaketiled"), reason="needs Debian's openexr tools")
@pytest.mark.parametrize("command", [
    "exrmaketiled -m -t 4 4 flat.exr whole.exr", "exrmaketiled -r -t 4 4 flat.exr whole.exr",
    "exrmultipart -combine -i flat.exr:0::first flat.exr:0::second -o whole.exr"])
def test_exr_truncated_in_a_level_or_part_that_is_not_used(tool, tmp_path, command):
    opencv_write(tmp_path / "flat.exr", noise((6, 5), R32F))
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert_every_cut_is_refused(tool, tmp_path / "whole.exr")


@pytest.mark.parametrize("extension", "png jpg webp tga bmp gif ppm tif dds hdr pfm exr npy".split())
def test_damage_is_survived_on_several_threads(tool, tmp_path, extension):
    path = tmp_path / f"whole.{extension}"
    if extension in ("hdr", "pfm", "exr", "npy"):
        tool.write(path, noise((3, 9), RGB32F))
    else:
        Image.fromarray(PIXELS[..., :3]).save(path)
    results = tool.run("damage", path, 400).split(b"\n")[:-1]
    assert len(results) == 400
    assert results.count(b"0 ") >= 100  # every fourth copy is unchanged
    assert all(result == b"0 " or result[2:].startswith(b"copy: ") for result in results)


def test_a_harmless_jpeg_warning_does_not_hide_truncation(tool, saved):
    content = pil_bytes(PIXELS, "JPEG", "RGB").replace(b"\xff\xc0", b"\0\0\xff\xc0", 1)
    assert_refused(tool, saved(content[:-20]), FILE, "truncated")


@pytest.mark.parametrize("width, height", [(65001, 1), (1, 65001), (32769, 32768)])
def test_oversized(tool, saved, width, height):
    for content in claiming(width, height):
        assert_refused(tool, saved(content), LIMIT, f"too large: {width}x{height}")


def test_a_header_alone_is_truncated_however_much_it_claims(tool, saved):
    for content in claiming(16384, 4096):
        assert_refused(tool, saved(content), FILE, "truncated|premature end|too short")


def test_the_largest_side_is_allowed(tool, saved):
    assert tool.read(saved(image_files.png(65000, 1, 8, 0, [bytes(65000)]))).shape == (1, 65000, 4)


def test_no_pixels(tool, saved):
    for content in claiming(0, 4):
        assert_refused(tool, saved(content), FILE, "(?i)empty|width|not an image")


def test_paths_that_hold_no_image(tool, saved, tmp_path):
    assert_refused(tool, tmp_path / "missing.png", FILE, "No such file")
    assert_refused(tool, tmp_path, FILE, "directory")
    assert_refused(tool, saved(b""), FILE, "empty")
    assert_refused(tool, saved(b"<html>Not found</html>"), FILE, "not an image")
    os.mkfifo(tmp_path / "pipe")
    assert_refused(tool, tmp_path / "pipe", FILE, "not a regular file")
    sparse = saved(b"")
    os.truncate(sparse, 6 << 30)
    assert_refused(tool, sparse, LIMIT, "too large")
    sparse.unlink()


@pytest.mark.parametrize("content, status, cause", [
    (b"\xabKTX 11\xbb\r\n\x1a\n" + bytes(80), UNSUPPORTED, "KTX 1"),
    (pil_bytes(PIXELS, "PCX", "RGB"), UNSUPPORTED, "PCX"),
    (npy(np.zeros((2, 2), np.int64)), UNSUPPORTED, "'<i8'"),
    (npy(np.zeros((3, 8, 8), np.float32)), UNSUPPORTED, r"\(3, 8, 8\)"),
    (image_files.exr({"U": np.ones((1, 1)), "V": np.ones((1, 1))}), UNSUPPORTED, "channels"),
    (image_files.radiance("-Y 1 +X 1", bytes(4), ["#?RGBE", "FORMAT=32-bit_rle_xyze"]), UNSUPPORTED, "xyze"),
    (image_files.radiance("-Y 1 +Y 1", bytes(4)), FILE, "no line such as"),
    (image_files.radiance("-Y 1 +X 8", [2, 2, 0, 8, 128 + 9, 0]), FILE, "wrong length"),
    (image_files.radiance("-Y 1 +X 2", [200, 0, 0, 128, 1, 1, 1, 2]), FILE, "wrong length"),
    (b"PF\nwide high\n-1\n" + bytes(12), FILE, "needs a width"),
    (pil_bytes(PIXELS, "PNG", "RGB").replace(b"IDATx", b"IDATy"), FILE, "damaged PNG"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_causes_are_named(tool, saved, content, status, cause):
    assert_refused(tool, saved(content), status, cause)
