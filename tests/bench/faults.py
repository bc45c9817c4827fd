"""The faults that a suite must catch, and the re-exports that it must let pass, as edits to files."""
import io
import re
from pathlib import Path
from typing import Any, Callable

import numpy as np
from gltf_edits import FLOAT, Gltf, image_uri
from PIL import Image, ImageChops

# ---- Faults that the sides of a model show ----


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
    smallest = file.parts()[0]
    for key in "mesh", "skin", "weights":
        smallest.pop(key, None)


def mark_the_back(file: Gltf) -> None:
    """A fleck, a thirtieth of the largest part's size, that faces only backward."""
    node = file.parts()[-1]
    low, high = file.positions(node)["min"], file.positions(node)["max"]
    side = file.size(node) / 30
    x, y, z = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2] - side / 10
    accessor = file.add_floats([x, y, z, x, y + side, z, x + side, y, z], "VEC3")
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


# ---- Faults that its sides at rest do not show. Each leaves alone a file that it does not fit. ----


def scramble_channels(file: Gltf) -> None:
    """In the last clip, each channel takes the keys of the next of its kind."""
    for clip in file.json.get("animations", [])[-1:]:
        for path in "translation", "rotation", "scale":
            channels = [channel for channel in clip["channels"] if channel["target"]["path"] == path]
            samplers = [channel["sampler"] for channel in channels]
            for channel, sampler in zip(channels, samplers[1:] + samplers[:1]):
                channel["sampler"] = sampler


def lose_a_channel(file: Gltf) -> None:
    """The first whose keys are floats that move anything."""
    def moves(keys: int) -> bool:
        return file.json["accessors"][keys]["componentType"] == FLOAT and bool(
            np.ptp(file.floats(keys), 0).max() > 0.01)

    for clip in file.json.get("animations", [])[-1:]:
        moving = [channel for channel in clip["channels"]
                  if moves(clip["samplers"][channel["sampler"]]["output"])]
        if moving and len(clip["channels"]) > 1:
            clip["channels"].remove(moving[0])


def delete_animations(file: Gltf) -> None:
    file.json.pop("animations", None)


def delete_morphs(file: Gltf) -> None:
    if not any([primitive.pop("targets", None) for primitive in file.primitives()]):
        return
    for holder in file.json["meshes"] + file.json["nodes"]:
        holder.pop("weights", None)
    for clip in file.json.get("animations", []):
        clip["channels"] = [channel for channel in clip["channels"] if channel["target"]["path"] != "weights"]


def paint_a_variant(file: Gltf) -> None:
    """The last one turns magenta."""
    variants = file.json.get("extensions", {}).get("KHR_materials_variants", {}).get("variants", [])
    for primitive in file.primitives():
        for mapping in primitive.get("extensions", {}).get("KHR_materials_variants", {}).get("mappings", []):
            if mapping["variants"] == [len(variants) - 1]:
                magenta = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}}
                mapping["material"] = file.append("materials", magenta)


def replace_a_scene(file: Gltf) -> None:
    for scene in file.json["scenes"]:
        scene["nodes"] = file.scene["nodes"]


def add_a_stray(file: Gltf) -> None:
    """A triangle of 1 m, 40 m away."""
    corners = file.add_floats([0, 0, 0, 1, 0, 0, 0, 1, 0], "VEC3")
    mesh = file.append("meshes", {"primitives": [{"attributes": {"POSITION": corners}}]})
    file.scene["nodes"].append(file.append("nodes", {"mesh": mesh, "translation": [40, 0, 0]}))


def remove_parts(file: Gltf) -> None:
    """The smallest seventh of them."""
    for node in file.parts()[:(len(file.shown()) + 5) // 7]:
        for key in "mesh", "skin", "weights":
            node.pop(key, None)


def rename_a_node(file: Gltf) -> None:
    for node in [node for node in file.shown() if node.get("name")][:1]:
        node["name"] += ".001"


def turn_inside_out(stl: bytes) -> bytes:
    """Two corners of each triangle change places."""
    if len(stl) != 84 + 50 * int.from_bytes(stl[80:84], "little"):
        return re.sub(rb"(vertex[^\n]*\n\s*)(vertex[^\n]*\n\s*)(?=endloop)", rb"\2\1", stl)
    facets = np.frombuffer(bytearray(stl[84:]), [("vectors", "<f4", (4, 3)), ("color", "<u2")])
    facets["vectors"] = facets["vectors"][:, [0, 1, 3, 2]]
    facets["vectors"][:, 0] *= -1
    return stl[:84] + facets.tobytes()


# ---- Re-exports ----


def reorder_nodes(file: Gltf) -> None:
    last = len(file.json["nodes"]) - 1
    file.json["nodes"].reverse()
    lists = [(holder, key) for kind, key in (("nodes", "children"), ("scenes", "nodes"), ("skins", "joints"))
             for holder in file.json.get(kind, []) if key in holder]
    lists += [(node["extensions"]["MSFT_lod"], "ids") for node in file.json["nodes"]
              if "MSFT_lod" in node.get("extensions", {})]
    for holder, key in lists:
        holder[key] = [last - index for index in holder[key]][::-1 if key in ("children", "nodes") else 1]
    targets = [channel["target"] for clip in file.json.get("animations", []) for channel in clip["channels"]]
    for holder, key in [(target, "node") for target in targets] + [
            (skin, "skeleton") for skin in file.json.get("skins", [])]:
        if key in holder:
            holder[key] = last - holder[key]


def reorder_meshes_and_clips(file: Gltf) -> None:
    """Clips that have no names are known by their order, and keep it."""
    file.json["meshes"].reverse()
    for node in file.json["nodes"]:
        if "mesh" in node:
            node["mesh"] = len(file.json["meshes"]) - 1 - node["mesh"]
    clips: list[Any] = file.json.get("animations", [])
    if all(clip.get("name") for clip in clips):
        clips.reverse()


def name_the_unnamed(file: Gltf) -> None:
    for kind in "nodes", "meshes", "materials", "cameras":
        for index, item in enumerate(file.json.get(kind, [])):
            item.setdefault("name", f"{kind}_{index}")
    file.scene.setdefault("name", "Scene")


def add_a_root(file: Gltf) -> None:
    file.hang_from(translation=[0, 0, 0])


Edit = Callable[[Gltf], None]
# Each with the folders of the corpus on which it shows.
VISIBLE: dict[Edit, list[str]] = {
    swap_textures: ["DamagedHelmet", "Suzanne", "SheenChair"],
    flip_normal_map: ["DamagedHelmet", "NormalTangentTest", "SheenChair"],
    brighten_a_light: ["LightsPunctualLamp", "IridescenceSuzanne"],
}
ANYWHERE: list[Edit] = [lose_small_part, mark_the_back, scale_by_100, move, scramble_channels, lose_a_channel,
                        delete_animations, delete_morphs, paint_a_variant, replace_a_scene, add_a_stray,
                        remove_parts, rename_a_node]
HARMLESS: list[Edit] = [reorder_nodes, reorder_meshes_and_clips, name_the_unnamed, add_a_root]


def inflict(edit: Edit, path: Path) -> bool:
    """Says whether the file has changed."""
    file = Gltf(path)
    edit(file)
    if file.json == Gltf(path).json:
        return False
    file.save()
    return True
