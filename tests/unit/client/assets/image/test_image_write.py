"""Other programs read what Kiln writes, and a write that fails loses nothing."""
import io
import os
import resource
import signal
import stat

import cv2
import numpy as np
import pytest
from image_peers import opencv_read, pil_read
from image_tool import (DATA, FILE, INVALID, LIMIT, R8, R32F, R32U, RGB32F, RGBA32F, SIZES, SRGBA8, Refused,
                        as_rgba, gradient, noise)
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

FORMAT_OF = {**dict.fromkeys(["png", "jpg", "jpeg", "tga", "bmp", "pcx", "dds"], SRGBA8),
             **dict.fromkeys(["exr", "hdr", "pfm", "npy"], RGBA32F)}
PIXELS = noise((7, 13), SRGBA8)


def opaque_noise(size, format):
    return as_rgba(noise(size, format)[..., :3])


@pytest.mark.parametrize("format", [SRGBA8, R8])
@pytest.mark.parametrize("extension", ["png", "PNG", "tga", "bmp", "pcx", "Dds"])
def test_pil_reads_bytes_exactly(tool, tmp_path, extension, format):
    for size in SIZES:
        if extension == "pcx" and size[1] == 1:
            continue  # PIL cannot drop the padding of so narrow a file
        pixels = noise(size, format)
        if extension == "pcx" and format == SRGBA8:
            pixels[..., 3] = 255
        assert_array_equal(pil_read(tool.write(tmp_path / f"out.{extension}", pixels)), as_rgba(pixels))


def test_pcx_pads_each_plane_to_an_even_length(tool, tmp_path):
    content = tool.write(tmp_path / "out.pcx", np.uint8([[[1, 200, 0, 255]]])).read_bytes()
    assert (content[66], list(content[128:])) == (2, [1, 0, 0xc1, 200, 0, 0xc2, 0])


@pytest.mark.parametrize("size", SIZES)
def test_jpeg_is_close(tool, tmp_path, size):
    pixels = gradient(size)
    assert_allclose(pil_read(tool.write(tmp_path / "a.jpg", pixels)).astype(int), pixels, atol=4)
    with Image.open(tool.write(tmp_path / "b.JPEG", pixels[..., 0])) as grey:
        assert_allclose(np.asarray(grey, int), pixels[..., 0], atol=2)


@pytest.mark.parametrize("format", [RGBA32F, RGB32F, R32F])
@pytest.mark.parametrize("extension", ["exr", "pfm"])
def test_opencv_reads_floats_exactly(tool, tmp_path, extension, format):
    for size in SIZES:
        pixels = noise(size, format)
        pixels.reshape(size[0], -1)[:, 0] = np.resize([1e30, np.nan, np.inf, -np.inf, -1e-30], size[0])
        path = tool.write(tmp_path / f"out.{extension}", pixels)
        assert_array_equal(opencv_read(path), as_rgba(pixels))
        assert_array_equal(tool.read(path), as_rgba(pixels))


@pytest.mark.parametrize("format", [RGBA32F, RGB32F])
def test_radiance_is_within_half_a_step(tool, tmp_path, format):
    for size in [*SIZES, (1, 32768)]:
        pixels = noise(size, format)
        path = tool.write(tmp_path / "out.hdr", pixels)
        got, rgb = opencv_read(path), as_rgba(pixels)[..., :3]
        assert np.all(abs(got[..., :3] - rgb) <= rgb.max(axis=2, keepdims=True) / 255)
        assert_array_equal(tool.read(path), got)


