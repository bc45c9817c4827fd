"""Files that other programs wrote give the pixels that they were given."""
import io
import itertools
import shutil
import struct
import subprocess

import cv2
import image_files
import numpy as np
import pytest
from image_peers import opencv_read, opencv_write, pil_bytes, pil_read
from image_tool import DATA, R8, R32F, RGB32F, RGBA8, RGBA32F, SIZES, SRGBA8, as_rgba, gradient, noise
from numpy.testing import assert_allclose, assert_array_equal

PIL_KINDS = [
    *[("PNG", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")],
    ("PNG", "P", {"transparency": bytes(range(256))}), ("PNG", "P", {"bits": 2}),
    *[("JPEG", mode, {"progressive": progressive}) for mode in ("L", "RGB") for progressive in (False, True)],
    ("WEBP", "RGB", {}), ("WEBP", "RGBA", {}), ("WEBP", "RGBA", {"lossless": True}),
    *[("TGA", mode, {"rle": rle}) for mode in ("L", "LA", "P", "RGB", "RGBA") for rle in (False, True)],
    ("TGA", "RGB", {"orientation": 1}),
    *[("BMP", mode, {}) for mode in ("1", "L", "P", "RGB")],
    ("GIF", "P", {}), ("PPM", "L", {}), ("PPM", "RGB", {}),
]


@pytest.mark.parametrize("kind, mode, options", PIL_KINDS, ids=lambda value: str(value)[:24])
def test_bytes_match_pil(tool, saved, kind, mode, options):
    for size in SIZES:
        path = saved(pil_bytes(noise(size, SRGBA8), kind, mode, **options))
        assert_array_equal(tool.read(path), pil_read(path))


def test_cmyk_jpeg_gives_its_colours(tool, saved):
    pixels = gradient((7, 13))
    assert_allclose(tool.read(saved(pil_bytes(pixels, "JPEG", "CMYK", quality=100))), pixels, atol=2)


def test_stray_bytes_between_jpeg_segments_are_harmless(tool, saved):
    clean = pil_bytes(gradient((7, 13)), "JPEG", "RGB")
    stray = clean.replace(b"\xff\xc0", b"\0\0\xff\xc0", 1)
    assert_array_equal(tool.read(saved(stray)), pil_read(saved(clean)))


@pytest.mark.parametrize("extension, channels", [("png", ()), ("png", (3,)), ("png", (4,)), ("pgm", ()),
                                                 ("ppm", (3,))])
def test_sixteen_bits_become_eight(tool, tmp_path, extension, channels):
    deep = np.random.default_rng(1).integers(0, 65536, (7, 13, *channels), np.uint16)
    path = opencv_write(tmp_path / f"deep.{extension}", deep)
    expected = (deep >> 8 if extension == "png" else np.rint(deep / 257)).astype(np.uint8)
    assert_array_equal(tool.read(path), as_rgba(expected))
    if not channels:
        assert_array_equal(tool.read(path, DATA), expected)


def test_pgm_is_scaled_by_its_largest_value(tool, saved):
    assert tool.read(saved(b"P5 3 1 15\n\0\5\17"), DATA).tolist() == [[0, 85, 255]]


@pytest.mark.parametrize("size", SIZES)
def test_interlaced_png(tool, saved, size):
    pixels = noise(size, SRGBA8)
    assert_array_equal(tool.read(saved(image_files.interlaced_png(pixels))), pixels)


@pytest.mark.parametrize("color_type, channels", [(2, 3), (6, 4)])
@pytest.mark.parametrize("width, height", [(1, 1), (1, 70), (2, 40), (33, 25)])
def test_every_png_filter_reads_as_in_pillow(tool, saved, color_type, channels, width, height):
    random = np.random.default_rng(width)
    for first in range(5):
        rows = random.choice(np.array([0, 1, 2, 100, 128, 254, 255], np.uint8), (height, width * channels))
        filters = [first, *random.integers(0, 5, height)]
        path = saved(image_files.png(width, height, 8, color_type, list(map(bytes, rows)), filters=filters))
        assert_array_equal(tool.read(path), pil_read(path))


def test_png_colour_key_is_transparent_and_gamma_is_ignored(tool, saved):
    extra = [(b"gAMA", struct.pack(">I", 100000)), (b"tRNS", struct.pack(">H", 9))]
    path = saved(image_files.png(2, 1, 8, 0, [bytes([9, 128])], extra=extra))
    for flags in (0, DATA):
        assert tool.read(path, flags).tolist() == [[[9, 9, 9, 0], [128, 128, 128, 255]]]


def test_psd(tool, saved):
    rgb = noise((7, 13), SRGBA8)[..., :3]
    assert_array_equal(tool.read(saved(image_files.psd(rgb))), as_rgba(rgb))


def test_bmp_stored_top_row_first(tool, saved):
    pixels = gradient((7, 13))
    content = bytearray(pil_bytes(pixels, "BMP", "RGB"))
    struct.pack_into("<i", content, 22, -7)
    assert_array_equal(tool.read(saved(content)), pixels[::-1])


@pytest.mark.parametrize("kind, mode, format", [
    ("PNG", "L", R8), ("PNG", "1", R8), ("JPEG", "L", R8), ("TGA", "L", R8), ("PNG", "LA", RGBA8),
    ("PNG", "RGB", RGBA8), ("JPEG", "RGB", RGBA8), ("WEBP", "RGB", RGBA8)])
def test_data_keeps_the_values_and_grey_stays_one_byte(tool, saved, kind, mode, format):
    path = saved(pil_bytes(noise((7, 13), SRGBA8), kind, mode))
    pixels, got = tool.read_with_format(path, DATA)
    assert (got, tool.read_with_format(path)[1]) == (format, SRGBA8)
    assert_array_equal(as_rgba(pixels), pil_read(path))


@pytest.mark.parametrize("extension, format", [("hdr", RGB32F), ("pfm", RGB32F), ("pfm", R32F),
                                               ("exr", RGBA32F), ("exr", RGB32F), ("exr", R32F)])
def test_floats_match_opencv(tool, tmp_path, extension, format):
    for size in SIZES:
        pixels = noise(size, format)
        pixels.flat[0] = 1e30
        path = opencv_write(tmp_path / f"linear.{extension}", pixels)
        assert_array_equal(tool.read(path), opencv_read(path) if extension == "hdr" else as_rgba(pixels))


@pytest.mark.parametrize("compression", "NO RLE ZIPS ZIP PIZ PXR24 B44 B44A DWAA DWAB".split())
def test_every_exr_compression(tool, tmp_path, compression):
    pixels = gradient((40, 35))[..., :3].astype(np.float32)
    path = opencv_write(tmp_path / "half.exr", pixels, cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF,
                        cv2.IMWRITE_EXR_COMPRESSION, getattr(cv2, f"IMWRITE_EXR_COMPRESSION_{compression}"))
    assert_allclose(tool.read(path), as_rgba(pixels), rtol=0.03 if compression[0] in "BD" else 0)


@pytest.mark.skipif(not shutil.which("exrmaketiled"), reason="needs Debian's openexr tools")
def test_tiled_exr_gives_its_largest_level(tool, tmp_path):
    pixels = noise((18, 37), RGB32F)
    flat, tiled = opencv_write(tmp_path / "flat.exr", pixels), tmp_path / "tiled.exr"
    subprocess.run(["exrmaketiled", "-m", "-t", "16", "16", flat, tiled], check=True)
    assert_array_equal(tool.read(tiled), as_rgba(pixels))


@pytest.mark.parametrize("planes, expected", [
    ({"Z": 5}, [5, 5, 5, 1]),
    ({"Y": 1, "A": 0.25}, [4, 4, 4, 0.25]),
    ({"R": 2, "G": 3}, [2, 3, 0, 1]),
    ({"R": 2, "G": 3, "B": 4, "other.R": 9, "Z": 9}, [2, 3, 4, 1]),
    ({"View.AO.R": 9, "View.Combined.R": 2, "View.Combined.G": 3, "View.Combined.B": 4}, [2, 3, 4, 1]),
    ({"R": 2, "G": 3, "B": 4, "A": 0}, [2, 3, 4, 0]),
    ({"R": 2, "G": np.nan, "B": -np.inf, "A": 0.5}, [4, np.nan, -np.inf, 0.5]),
    ({"R": 3e38, "G": 0, "B": -1, "A": 0.5}, [np.finfo(np.float32).max, 0, -2, 0.5]),
])
def test_exr_channels_become_straight_rgba(tool, saved, planes, expected):
    content = image_files.exr({name: np.full((3, 2), value) for name, value in planes.items()}, (-7, 1000))
    assert_array_equal(tool.read(saved(content)), np.full((3, 2, 4), expected))


def test_exr_luminance_and_chroma(tool, saved):
    red, green, blue = 3, 1, 0.5
    y = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    planes = dict(Y=np.full((4, 6), y), RY=np.full((2, 3), red / y - 1), BY=np.full((2, 3), blue / y - 1))
    got = tool.read(saved(image_files.exr(planes, (-2, 8))))
    assert_allclose(got, np.full((4, 6, 4), [red, green, blue, 1]), rtol=0.01)


@pytest.mark.parametrize("across, along", [
    pair for y, x in itertools.product(["-Y", "+Y"], ["+X", "-X"]) for pair in [(y, x), (x, y)]])
def test_radiance_orientations(tool, saved, across, along):
    rgbe = noise((3, 9), SRGBA8) | 128
    rgbe[..., 3] = 130
    stored = rgbe[::1 if "-Y" in (across, along) else -1, ::1 if "+X" in (across, along) else -1]
    if "X" in across:
        stored = stored.transpose(1, 0, 2)
    content = image_files.radiance(f"{across} {stored.shape[0]} {along} {stored.shape[1]}", stored.tobytes())
    assert_array_equal(tool.read(saved(content)), as_rgba(rgbe[..., :3] / 64))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("lines", [["#?RGBE"], ["#?RADIANCE", "# " + "é" * 900, "EXPOSURE=2,5"]])
def test_radiance_headers_and_old_runs(tool, saved, lines, newline):
    pixels = [10, 128, 64, 129, 1, 1, 1, 43, 1, 1, 1, 1]
    path = saved(image_files.radiance("-Y 1 +X 300", pixels, lines, newline))
    assert_array_equal(tool.read(path), np.full((1, 300, 4), [10 / 128, 1, 0.5, 1]))


@pytest.mark.parametrize("header, order", [
    ("PF\n3 2\n1.0\n", ">"), ("PF\n3\n2\n-1\n", "<"), ("PF\r\n3 2\r\n-1.0\r\n", "<"),
    ("PF\n# a comment\n3 2\n-1,000000\n", "<"), ("PF 3 2 -1e0 ", "<"), ("PF \n3 2 \n-1  \n", "<")])
def test_pfm_headers_and_byte_orders(tool, saved, header, order):
    pixels = noise((2, 3), RGB32F)
    pixels[-1, 0, 0] = np.frombuffer(b"\n\r \n", np.float32)[0]  # the first bytes look like more header
    path = saved(header.encode() + pixels[::-1].astype(order + "f4").tobytes())
    assert_array_equal(tool.read(path), as_rgba(pixels))


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("channels", [(), (3,), (4,)])
def test_npy(tool, saved, dtype, channels):
    pixels = np.random.default_rng(2).uniform(0, 255, (7, 13, *channels)).astype(dtype)
    for order, version in [("C", (1, 0)), ("F", (2, 0))]:
        file = io.BytesIO()
        np.lib.format.write_array(file, np.asarray(pixels, order=order), version)
        got = tool.read(saved(file.getvalue()))
        assert got.dtype == (np.uint8 if dtype == np.uint8 else np.float32)
        assert_array_equal(got, as_rgba(pixels).astype(got.dtype))


def test_corpus_floats_match_opencv(tool, corpus):
    paths = [*corpus.rglob("*.hdr"), *corpus.rglob("*.exr")]
    assert paths
    for path in paths:
        got = tool.read(path).copy()
        got[..., :3] *= np.where((got[..., 3:] > 0) & (got[..., 3:] < 1), got[..., 3:], 1)
        assert np.allclose(got, opencv_read(path), rtol=1e-6, atol=0, equal_nan=True), path


def test_corpus_textures_match_pil(tool, corpus):
    paths = [path for folder in ("gltf", "classic") for path in (corpus / folder).rglob("*")
             if path.suffix in (".png", ".jpg", ".jpeg", ".webp", ".tga", ".gif")]
    assert paths
    for path in paths:
        assert np.array_equal(tool.read(path), pil_read(path)), path
