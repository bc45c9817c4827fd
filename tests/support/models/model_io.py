"""Builds glTF files, and reads back what asset-tool says that a client would be sent."""
import base64
import io
import json
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from rigs import trs

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
WIDTHS = {"positions": 3, "normals": 3, "tangents": 4, "uv0": 2, "uv1": 2, "colors": 4, "indices": 1,
          "bones0": 4, "weights0": 4, "bones1": 4, "weights1": 4,
          "morph_positions": 3, "morph_normals": 3, "morph_tangents": 3}
COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
KINDS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def close(actual, expected, tolerance=1e-5):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def png(pixels, kind="PNG", **options):
    out = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(out, kind, **options)
    return out.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def matrix(values):
    return np.array(values, float).reshape(4, 4).T if values and any(values) else np.eye(4)


class Gltf:
    """A document, as `json`, and its one buffer."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.data = bytearray()

    def add(self, name, /, **item):
        self.json.setdefault(name, []).append(item)
        return len(self.json[name]) - 1

    def store(self, data):
        self.data += bytes(-len(self.data) % 4) + data
        return {"buffer": 0, "byteOffset": len(self.data) - len(data), "byteLength": len(data)}

    def view(self, data, **more):
        return self.add("bufferViews", **self.store(data), **more)

    def describe(self, count, width, dtype="f4", **more):
        return self.add("accessors", count=count, type=KINDS[width], componentType=COMPONENT_TYPES[dtype],
                        **more)

    def accessor(self, rows, dtype="f4", **more):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        return self.describe(*rows.shape, dtype, bufferView=self.view(rows.tobytes()), **more)

    def texture(self, data, **more):
        return self.add("textures", source=self.add("images", bufferView=self.view(data)), **more)

    def mesh(self, attributes=None, material=None, indices=None, **primitive):
        """An attribute is its rows, or an accessor's index."""
        attributes = {"POSITION": TRIANGLE, **(attributes or {})}
        primitive["attributes"] = {name: rows if isinstance(rows, int) else self.accessor(rows)
                                   for name, rows in attributes.items()}
        if material is not None:
            primitive["material"] = self.add("materials", **material)
        if indices is not None:
            primitive["indices"] = indices if isinstance(indices, int) else self.accessor(indices, "u2")
        return self.add("meshes", primitives=[primitive])

    def show(self, *args, node=None, **kwargs):
        self.add("nodes", mesh=self.mesh(*args, **kwargs), **(node or {}))
        return self

    def text(self, uri):
        buffer = {"byteLength": len(self.data), **({"uri": uri} if uri else {})}
        return json.dumps({**self.json, "buffers": [buffer] + self.json.get("buffers", [])}).encode()

    def gltf(self):
        return self.text(data_uri(self.data))

    def glb(self):
        chunks = b""
        for kind, body, padding in ((b"JSON", self.text(None), b" "), (b"BIN\0", self.data, b"\0")):
            body = body + padding * (-len(body) % 4)
            chunks += struct.pack("<I", len(body)) + kind + body
        return b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks


class Upload:
    """One file's outcome. Handles are replaced by what they name. As on the wire, zeros are left out."""

    def __init__(self, stream):
        self.calls, self.live, self.made = [], {}, {}
        while not self.calls or self.calls[-1][0] != "done":
            line = json.loads(stream.readline())
            self.note(line["call"], line["fields"], [stream.read(size) for size in line["blobs"]])
        self.code, self.message = self.calls[-1][1]["code"], self.calls[-1][1]["message"]

    def note(self, call, fields, blobs):
        self.calls.append((call, fields))
        if call == "destroy":
            del self.live[fields["handle"]]
        elif "handle" in fields and call != "warning":
            self.live[fields["handle"]] = call
            self.made[fields["handle"]] = fields
        if call == "mesh":
            for name, blob in zip(fields["arrays"], blobs):
                values = np.frombuffer(blob, "u4" if name in ("indices", "bones0", "bones1") else "f4")
                fields[name] = values.reshape(-1, WIDTHS[name])
        if call == "model" and blobs:
            fields["keys"] = np.frombuffer(blobs[0], "f4")
        if call == "texture":
            fields["pixels"] = np.frombuffer(blobs[0], "u1").reshape(fields["height"], fields["width"], -1)
        if call == "material":
            for name, value in fields.items():
                if name.endswith("_map") and "texture" in value:
                    value["texture"] = self.made[value["texture"]]

    def all(self, call):
        return [fields for name, fields in self.calls if name == call]

    def __getattr__(self, call):
        """The one mesh, material, texture, model, light or info."""
        assert len(self.all(call)) == 1, self.message or f"{len(self.all(call))} of {call}"
        return self.all(call)[0]

    @property
    def warnings(self):
        return self.all("warning")

    def worlds(self):
        """The matrix into the model's space for each node's number."""
        worlds = [np.eye(4)]
        for node in self.model.get("nodes", []):
            local = trs(node.get("translation", 0), node.get("rotation", (0, 0, 0, 1)), node.get("scale", 0))
            worlds.append(worlds[node.get("parent", 0)] @ matrix(node.get("transform")) @ local)
        return worlds

    def placed(self):
        """Each part's mesh and its matrix into the model's space."""
        worlds = self.worlds()
        return [(self.made[part["mesh"]], worlds[part.get("node", 0)])
                for part in self.model.get("parts", [])]

    def corners(self):
        """The position of every corner that is drawn, in the model's space."""
        return np.concatenate([drawn(mesh) @ world[:3, :3].T + world[:3, 3] for mesh, world in self.placed()])


def drawn(mesh, array="positions"):
    return mesh[array][mesh["indices"].ravel()] if "indices" in mesh else mesh[array]


def front_areas(corners):
    """Each triangle's area, as a vector out of its front."""
    a, b, c = np.reshape(corners, (-1, 3, 3)).transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


class Loader:
    def __init__(self, build, folder):
        self.tools, self.folder = build / "tests" / "bin", folder

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def many(self, paths, *options, **run):
        done = subprocess.run([self.tools / "asset-tool", *options, *paths], capture_output=True, timeout=120,
                              **run)
        self.stderr = done.stderr.decode(errors="replace")
        assert done.returncode == 0, self.stderr
        stream = io.BytesIO(done.stdout)
        return [Upload(stream) for _ in paths]

    def __call__(self, source, *options, name="model.glb", **run):
        """From a path, a Gltf, or a file's content."""
        if not isinstance(source, Path):
            source = self.save(name, source.glb() if isinstance(source, Gltf) else source)
        return self.many([source], *options, **run)[0]

    def refuses(self, source, *words, name="model.glb", code="file"):
        upload = self(source, name=name)
        assert upload.code == code, upload.message
        for word in (source.name if isinstance(source, Path) else name, *words):
            assert word in upload.message

    def refuses_cuts(self, whole, name, lengths):
        paths = [self.save(f"{length}/{name}", whole[:length]) for length in lengths]
        for path, upload in zip(paths, self.many(paths, "-m", "quiet")):
            assert upload.code == "file" and upload.message.startswith(f"{path}: "), upload.message
            assert "cut off" in upload.message, upload.message

    def encode(self, data, *how):
        return subprocess.run([self.tools / "geometry-encoder", *how], input=data, capture_output=True,
                              check=True).stdout
