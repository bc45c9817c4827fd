"""4x4 matrices, indexed [row, column] and applied as `matrix @ point`."""
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .c import functions as c
from .errors import InvalidError


def look_at(eye: ArrayLike, target: ArrayLike = (0, 0, 0), up: ArrayLike = (0, 1, 0)) -> NDArray[Any]:
    """A View's camera. It is in doubles if floats would move the eye by a millimetre, as in a survey."""
    camera: NDArray[Any] = c.look_at(eye, target, up)
    if np.abs(camera[:3, 3] - eye).max() > 1e-3:
        camera = c.look_at((0, 0, 0), np.subtract(target, eye), up).astype(float)
        camera[:3, 3] = eye
    return camera


def transform(translation: ArrayLike = (0, 0, 0), rotation: ArrayLike = (0, 0, 0, 1),
              scale: ArrayLike = 1) -> NDArray[np.float32]:
    """Scales, turns by a quaternion (x, y, z, w), and moves. Rows of these give an array of matrices."""
    moves, turns, scales = (np.atleast_1d(np.asarray(part, np.float32))
                            for part in (translation, rotation, scale))
    if moves.shape[-1] != 3 or turns.shape[-1] != 4 or scales.shape[-1] not in (1, 3):
        raise InvalidError("a translation has 3 numbers, a rotation 4, and a scale 1 or 3; these have "
                           f"{moves.shape[-1]}, {turns.shape[-1]} and {scales.shape[-1]}")
    length = np.linalg.norm(turns, axis=-1, keepdims=True)
    x, y, z, w = np.moveaxis(turns / np.where(length > 0, length, 1), -1, 0)
    rows = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    batch = np.broadcast_shapes(moves.shape[:-1], turns.shape[:-1], scales.shape[:-1])
    matrices = np.zeros((*batch, 4, 4), np.float32).swapaxes(-1, -2)  # by columns, as C copies fastest
    matrices[..., :3, :3] = np.moveaxis(np.array(rows), (0, 1), (-2, -1)) * scales[..., None, :]
    matrices[..., :3, 3] = moves
    matrices[..., 3, 3] = 1
    return matrices
