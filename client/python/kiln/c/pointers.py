"""Fields that point to their value: strings, arrays, pixels and lists of structs."""
import ctypes
import math
import os
from typing import Any, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import InvalidError
from .struct import Field, Struct
from .values import numbers

Path = str | os.PathLike[str]
Strings = Path | Sequence[Path | None] | None

# The type and the trailing shape of each format's pixels. Where two are alike, the first is the default.
FORMATS = {"srgba8": ("u1", (4,)), "rgba8": ("u1", (4,)), "r8": ("u1", ()), "rgba32f": ("f4", (4,)),
           "rgb32f": ("f4", (3,)), "r32f": ("f4", ()), "r32u": ("u4", ())}


def encoded(text: Any) -> bytes:
    if not isinstance(text, (str, bytes, os.PathLike)):
        raise InvalidError(f"a string is needed, not {text!r:.60}")
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in data:
        raise InvalidError(f"{text!r:.60} has a NUL character in it")
    return data


def decoded(address: int | None) -> str | None:
    return ctypes.string_at(address).decode(errors="surrogateescape") if address else None


def string_list(texts: Sequence[Any]) -> Any:
    return (ctypes.c_char_p * (len(texts) + 1))(*map(encoded, texts))


def address_of(array: NDArray[Any]) -> int:
    return array.ctypes.data


class Reference(Field[Any]):
    """Reads as what it keeps."""
    layout: Any = np.uintp

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return struct._kept.get(self)


class String(Field[Any]):
    layout = np.uintp

    def convert(self, value: Any) -> tuple[Any, Any]:
        many = isinstance(value, (list, tuple))
        buffers = [None if text is None else ctypes.create_string_buffer(encoded(text))
                   for text in (value if many else [value])]
        addresses = [0 if buffer is None else ctypes.addressof(buffer) for buffer in buffers]
        return np.array(addresses if many else addresses[0], np.uintp), buffers

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return list(map(decoded, stored.tolist())) if stored.ndim else decoded(stored.item())

    def adopt(self, struct: Struct) -> None:
        self.__set__(struct, self.__get__(struct))


class StringList(Reference):
    """Strings that end in NULL, and may have a field that says their count."""

    def __init__(self, stem: str | None = None) -> None:
        self.stem = stem

    def convert(self, value: Any) -> tuple[Any, Any]:
        strings = string_list(value if isinstance(value, (list, tuple)) else [value])
        return np.uintp(ctypes.addressof(strings)), strings

    def store(self, struct: Struct, stored: Any, kept: Any) -> None:
        super().store(struct, stored, kept)
        if self.stem:
            struct._array[self.stem + "_count"] = len(kept) - 1

    def read(self, struct: Struct, stored: NDArray[Any]) -> Any:
        return [os.fsdecode(text) for text in struct._kept.get(self, [None])[:-1]]


class Companion(Reference):
    """A string that C takes after the struct, so it has no bytes in it."""
    layout = ("u1", (0,))

    def convert(self, value: Any) -> tuple[Any, Any]:
        return np.uint8(0), os.fsdecode(encoded(value))


class Array(Reference):
    """Numbers. Each dimension is a length, or the name of the field that says it. With one dimension, any
    shape is flattened, and a field that ends in "_bytes" says the bytes."""
    fills_others = True

    def __init__(self, dtype: str, *dimensions: int | str) -> None:
        self.dtype = dtype
        self.dimensions = dimensions

    def convert(self, value: Any) -> tuple[Any, Any]:
        if isinstance(value, (bytes, bytearray)):
            value = np.frombuffer(value, self.dtype)
        array = np.ascontiguousarray(numbers(value, self.dtype), self.dtype)
        if len(self.dimensions) == 1:
            array = array.reshape(-1)
        fits = all(isinstance(need, str) or need == got for need, got in zip(self.dimensions, array.shape))
        if array.ndim != len(self.dimensions) or not fits:
            shape = ", ".join(map(str, self.dimensions))
            raise InvalidError(f"the shape must be ({shape}), not {array.shape}")
        return np.uintp(address_of(array)), array

    def counts(self, array: NDArray[Any]) -> dict[str, int]:
        return {name: length * (array.itemsize if name.endswith("_bytes") else 1)
                for name, length in zip(self.dimensions, array.shape) if isinstance(name, str)}

    def store(self, struct: Struct, stored: Any, kept: Any) -> None:
        super().store(struct, stored, kept)
        for name, count in self.counts(kept).items():
            struct._array[name] = count

    def check(self, struct: Struct) -> None:
        for name, count in self.counts(struct._kept[self]).items():
            if struct._array[name] != count:
                raise InvalidError(f"{self.title} has {count} for {name}, which is {struct._array[name]}")

    def adopt(self, struct: Struct) -> None:
        if address := struct._array[self.name].item():
            shape = [int(struct._array[side]) if isinstance(side, str) else side for side in self.dimensions]
            data = ctypes.string_at(address, math.prod(shape) * np.dtype(self.dtype).itemsize)
            self.__set__(struct, np.frombuffer(data, self.dtype).reshape(shape))


