"""Dispersion, by the formula of KHR_materials_dispersion and Snell's law."""
import numpy as np
import pytest

from optics import facing, wall
from shapes import rotate, translate

TILT, THICKNESS, IOR = np.radians(40), 0.8, 1.6


def shifts(client, **glass):
    """How far along x each channel looks behind a tilted slab, as read from a ramp there."""
    ramp = np.repeat((np.arange(64) + 0.5) / 64, 3).reshape(1, 64, 3)
    scenes = [[wall(client, translate(0, 0, -4), shading="unlit", **fields),
               wall(client, rotate(np.degrees(TILT), (0, 1, 0)), transmission=1, ior=IOR,
                    thickness=THICKNESS, **glass)]
              for fields in (dict(base_color_map=client.texture(ramp)), {})]
    seen, whole = (facing(65).light(client, scene)[32, 32] for scene in scenes)
    return seen / whole * 2 - 1


@pytest.mark.parametrize("dispersion", [0, 8, 100])
def test_each_channel_bends_by_its_own_index(client, dispersion):
    half_spread = (IOR - 1) * 0.025 * dispersion
    indices = np.maximum(IOR + np.array([-1, 0, 1]) * half_spread, 1)
    expected = -THICKNESS * np.sin(TILT - np.arcsin(np.sin(TILT) / indices))
    np.testing.assert_allclose(shifts(client, dispersion=dispersion), expected, atol=0.003)
