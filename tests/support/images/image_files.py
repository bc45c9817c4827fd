"""Builds, from their specifications, the kinds of file that neither PIL nor OpenCV writes."""
import struct
import zlib

import numpy as np

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def png(width, height, depth, color_type, rows, interlace=0, extra=(), filters=None):
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlace)
    data = zlib.compress(b"".join(bytes([kind]) + row for kind, row in zip(filters or [0] * len(rows), rows)))
    chunks = [(b"IHDR", header), *extra, (b"IDAT", data), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks)


def interlaced_png(rgba):
    rows = [row.tobytes() for x, y, dx, dy in ADAM7 for row in rgba[y::dy, x::dx] if row.size]
    return png(rgba.shape[1], rgba.shape[0], 8, 6, rows, interlace=1)


def radiance(resolution, pixels, lines=("#?RADIANCE", "FORMAT=32-bit_rle_rgbe"), newline="\n"):
    return newline.join([*lines, "", resolution, ""]).encode() + bytes(pixels)


def exr(channels, origin=(0, 0), claimed_size=None, display=None, extra=()):
    """An uncompressed scanline file, from a dict of planes. The smaller ones are subsampled."""
    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(channels)
    height, width = max(plane.shape for plane in channels.values())
    step = {name: height // len(channels[name]) for name in names}
    size = claimed_size or (width, height)
    window = struct.pack("<4i", *origin, origin[0] + size[0] - 1, origin[1] + size[1] - 1)
    listed = b"".join(f"{name}\0".encode() + struct.pack("<4i", 2, 0, step[name], step[name])
                      for name in names)
    header = b"".join([
        b"v/1\x01\x02\0\0\0", attribute("channels", "chlist", listed + b"\0"),
        attribute("compression", "compression", b"\0"), attribute("dataWindow", "box2i", window),
        attribute("displayWindow", "box2i", window if display is None else struct.pack("<4i", *display)),
        attribute("lineOrder", "lineOrder", b"\0"), *(attribute(*more) for more in extra),
        attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
        attribute("screenWindowCenter", "v2f", bytes(8)),
        attribute("screenWindowWidth", "float", struct.pack("<f", 1)), b"\0"])
    rows = [b"".join(channels[name][y // step[name]].astype("<f4").tobytes()
                     for name in names if y % step[name] == 0) for y in range(height)]
    chunks = [struct.pack("<2i", origin[1] + y, len(row)) + row for y, row in enumerate(rows)]
    offsets = np.cumsum([len(header) + 8 * height, *map(len, chunks[:-1])])
    return header + offsets.astype("<u8").tobytes() + b"".join(chunks)


def tiled_tiff(rgba):
    """One tile of 16x16 for each plane, which the picture must fit in."""
    height, width, _ = rgba.shape
    tiles = np.pad(rgba, ((0, 16 - height), (0, 16 - width), (0, 0))).transpose(2, 0, 1).tobytes()
    lists = struct.pack("<8I", *range(40, 40 + 1024, 256), *[256] * 4)
    tags = [(256, 1, width), (257, 1, height), (258, 1, 8), (262, 1, 2), (277, 1, 4), (284, 1, 2),
            (322, 1, 16), (323, 1, 16), (324, 4, 8), (325, 4, 24), (338, 1, 2)]
    directory = b"".join(struct.pack("<2H2I", tag, 4, count, value) for tag, count, value in tags)
    return struct.pack("<4sI1056sH", b"II*", 1064, lists + tiles, len(tags)) + directory + bytes(4)


def psd(rgb):
    header = struct.pack(">4sH6xHIIHH12xH", b"8BPS", 1, 3, rgb.shape[0], rgb.shape[1], 8, 3, 0)
    return header + rgb.transpose(2, 0, 1).tobytes()
