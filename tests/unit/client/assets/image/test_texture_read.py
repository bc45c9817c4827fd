"""KTX2 and DDS, against PIL, the specifications' formulas, and digests of what Basis Universal's own
transcoder gives for the same files."""
import hashlib
import struct

import numpy as np
import pytest
import texture_files as files
from image_peers import pil_bytes, pil_read
from image_tool import DATA, FILE, LIMIT, R8, RGBA8, SRGBA8, UNSUPPORTED, as_rgba, noise
from numpy.testing import assert_allclose, assert_array_equal
from test_image_refusals import assert_every_cut_is_refused, assert_refused
from texture_files import dds, ktx2, random_etc1s, scrambled, solid_uastc, uastc

PIXELS = noise((5, 7), SRGBA8)
PLAIN = PIXELS.tobytes()


def digest(pixels):
    return hashlib.sha256(pixels.tobytes()).hexdigest()[:16]


def every_uastc_mode():
    """Random blocks reach every mode and pattern. Those that are invalid are made solid."""
    blocks = [scrambled(16, i) for i in range(128 * 128)]
    patterns = {0x1d: (20, 5, 30), 0x03: (20, 4, 11), 0x13: (20, 5, 30), 0x07: (20, 5, 19), 0x0f: (28, 5, 30),
                0x15: (29, 5, 30)}

    def is_valid(block):
        at, bits, count = patterns.get(block[0] & 0x3f if block[0] & 0x1f == 0x15 else block[0] & 0x1f,
                                       (0, 0, 1))
        return block[0] & 0x7f != 0x45 and int.from_bytes(block, "little") >> at & 2 ** bits - 1 < count

    return uastc(510, 509, b"".join(b if is_valid(b) else solid_uastc(b[:4]) for b in blocks))


def test_every_uastc_mode(tool, saved):
    assert digest(tool.read(saved(every_uastc_mode()))) == "ac61e5cfaac71e8e"


def test_invalid_uastc_blocks_are_magenta(tool, saved):
    for block in (0x45, 0x1d | 30 << 20):
        assert np.all(tool.read(saved(uastc(4, 4, block.to_bytes(16, "little")))) == (255, 0, 255, 255))


@pytest.mark.parametrize("name, expected", [
    ("Ktx2Textures/2d_etc1s.ktx2", "b492daacc6737893"), ("Ktx2Textures/2d_uastc.ktx2", "fd9d51898dce01c2"),
    ("AnisotropyBarnLamp/AnisotropyBarnLamp_basecolor.ktx2", "481a2c7d658a0e9b")])
