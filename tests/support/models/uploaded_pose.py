"""Poses an uploaded model as kiln/types/model.h describes, for linear channels and skins."""
import numpy as np
from model_io import drawn, matrix
from skeletal_files import affine, unit

REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1],
        "transform": np.eye(4).ravel()}


def clip_names(upload):
    assert upload.code == "ok", upload.message
    return [clip["name"] for clip in upload.model.get("clips", [])]


def sample(keys, channel, kind, time):
    count, width = channel["key_count"], len(REST[kind])
    times = keys[channel.get("times", 0):][:count]
    values = keys[channel.get("values", 0):][:count * width].reshape(count, width).astype(float)
    place = np.interp(time, times, range(count))
    before, after, share = values[int(place)], values[min(int(place) + 1, count - 1)], place % 1
    if kind != "rotation":
        return before + share * (after - before)
    before, after = unit(before), unit(after) * np.copysign(1, before @ after)
    angle = max(np.arccos(min(before @ after, 1)), 1e-9)
    return np.sin((1 - share) * angle) * before + np.sin(share * angle) * after


def node_worlds(upload, clip=None, time=0):
    """By node number, so the first is the model's own."""
    nodes = [{**REST, **node} for node in upload.model.get("nodes", [])]
    number = clip and clip_names(upload).index(clip) + 1
    for channel in upload.model.get("channels", []):
        if channel["clip"] == number:
            kind = channel.get("property", "translation")
            nodes[channel["target"] - 1][kind] = sample(upload.model["keys"], channel, kind, time)
    worlds = [np.eye(4)]
    for node in nodes:
        local = affine([*node["translation"], *node["rotation"], *node["scale"]])
        worlds.append(worlds[node.get("parent", 0)] @ matrix(list(node["transform"])) @ local)
    return worlds


def skinned(upload, clip=None, time=0, array="positions"):
    """The positions or the normals of the corners of the finest level of detail, by triangle."""
    worlds, corners = node_worlds(upload, clip, time), []
    bones = np.array([worlds[bone.get("node", 0)] @ matrix(bone["inverse_bind"])
                      for bone in upload.model["bones"]])
    for part in (part for part in upload.model["parts"] if "max_px" not in part):
        mesh = upload.made[part["mesh"]]
        indices, weights = (np.hstack([drawn(mesh, name + n) for n in "01" if name + n in mesh])
                            for name in ("bones", "weights"))
        blends = np.einsum("vk,vkij->vij", weights / weights.sum(1, keepdims=True),
                           bones[part["first_bone"] - 1 + indices])
        moved = np.einsum("vij,vj->vi", blends[:, :3, :3], drawn(mesh, array))
        corners.append(moved + blends[:, :3, 3] if array == "positions" else unit(moved))
    return np.concatenate(corners).reshape(-1, 3, 3)
