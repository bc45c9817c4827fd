"""What every part of the add-on needs: axes, arrays, and resources that are kept while they are used."""
import hashlib
from typing import Any, Callable, Generic, Hashable, TypeVar

import bpy
import numpy as np
from numpy.typing import NDArray

from kiln.resources import Resource

Array = NDArray[Any]
R = TypeVar("R", bound=Resource)

VERSION: tuple[int, ...] = bpy.app.version

# From Blender's world, where +Z is up, to Kiln's. Meshes and cameras keep their own axes.
Y_UP = np.array([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)], np.float32)


def gather(items: Any, name: str, dtype: str, width: int = 1) -> Array:
    """A property of every item, a row each. Blender copies quickly only if the type is exactly its own."""
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def digest(*arrays: Array) -> bytes:
    hashed = hashlib.sha256()
    for array in arrays:
        hashed.update(repr(array.shape).encode())
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.digest()


class Store(Generic[R]):
    """Resources by a key that stands for their content, so that the same is never sent twice."""

    def __init__(self) -> None:
        self.held: dict[Hashable, R] = {}

    def get(self, key: Hashable, make: Callable[[], R]) -> R:
        if key not in self.held:
            self.held[key] = make()
        return self.held[key]

    def keep_only(self, used: set[R]) -> None:
        for key in [key for key, resource in self.held.items() if resource not in used]:
            self.held.pop(key).destroy()
