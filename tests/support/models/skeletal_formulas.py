"""Where each format says that the corners of its triangles are, in the file's own axes and order."""
import re
import struct

import numpy as np
from skeletal_files import IQM_FORMATS, IQM_HEADER, affine, worlds


def in_kiln(corners):
    """A game's forward, left and up are Kiln's z, x and y, and its fronts are clockwise."""
    return np.reshape(corners, (-1, 3, 3))[:, [0, 2, 1]][..., [1, 2, 0]]


def blend(bones, indices, weights, offsets):
    """Of vertices that each have the same number of weights."""
    moved = np.einsum("vkij,vkj->vki", bones[indices][..., :3, :3], offsets) + bones[indices][..., :3, 3]
    return np.einsum("vk,vki->vi", weights, moved)


class Iqm:
    def __init__(self, data):
        self.data, self.header = data, dict(zip(IQM_HEADER, struct.unpack_from("<27I", data, 16)))
        self.clips = {self.word(name): more for name, *more in self.rows("3IfI", "clips", "clip_count")}
        self.arrays = {
            kind: np.frombuffer(data, IQM_FORMATS[form], size * self.header["vertex_count"], at).reshape(-1,
                                                                                                         size)
            for kind, _, form, size, at in self.rows("5I", "arrays", "array_count")}

    def word(self, offset):
        return self.data[self.header["text"] + offset:].split(b"\0")[0].decode()

    def rows(self, layout, start, count):
        size = struct.calcsize(layout)
        return [struct.unpack_from(layout, self.data, self.header[start] + i * size)
                for i in range(self.header[count])]

    def frame(self, index):
        count = self.header["channel_count"]
        numbers = iter(np.frombuffer(self.data, "u2", count, self.header["frames"] + 2 * count * index))
        return [[pose[2 + i] + (next(numbers) * pose[12 + i] if pose[1] >> i & 1 else 0) for i in range(10)]
                for pose in self.rows("iI20f", "poses", "pose_count")]

    def corners(self, frame):
        joints = self.rows("Ii10f", "joints", "joint_count")
        parents = [joint[1] for joint in joints]
        skin = worlds(parents, frame) @ np.linalg.inv(worlds(parents, [joint[2:] for joint in joints]))
        weights = self.arrays[5] / self.arrays[5].sum(1, keepdims=True)
        offsets = np.repeat(self.arrays[0][:, None], weights.shape[1], 1)
        return blend(skin, self.arrays[4], weights, offsets)[self.rows("3I", "triangles", "triangle_count"),
                                                             :]


def md5_numbers(text, pattern):
    return [np.array(line.replace("(", " ").replace(")", " ").split(), float)
            for line in re.findall(pattern, re.sub(r"//.*", "", text), re.M)]


def md5_pose(six):
    return [*six, -np.sqrt(max(0, 1 - six[3:] @ six[3:]))]


def md5_rest(mesh):
    return np.array([affine(md5_pose(joint[1:])) for joint in md5_numbers(mesh, r'^\s*"[^"]*"(.*)')])


def md5_frame(anim, index):
    joints = np.array(md5_numbers(anim, r'^\s*"[^"]*"(.*)'), int)
    poses = md5_numbers(anim, r"baseframe \{([^}]*)")[0].reshape(-1, 6)
    numbers, = md5_numbers(anim, rf"^frame {index} \{{([^}}]*)")
    for pose, (_, flags, start) in zip(poses, joints):
        moving = [i for i in range(6) if flags >> i & 1]
        pose[moving] = numbers[start:start + len(moving)]
    return worlds(joints[:, 0], [md5_pose(pose) for pose in poses])


def md5_corners(mesh, joints):
    corners = []
    for block in re.split(r"^mesh \{", mesh, flags=re.M)[1:]:
        vertices, triangles, weights = (np.array(md5_numbers(block, rf"^\s*{word} \d+ (.*)"))
                                        for word in ("vert", "tri", "weight"))
        shares = blend(joints, weights[:, :1].astype(int), weights[:, 1:2], weights[:, None, 2:])
        points = np.array([shares[first:first + count].sum(0) for first,
                           count in vertices[:, 2:].astype(int)])
        corners.append(points[triangles.astype(int)])
    return np.concatenate(corners)


def character_corners(c, pose):
    return in_kiln(blend(worlds(c.parents, pose), c.bones, c.weights, c.offsets())[c.triangles])
