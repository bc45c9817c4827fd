"""The faults that a suite must catch, each as an edit to a glTF file."""
import base64
import io
import json
import struct
from pathlib import Path
from typing import Any, Callable
from urllib.parse import unquote

from PIL import Image, ImageChops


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
        """Of a buffer or an image."""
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
        """The nodes that have meshes, smallest first."""
        return sorted((node for node in self.json["nodes"] if "mesh" in node), key=self.size)

    def append(self, kind: str, item: Any) -> int:
        self.json[kind].append(item)
        return len(self.json[kind]) - 1

    def hang_from(self, **transform: list[float]) -> None:
        scene = self.json["scenes"][self.json.get("scene", 0)]
        scene["nodes"] = [self.append("nodes", {"children": scene["nodes"], **transform})]


def swap_textures(file: Gltf) -> None:
    first, second = file.json["textures"][:2]
    first["source"], second["source"] = second["source"], first["source"]


def flip_normal_map(file: Gltf) -> None:
    material = next(material for material in file.json["materials"] if "normalTexture" in material)
    index = file.json["textures"][material["normalTexture"]["index"]]["source"]
    image = Image.open(io.BytesIO(file.contents(file.json["images"][index])))
    red, green, blue = image.convert("RGB").split()
    file.json["images"][index] = {"uri": image_uri(Image.merge("RGB", (red, ImageChops.invert(green), blue)))}


def lose_small_part(file: Gltf) -> None:
    del file.parts()[0]["mesh"]


def mark_the_back(file: Gltf) -> None:
    """A fleck, a thirtieth of the largest part's size, that faces only backward."""
    node = file.parts()[-1]
    low, high = file.positions(node)["min"], file.positions(node)["max"]
    side = file.size(node) / 30
    x, y, z = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2] - side / 10
    data = struct.pack("<9f", x, y, z, x, y + side, z, x + side, y, z)
    buffer = file.append("buffers", {"byteLength": len(data), "uri": data_uri(data)})
    view = file.append("bufferViews", {"buffer": buffer, "byteLength": len(data)})
    accessor = file.append("accessors", {"bufferView": view, "componentType": 5126, "count": 3,
                                         "type": "VEC3", "min": [x, y, z], "max": [x + side, y + side, z]})
    red = file.append("materials", {"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.1, 0.1, 1]}})
    fleck = {"attributes": {"POSITION": accessor}, "material": red}
    file.json["meshes"][node["mesh"]]["primitives"].append(fleck)


def scale_by_100(file: Gltf) -> None:
    file.hang_from(scale=[100, 100, 100])


def move(file: Gltf) -> None:
    file.hang_from(translation=[file.size(file.parts()[-1]) / 50, 0, 0])


def brighten_a_light(file: Gltf, index: int = 0) -> None:
    light = file.json["extensions"]["KHR_lights_punctual"]["lights"][index]
    light["intensity"] = 1.1 * light.get("intensity", 1)


Fault = Callable[[Gltf], None]
# Each with the folders of the corpus that it is tried on.
FAULTS: dict[Fault, list[str]] = {
    swap_textures: ["DamagedHelmet", "Suzanne", "SheenChair"],
    flip_normal_map: ["DamagedHelmet", "NormalTangentTest", "SheenChair"],
    lose_small_part: ["MetalRoughSpheresNoTextures", "SheenChair", "LightsPunctualLamp"],
    mark_the_back: ["DamagedHelmet", "Suzanne", "BoxTextured"],
    scale_by_100: ["DamagedHelmet", "Box", "Fox"],
    move: ["DamagedHelmet", "Box", "Suzanne"],
    brighten_a_light: ["LightsPunctualLamp", "IridescenceSuzanne"],
}


def inflict(fault: Fault, path: Path) -> None:
    file = Gltf(path)
    fault(file)
    file.save()
