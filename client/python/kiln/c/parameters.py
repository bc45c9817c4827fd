"""How each kind of C parameter or return value is passed. A Python argument may be several in C."""
import ctypes
import functools
import math
import struct as packing
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np

from ..errors import InvalidError
from .library import symbol
from .objects import Handle, Pointer
from .pointers import FORMATS, address_of, batch_of, decoded, encoded, string_list
from .struct import Held, Struct
from .values import Names, numbers

IMAGE = packing.Struct("IIIP")  # a kiln_image, which never grows

# The process's own and not libc's, since Blender and some clusters bring another malloc.
_free = ctypes.CFUNCTYPE(None, c_void_p)(("free", ctypes.CDLL(None)))


class Kind:
    types: tuple[Any, ...] = (c_void_p,)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        """The C arguments. `first` is the call's first object, such as its client."""
        raise NotImplementedError

    def receive(self, value: Any, first: Pointer | None) -> Any:
        """What a function returned."""
        return value


class Scalar(Kind):
    def __init__(self, dtype: str, names: Names | None = None) -> None:
        self.dtype = dtype
        self.names = names
        self.types = (np.ctypeslib.as_ctypes_type(np.dtype(dtype)),)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        if type(value) is float and self.dtype[0] == "f" or type(value) is int and 0 <= value < 2 ** 15:
            return (value,)
        return (int(self.names.number(value or 0)) if self.names else numbers(value, self.dtype).item(),)


class Text(Kind):
    def __init__(self, optional: bool = False) -> None:
        self.optional = optional

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        return (None if value is None and self.optional else encoded(value),)

    def receive(self, value: Any, first: Pointer | None) -> Any:
        return decoded(value)


class Texts(Kind):
    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        return (string_list(value),)


class Bytes(Kind):
    types = (c_void_p, c_size_t)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        array = np.frombuffer(value, np.uint8)
        return Held(array), len(array)


class Numbers(Kind):
    """A flat array, and its length."""
    types = (c_void_p, c_size_t)

    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        array = np.ascontiguousarray(numbers(value, self.dtype), self.dtype)
        return Held(array), array.size


class Room(Kind):
    """The caller's array or batch, for C to fill, and its length."""
    types = (c_void_p, c_size_t)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        array = np.asarray(value)
        return Held(array), array.size


class Floats(Kind):
    def __init__(self, length: int) -> None:
        self.shape = (4, 4) if length == 16 else (length,)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        array = numbers(value, "f4")
        if array.shape != self.shape:
            raise InvalidError(f"the shape must be {self.shape}, not {array.shape}")
        return (Held(np.ascontiguousarray(array.T, np.float32)),)


class Object(Kind):
    def __init__(self, kind: str) -> None:
        self.kind = kind

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        if value.kind != self.kind:
            raise InvalidError(f"a {self.kind} is needed, not a {value.kind}")
        return (value.address,)


class Resource(Kind):
    types = (ctypes.c_uint64,)  # a struct of one integer is passed as that integer

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        if value is not None and not isinstance(value, Handle):
            raise InvalidError(f"a {self.kind} is needed, not {value!r:.60}")
        if value and value.owner is not first:
            raise InvalidError(f"the {self.kind} is another client's")
        return (value.id_as(self.kind) if value else 0,)


class One(Kind):
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        struct = value if type(value) is self.struct else self.struct._of({} if value is None else value)
        if struct._array.size != 1:
            raise InvalidError(f"one {self.struct.__name__} is needed, not {len(struct)}")
        return (struct._checked(first),)

    def receive(self, value: Any, first: Pointer | None) -> Any:
        if not value:
            return None
        data = bytearray(ctypes.string_at(value, self.struct.dtype.itemsize))
        return self.struct._over(np.ndarray((), self.struct.dtype, data), {}, True)._adopt()