def format_of(pixels: NDArray[Any], wanted: str | None = None) -> str:
    """The wanted format if the array can be in it, else the usual one for such an array."""
    fitting = [name for name, (dtype, channels) in FORMATS.items()
               if pixels.ndim >= 2 and pixels.shape[2:] == channels and pixels.dtype == dtype]
    if not fitting:
        raise InvalidError(f"{pixels.dtype} of the shape {pixels.shape} is no image; use (height, width) or "
                           "(height, width, 3 or 4), of uint8 or floats, or (height, width) of uint32")
    return wanted if wanted in fitting else fitting[0]


class Pixels(Array):
    """Sets the width, the height and, if the struct has one, the format."""

    def __init__(self) -> None:
        super().__init__("", "height", "width")

    def convert(self, value: Any) -> tuple[Any, Any]:
        array = np.asanyarray(value)
        if array.dtype.kind == "f":
            array = array.astype(np.float32, copy=False)
        elif array.dtype.kind == "b":
            array = array * np.uint8(255)
        elif array.dtype != np.uint8 and array.ndim == 2:
            array = numbers(array, "u4").astype(np.uint32, copy=False)
        elif array.dtype == np.uint8 and array.shape[2:] == (3,):
            array = np.dstack([array, np.full(array.shape[:2], 255, np.uint8)])
        format_of(array)
        array = array if array.flags.c_contiguous else array.copy()
        return np.uintp(address_of(array)), array

    def store(self, struct: Struct, stored: Any, kept: Any) -> None:
        super().store(struct, stored, kept)
        if "format" in struct._fields:
            setattr(struct, "format", format_of(kept, getattr(kept, "format", None)))

    def check(self, struct: Struct) -> None:
        super().check(struct)
        self.check_format(struct._kept[self], getattr(struct, "format", None))

    @staticmethod
    def check_format(pixels: NDArray[Any], wanted: str | None) -> None:
        if wanted is not None and format_of(pixels, wanted) != wanted:
            raise InvalidError(f"the pixels are {format_of(pixels)}, but the format is {wanted}")

    def adopt(self, struct: Struct) -> None:
        dtype, channels = FORMATS[getattr(struct, "format")]
        pixels = np.empty((getattr(struct, "height"), getattr(struct, "width"), *channels), dtype)
        ctypes.memmove(address_of(pixels), struct._array[self.name].item(), pixels.nbytes)
        Field.store(self, struct, address_of(pixels), pixels)


class Other(Reference):
    """One struct."""
    fills_others = True

    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct

    def convert(self, value: Any) -> tuple[Any, Any]:
        other = self.struct._of(value)
        return np.uintp(address_of(other._array)), other

    def check(self, struct: Struct) -> None:
        struct._kept[self]._checked(None)


class Batch(Other):
    """A batch or a list of structs."""

    def convert(self, value: Any) -> tuple[Any, Any]:
        items = batch_of(self.struct, value)
        return super().convert(items._over(np.ascontiguousarray(items._array), items._kept, items._whole))


class Grid(Batch):
    """As many as the numbers of another field make when they are multiplied."""

    def __init__(self, struct: type[Struct], sides: str) -> None:
        super().__init__(struct)
        self.sides = sides

    def check(self, struct: Struct) -> None:
        super().check(struct)
        given, needed = len(struct._kept[self]), math.prod(struct._array[self.sides].tolist())
        if given != needed:
            raise InvalidError(f"{self.title} has {given}, and {self.sides} needs {needed}")


class Items(Batch):
    """With the fields that say their count and any stride."""

    def __init__(self, struct: type[Struct], stem: str) -> None:
        super().__init__(struct)
        self.stem = stem

    def store(self, struct: Struct, stored: Any, kept: Any) -> None:
        super().store(struct, stored, kept)
        struct._array[self.stem + "_count"] = len(kept)
        if hasattr(type(struct), self.stem + "_stride"):
            struct._array[self.stem + "_stride"] = kept.dtype.itemsize

    def adopt(self, struct: Struct) -> None:
        if address := struct._array[self.name].item():
            size = int(struct._array[self.stem + "_count"]) * self.struct.dtype.itemsize
            items = np.frombuffer(bytearray(ctypes.string_at(address, size)), self.struct.dtype)
            self.__set__(struct, self.struct._over(items, {}, True)._adopt())


def batch_of(struct: type[Struct], value: Any) -> Struct:
    """A shader's parameters can also be a dict, from each name to a number or up to four."""
    if isinstance(value, Mapping) and "components" in struct._fields:
        given = {name: numbers(vector, "f4").reshape(-1).tolist() for name, vector in value.items()}
        value = [{"name": name, "value": vector + [0] * (4 - len(vector)), "components": len(vector)}
                 for name, vector in given.items()]
    return struct._joined(value)
