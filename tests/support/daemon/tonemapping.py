"""What the tone-mapping tests share: the daemon in the reference's shape, HDR images, and comparisons."""
import numpy as np
import pytest

from tonemap_reference import OPERATORS, Reference

every_operator = pytest.mark.parametrize("operator", OPERATORS)


class Mapper:
    """One target of the daemon, which takes its size from each image."""

    def __init__(self, client, **settings):
        self.client = client
        self.target = client.target(1, 1, **settings)

    def set(self, **settings):
        self.client.set(self.target, **settings)

    def map(self, image, time=None, reset=False, outputs="color display stats", **view):
        client = self.client
        with client.pipelined():
            client.target(image.shape[1], image.shape[0], handle=self.target)
            texture = client.texture(image, flags=["no_mipmaps"])
            request = client.submit(self.target, outputs=outputs, time=time, image=texture,
                                    flags="reset_adaptation" * reset, **{"background": "transparent", **view})
            client.destroy(texture)
        return client.wait(request)

    def overflow(self, image):
        self.set(debug_view="overflow")
        overflow = self.map(image).display[..., :3]
        self.set(debug_view="none")
        return overflow


class Pair:
    """The daemon and the reference, told the same things and held to the same answers."""

    def __init__(self, client, **settings):
        self.daemon, self.reference = Mapper(client, **settings), Reference(**settings)

    def set(self, **settings):
        self.daemon.set(**settings)
        self.reference.set(**settings)

    def check(self, image, **when):
        actual, expected = self.daemon.map(image, **when), self.reference.map(image, **when)
        case = f"{image.shape[1]}x{image.shape[0]}, {when}, {self.reference.s}"
        assert np.isfinite(actual.display).all(), case
        assert vars(actual.stats) == pytest.approx(dict(vars(expected.stats), view=0), rel=1e-3, abs=0), case
        assert_bytes_agree(actual.color, expected.color, case)
        return actual


def assert_bytes_agree(actual, expected, case=""):
    wrong = np.abs(actual.astype(int) - expected) > 1
    if wrong.mean() > 0.001:
        y, x, _ = np.argwhere(wrong)[0]
        pytest.fail(f"{wrong.sum()} bytes of {wrong.size} are off by more than 1; "
                    f"pixel ({x}, {y}) is {actual[y, x]}, not {expected[y, x]}. {case}")


def opaque(rgb):
    rgb = np.asarray(rgb, "f4")
    return np.dstack([np.broadcast_to(np.atleast_3d(rgb), (*rgb.shape[:2], 3)), np.ones(rgb.shape[:2], "f4")])


def grey(level, width=3, height=2):
    return opaque(np.full((height, width), level))


def noise(width, height, seed=0):
    """Every pixel has a colour of its own, over some twenty stops."""
    rng = np.random.default_rng([seed, width, height])
    return opaque(2 ** rng.normal(-2, 3, (height, width, 1)) * rng.random((height, width, 3)))


def room(width, height, seed=0):
    """A dim gradient with a bright window, small lamps and a black patch, none of them centred."""
    rng = np.random.default_rng([seed, width, height])
    y, x = np.mgrid[0:1:height * 1j, 0:1:width * 1j]
    rgb = 2 ** (4 * x + 2 * y - 8)[..., None] * rng.uniform(0.5, 1, (height, width, 3))
    rgb[(x > 0.55) & (x < 0.9) & (y < 0.4)] *= (60, 90, 150)
    rgb[(x > 0.1) & (x < 0.25) & (y > 0.7)] = 0
    rgb[rng.integers(height, size=4), rng.integers(width, size=4)] = rng.uniform(0, 900, (4, 3))
    return opaque(rgb)


def cutout(width, height, seed=0):
    """The room, with opaque, partly covered, barely covered and empty pixels."""
    image = room(width, height, seed)
    rng = np.random.default_rng([seed, height, width])
    image[..., 3] = np.clip(rng.uniform(-0.3, 1.5, (height, width)), 0, 1)
    image[rng.random((height, width)) < 0.05, 3] = 1 / 2000
    image[height // 2 + 1:, width // 2 + 1:, 3] = 0
    return image


def hostile(width, height, seed=0):
    """Noise in which a tenth of the values, alpha included, are no colour at all."""
    image = noise(width, height, seed)
    rng = np.random.default_rng([seed, height, width])
    spoilt = rng.random(image.shape) < 0.1
    image[spoilt] = rng.choice([np.nan, np.inf, -np.inf, -3, 0, 1e-20, 65505, 1e9, 3e38], spoilt.sum())
    return image
