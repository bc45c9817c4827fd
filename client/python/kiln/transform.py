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


def opencv_camera(*, rvec: ArrayLike | None = None, tvec: ArrayLike | None = None,
                  world_to_camera: ArrayLike | None = None,
                  camera_to_world: ArrayLike | None = None) -> NDArray[np.float64]:
    """A View's camera, from one that looks along +Z with y down. Give `rvec` and `tvec` as cv2.solvePnP does,
    though the first may be a 3x3 matrix; or one of the matrices, 4x4 or 3x4. Stacks give a stack."""
    given = [part is not None for part in (rvec, tvec, world_to_camera, camera_to_world)]
    if given == [True, True, False, False]:
        moves = _vectors("tvec", tvec)
        turns = np.asarray(rvec, float)
        turns = turns if turns.shape == (*moves.shape, 3) else _rotations(_vectors("rvec", rvec))
        if turns.shape[:-1] != moves.shape:
            raise InvalidError(f"rvec has {turns.size // 9}, and tvec {moves.size // 3}; give as many")
        world_to_camera = np.concatenate([turns, moves[..., None]], -1)
    elif any(given[:2]) or sum(given) != 1:
        raise InvalidError("give rvec and tvec, or world_to_camera, or camera_to_world")
    rows = np.asarray(world_to_camera if camera_to_world is None else camera_to_world, float)
    if rows.shape[-2:] not in ((3, 4), (4, 4)):
        raise InvalidError(f"a pose is a 4x4 or a 3x4 matrix, not the shape {rows.shape}")
    pose = np.broadcast_to(np.eye(4), (*rows.shape[:-2], 4, 4)).copy()
    pose[..., :rows.shape[-2], :] = rows
    if not np.allclose(pose[..., 3, :], (0, 0, 0, 1), atol=1e-5) or not (np.linalg.det(pose) > 0).all():
        raise InvalidError("a pose is a rotation, with the translation in its last column; is it transposed?")
    camera: NDArray[np.float64] = (np.linalg.inv(pose) if camera_to_world is None else pose) * (1, -1, -1, 1)
    return camera


def _vectors(name: str, given: ArrayLike | None) -> NDArray[Any]:
    """OpenCV's are columns."""
    vectors = np.asarray(given, float)
    vectors = vectors[..., 0] if vectors.shape[-2:] == (3, 1) else vectors
    if vectors.shape[-1:] != (3,):
        raise InvalidError(f"{name} has 3 numbers, not the shape {vectors.shape}")
    return vectors


def _rotations(vectors: NDArray[Any]) -> NDArray[Any]:
    """Rodrigues' formula. Each vector is an axis, and as long as the angle."""
    angles = np.linalg.norm(vectors, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), vectors[..., None, :])
    turns: NDArray[Any] = (np.eye(3) + np.sinc(angles / np.pi) * cross
                           + np.sinc(angles / (2 * np.pi)) ** 2 / 2 * (cross @ cross))
    return turns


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