def test_files_from_the_khronos_tools(tool, corpus, name, expected):
    assert digest(tool.read(corpus / "gltf" / name)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_etc1s_slices_are_colour_and_alpha_or_two_channels(tool, saved, seed):
    content, (color,) = random_etc1s(1, seed)
    assert_array_equal(tool.read(saved(content)), as_rgba(color.astype(np.uint8)))
    content, (color, second) = random_etc1s(2, seed)
    assert_array_equal(tool.read(saved(content)), np.dstack([color, second[..., 1]]))
    got = tool.read(saved(random_etc1s(2, seed, channels=(3, 4))[0]))
    assert_array_equal(got, as_rgba(np.dstack([color[..., 0], second[..., 1], 0 * got[..., 0]]).astype("u1")))


@pytest.mark.parametrize("channel, swizzle, expected", [
    (0, None, (10, 20, 30, 255)), (3, None, (10, 20, 30, 40)), (5, None, (10, 40, 0, 255)),
    (6, None, (10, 20, 0, 255)), (3, "ab01", (40, 30, 0, 255)), (5, "rrra", (10, 10, 10, 40)),
    (5, "rgba", (10, 40, 0, 255))])
def test_channel_layouts_and_swizzles(tool, saved, channel, swizzle, expected):
    content = uastc(3, 2, solid_uastc([10, 20, 30, 40]), channel, keys=swizzle and {"KTXswizzle": swizzle})
    assert np.all(tool.read(saved(content)) == expected)


@pytest.mark.parametrize("scheme", [0, files.ZSTANDARD, files.ZLIB])
def test_supercompression_and_the_first_layer_of_an_array(tool, saved, scheme):
    assert_array_equal(tool.read(saved(ktx2(7, 5, PLAIN + PLAIN[::-1], scheme=scheme, layers=2))), PIXELS)


@pytest.mark.parametrize("orientation, down, across", [("rd", 1, 1), ("ru", -1, 1), ("ld", 1, -1),
                                                       ("lui", -1, -1)])
def test_orientation(tool, saved, orientation, down, across):
    content = ktx2(7, 5, PLAIN, keys={"KTXa": "b", "KTXorientation": orientation})
    assert_array_equal(tool.read(saved(content)), PIXELS[::down, ::across])


@pytest.mark.parametrize("transfer, flags, format", [
    (files.SRGB, 0, SRGBA8), (files.LINEAR, 0, RGBA8), (files.SRGB, DATA, RGBA8)])
def test_the_transfer_function_gives_the_format(tool, saved, transfer, flags, format):
    pixels, got = tool.read_with_format(saved(ktx2(7, 5, PLAIN, transfer=transfer)), flags)
    assert (got, pixels.tobytes()) == (format, PLAIN)


@pytest.mark.parametrize("samples, texel, expected", [
    ([(0, 5, 2), (5, 6, 1), (11, 5, 0)], struct.pack("<H", 31 << 11 | 21 << 5), [255, 85, 0, 255]),
    ([(0, 8, files.SIGNED), (8, 8, files.SIGNED | 1)], struct.pack("2b", -128, 127), [0, 255, 0, 255]),
    ([(0, 8, 0)], b"\x09", [9, 9, 9, 255]),
    ([(0, 16, 0)], struct.pack("<H", 13), [13 / 65535] * 3 + [1]),
    ([(0, 11, 0x80), (11, 11, 0x81), (22, 10, 0x82)], struct.pack("<I", 15 << 6 | 1 << 11 | 0x210 << 22),
     [1, 2 ** -20, 3, 1]),
    ([(at, bits, c | kind) for c in range(3) for at, bits, kind in [(9 * c, 9, 0), (27, 5, 0x20)]],
     struct.pack("<I", 256 | 3 << 9 | 17 << 27), [2, 3 / 128, 0, 1]),
])
def test_plain_pixels_follow_the_descriptor(tool, saved, samples, texel, expected):
    got = tool.read(saved(ktx2(1, 1, texel, samples=samples, transfer=files.LINEAR)))
    assert_allclose(got[0, 0], expected, rtol=1e-6)


def test_every_half_float(tool, saved):
    halves = np.arange(65536, dtype="<u2").view("<f2").reshape(128, 128, 4)
    assert_array_equal(tool.read(saved(dds(128, 128, halves.tobytes(), 10))), halves.astype("f4"))


@pytest.mark.parametrize("code, dxgi, model, channel", [
    (b"DXT1", 71, files.BC1, 1), (b"DXT3", 74, files.BC2, 15), (b"DXT5", 78, files.BC3, 15),
    (b"ATI1", 80, files.BC4, 0), (b"ATI2", 83, files.BC5, 0), (98, 99, files.BC7, 0)])
def test_random_blocks_are_as_pil_reads_them(tool, saved, code, dxgi, model, channel):
    blocks = np.frombuffer(scrambled(64 * 64 * 16), np.uint8).reshape(-1, 16).copy()
    if model == files.BC7:  # each mode as often as another
        blocks[:, 0] = (blocks[:, 0] | 1) << np.arange(len(blocks)) % 8
    expected = pil_read(saved(dds(255, 253, blocks, code)))
    for content in (dds(255, 253, blocks, code), dds(255, 253, blocks, dxgi),
                    ktx2(255, 253, blocks.tobytes(), model, [(0, 64, channel)])):
        assert_array_equal(tool.read(saved(content)), expected)


def test_signed_blocks_map_minus_one_to_one_onto_a_byte(tool, saved):
    block = struct.pack("<2bH4x", 127, -127, 1 << 3 | 2 << 6)  # each end, then a seventh of the way
    pixels, format = tool.read_with_format(saved(dds(3, 1, block, b"BC4S")), DATA)
    assert format == R8
    assert_allclose(pixels[0].astype(int), [255, 0, 255 * 6 / 7], atol=1)


def test_bc1_is_opaque_if_ktx2_says_so(tool, saved):
    clear = bytes(4) + b"\xff" * 4
    assert [tool.read(saved(ktx2(4, 4, clear, files.BC1, [(0, 64, channel)])))[0, 0, 3]
            for channel in (0, 1)] == [255, 0]


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_dds_from_pil(tool, saved, mode):
    assert_array_equal(tool.read(saved(pil_bytes(PIXELS, "DDS", mode))),
                       pil_read(saved(pil_bytes(PIXELS, "PNG", mode))))


@pytest.mark.parametrize("content, expected", [
    (dds(1, 1, [1, 2, 3, 4], 87), [3, 2, 1, 4]), (dds(1, 1, [1, 2, 3, 4], 88), [3, 2, 1, 255]),
    (dds(1, 1, [9], flags=2, bits=8, masks=(0, 0, 0, 255)), [255, 255, 255, 9]),
    (dds(1, 1, [9], flags=0x20000, bits=8, masks=[0xff000000] * 4), [9, 9, 9, 255]),
    (dds(1, 1, [9, 7], flags=0x20001, bits=16, masks=(255, 255, 255, 0xff00)), [9, 9, 9, 7]),
    (dds(1, 1, [0x1f, 0], flags=0x40, bits=16, masks=(0xf800, 0x7e0, 0x1f, 0)), [0, 0, 255, 255]),
    (dds(1, 1, struct.pack("<f", -2.5), struct.pack("<I", 114)), [-2.5, -2.5, -2.5, 1]),
    (dds(1, 1, [7, 7] + [0] * 6 + [0xe0, 0x07] + [0] * 6, b"RXGB"), [7, 255, 0, 255]),
    (dds(1, 1, [10, 20, 51, 51], 28, alpha_mode=2), [50, 100, 255, 51]),
    (ktx2(1, 1, bytes([10, 20, 51, 51]), flags=1), [50, 100, 255, 51]),
], ids=range(10))
def test_channel_orders_and_premultiplied_alpha(tool, saved, content, expected):
    assert tool.read(saved(content))[0, 0].tolist() == expected


def test_truncation(tool, saved):
    for content in (dds(5, 5, scrambled(32), b"DXT1"), dds(7, 5, PLAIN, 28), random_etc1s()[0],
                    uastc(4, 4, scrambled(16), scheme=files.ZSTANDARD)):
        assert_every_cut_is_refused(tool, saved(content))


@pytest.mark.parametrize("content, status, cause", [
    (ktx2(4, 4, bytes(16), files.ASTC, [(0, 128, 0)]), UNSUPPORTED, "KTX2 in ASTC .* use ETC1S"),
    (ktx2(1, 1, bytes(24), faces=6), UNSUPPORTED, "cube map"),
    (ktx2(1, 1, bytes(4), scheme=9), UNSUPPORTED, "scheme 9"),
    (ktx2(1, 1, bytes(4), transfer=10), UNSUPPORTED, "transfer function"),
    (ktx2(1, 1, bytes(4), keys={"KTXswizzle": "xyzw"}), FILE, "KTXswizzle"),
    (ktx2(7, 5, PLAIN, scheme=files.ZLIB)[:-4] + bytes(4), FILE, "zlib data"),
    (random_etc1s()[0][:-30] + bytes(30), FILE, "ETC1S blocks"),
    (ktx2(70000, 1, bytes(4)), LIMIT, "too large"),
    (dds(70000, 1, bytes(4), 28), LIMIT, "too large"),
    (dds(4, 4, bytes(16), 95), UNSUPPORTED, "BC6H"),
    (dds(4, 4, bytes(48), b"DXT1", caps=0xfe00), UNSUPPORTED, "cube map"),
    (dds(1, 1, bytes(1025), flags=0x20, bits=8), UNSUPPORTED, "palette"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_causes_are_named(tool, saved, content, status, cause):
    assert_refused(tool, saved(content), status, cause)
