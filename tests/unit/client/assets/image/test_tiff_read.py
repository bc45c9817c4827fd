"""TIFF, against PIL, OpenCV and libtiff's own tools."""
import shutil
import subprocess
import sys

import numpy as np
import pytest
from image_files import tiled_tiff
from image_peers import opencv_write, pil_bytes, pil_read
from image_tool import DATA, FILE, R8, R32F, RGB32F, SRGBA8, as_rgba, gradient, noise
from numpy.testing import assert_allclose, assert_array_equal
from test_image_refusals import assert_refused

PIXELS = noise((37, 21), SRGBA8)


@pytest.mark.parametrize("compression", [None, "tiff_lzw", "tiff_adobe_deflate", "packbits"])
@pytest.mark.parametrize("mode", ["RGBA", "RGB", "LA", "L", "P", "1", "CMYK"])
def test_bytes_are_as_pil_reads_them(tool, saved, mode, compression):
    path = saved(pil_bytes(PIXELS, "TIFF", mode, compression=compression))
    assert_array_equal(tool.read(path), pil_read(path))
    assert (tool.read_with_format(path, DATA)[1] == R8) == (mode in "L1")


def test_jpeg_in_ycbcr(tool, saved):
    pixels = gradient((40, 35))
    got = tool.read(saved(pil_bytes(pixels, "TIFF", "YCbCr", compression="jpeg", quality=95)))
    assert_allclose(got.astype(int), pixels, atol=4)


def test_floats_and_16_bits(tool, tmp_path):
    for pixels in (noise((9, 5), RGB32F), noise((9, 5), R32F)):
        path = opencv_write(tmp_path / "a.tif", pixels, 259, 1)  # uncompressed, and not LogLuv
        assert_array_equal(tool.read(path), as_rgba(pixels))
    assert_array_equal(tool.read(opencv_write(tmp_path / "a.tif", PIXELS * np.uint16(257))), PIXELS)


@pytest.mark.skipif(not shutil.which("tiffcp"), reason="needs Debian's libtiff-tools")
@pytest.mark.parametrize("flags", ["-r 5", "-t -w 16 -l 16", "-p separate -r 8", "-8 -B -c zip:2",
                                   "-t -w 16 -l 32 -p separate"])
def test_strips_tiles_planes_and_bigtiff(tool, saved, tmp_path, flags):
    subprocess.run(["tiffcp", *flags.split(), saved(pil_bytes(PIXELS, "TIFF", "RGBA")), tmp_path / "b.tif"],
                   check=True)
    assert_array_equal(tool.read(tmp_path / "b.tif"), PIXELS)


def test_a_tile_may_overhang_the_picture(tool, saved):
    assert_array_equal(tool.read(saved(tiled_tiff(PIXELS[:5, :9]))), PIXELS[:5, :9])


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_orientations(tool, saved, mode):
    stored = tool.read(saved(pil_bytes(PIXELS, "TIFF", mode)))
    turned = stored.transpose(1, 0, 2)
    for number, expected in enumerate([stored, stored[:, ::-1], stored[::-1, ::-1], stored[::-1],
                                       turned, turned[:, ::-1], turned[::-1, ::-1], turned[::-1]], 1):
        path = saved(pil_bytes(PIXELS, "TIFF", mode, tiffinfo={274: number}))
        assert_array_equal(tool.read(path), expected)


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_truncation(tool, saved, mode):
    content = pil_bytes(PIXELS, "TIFF", mode)
    for size in (6, 40, len(content) - 9):
        assert_refused(tool, saved(content[:size]), FILE, "truncated")


def test_the_libraries_are_loaded_only_when_a_file_needs_them(build):
    library = build / "lib/libkiln-assets.so"
    script = f"import ctypes; ctypes.CDLL('{library}'); print(open('/proc/self/maps').read())"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "libspng" in loaded and "libtiff" not in loaded and "libsquish" not in loaded
