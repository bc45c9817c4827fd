"""Writes binary glTF in memory, which is how geometry from Python reaches the library's model reader."""
import collections
import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

COMPONENT_TYPES = {"<u4": 5125, "<f4": 5126}
POINTS, LINES, TRIANGLES = 0, 1, 4


class Document:
    def __init__(self) -> None:
        self._lists = collections.defaultdict[str, list[Any]](list)
        self._data = bytearray()

    def add(self, kind: str, **fields: Any) -> int:
        """Appends to a list such as "nodes", and returns the index. Fields that are None are left out."""
        self._lists[kind].append({name: value for name, value in fields.items() if value is not None})
        return len(self._lists[kind]) - 1

    def add_bytes(self, data: bytes) -> int:
        view = self.add("bufferViews", buffer=0, byteOffset=len(self._data), byteLength=len(data))
        self._data += data + bytes(-len(data) % 4)
        return view

    def add_array(self, array: NDArray[Any], dtype: str = "<f4") -> int:
        return self.add("accessors", bufferView=self.add_bytes(np.asarray(array, dtype).tobytes()),
                        componentType=COMPONENT_TYPES[dtype], count=len(array),
                        type=f"VEC{array.shape[1]}" if array.ndim > 1 else "SCALAR")

    def encode(self) -> bytes:
        """Every node is a root of its one scene."""
        roots = list(range(len(self._lists["nodes"])))
        text = json.dumps({"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(self._data)}],
                           "scenes": [{"nodes": roots}], **self._lists}).encode()
        text += b" " * (-len(text) % 4)
        head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self._data), len(text), b"JSON")
        return b"".join([head, text, struct.pack("<I4s", len(self._data), b"BIN"), self._data])
