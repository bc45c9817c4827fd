"""Running Kiln's programs as a user does, and the files that go in and come out."""
import base64
import contextlib
import itertools
import json
import os
import pty
import shlex
import subprocess
from pathlib import Path

import numpy as np
from optics import to_srgb
from PIL import Image

OWN_VARIABLES = ("KILN_ENDPOINT", "KILND", "XDG_RUNTIME_DIR")
LINEAR = "--set tone.operator=linear --set bloom.strength=0"


class Program:
    def __init__(self, path, **variables):
        self.path, self.variables = path, variables

    def given(self, **variables):
        """With other environment variables; None removes one."""
        return Program(self.path, **{**self.variables, **variables})

    def __call__(self, line="", code=0, **streams):
        env = {**os.environ, **dict.fromkeys(OWN_VARIABLES), **self.variables}
        options = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace") | streams
        done = subprocess.run([self.path, *shlex.split(line)], timeout=300, **options,
                              env={name: value for name, value in env.items() if value is not None})
        assert done.returncode == code, done.stderr
        return done

    def refuses(self, line, *words, code=2):
        done = self(line, code)
        assert done.stdout == ""
        for word in words:
            assert word in done.stderr
        return done.stderr

    def on_terminal(self, line):
        """What stderr shows if it is a terminal."""
        screen, device = pty.openpty()
        self(line, stderr=device)
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError):
            while True:
                shown += os.read(screen, 4096)
        os.close(screen)
        return shown.decode()


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


def srgb_bytes(linear):
    return np.round(255 * to_srgb(np.clip(linear, 0, 1)))


def save_pfm(path, pixels):
    """Greys (h, w) or colours (h, w, 3)."""
    pixels = np.asarray(pixels, "<f4")
    header = f"{'Pf' if pixels.ndim == 2 else 'PF'}\n{pixels.shape[1]} {pixels.shape[0]}\n-1\n"
    Path(path).write_bytes(header.encode() + pixels[::-1].tobytes())


def square(side=1.0, centre=(0, 0, 0)):
    """Triangles that face +Z."""
    corners = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    return np.array(corners) * side / 2 + centre


def box(sides=(1, 1, 1), centre=(0, 0, 0)):
    faces = [np.roll(square(centre=(0, 0, 0.5)) * (sign, 1, sign), axis, 1)
             for sign, axis in itertools.product((1, -1), range(3))]
    return np.concatenate(faces) * sides + centre


def unlit(*color):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1]}, "doubleSided": True,
            "extensions": {"KHR_materials_unlit": {}}}


MATT = {"pbrMetallicRoughness": {"metallicFactor": 0},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


def save_gltf(path, triangles, material=MATT, more_nodes=(), primitive=(), **more):
    data = np.asarray(triangles, "<f4")
    nodes = [{"mesh": 0}, *more_nodes]
    uri = "data:application/octet-stream;base64," + base64.b64encode(data.tobytes()).decode()
    Path(path).write_text(json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": data.nbytes, "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": data.nbytes}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(data), "type": "VEC3",
                       "min": data.min(0).tolist(), "max": data.max(0).tolist()}],
        "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, **dict(primitive)}]}],
        "nodes": nodes,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        **more,
    }))
