"""A glTF file's triangles at a moment, from the specification alone, in float64; and a made-up rig to try."""
import base64
import json
import struct

import numpy as np
from model_io import COMPONENT_TYPES, KINDS, Gltf
from rigs import about, trs

DTYPES = {number: name for name, number in COMPONENT_TYPES.items()}
WIDTHS = {name: width for width, name in KINDS.items()}


def slerp(a, b, share):
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    angle = np.arccos(min(abs(a @ b), 1))
    return a * np.sin(angle * (1 - share)) + np.copysign(1, a @ b) * b * np.sin(angle * share) if angle else a


def sample(times, values, time, how, path):
    values = values.reshape(len(times), 3 if how == "CUBICSPLINE" else 1, -1)
    points = values[:, values.shape[1] // 2]
    key = np.searchsorted(times, time, "right") - 1
    if key < 0 or key == len(times) - 1 or how == "STEP":
        return points[max(key, 0)]
    span = times[key + 1] - times[key]
    t, a, b = (time - times[key]) / span, points[key], points[key + 1]
    if how == "CUBICSPLINE":
        return ((2 * t**3 - 3 * t**2 + 1) * a + span * (t**3 - 2 * t**2 + t) * values[key, 2]
                + (3 * t**2 - 2 * t**3) * b + span * (t**3 - t**2) * values[key + 1, 0])
    return slerp(a, b, t) if path == "rotation" else (1 - t) * a + t * b


class Reference:
    def __init__(self, path):
        data = path.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0] if data.startswith(b"glTF") else 0
        self.json = json.loads(data[20:20 + length] if length else data)
        uris = [buffer.get("uri", "") for buffer in self.json["buffers"]]
        self.buffers = [data[28 + length:] if not uri else base64.b64decode(uri.split(",")[1])
                        if uri.startswith("data:") else (path.parent / uri).read_bytes() for uri in uris]

    def stored(self, place, count, width, component_type):
        view, dtype = self.json["bufferViews"][place["bufferView"]], np.dtype(DTYPES[component_type])
        return np.ndarray((count, width), dtype, self.buffers[view["buffer"]],
                          view.get("byteOffset", 0) + place.get("byteOffset", 0),
                          (view.get("byteStride", width * dtype.itemsize), dtype.itemsize))

    def read(self, index):
        accessor = self.json["accessors"][index]
        count, width, kind = accessor["count"], WIDTHS[accessor["type"]], accessor["componentType"]
        values = np.zeros((count, width))
        if "bufferView" in accessor:
            values += self.stored(accessor, count, width, kind)
        if sparse := accessor.get("sparse"):
            places = self.stored(sparse["indices"], sparse["count"], 1, sparse["indices"]["componentType"])
            values[places.ravel()] = self.stored(sparse["values"], sparse["count"], width, kind)
        return np.maximum(values / np.iinfo(DTYPES[kind]).max, -1) if accessor.get("normalized") else values

    def posed_nodes(self, clip, time):
        nodes = [dict(node) for node in self.json["nodes"]]
        animation = self.json["animations"][clip]
        for channel in animation["channels"]:
            sampler, path = animation["samplers"][channel["sampler"]], channel["target"]["path"]
            nodes[channel["target"]["node"]][path] = sample(
                self.read(sampler["input"]).ravel(), self.read(sampler["output"]), time,
                sampler.get("interpolation"), path)

        def place(node, above):
            node["world"] = above @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else trs(
                node.get("translation", 0), node.get("rotation", (0, 0, 0, 1)), node.get("scale", 1)))
            for child in node.get("children", []):
                place(nodes[child], node["world"])
        for root in self.json["scenes"][0]["nodes"]:
            place(nodes[root], np.eye(4))
        return nodes

    def vertices(self, nodes, node, primitive):
        attributes = primitive["attributes"]
        points = self.read(attributes["POSITION"])
        weights = node.get("weights", self.json["meshes"][node["mesh"]].get("weights", []))
        for weight, target in zip(weights, primitive.get("targets", [])):
            points += weight * self.read(target["POSITION"]) if "POSITION" in target else 0
        points = np.c_[points, np.ones(len(points))]
        if "skin" not in node:
            return (points @ node["world"].T)[:, :3]
        skin = self.json["skins"][node["skin"]]
        joints = (np.array([nodes[joint]["world"] for joint in skin["joints"]])
                  @ self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1))
        moved = sum(np.einsum("vi,vijk,vk->vj", self.read(attributes[name.replace("JOINTS", "WEIGHTS")]),
                              joints[self.read(index).astype(int)], points)
                    for name, index in attributes.items() if name.startswith("JOINTS"))
        return moved[:, :3] / moved[:, 3:]

    def triangles(self, clip, time):
        """Those that are double sided come twice, once facing each way."""
        nodes, found = self.posed_nodes(clip, time), []
        for node in nodes:
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
                points = self.vertices(nodes, node, primitive)
                if "indices" in primitive:
                    points = points[self.read(primitive["indices"]).astype(int).ravel()]
                found.append(points.reshape(-1, 3, 3))
                material = self.json["materials"][primitive["material"]] if "material" in primitive else {}
                if material.get("doubleSided"):
                    found.append(found[-1][:, ::-1])
        return np.concatenate(found)


