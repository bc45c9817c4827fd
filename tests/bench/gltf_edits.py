"""A glTF file whose JSON can be changed."""
import base64
import io
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

FLOAT = 5126
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def data_uri(data: bytes, kind: str = "application/octet-stream") -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def image_uri(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return data_uri(file.getvalue(), "image/png")


class Gltf:
    """A .gltf or a .glb, whose JSON can be changed."""

    def __init__(self, path: Path) -> None:
        self.path, data = path, path.read_bytes()
        end = 20 + int.from_bytes(data[12:16], "little")
        self.json: Any = json.loads(data[20:end] if path.suffix == ".glb" else data)
        self.chunks = data[end:]

    def save(self) -> None:
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(self.chunks), len(text), b"JSON")
        self.path.write_bytes(header + text + self.chunks if self.path.suffix == ".glb" else text)

    def contents(self, item: Any) -> bytes:
        """Of a buffer, an image or an accessor's view."""
        if "bufferView" in item:
            view = self.json["bufferViews"][item["bufferView"]]
            buffer = self.contents(self.json["buffers"][view["buffer"]])
            return buffer[view.get("byteOffset", 0):][:view["byteLength"]]
        if "uri" not in item:
            return self.chunks[8:]
        if item["uri"].startswith("data:"):
            return base64.b64decode(item["uri"].partition(",")[2])
        return (self.path.parent / unquote(item["uri"])).read_bytes()

    def positions(self, node: Any) -> Any:
        """The accessor of its first primitive."""
        primitive = self.json["meshes"][node["mesh"]]["primitives"][0]
        return self.json["accessors"][primitive["attributes"]["POSITION"]]

    def size(self, node: Any) -> float:
        bounds = self.positions(node)
        return float(max(high - low for low, high in zip(bounds["min"], bounds["max"])))

    def parts(self) -> list[Any]:
        """The same as `shown`, smallest first."""
        return sorted(self.shown(), key=self.size)

    def append(self, kind: str, item: Any) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def floats(self, index: int) -> Any:
        """The rows of an accessor of floats."""
        accessor = self.json["accessors"][index]
        width = WIDTHS[accessor["type"]]
        stride = self.json["bufferViews"][accessor["bufferView"]].get("byteStride", 4 * width)
        return np.ndarray((accessor["count"], width), "<f4", self.contents(accessor),
                          accessor.get("byteOffset", 0), (stride, 4))

    def add_floats(self, values: ArrayLike, kind: str) -> int:
        """Returns their accessor."""
        rows = np.asarray(values, "<f4").reshape(-1, WIDTHS[kind])
        buffer = self.append("buffers", {"byteLength": rows.nbytes, "uri": data_uri(rows.tobytes())})
        view = self.append("bufferViews", {"buffer": buffer, "byteLength": rows.nbytes})
        return self.append("accessors", {"bufferView": view, "componentType": FLOAT, "count": len(rows),
                                         "type": kind, "min": rows.min(0).tolist(),
                                         "max": rows.max(0).tolist()})

    @property
    def scene(self) -> Any:
        return self.json["scenes"][self.json.get("scene", 0)]

    def primitives(self) -> list[Any]:
        return [primitive for mesh in self.json.get("meshes", []) for primitive in mesh["primitives"]]

    def shown(self, roots: list[int] | None = None) -> list[Any]:
        """The nodes of its scene that have meshes."""
        nodes = [self.json["nodes"][index] for index in (self.scene["nodes"] if roots is None else roots)]
        below = [found for node in nodes for found in self.shown(node.get("children", []))]
        return [node for node in nodes if "mesh" in node] + below

    def hang_from(self, **transform: list[float]) -> None:
        scene = self.scene
        scene["nodes"] = [self.append("nodes", {"children": scene["nodes"], **transform})]
