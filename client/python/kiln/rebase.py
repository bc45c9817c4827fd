"""A far model is drawn about a point near it, so whatever is drawn with it is measured from there too."""
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .c.structs import Entity, Light, Line, Sprite

POINTS = {Light: ("position",), Sprite: ("position", "end"), Line: ("start", "end")}


def measured_from(origin: NDArray[Any], record: Any) -> Any:
    """A copy of a frame's record, or of a batch of them, if it has a place."""
    if type(record) not in (Entity, *POINTS):
        return record
    copy = record._over(record._array.copy(), record._kept)
    for name in POINTS.get(type(record), ()):
        points = copy._array[name]
        is_placed = points.any(-1, keepdims=True) if type(record) is Light else True  # a sun has no position
        points -= origin * is_placed
    if type(record) is Entity:
        matrices = copy.transform
        matrices[~matrices.any((-2, -1))] = np.eye(4)
        matrices[..., :3, 3] -= origin * (copy._array["parent"] == 0)[..., None]
    return copy