def depth_picture(triangles, eye, target, height, side):
    """What an upright orthographic camera sees of the triangles' fronts."""
    back = np.subtract(eye, target) / np.linalg.norm(np.subtract(eye, target))
    right = np.cross((0, 1, 0), back) / np.hypot(back[0], back[2])
    seen = (triangles - eye) @ np.array([right, np.cross(right, back), -back]).T
    corners = (seen[..., :2] / height + 0.5) * side - 0.5
    low, high = np.ceil(corners.min(1)).astype(int), np.floor(corners.max(1)).astype(int)
    depth = np.full((side, side), np.inf)
    for i in np.flatnonzero((low <= high).all(1)):
        y, x = np.mgrid[low[i, 1]:high[i, 1] + 1, low[i, 0]:high[i, 0] + 1].reshape(2, -1)
        dx, dy = corners[i, :, :1] - x, corners[i, :, 1:] - y
        areas = dx[[2, 0, 1]] * dy[[1, 2, 0]] - dx[[1, 2, 0]] * dy[[2, 0, 1]]
        inside = (areas > 0).all(0)
        shares = areas[:, inside] / areas[:, inside].sum(0)
        np.minimum.at(depth, (y[inside], x[inside]), seen[i, :, 2] @ shares)
    return np.where(np.isinf(depth), 0, depth)


def animate(g, *channels, **more):
    """A channel is a node, a path, times, values or their accessor, and perhaps an interpolation."""
    samplers = [{"input": g.accessor(times), "interpolation": [*how, "LINEAR"][0],
                 "output": values if isinstance(values, int) else g.accessor(values)}
                for _, _, times, values, *how in channels]
    targets = [{"node": node, "path": path} for node, path, *_ in channels]
    return g.add("animations", samplers=samplers, **more,
                 channels=[{"sampler": i, "target": target} for i, target in enumerate(targets)])


def grid(columns, rows):
    """Points from 0 to 1 in X and Y, and triangles that face +Z."""
    y, x = np.mgrid[:rows + 1, :columns + 1].reshape(2, -1)
    first = np.flatnonzero((x < columns) & (y < rows))[:, None]
    corners = first + [0, 1, columns + 2, 0, columns + 2, columns + 1]
    return np.c_[x / columns, y / rows, 0 * x], corners.ravel()


def banner(joints, how):
    """A sheet shown twice, each time with its own morphs: once on 8 joints a vertex, and once on a node.
    Every property moves. Rotations, weights and one morph are quantised, and the other morph is sparse."""
    g, chance, keys = Gltf(), np.random.default_rng(joints), 9 if how == "CUBICSPLINE" else 3
    points, indices = grid(5, 5)
    used = np.linspace(0, joints - 1, 10).astype(int)
    for joint in range(joints):
        g.add("nodes", translation=[0, joint / joints, 0], **{"children": [0]} if joint == joints - 1 else {})
    binds = np.array([trs((0, -joint / joints, 0.1 * (joint % 2))).T for joint in range(joints)])
    g.add("skins", joints=list(range(joints)), inverseBindMatrices=g.accessor(binds))
    bones = np.array([chance.permutation(used)[:8] for _ in points])
    weights = chance.multinomial(255, [1 / 8] * 8, len(points))
    attributes = {"POSITION": points}
    for half in (0, 1):
        attributes[f"JOINTS_{half}"] = g.accessor(bones[:, 4 * half:4 * half + 4], "u2")
        attributes[f"WEIGHTS_{half}"] = g.accessor(weights[:, 4 * half:4 * half + 4], "u1", normalized=True)
    peaks = {"count": 2, "indices": {"bufferView": g.view(bytes([8, 27])), "componentType": 5121},
             "values": {"bufferView": g.view(np.float32([[0, 0, 0.5]] * 2).tobytes())}}
    targets = [{"POSITION": g.describe(len(points), 3, sparse=peaks)},
               {"POSITION": g.accessor(points[:, [2, 2, 0]] ** 2 * 20000, "i2", normalized=True)}]
    mesh = g.mesh(attributes, {"doubleSided": True}, indices, targets=targets)
    skinned = g.add("nodes", mesh=mesh, skin=0, translation=[50, 0, 0])
    rigid = g.add("nodes", mesh=mesh, weights=[1, 0.5], translation=[-1.3, 0, 0])
    g.add("scenes", nodes=list(range(1, joints + 2)))

    def turns():
        signs = chance.choice([1] if how == "CUBICSPLINE" else [1, -1], (keys, 1))
        return g.accessor(32767 * signs * [about(chance.normal(size=3), 50) for _ in range(keys)], "i2",
                          normalized=True)
    times = [0.25, 0.7, 2]
    channels = [(int(joint), "rotation", times, turns(), how) for joint in (*used, rigid)]
    channels += [(joints - 1, "translation", times, chance.uniform(0, 1, (keys, 3)), how),
                 (0, "scale", times, chance.uniform(0.5, 2, (keys, 3)), how),
                 (skinned, "weights", times, chance.uniform(-1, 1, 2 * keys), how)]
    animate(g, *channels)
    return g
