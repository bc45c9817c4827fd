"""Builds KTX2 and DDS files from their specifications."""
import hashlib
import struct
import subprocess
import zlib

import numpy as np

RGBSDA, BC1, BC2, BC3, BC4, BC5, BC6H, BC7, ASTC, ETC1S, UASTC = 1, *range(128, 135), 162, 163, 166
LINEAR, SRGB = 1, 2
BASIS_LZ, ZSTANDARD, ZLIB = 1, 2, 3
SIGNED, FLOAT = 0x40, 0x80
RGBA8 = [(0, 8, 0), (8, 8, 1), (16, 8, 2), (24, 8, 15)]


def scrambled(size, seed=""):
    """Bytes that are the same with any version of numpy."""
    return hashlib.shake_128(str(seed).encode()).digest(size)


def ktx2(width, height, level, model=RGBSDA, samples=RGBA8, transfer=SRGB, flags=0, scheme=0, keys=None,
         global_data=b"", faces=1, layers=0):
    """A sample is its offset and length in bits, and its channel."""
    block = model != RGBSDA
    described = struct.pack("<IHH8B8B", 0, 2, 24 + 16 * len(samples), model, 1, transfer, flags,
                            3 * block, 3 * block, 0, 0, 16 * (model == UASTC), *bytes(7))
    described += b"".join(struct.pack("<HBB8xI", offset, bits - 1, channel, 255)
                          for offset, bits, channel in samples)
    described = struct.pack("<I", 4 + len(described)) + described
    entries = [f"{key}\0{value}\0".encode() for key, value in (keys or {}).items()]
    listed = b"".join(struct.pack("<I", len(entry)) + entry + bytes(-len(entry) % 4) for entry in entries)
    stored = zlib.compress(level) if scheme == ZLIB else level if scheme != ZSTANDARD else \
        subprocess.run(["zstd", "-c"], input=level, capture_output=True, check=True).stdout
    keys_at = 104 + len(described)
    global_at = keys_at + len(listed)
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack(
        "<13I5Q", 0, 1, width, height, 0, layers, faces, 1, scheme, 104, len(described),
        keys_at * bool(listed), len(listed), global_at * bool(global_data), len(global_data),
        global_at + len(global_data), len(stored), len(level) * (scheme != BASIS_LZ)
    ) + described + listed + global_data + stored


def solid_uastc(rgba):
    return (0x17 | int.from_bytes(bytes(rgba), "little") << 5).to_bytes(16, "little")


def uastc(width, height, blocks, channel=3, **options):
    return ktx2(width, height, blocks, UASTC, [(0, 128, channel)], **options)


class Bits:
    """Every Huffman table that it writes gives all its symbols the same length."""

    def __init__(self):
        self.bits = []

    def put(self, value, count):
        self.bits += [int(value) >> i & 1 for i in range(count)]

    def code(self, symbol, count):
        self.bits += [int(symbol) >> i & 1 for i in reversed(range(count))]

    def table(self, count):
        """Of 2 ** count symbols. Its lengths are in a code of one bit: `count` itself, or a long repeat."""
        self.put(2 ** count, 14)
        self.put(21, 5)
        for symbol in (17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16):
            self.put(symbol in (count, 20), 3)
        left = 2 ** count
        while left:
            run = min(left, 134) if 7 <= left < 2 ** count else 1
            self.put(run > 1, 1)
            self.put(run - 7, 7 * (run > 1))
            left -= run

    def __bytes__(self):
        return np.packbits(self.bits, bitorder="little").tobytes()


def etc1s(colors, intensities, selectors, slices, channels=(0, 15), size=None, **options):
    """Entry i of both codebooks is colors[i], intensities[i] and selectors[i], which is 4x4. There are 16. A
    slice gives each block's entry, and has even sides."""
    endpoints, rows, tables = Bits(), Bits(), Bits()
    for count in (5, 5, 5, 3):
        endpoints.table(count)
    endpoints.put(0, 1)
    for step in np.diff(np.c_[intensities, colors], axis=0, prepend=[[0, 16, 16, 16]]):
        for value, count in zip(step, (3, 5, 5, 5)):
            endpoints.code(value % 2 ** count, count)
    rows.put(0b100, 3)
    for value in np.ravel(selectors):
        rows.put(value, 2)
    for count in (9, 4, 5, 6):  # with room for the symbols of runs and of the history, which a fuzzer finds
        tables.table(count)
    tables.put(12, 13)
    streams = []
    for entries in slices:
        stream, last = Bits(), 0
        for (y, x), entry in np.ndenumerate(entries):
            stream.code(0xff, 9 * (x % 2 == y % 2 == 0))  # all four blocks give a delta
            stream.code((entry - last) % 16, 4)
            stream.code(last := entry, 5)
        streams.append(bytes(stream))
    books = [bytes(endpoints), bytes(rows), bytes(tables)]
    color, alpha = [*map(len, streams), 0][:2]
    global_data = struct.pack("<2H9I", 16, 16, *map(len, books), 0, 0, 0, color, color * bool(alpha), alpha)
    height, width = size or np.multiply(4, slices[0].shape)
    return ktx2(width, height, b"".join(streams), ETC1S,
                [(64 * i, 64, channel) for i, channel in enumerate(channels[:len(slices)])], scheme=BASIS_LZ,
                global_data=global_data + b"".join(books), **options)


def random_etc1s(slice_count=2, seed=0, **options):
    """A file of 13x21 pixels, and what each slice holds by ETC1's formula."""
    random = np.random.default_rng(seed)
    colors, selectors = random.integers(0, 32, (16, 3)), random.integers(0, 4, (16, 4, 4))
    intensities, slices = np.arange(16) % 8, random.integers(0, 16, (slice_count, 4, 6))
    steps = np.array([[-b, -a, a, b] for a, b in zip((2, 5, 9, 13, 18, 24, 33, 47),
                                                     (8, 17, 29, 42, 60, 80, 106, 183))])
    blocks = (colors << 3 | colors >> 2)[:, None, None] + steps[intensities[:, None, None], selectors, None]
    pictures = blocks.clip(0, 255)[slices].transpose(0, 1, 3, 2, 4, 5).reshape(-1, 16, 24, 3)
    return etc1s(colors, intensities, selectors, slices, size=(13, 21), **options), pictures[:, :13, :21]


def dds(width, height, data, code=None, flags=4, bits=0, masks=(0, 0, 0, 0), alpha_mode=0, caps=0):
    """`code` is a FourCC, or the number of a DXGI format."""
    is_dx10 = isinstance(code, int)
    header = struct.pack("<4s7I44x2I4s5I5I", b"DDS ", 124, 0x1007, height, width, 0, 0, 0, 32, flags,
                         b"DX10" if is_dx10 else code or b"", bits, *masks, 0x1000, caps, 0, 0, 0)
    return header + (struct.pack("<5I", code, 3, 0, 1, alpha_mode) if is_dx10 else b"") + bytes(data)