class ImageView(Kind):
    """A kiln_image that the call's object owns, as an array over its pixels and the name of their format."""

    def __init__(self, formats: Names) -> None:
        self.formats = {number: (name, np.dtype(FORMATS[name][0]), FORMATS[name][1])
                        for name, number in formats.members.items()}

    def receive(self, value: Any, first: Pointer | None) -> Any:
        if not value:
            return None
        width, height, number, address = IMAGE.unpack(ctypes.string_at(value, IMAGE.size))
        name, dtype, channels = self.formats[number]
        pixels = _bytes_type(height * width * math.prod(channels) * dtype.itemsize).from_address(address)
        pixels.owner = first
        return np.ndarray((height, width, *channels), dtype, pixels), name


@functools.lru_cache
def _bytes_type(size: int) -> Any:
    return ctypes.c_char * size


class WithString(One):
    types = (c_void_p, c_void_p)

    def __init__(self, struct: type[Struct], companion: str) -> None:
        super().__init__(struct)
        self.companion = companion

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        struct = self.struct._of(value)
        return *super().send(struct, first), encoded(getattr(struct, self.companion) or "")


class WithSize(One):
    types = (c_void_p, c_size_t)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        return *super().send(value, first), self.struct.dtype.itemsize


class Many(One):
    types = (c_void_p, c_size_t, c_size_t)

    def send(self, value: Any, first: Pointer | None) -> tuple[Any, ...]:
        batch = value if type(value) is self.struct else batch_of(self.struct, value)
        return batch._checked(first), batch._array.size, batch.dtype.itemsize


class Out(Kind):
    """A parameter that C fills, which Python returns. This one is a number or a handle."""

    def __init__(self, dtype: str = "u8") -> None:
        self.dtype = dtype

    def room(self) -> tuple[Any, tuple[Any, ...]]:
        """Somewhere for the value, and the C arguments that point to it."""
        array = np.zeros((), self.dtype)
        return array, (address_of(array),)

    def take(self, room: Any) -> Any:
        return room.item()


class OutText(Out):
    """A string, in an array of this length."""

    def __init__(self, length: int) -> None:
        self.dtype = f"S{length}"

    def take(self, room: Any) -> Any:
        return decoded(address_of(room))


class OutFloats(Out):
    def __init__(self, length: int) -> None:
        self.shape = Floats(length).shape

    def room(self) -> tuple[Any, tuple[Any, ...]]:
        array = np.zeros(self.shape, np.float32)
        return array, (address_of(array),)

    def take(self, room: Any) -> Any:
        return room.T


class OutObject(Out):
    def __init__(self, kind: str, destructor: str) -> None:
        self.kind = kind
        self.destructor = destructor

    def room(self) -> tuple[Any, tuple[Any, ...]]:
        pointer = Pointer(self.kind, self.destructor)
        return pointer, (ctypes.addressof(pointer.address),)

    def take(self, room: Any) -> Any:
        return room


class OutStruct(Out):
    def __init__(self, struct: type[Struct], finish: str | None = None) -> None:
        self.struct = struct
        self.finish = finish

    def room(self) -> tuple[Any, tuple[Any, ...]]:
        struct = self.struct()
        return struct, (address_of(struct._array),)

    def take(self, room: Any) -> Any:
        filled = room._array.copy()
        room._adopt()
        if self.finish:
            symbol(self.finish, None, c_void_p)(address_of(filled))
        return room


class OutMemory(Out):
    """A string, or bytes and their size, from malloc."""

    def __init__(self, sized: bool) -> None:
        self.types = (c_void_p,) * (1 + sized)

    def room(self) -> tuple[Any, tuple[Any, ...]]:
        parts: list[Any] = [c_void_p(), c_size_t()][:len(self.types)]
        return parts, tuple(map(ctypes.addressof, parts))

    def take(self, room: Any) -> Any:
        address = room[0].value
        value = ctypes.string_at(address, room[1].value) if room[1:] else decoded(address)
        _free(address)
        return value
