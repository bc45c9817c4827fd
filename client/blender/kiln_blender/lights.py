"""Blender's lights as Kiln's, at the strength that Cycles gives them."""
import math
from typing import Any

import numpy as np

import kiln

from .basics import VERSION, Y_UP

CANDELAS_PER_WATT = {"POINT": 1 / (4 * math.pi), "SPOT": 1 / (4 * math.pi),
                     "AREA": 1 / math.pi if VERSION >= (4, 0) else 1 / 4}
AREA_INNER_DEG = 30  # a spot that fades from here to 90 degrees is near to a panel's cosine


def convert(light: Any, matrix: Any) -> kiln.Light:
    world = Y_UP @ np.array(matrix)
    made = kiln.Light("directional" if light.type == "SUN" else "point" if light.type == "POINT" else "spot",
                      flags=["literal"] + ["shadows"] * light.use_shadow,
                      position=None if light.type == "SUN" else world[:3, 3], direction=-world[:3, 2],
                      color=light.color[:],
                      intensity=max(light.energy, 0) * CANDELAS_PER_WATT.get(light.type, 1))
    if light.type == "SPOT":
        edge = math.cos(light.spot_size / 2)
        made.outer_deg = min(math.degrees(light.spot_size / 2), 90)
        made.inner_deg = 0.999 * math.degrees(math.acos(min(edge + (1 - edge) * light.spot_blend, 1)))
    if light.type == "AREA":
        made.inner_deg, made.outer_deg = AREA_INNER_DEG, 90
    if light.type != "SUN" and light.use_custom_distance:
        made.range_m = light.cutoff_distance
    return made
