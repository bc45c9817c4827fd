"""A kiln_files that reads from a Python mapping."""
import ctypes
import os
from typing import Any, Callable, Mapping

import numpy as np

from ..errors import InvalidError
from .pointers import Reference
from .struct import Struct

Reader = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t)


def reader(fetch: Callable[[str], bytes | None]) -> Any:
    def read(_: int | None, name: bytes, out: int | None, room: int) -> int:
        try:
            data = fetch(os.fsdecode(name))
        except Exception:  # it cannot pass through C, which reports the file as missing
            return -1
        if data is not None and out and len(data) <= room:
            ctypes.memmove(out, data, len(data))
        return -1 if data is None else len(data)
    return Reader(read)


class Files(Reference):
    """From each file's name to its bytes."""
    layout = (np.uintp, (3,))
    rank = 1

    def convert(self, value: Any) -> tuple[Any, Any]:
        if not isinstance(value, Mapping):
            raise InvalidError(f"a mapping from names to bytes is needed, not {value!r:.60}")

        def listing(folder: str) -> bytes:
            parts = (name.rpartition("/") for name in value)
            return b"".join(os.fsencode(name) + b"\0" for inside, _, name in parts if inside == folder)

        readers = reader(lambda name: bytes(value[name]) if name in value else None), reader(listing)
        addresses = [ctypes.cast(function, ctypes.c_void_p).value for function in readers]
        return np.array([*addresses, 0], np.uintp), (value, readers)

    def read(self, struct: Struct, stored: Any) -> Any:
        return struct._kept.get(self, [None])[0]
