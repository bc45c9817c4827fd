"""Fields that hold their value: numbers, matrices, names, handles and other structs."""
import re
from typing import Any, Iterable, Sequence, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InvalidError, suggestion
from .objects import Handle, Pointer
from .struct import Field, Struct

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

Numbers = ArrayLike | None
Words = str | Iterable[str] | ArrayLike | None
Handles = Handle | Sequence[Handle | None] | NDArray[np.uint64] | None


def numbers(value: Any, dtype: str) -> NDArray[Any]:
    """An array that can be stored as this type with no loss but rounding."""
    array = np.asarray(value)
    whole = dtype[0] != "f"
    if array.size and array.dtype.kind not in ("biu" if whole else "biuf"):
        raise InvalidError(f"{'whole numbers' if whole else 'numbers'} are needed, not {value!r:.60}")
    if whole and array.size and not np.can_cast(array.dtype, dtype):
        limits = np.iinfo(dtype)
        for extreme in (array.min(), array.max()) if array.ndim else (array,):
            if not limits.min <= int(extreme) <= limits.max:
                raise InvalidError(f"{extreme} is not from {limits.min} to {limits.max}")
    return array


class Names:
    """The members of a C enum, in lower case and without their prefix."""

    def __init__(self, members: dict[str, int], bits: bool = False) -> None:
        self.members = members
        self.bits = bits

    def number(self, value: Any) -> Any:
        """Bits are given as "this that" or as a collection. For other enums, a sequence is a batch."""
        if isinstance(value, str) and not self.bits:
            if value not in self.members:
                raise InvalidError(f"there is no {value!r}; {suggestion(value, self.members)}")
            return self.members[value]
        if isinstance(value, str):
            value = re.findall(r"[^\s,|]+", value)
        if not isinstance(value, (list, tuple, set, frozenset)) or not all(isinstance(v, str) for v in value):
            return numbers(value, "u4")
        each = list(map(Names(self.members).number, value))
        return sum(set(each)) if self.bits else each

    def name(self, number: int) -> Any:
        if self.bits:
            return frozenset(name for name, bit in self.members.items() if number & bit)
        return next((name for name, member in self.members.items() if member == number), number)


class Number(Field[T]):
    def __init__(self, dtype: str) -> None:
        self.layout = dtype

    def convert(self, value: Any) -> tuple[Any, Any]:
        return numbers(value, self.layout), None


class Vector(Field[NDArray[Any]]):
    rank = 1

    def __init__(self, dtype: str, length: int) -> None:
        self.layout = (dtype, (length,))

    def convert(self, value: Any) -> tuple[Any, Any]:
        array = numbers(value, self.layout[0])
        if array.shape[-1:] != self.layout[1]:
            raise InvalidError(f"{self.layout[1][0]} numbers are needed, not the shape {array.shape}")
        return array, None


class Intrinsics(Vector):
    """fx, fy, cx and cy, or OpenCV's 3x3 camera matrix."""

    def __init__(self) -> None:
        super().__init__("f4", 4)

    def convert(self, value: Any) -> tuple[Any, Any]:
        array = numbers(value, "f4")
        if array.shape[-2:] == (3, 3):
            if not np.allclose(array[..., (0, 1, 2, 2, 2), (1, 0, 0, 1, 2)], (0, 0, 0, 0, 1), atol=1e-6):
                raise InvalidError("a camera matrix is [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with no skew")
            array = array[..., (0, 1, 0, 1), (0, 1, 2, 2)]
        return super().convert(array)


class Matrix(Field[NDArray[np.float32]]):
    """Indexed [row, column], so that the translation is [:3, 3]. C's is stored by columns."""
    layout = ("f4", (4, 4))
    rank = 2

    def convert(self, value: Any) -> tuple[Any, Any]:
        array = numbers(value, "f4")
        if array.shape[-2:] != (4, 4):
            raise InvalidError(f"a 4x4 matrix is needed, not the shape {array.shape}")
        return array.swapaxes(-1, -2), None

    def store(self, struct: Struct, stored: Any, kept: Any) -> None:
        place = struct._array[self.name]
        if stored.ndim == 3 and stored.dtype == place.dtype and stored.flags.c_contiguous:
            place, stored = (side.reshape(-1, 16).view("V64") for side in (place, stored))  # twice as quick
        place[...] = stored

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return stored.swapaxes(-1, -2)


class Vec4s(Field[NDArray[np.float32]]):
    """A shader's `vec4[4]`, a row for each. It takes up to four rows, or up to 16 numbers; the rest are 0."""
    layout = ("f4", (4, 4))
    rank = 2

    def convert(self, value: Any) -> tuple[Any, Any]:
        given = numbers(value, "f4")
        rows = np.pad(given.reshape(-1), (0, -given.size % 4)).reshape(-1, 4) if given.ndim < 2 else given
        if max(rows.shape[-2:]) > 4:
            raise InvalidError(f"up to 16 numbers or 4 rows of 4 are needed, not the shape {given.shape}")
        whole = np.zeros((*rows.shape[:-2], 4, 4), np.float32)
        whole[..., :rows.shape[-2], :rows.shape[-1]] = rows
        return whole, None


class Named(Field[Any]):
    """Reads as a string, or for bits a set of them. A batch reads as numbers."""
    layout = "u4"

    def __init__(self, names: Names) -> None:
        self.names = names

    def convert(self, value: Any) -> tuple[Any, Any]:
        return np.asarray(self.names.number(value)), None

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return stored if stored.ndim else self.names.name(stored.item())


class Characters(Field[str]):
    """A string inside the struct."""

    def __init__(self, length: int) -> None:
        self.layout = f"S{length}"

    def convert(self, value: Any) -> tuple[Any, Any]:
        return np.array(str(value).encode()[:int(self.layout[1:]) - 1]), None

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return stored.item().partition(b"\0")[0].decode(errors="replace")


class Id(Field[Any]):
    """A resource. It reads as its `id`, and an array of those sets a batch."""
    layout = "u8"

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def convert(self, value: Any) -> tuple[Any, Any]:
        if isinstance(value, (np.ndarray, int)):
            return numbers(value, "u8"), None
        many = isinstance(value, (list, tuple))
        ids, owners = [], set[Pointer]()
        for handle in value if many else [value]:
            if handle is not None and not isinstance(handle, Handle):
                raise InvalidError(f"a {self.kind} is needed, not {handle!r:.60}")
            ids.append(handle.id_as(self.kind) if handle else 0)
            owners.update([handle.owner] if handle else [])
        return np.array(ids if many else ids[0], np.uint64), frozenset(owners)


class Inner(Field[S]):
    """A struct inside the struct."""

    def __init__(self, struct: type[S]) -> None:
        self.struct = struct
        self.layout = struct.dtype

    def convert(self, value: Any) -> tuple[Any, Any]:
        inner = self.struct._joined(value)
        return inner._array, inner._kept.copy()

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return self.struct._over(stored, struct._kept)

    def adopt(self, struct: Struct) -> None:
        self.__get__(struct)._adopt()
