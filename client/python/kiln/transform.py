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


def opencv_camera(*, rvec: ArrayLike | None = None, rotation: ArrayLike | None = None,
                  tvec: ArrayLike | None = None, world_to_camera: ArrayLike | None = None,
                  camera_to_world: ArrayLike | None = None) -> NDArray[np.float64]:
    """A View's camera, from one that looks along +Z with y down. Give `tvec` with `rvec`, as cv2.solvePnP
    does, or with a 3x3 `rotation`; or give one of the matrices, 4x4 or 3x4. Stacks give a stack."""
    ways = sum(way is not None for way in (rvec, rotation, world_to_camera, camera_to_world))
    if ways != 1 or (tvec is None) != (rvec is None and rotation is None):
        raise InvalidError("give rvec and tvec, or rotation and tvec, or world_to_camera, or camera_to_world")
    if tvec is not None:
        world_to_camera = _extrinsics(_rotations(rvec) if rotation is None else np.asarray(rotation, float),
                                      _vectors("tvec", tvec))
    pose = _pose(np.asarray(world_to_camera if camera_to_world is None else camera_to_world, float))
    camera: NDArray[Any] = (np.linalg.inv(pose) if camera_to_world is None else pose) * (1, -1, -1, 1)
    return camera


def _extrinsics(turns: NDArray[Any], moves: NDArray[Any]) -> NDArray[Any]:
    if turns.shape[-2:] != (3, 3):
        raise InvalidError(f"rotation is a 3x3 matrix, not the shape {turns.shape}; give a vector as rvec")
    stacks = turns.shape[:-2], moves.shape[:-1]
    if stacks[0] != stacks[1] and turns.size != 9 and moves.size != 3:
        raise InvalidError(f"the rotations are stacked as {stacks[0]}, and tvec as {stacks[1]}; "
                           "stack them alike, or give just one of either")
    rows = np.empty((*np.broadcast_shapes(*stacks), 3, 4))
    rows[..., :3], rows[..., 3] = turns, moves
    return rows


def _pose(rows: NDArray[Any]) -> NDArray[Any]:
    if rows.shape[-2:] not in ((3, 4), (4, 4)):
        raise InvalidError(f"a pose is a 4x4 or a 3x4 matrix, not the shape {rows.shape}")
    pose = np.broadcast_to(np.eye(4), (*rows.shape[:-2], 4, 4)).copy()
    pose[..., :rows.shape[-2], :] = rows
    if not np.allclose(pose[..., 3, :], (0, 0, 0, 1), atol=1e-5):
        raise InvalidError("a pose has its translation in its last column; is it transposed?")
    if not _are_rotations(pose[..., :3, :3]):
        raise InvalidError("a pose only turns and moves, but this one scales, shears or mirrors; "
                           "if it is K @ [R|t], give K as the view's intrinsics, and [R|t] here")
    return pose


def _are_rotations(matrices: NDArray[Any]) -> bool:
    """Even if they were rounded to three decimals."""
    return bool(np.allclose(matrices @ matrices.swapaxes(-1, -2), np.eye(3), atol=5e-3)
                and (np.linalg.det(matrices) > 0).all())


def _vectors(name: str, given: ArrayLike | None) -> NDArray[Any]:
    """OpenCV's are columns."""
    vectors = np.asarray(given, float)
    vectors = vectors[..., 0] if vectors.shape[-2:] == (3, 1) else vectors
    if vectors.shape[-1:] != (3,):
        raise InvalidError(f"{name} has 3 numbers, not the shape {vectors.shape}")
    return vectors


def _rotations(rvec: ArrayLike | None) -> NDArray[Any]:
    """Rodrigues' formula. Each vector is an axis, and as long as the angle."""
    given = np.asarray(rvec, float)
    if given.shape[-2:] == (3, 3) and _are_rotations(given):
        raise InvalidError("rvec is a rotation matrix; give it as rotation=, or three vectors as (3, 3, 1)")
    vectors = _vectors("rvec", given)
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
