"""Scenes that several tests draw, and ways to compare pictures."""
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from shapes import look_at, quad, rotate, scale, sphere, translate
from wire import entity, light

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
BLACK = (0, 0, 0, 255)
SUN = light(direction=(-1, -2, -3), intensity=3)

# Sees x and y from -1 to 1 on a square target, and z from 10 down.
FLAT = dict(projection="orthographic", height_m=2, camera=translate(0, 0, 10))

both_paths = pytest.mark.parametrize("path", ["gpu", "cpu"])


def plain_target(client, side=32, **settings):
    """An unlit colour from 0 to 1 comes back from it as itself."""
    return client.target(side, side, tone_operator="linear", bloom_strength=0, **settings)


def paint(client, rgba, **fields):
    return client.material(shading="unlit", base_color=np.divide(rgba, 255), **fields)


def speckles(width, height, seed=0):
    pixels = np.random.default_rng(seed).integers(256, size=(height, width, 4), dtype=np.uint8)
    pixels[..., 3] = 255
    return pixels


def assert_same(actual, expected):
    """Two results hold the same bytes."""
    assert vars(actual.views[0]).keys() == vars(expected.views[0]).keys()
    for output, value in vars(expected.views[0]).items():
        assert_array_equal(getattr(actual, output), value, err_msg=output)


class Still:
    """A small scene with a bit of everything: lit, textured, blended, glowing and out of view."""

    def __init__(self, client, **settings):
        self.client = client
        self.mesh = client.mesh(**sphere(0.5, 12))
        self.texture = client.texture(speckles(16, 16))
        self.material = client.material(base_color_map=self.texture, roughness=0.4)
        self.model = client.model(self.mesh, self.material)
        self.glass = client.model(client.mesh(**quad()), paint(client, (0, 90, 255, 120), alpha_mode="blend"))
        self.lamp = client.model(self.mesh, client.material(emissive=(40, 20, 5)))
        self.target = client.target(64, 48, **settings)

    def entities(self, step=0):
        turn = rotate(11 * step, (0, 1, 0))
        ring = [entity(self.model, turn @ rotate(30 * n, (0, 1, 0)) @ translate(1 + n / 2, 0, 0), id=1 + n)
                for n in range(12)]
        return [*ring, entity(self.glass, turn), entity(self.lamp, translate(0, 1, 0) @ scale(0.3), id=99)]

    def submit(self, step=0, outputs="color depth ids stats", **fields):
        return self.client.submit(self.target, self.entities(step), [SUN], outputs, time=step / 30,
                                  camera=look_at((0, 2, 5)), **fields)

    def render(self, *args, **fields):
        return self.client.wait(self.submit(*args, **fields))
