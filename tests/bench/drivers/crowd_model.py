"""The crowd's character as an IQM file: the column that `kiln bench crowd` makes.

It is two meshes, because ioquake3 refuses one of 1,000 vertices or more."""
import math
import struct
from typing import Iterable, Iterator, Sequence

MESHES, RINGS, SIDES, JOINTS, FRAMES, FPS = 2, 31, 32, 31, 60, 30
HEADER_BYTES, VERSION = 124, 2
TYPES = {"f": 7, "B": 1}
ARRAYS = ((3, "f"), (2, "f"), (3, "f"), (4, "f"), (4, "B"), (4, "B"))
NAMES, NAME = b"\0crowd\0\0", 1
SWAY = 0.03  # the most that the x of a joint's rotation reaches
ROTATION_X = 3  # its channel

Row = Sequence[float | bytes]


def _vertices() -> Iterator[tuple[Row, ...]]:
    """In the order of ARRAYS: position, texture coordinate, normal, tangent, joints and weights."""
    for mesh in range(MESHES):
        for ring in range(RINGS):
            z = (mesh + ring / (RINGS - 1)) / MESHES
            joint = min(int(z * (JOINTS - 1)), JOINTS - 2)
            share = round(255 * (z * (JOINTS - 1) - joint))
            (heavy, first), (light, second) = sorted(((255 - share, joint), (share, joint + 1)), reverse=True)
            radius = 0.2 * math.sin(math.pi * z)
            for side in range(SIDES):
                x, y = math.cos(math.tau * side / SIDES), math.sin(math.tau * side / SIDES)
                yield ((radius * x, radius * y, z), (side / SIDES, z), (x, y, 0), (-y, x, 0, 1),
                       (first, second, 0, 0), (heavy, light, 0, 0))


def _triangles() -> Iterator[Row]:
    """Clockwise from outside."""
    for mesh in range(MESHES):
        for ring in range(RINGS - 1):
            row = (mesh * RINGS + ring) * SIDES
            for side in range(SIDES):
                a, b = row + side, row + (side + 1) % SIDES
                yield from ((a, a + SIDES, b), (b, a + SIDES, b + SIDES))


def _put(body: bytearray, layout: str, rows: Iterable[Row]) -> int:
    """Returns where they start in the file."""
    offset = HEADER_BYTES + len(body)
    body += b"".join(struct.pack("<" + layout, *row) for row in rows)
    return offset


def _geometry(body: bytearray) -> list[int]:
    """Like _motion, it returns its fields of the header."""
    vertices, triangles = list(_vertices()), list(_triangles())
    arrays = [(kind, 0, TYPES[code], size, _put(body, f"{size}{code}", (vertex[kind] for vertex in vertices)))
              for kind, (size, code) in enumerate(ARRAYS)]
    points, faces = len(vertices) // MESHES, len(triangles) // MESHES
    meshes = [(NAME, NAME, mesh * points, points, mesh * faces, faces) for mesh in range(MESHES)]
    return [MESHES, _put(body, "6I", meshes), len(arrays), len(vertices), _put(body, "5I", arrays),
            len(triangles), _put(body, "3I", triangles), 0]


def _motion(body: bytearray) -> list[int]:
    places = [(0, 0, 1 / (JOINTS - 1) if joint else 0) for joint in range(JOINTS)]
    joints = [(NAME, joint - 1, *place, 0, 0, 0, 1, 1, 1, 1) for joint, place in enumerate(places)]
    steps = [2 * SWAY / 65535 if channel == ROTATION_X else 0 for channel in range(10)]
    poses = [(joint - 1, 1 << ROTATION_X, *place, -SWAY, 0, 0, 1, 1, 1, 1, *steps)
             for joint, place in enumerate(places)]
    sway = [(round(32767.5 * (1 + math.sin(math.tau * (frame / FRAMES + joint / JOINTS)))),)
            for frame in range(FRAMES) for joint in range(JOINTS)]
    return [JOINTS, _put(body, "Ii10f", joints), JOINTS, _put(body, "iI20f", poses),
            1, _put(body, "3IfI", [(NAME, 0, FRAMES, FPS, 1)]), FRAMES, JOINTS, _put(body, "H", sway),
            _put(body, "8f", [(-0.7, -0.7, 0, 0.7, 0.7, 1, 1, 1.5)] * FRAMES)]


def build() -> bytes:
    body = bytearray()
    fields = [len(NAMES), _put(body, "8s", [(NAMES,)]), *_geometry(body), *_motion(body), 0, 0, 0, 0]
    return struct.pack("<16s27I", b"INTERQUAKEMODEL", VERSION, HEADER_BYTES + len(body), 0, *fields) + body
