"""A whole client of Kiln, from docs/protocol.md and docs/reference.md: triangle.py ENDPOINT OUT.ppm"""
import json
import struct
import sys
from pathlib import Path

import zmq

HELLO, GOODBYE, FRAME, MESH, MESH_WRITE, MATERIAL, MODEL, TARGET = 1, 2, 6, 8, 9, 13, 14, 16
ERROR, FIRST_EVENT, CLOSED = 129, 192, 193
ENTITY, VIEW, COLOR = 2, 4, 1
HEADER = struct.Struct("<4sHHII")
SIDE = 256

endpoint, out = sys.argv[1:]
socket = zmq.Context().socket(zmq.DEALER)
socket.linger = 500
socket.connect(endpoint)
taken = 0


def send(kind: int, body: bytes = b"", *blobs: bytes) -> None:
    socket.send_multipart([HEADER.pack(b"KILN", 1, kind, taken + 1, taken), body, *blobs])


def call(kind: int, body: object, *blobs: bytes) -> list[bytes]:
    """Gives the reply's blobs. Waiting for each reply keeps a client within its credit."""
    global taken
    send(kind, body if isinstance(body, bytes) else json.dumps(body).encode(), *blobs)
    while socket.poll(60_000):
        header, answer, *images = socket.recv_multipart()
        reply = HEADER.unpack(header)[2]
        if reply in (ERROR, CLOSED):
            sys.exit(json.loads(answer)["message"])
        if reply < FIRST_EVENT:
            taken += 1
            return images
    sys.exit(f"no answer from {endpoint}")


def record(kind: int, item: bytes) -> bytes:
    return struct.pack("<IHH", 8 + len(item), kind, len(item)) + item


mesh, material, model, target = 1, 2, 3, 4
corners = struct.pack("<9f", -1, -1, -3, 1, -1, -3, 0, 1, -3)  # counter-clockwise, 3 m before the camera
call(HELLO, {"name": "triangle"})
call(MESH, {"handle": mesh, "arrays": ["positions"], "vertex_count": 3})
call(MESH_WRITE, {"handle": mesh, "positions": 0}, corners)
call(MATERIAL, {"handle": material, "shading": "unlit", "base_color": [1, 0.3, 0, 1]})
call(MODEL, {"handle": model, "parts": [{"mesh": mesh, "material": material}]})
call(TARGET, {"handle": target, "width": SIDE, "height": SIDE})

entity = record(ENTITY, struct.pack("<64xQ", model))  # a transform of zeros is the identity
view = record(VIEW, struct.pack("<4xIQ", COLOR, target))  # the rest, the camera too, keeps its defaults
rgba, = call(FRAME, entity + view)
send(GOODBYE)

rgb = bytearray(rgba)
del rgb[3::4]
Path(out).write_bytes(b"P6 %d %d 255\n" % (SIDE, SIDE) + rgb)
