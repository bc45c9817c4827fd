"""A camera or a viewport as the fields of a kiln.View.

Both start from Blender's projection matrix, which has the sensor's fit, the shift and the zoom in it."""
import math
from typing import Any

import numpy as np

from .basics import Y_UP, Array


def of_object(camera: Any, depsgraph: Any, size: tuple[int, int]) -> dict[str, Any]:
    render = depsgraph.scene_eval.render
    projection = camera.calc_matrix_camera(depsgraph, x=size[0], y=size[1], scale_x=render.pixel_aspect_x,
                                           scale_y=render.pixel_aspect_y)
    return _fields(np.array(camera.matrix_world.normalized()), np.array(projection), size)


def of_viewport(region_data: Any, size: tuple[int, int]) -> dict[str, Any]:
    return _fields(np.linalg.inv(region_data.view_matrix), np.array(region_data.window_matrix), size)


def centred(fields: dict[str, Any], height: int) -> dict[str, Any]:
    """For a viewer whose window has another size, which intrinsics would not fit."""
    if "intrinsics" not in fields:
        return fields
    return {"camera": fields["camera"],
            "fov_y_deg": math.degrees(2 * math.atan(height / 2 / fields["intrinsics"][1]))}


def _fields(pose: Array, p: Array, size: tuple[int, int]) -> dict[str, Any]:
    return _orthographic(Y_UP @ pose, p) if p[3, 3] else _perspective(Y_UP @ pose, p, *size)


def _perspective(pose: Array, p: Array, width: int, height: int) -> dict[str, Any]:
    return {"projection": "intrinsics", "camera": pose.tolist(),
            "intrinsics": (p[0, 0] * width / 2, p[1, 1] * height / 2,
                           (1 - p[0, 2]) * width / 2 - 0.5, (1 + p[1, 2]) * height / 2 - 0.5),
            "near_m": p[2, 3] / (p[2, 2] - 1), "far_m": p[2, 3] / (p[2, 2] + 1) if p[2, 2] < -1 else 0}


def _orthographic(pose: Array, p: Array) -> dict[str, Any]:
    near, far = (p[2, 3] + 1) / p[2, 2], (p[2, 3] - 1) / p[2, 2]
    back = max(-near, 0)  # a viewport also sees what is behind it
    pose[:, 3] = pose @ (-p[0, 3] / p[0, 0], -p[1, 3] / p[1, 1], back, 1)
    return {"projection": "orthographic", "camera": pose.tolist(), "height_m": 2 / p[1, 1],
            "near_m": near + back, "far_m": far + back}
