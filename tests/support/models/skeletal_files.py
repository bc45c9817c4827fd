"""Writes IQM, MD5, MDR and MD4 files of one seeded character, from the formats' descriptions."""
import struct

import numpy as np

IQM_ARRAYS = ["positions", "uv", "normals", "tangents", "bones", "weights", "colors"]
IQM_FORMATS = ["i1", "u1", "i2", "u2", "i4", "u4", "f2", "f4", "f8"]
IQM_HEADER = ("version bytes flags text_count text mesh_count meshes array_count vertex_count arrays "
              "triangle_count triangles adjacency joint_count joints pose_count poses clip_count clips "
              "frame_count channel_count frames bounds comment_count comment extension_count "
              "extensions").split()


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def affine(pose):
    """From a translation, a quaternion and a scale, which may be left out."""
    x, y, z, w = unit(np.array(pose[3:7], float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    out = np.eye(4)
    out[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * (pose[7:] if len(pose) > 7 else 1)
    out[:3, 3] = pose[:3]
    return out


def worlds(parents, poses):
    def world(joint):
        return affine(poses[joint]) if parents[joint] < 0 else world(parents[joint]) @ affine(poses[joint])
    return np.array([world(joint) for joint in range(len(parents))])


class Character:
    """Triangles at random, on joints at random. No frame is the pose at rest."""

    def __init__(self, parents=(-1, 0, 1, 0, 3), influences=3, vertices=30, frames=4, scaled=False, seed=1):
        self.chance = chance = np.random.default_rng(seed)
        self.parents, count = list(parents), len(parents)
        self.names = [f"joint{joint}" for joint in range(count)]
        poses = chance.uniform(-1, 1, (1 + frames, count, 10))
        poses[..., 3:7] = unit(poses[..., 3:7]) * -np.sign(poses[..., 6:7])
        poses[..., 7:] = 1 + 0.3 * scaled * poses[..., 7:]
        self.rest, self.frames = poses[0], poses[1:]
        self.positions = chance.uniform(-2, 2, (vertices, 3))
        self.normals = unit(chance.normal(size=(vertices, 3)))
        self.uv = chance.random((vertices, 2))
        self.bones = np.array([chance.permutation(count)[:influences] for _ in range(vertices)])
        self.weights = chance.dirichlet([3] * influences, vertices)
        self.triangles = np.arange(vertices).reshape(-1, 3)
        self.material = "skin"

    def offsets(self):
        """Of each weight, in its bone's space."""
        unbind = np.linalg.inv(worlds(self.parents, self.rest))[self.bones]
        return np.einsum("vkij,vj->vki", unbind[..., :3, :3], self.positions) + unbind[..., :3, 3]


def rows(layout, items):
    return b"".join(struct.pack("<" + layout, *item) for item in items)


def iqm(c, arrays=None, clips=(("wave", 0, None, 10, 1),), mesh=True, joints=True, version=2, **header):
    """`arrays` replace the character's own by name, and their dtypes are their formats. A clip is a name, a
    first frame, a count, a rate and flags."""
    body, text, found = bytearray(), bytearray(b"\0"), dict.fromkeys(IQM_HEADER, 0)

    def put(data):
        body.extend(data + bytes(-len(data) % 4))
        return 124 + len(body) - len(data) - -len(data) % 4

    def section(name, count_name, layout, items):
        found[name], found[count_name] = put(rows(layout, items)), len(items)

    def word(name):
        text.extend(name.encode() + b"\0")
        return len(text) - len(name.encode()) - 1

    kept = [0, 1, 2, 3, 4, 5, 7, 8, 9] if version == 1 else list(range(10))
    if mesh:
        own = {name: getattr(c, name).astype("f4") for name in ("positions", "uv", "normals", "weights")}
        given = {**own, "bones": c.bones.astype("u1"), **(arrays or {})}
        section("arrays", "array_count", "5I", [
            (IQM_ARRAYS.index(name) if name in IQM_ARRAYS else 16 + word(name), 0,
             IQM_FORMATS.index(values.dtype.str[1:]), values.shape[1], put(values.tobytes()))
            for name, values in given.items() if values is not None])
        section("triangles", "triangle_count", "3I", c.triangles)
        section("meshes", "mesh_count", "6I",
                [(word("body"), word(c.material), 0, len(c.positions), 0, len(c.triangles))])
        found["vertex_count"] = len(c.positions)
    if joints:
        section("joints", "joint_count", f"Ii{len(kept)}f",
                [(word(name), parent, *pose[kept]) for name, parent, pose in zip(c.names, c.parents, c.rest)])
    if clips:
        frames = c.frames[..., kept]
        low, step = frames.min(0), np.ptp(frames, axis=0) / 65535
        section("poses", "pose_count", f"iI{2 * len(kept)}f",
                [(parent, sum(1 << i for i in np.flatnonzero(step[j])), *low[j], *step[j])
                 for j, parent in enumerate(c.parents)])
        packed = np.round((frames - low)[:, step > 0] / step[step > 0]).astype("u2")
        found.update(frames=put(packed.tobytes()), frame_count=len(packed), channel_count=packed.shape[1])
        section("clips", "clip_count", "3IfI",
                [(word(name), first, len(frames) if count is None else count, *more)
                 for name, first, count, *more in clips])
    found.update(text=put(bytes(text)), text_count=len(text))
    found.update({"version": version, "bytes": 124 + len(body), **header})
    return struct.pack("<16s27I", b"INTERQUAKEMODEL", *found.values()) + body


def group(values):
    return "( " + " ".join(f"{value:.7f}" for value in values) + " )"


def quaternion(world):
    """The x, y and z of the one whose w is negative."""
    r = world[:3, :3]
    turn = np.array([r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1], 1 + np.trace(r)])
    return -unit(turn)[:3]


def md5mesh(c, offsets=None):
    offsets, each = c.offsets() if offsets is None else offsets, c.bones.shape[1]
    return "\n".join([
        'MD5Version 10\ncommandline "export -dest { a } // b"', f"numJoints {len(c.names)}\nnumMeshes 1",
        "joints {",
        *(f'\t"{name}" {parent} {group(world[:3, 3])} {group(quaternion(world))} // a joint'
          for name, parent, world in zip(c.names, c.parents, worlds(c.parents, c.rest))),
        "}\nmesh {", f'\tshader "{c.material}"', f"\tnumverts {len(c.uv)}",
        *(f"\tvert {i} {group(uv)} {i * each} {each}" for i, uv in enumerate(c.uv)),
        f"\tnumtris {len(c.triangles)}",
        *(f"\ttri {i} {a} {b} {d}" for i, (a, b, d) in enumerate(c.triangles)),
        f"\tnumweights {c.bones.size}",
        *(f"\tweight {i} {bone} {weight:.7f} {group(offset)}"
          for i,
          (bone, weight, offset) in enumerate(zip(c.bones.flat, c.weights.flat, offsets.reshape(-1, 3)))),
        "}\n"])


def md5anim(c, flags=(63, 0, 7, 56, 5), rate=10):
    """A joint's flags say which of its six numbers move. The others stay as in the first frame."""
    moving = np.array([[flag >> i & 1 for i in range(6)] for flag in np.resize(flags, len(c.names))], bool)
    starts = np.cumsum(moving.sum(1)) - moving.sum(1)
    return "\n".join([
        'MD5Version 10\ncommandline ""', f"numFrames {len(c.frames)}\nnumJoints {len(c.names)}",
        f"frameRate {rate}\nnumAnimatedComponents {moving.sum()}", "hierarchy {",
        *(f'\t"{name}" {parent} {flag} {start}'
          for name, parent, flag, start in zip(c.names, c.parents, np.resize(flags, len(c.names)), starts)),
        "}\nbounds {", *["\t( -9 -9 -9 ) ( 9 9 9 )"] * len(c.frames),
        "}\nbaseframe {", *(f"\t{group(pose[:3])} {group(pose[3:6])}" for pose in c.frames[0]), "}",
        *(f"frame {i} {{\n\t{group(frame[:, :6][moving])[2:-2]}\n}}" for i, frame in enumerate(c.frames)),
        ""])


def mdr_bones(c, compressed=False):
    """Every frame's 3 by 4 matrices, as precise as the file will hold them."""
    bones = np.array([worlds(c.parents, frame)[:, :3] for frame in c.frames])
    steps = np.array([32766, 32766, 32766, 64])
    return np.round(bones * steps) / steps if compressed else bones


def mdr_frames(c, compressed, named):
    frames = []
    for bones in mdr_bones(c, compressed):
        steps = np.hstack([bones[:, :, 3] * 64, bones[:, :, :3].reshape(-1, 9) * 32766])
        packed = (np.round(steps) + 32768).astype("u2") if compressed else bones.astype("f4")
        frames.append(struct.pack("<10f", *[-4] * 3, *[4] * 3, 0, 0, 0,
                                  7) + bytes(16 * named) + packed.tobytes())
    return b"".join(frames)


def mdr_level(c, triangles, offsets):
    vertices = b"".join(
        struct.pack("<5fi", *c.normals[v], *c.uv[v], np.count_nonzero(c.weights[v]))
        + rows("i4f", [(b, w, *o) for b, w, o in zip(c.bones[v], c.weights[v], offsets[v]) if w])
        for v in range(len(c.uv)))
    faces, references = rows("3i", triangles), np.arange(len(c.names), dtype="i4").tobytes()
    ends = np.cumsum([168, len(vertices), len(faces), len(references)])
    surface = struct.pack("<i64s64s9i", 0, b"body", c.material.encode(), 0, 0, len(c.uv), ends[0],
                          len(triangles), ends[1], len(c.names), *ends[2:])
    return struct.pack("<3i", 1, 12, 12 + ends[3]) + surface + vertices + faces + references


def mdr(c, kind="mdr", compressed=False, levels=1, tags=(), offsets=None, **header):
    """`kind` is mdr, md4, or md4-early for the layout with names for frames and none for bones. Each level of
    detail has one triangle fewer. A tag is a bone and a name."""
    offsets = c.offsets() if offsets is None else offsets
    frames = mdr_frames(c, compressed, named=not compressed and kind != "md4")
    lods = b"".join(mdr_level(c, c.triangles[level:], offsets) for level in range(levels))
    names = rows("i32s", [(bone, name.encode()) for bone, name in tags]) if kind != "md4" else rows(
        "64s", [(name.encode(),) for name in c.names])
    order = {"mdr": "frame_count bone_count frames level_count lods tag_count names bytes",
             "md4": "frame_count bone_count names frames level_count lods bytes",
             "md4-early": "frame_count bone_count frames level_count lods bytes"}[kind].split()
    starts = np.cumsum([72 + 4 * len(order), len(frames), len(lods), len(names)])
    found = {"frame_count": len(c.frames), "bone_count": len(c.names), "level_count": levels,
             "tag_count": len(tags), "frames": -starts[0] if compressed else starts[0], "lods": starts[1],
             "names": starts[2], "bytes": starts[3], "version": 2 if kind == "mdr" else 1, **header}
    return struct.pack(f"<4si64s{len(order)}i", b"RDM5" if kind == "mdr" else b"IDP4", found["version"],
                       b"model",
                       *(found[name] for name in order)) + frames + lods + names