def test_radiance_rounds_to_the_nearest_that_it_has(tool, tmp_path):
    pixels = np.float32([[[3e38, 0, 0], [1e-44, -0.0, 0], [0.9999, 0, 0]]])
    got = opencv_read(tool.write(tmp_path / "out.hdr", pixels))[0, :, :3]
    assert got.tolist() == [[255 * 2.0 ** 119, 0, 0], [0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("extension", ["exr", "pfm"])
def test_float_alpha_is_multiplied_in(tool, tmp_path, extension):
    pixels = np.float32([[[8, 4, 2, 0.25], [8, np.inf, np.nan, 0]]])
    got = opencv_read(tool.write(tmp_path / f"out.{extension}", pixels))[0]
    assert_array_equal(got[:, :3], [[2, 1, 0.5], [0, np.inf, np.nan]])
    assert_array_equal(got[:, 3], [0.25, 0] if extension == "exr" else 1)


@pytest.mark.parametrize("format", [SRGBA8, R8, RGBA32F, RGB32F, R32F, R32U])
def test_numpy_reads_every_format(tool, tmp_path, format):
    for size in SIZES:
        pixels = noise(size, format)
        got = np.load(tool.write(tmp_path / "out.npy", pixels))
        assert (got.dtype, got.shape, got.tobytes()) == (pixels.dtype, pixels.shape, pixels.tobytes())


@pytest.mark.parametrize("extension, largest", [("png", 65535), ("pfm", 1 << 24), ("exr", 1 << 24)])
def test_ids_are_exact(tool, tmp_path, extension, largest):
    ids = noise((7, 13), R32U)
    ids[0, 0] = largest
    path = tool.write(tmp_path / f"ids.{extension}", ids)
    assert_array_equal(cv2.imread(str(path), cv2.IMREAD_UNCHANGED), ids)


def test_exr_holds_any_id(tool, tmp_path):
    # One sample does not compress, so it is stored as it is, at the end of the file.
    content = tool.write(tmp_path / "ids.exr", np.uint32([[0xfedcba99]])).read_bytes()
    assert content.endswith(b"\x99\xba\xdc\xfe")


@pytest.mark.parametrize("seed", range(8))
def test_round_trips(tool, tmp_path, seed):
    random = np.random.default_rng(seed)
    size = tuple(random.integers(1, 70, 2))
    for extension, format in [("png", SRGBA8), ("png", R8), ("tga", SRGBA8), ("tga", R8), ("bmp", SRGBA8),
                              ("dds", SRGBA8), ("dds", R8),
                              ("npy", SRGBA8), ("npy", R8)]:
        pixels = noise(size, format, seed)
        assert_array_equal(tool.read(tool.write(tmp_path / f"out.{extension}", pixels), DATA), pixels)
    pixels = noise(size, RGBA32F, seed)
    pixels[..., 3] = random.uniform(1e-6, 1, size)
    assert_allclose(tool.read(tool.write(tmp_path / "out.exr", pixels)), pixels, rtol=3e-7)


@pytest.mark.parametrize("extension", FORMAT_OF)
def test_output_is_deterministic(tool, tmp_path, extension):
    pixels = opaque_noise((7, 13), FORMAT_OF[extension])
    first, second = (tool.write(tmp_path / f"{fill}.{extension}", pixels,
                                env={**os.environ, "MALLOC_PERTURB_": fill}) for fill in ("1", "77"))
    assert first.read_bytes() == second.read_bytes()


def assert_fails_and_loses_nothing(tool, path, pixels, status, cause, **options):
    path.write_bytes(b"old")
    with pytest.raises(Refused, match=cause) as refusal:
        tool.write(path, pixels, **options)
    assert (refusal.value.status, str(refusal.value).split(": ")[0]) == (status, str(path))
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.parametrize("size", [(7, 13), (150, 200)], ids=["at the end", "midway"])
@pytest.mark.parametrize("extension", FORMAT_OF)
def test_running_out_of_room_loses_nothing(tool, tmp_path, extension, size):
    def allow_small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    pixels = opaque_noise(size, FORMAT_OF[extension])
    assert_fails_and_loses_nothing(tool, tmp_path / f"out.{extension}", pixels, FILE,
                                   "File too large", preexec_fn=allow_small_files_only)


@pytest.mark.parametrize("name, pixels, status, cause", [
    ("a.png", np.float32([[1]]), INVALID, "cannot hold linear floats; use one of .exr, .pfm, .npy$"),
    ("a.exr", PIXELS, INVALID, r"\.exr cannot hold 8-bit pixels; use one of .png, .tga"),
    ("a.hdr", np.uint32([[1]]), INVALID, r"\.hdr cannot hold ids; use one of .png, .exr, .pfm, .npy$"),
    ("a.png", np.uint32([[65536]]), INVALID, "ids above 65,535; use one of .exr, .pfm, .npy$"),
    ("a.pfm", np.uint32([[(1 << 24) + 1]]), INVALID, "ids above 16,777,216; use one of .exr, .npy$"),
    *(("a.hdr", np.float32([[[1, value, 1]]]), INVALID, "negative .*; use one of .exr, .pfm, .npy$")
      for value in (-1, np.inf, np.nan)),
    ("a.hdr", np.float32([[1]]), INVALID, "cannot hold depth.*; use one of .exr, .pfm, .npy$"),
    *((name, PIXELS, INVALID, "transparency; use one of .png, .tga, .bmp, .dds, .npy$")
      for name in ("a.jpg", "a.pcx")),
    ("a.xyz", PIXELS, INVALID, "names no format; use one of .png"),
    ("png", PIXELS, INVALID, "names no format"),
    ("a.png", PIXELS[:0], INVALID, "no pixels"),
    ("a.png", np.zeros((1, 65001), np.uint8), LIMIT, "too large"),
])
def test_mismatches_lose_nothing(tool, tmp_path, name, pixels, status, cause):
    assert_fails_and_loses_nothing(tool, tmp_path / name, pixels, status, cause)


@pytest.mark.parametrize("name, cause", [
    ("missing/a.png", "folder .* No such file"), ("loop.png", "symbolic"), ("folder.png", "Is a directory"),
    ("file/a.png", "Not a directory")])
def test_bad_destinations_are_found_early_and_late(tool, tmp_path, name, cause):
    (tmp_path / "folder.png").mkdir()
    (tmp_path / "file").touch()
    (tmp_path / "loop.png").symlink_to("loop.png")
    with pytest.raises(Refused, match=cause):
        tool.run("check", tmp_path / name, SRGBA8)
    with pytest.raises(Refused, match=cause):
        tool.write(tmp_path / name, PIXELS)
    assert len(list(tmp_path.rglob("*"))) == 3


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write to anything")
def test_a_read_only_file_is_not_replaced(tool, tmp_path):
    path = tmp_path / "out.png"
    path.touch(0o444)
    with pytest.raises(Refused, match="Permission denied"):
        tool.write(path, PIXELS)


def test_checking_a_path_makes_no_file(tool, tmp_path):
    for extension, format in FORMAT_OF.items():
        assert int(tool.run("check", f"a.{extension.upper()}", format, cwd=tmp_path)) == (format == RGBA32F)
    for format, cause in [(R32F, "cannot hold"), (99, "format is 99")]:
        with pytest.raises(Refused, match=cause):
            tool.run("check", "a.png", format, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format, cause", [(RGB32F, "negative numbers"), (R32F, "depth")])
def test_radiance_is_refused_for_normals_and_depth_before_any_work(tool, tmp_path, format, cause):
    with pytest.raises(Refused, match=f"cannot hold {cause}.*; use one of .exr, .pfm, .npy$"):
        tool.run("check", tmp_path / "a.hdr", format)


def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(tool, tmp_path):
    path = tmp_path / ("é" * 125 + ".png")  # as long as a name can be
    assert stat.S_IMODE(tool.write(path, PIXELS, umask=0o027).stat().st_mode) == 0o640
    path.chmod(0o606)
    assert stat.S_IMODE(tool.write(path, PIXELS, umask=0o027).stat().st_mode) == 0o606


def test_links_are_followed_whether_or_not_their_file_exists(tool, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "out.png").symlink_to(tmp_path / "sub" / "link")
    (tmp_path / "sub" / "link").symlink_to("real")
    for pixels in (PIXELS, PIXELS[::-1]):
        assert tool.write(tmp_path / "out.png", pixels).is_symlink()
        assert_array_equal(pil_read(tmp_path / "sub" / "real"), pixels)


def test_a_pipe_is_written_to_and_not_replaced(tool, tmp_path):
    path = tmp_path / "pipe.png"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert tool.write(path, PIXELS).is_fifo()
        assert_array_equal(pil_read(io.BytesIO(pipe.read())), PIXELS)
