"""What a frame takes besides the C structs. Each stands for a call that has no struct of its own."""
import numpy as np
from numpy.typing import ArrayLike

from .c.colors import vertex_shares
from .c.structs import Span, Vertex
from .c.values import numbers
from .errors import InvalidError


class VisibilityMask:
    """The mask of the entities, groups, lights, sprites, lines, triangles and closed cells that follow."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __repr__(self) -> str:
        return f"kiln.VisibilityMask({self.bits:#b})"


class ClosedCells(Span):
    """Cells of the world that are shut off, as by a door."""
    __slots__ = ()


class Vertices:
    """What the Triangles or Triangles2D that follow are made from. A position is (x, y, z) in the world, or
    (x, y) in pixels. The colour is white unless it is given. The attributes can be changed in place."""

    def __init__(self, position: ArrayLike, indices: ArrayLike | None = None, *, uv: ArrayLike | None = None,
                 color: ArrayLike | None = None) -> None:
        try:
            places = numbers(position, "f4")
            if places.ndim != 2 or places.shape[1] not in (2, 3):
                raise InvalidError(f"the shape of position must be (n, 3) or (n, 2), not {places.shape}")
            self.is_2d = places.shape[1] == 2
            self.indices = np.array(numbers([] if indices is None else indices, "u4"), np.uint32)
            shares = vertex_shares((1, 1, 1) if color is None else color, srgb=self.is_2d)
        except InvalidError as error:
            raise InvalidError(f"Vertices: {error}") from None
        self._batch = Vertex(position=np.pad(places, ((0, 0), (0, int(self.is_2d)))), uv=uv, color=shares)
        if indices is not None and not self.indices.size:  # C would take that to mean all the vertices
            self._batch = self._batch[:0]
        self.position = self._batch.position[:, :places.shape[1]]
        self.uv, self.color = self._batch.uv, self._batch.color

    def __repr__(self) -> str:
        return f"<{len(self._batch)} of kiln.Vertices>"
