"""Runs image_tool.c, with pictures as numpy arrays, and makes seeded pictures for the tests."""
import subprocess

import numpy as np

SRGBA8, RGBA8, R8, RGBA32F, RGB32F, R32F, R32U = range(7)
LAYOUTS = [(np.uint8, (4,)), (np.uint8, (4,)), (np.uint8, ()), (np.float32, (4,)), (np.float32, (3,)),
           (np.float32, ()), (np.uint32, ())]
INVALID, LIMIT, FILE, UNSUPPORTED = 1, 3, 5, 6
FAILED = 100
DATA = 1

# Height and width: one pixel, a column, odd sides, and rows longer than any format's longest run.
SIZES = [(1, 1), (5, 1), (7, 13), (18, 302)]


class Refused(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


class ImageTool:
    def __init__(self, build):
        self.program = build / "tests" / "bin" / "image-tool"

    def run(self, *args, **options):
        done = subprocess.run([self.program, *map(str, args)], capture_output=True, timeout=20, **options)
        if done.returncode > FAILED:
            raise Refused(done.returncode - FAILED, done.stderr.decode(errors="replace"))
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    def read_with_format(self, path, flags=0, *layer):
        header, pixels = self.run("read", path, flags, *layer).split(b"\n", 1)
        width, height, format = map(int, header.split())
        dtype, channels = LAYOUTS[format]
        return np.frombuffer(pixels, dtype).reshape(height, width, *channels), format

    def read(self, path, flags=0, *layer):
        return self.read_with_format(path, flags, *layer)[0]

    def write(self, path, pixels, **options):
        format = LAYOUTS.index((pixels.dtype, pixels.shape[2:]))
        self.run("write", path, pixels.shape[1], pixels.shape[0], format, input=pixels.tobytes(), **options)
        return path


def noise(size, format, seed=0):
    """Random pixels with a flat patch, so that run-length coders make both runs and literals."""
    dtype, channels = LAYOUTS[format]
    random = np.random.default_rng(seed)
    shape = size + channels
    if dtype == np.float32:
        pixels = np.exp2(random.uniform(-12, 12, shape)).astype(dtype)
        if format == RGBA32F:
            pixels[..., 3] = 1
    else:
        pixels = random.integers(0, 256 if dtype == np.uint8 else 65536, shape, dtype)
    pixels[size[0] // 2:, size[1] // 3:] = pixels[-1, -1]
    return pixels


def gradient(size):
    """Smooth opaque colour, which lossy formats keep well."""
    y, x = np.indices(size)
    return np.dstack([40 + x // 2, 200 - y * 2, 90 + x // 3 + y, np.full(size, 255)]).astype(np.uint8)


def as_rgba(pixels):
    """Grey or RGB, made opaque RGBA."""
    rgb = np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels
    opaque = np.full(pixels.shape[:2], 255 if pixels.dtype == np.uint8 else 1, pixels.dtype)
    return np.dstack([rgb, opaque])[..., :4]
