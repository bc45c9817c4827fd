"""Animated models for the tests, and where their vertices belong by glTF's formulas, in float64."""
import numpy as np

from wire import columns


def rotation(q):
    x, y, z, w = np.asarray(q, float) / np.linalg.norm(q)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def about(axis, degrees):
    """A quaternion."""
    half = np.radians(degrees) / 2
    return [*(np.asarray(axis) / np.linalg.norm(axis) * np.sin(half)), np.cos(half)]


def trs(translation=(0, 0, 0), turn=(0, 0, 0, 1), scale=(1, 1, 1)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation(turn) * scale, translation
    return matrix


def skin(positions, matrices, bones, weights):
    shares = weights / weights.sum(1, keepdims=True)
    blends = np.einsum("vi,vijk->vjk", shares, np.asarray(matrices)[bones])
    return np.einsum("vjk,vk->vj", blends[:, :3, :3], positions) + blends[:, :3, 3], blends[:, :3, :3]


def animated(client, parts, channels=(), bones=(), **fields):
    """A model. A channel has its `times` and `values` themselves, and a bone its matrix."""
    keys, rows = [], []
    for channel in channels:
        times, values = np.ravel(channel["times"]), np.ravel(channel["values"])
        rows.append(dict(dict(clip=1), **channel | dict(key_count=len(times), times=len(keys),
                                                        values=len(keys) + len(times))))
        keys += [*times, *values]
    bones = [dict(node=node, inverse_bind=columns(matrix)) for node, matrix in bones]
    return client.change("model", fields.pop("handle", None), [np.float32(keys).tobytes()], parts=parts,
                         channels=rows, bones=bones, keys=0, **fields)
