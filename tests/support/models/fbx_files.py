"""Builds FBX files, as text or binary. A record is its name, its values and its children."""
import base64
import struct
import zlib

import numpy as np
from model_io import png

CORNERS = [[0, 0, 0], [2, 0, 0], [0, 4, 6]]
TICKS = 46186158000
CONSTANT, LINEAR, CUBIC, AUTO, USER = 0x2, 0x4, 0x8, 0x100, 0x400


def record(name, *values, children=()):
    return name, values, list(children)


def properties(values, version=7):
    """An underscore stands for the space in `Lcl Scaling`."""
    name, row, labels = ("Properties70", "P", 3) if version == 7 else ("Properties60", "Property", 2)
    return record(name, children=[
        record(row, key.replace("Lcl_", "Lcl "), *[""] * labels,
               *([value] if isinstance(value, str) else map(float, np.ravel(value))))
        for key, value in values.items()])


def fields(**values):
    """Lists become arrays."""
    return [record(name, np.ravel(value) if isinstance(value, (list, np.ndarray)) else value)
            for name, value in values.items()]


def layer(kind, mapping, index=0, **values):
    reference = "IndexToDirect" if any(name.endswith("Index") for name in values) else "Direct"
    return record("LayerElement" + kind, index, children=fields(
        MappingInformationType=mapping, ReferenceInformationType=reference, **values))


def as_text(records, depth=0):
    def spell(value):
        if isinstance(value, np.ndarray):
            numbers = value.view("i4") if value.dtype == "f4" and len(value) % 4 == 0 and packed else value
            return f"*{len(value)} {{\n a: {','.join(map(str, numbers.tolist()))}\n}}"
        if isinstance(value, bytes):
            return f',\n"{base64.b64encode(value).decode()}"'
        return '"' + value.replace('"', "&quot;") + '"' if isinstance(value, str) else str(value)
    text = ""
    for name, values, children in records:
        packed = name == "KeyAttrDataFloat"
        text += "\t" * depth + f"{name}: " + ", ".join(map(spell, values))
        text += " {\n" + as_text(children, depth + 1) + "}\n" if children else "\n"
    return text


def as_binary(records, at, wide):
    def pack(value):
        if isinstance(value, np.ndarray):
            data = zlib.compress(value.tobytes())
            kind = {"f4": b"f", "f8": b"d", "i8": b"l"}[value.dtype.str[1:]]
            return kind + struct.pack("<3I", len(value), 1, len(data)) + data
        if isinstance(value, (str, bytes)):
            data = value if isinstance(value, bytes) else "\0\1".join(value.split("::")[::-1]).encode()
            return (b"R" if isinstance(value, bytes) else b"S") + struct.pack("<I", len(data)) + data
        return struct.pack("<cq", b"L", value) if isinstance(value, int) else struct.pack("<cd", b"D", value)
    head, out = struct.Struct("<3QB" if wide else "<3IB"), b""
    for name, values, children in records:
        data = b"".join(map(pack, values))
        start = at + len(out) + head.size + len(name) + len(data)
        inner = as_binary(children, start, wide) if children else b""
        out += head.pack(start + len(inner), len(values), len(data), len(name)) + name.encode() + data + inner
    return out + bytes(head.size)


class Fbx:
    """In metres, with Y up. Each call gives the id of what it adds, and `to` is what that is connected to."""

    def __init__(self, creator="", **settings):
        self.creator, self.settings = creator, {"UnitScaleFactor": 100, **settings}
        self.objects, self.connections = [], []

    def add(self, kind, name, subtype, to, *children, on=None, props=None):
        number = 2 ** 60 + len(self.objects)
        self.objects.append(record(kind, number, f"{kind}::{name}", subtype,
                                   children=[properties(props or {}), *children]))
        if to is not None:
            self.connect(number, to, on)
        return number

    def connect(self, source, to, on=None):
        self.connections.append(record("C", "OP" if on else "OO", source, to, *[on] * bool(on)))

    def model(self, name="thing", to=0, subtype="Mesh", **props):
        return self.add("Model", name, subtype, to, props=props)

    def mesh(self, to, *layers, points=CORNERS, faces=((0, 1, 2),)):
        corners = [i for face in faces for i in (*face[:-1], ~face[-1])]
        return self.add("Geometry", "", "Mesh", to, *layers,
                        *fields(Vertices=np.float64(points), PolygonVertexIndex=corners))

    def shown(self, *args, **props):
        self.mesh(model := self.model(*args, **props))
        return model

    def material(self, to, name="paint", **props):
        return self.add("Material", name, "", to, props=props)

    def texture(self, to, on, file, content=None, **props):
        texture = self.add("Texture", "", "", to, *fields(RelativeFilename=file), on=on, props=props)
        if content:
            self.add("Video", "", "Clip", texture, *fields(RelativeFilename=file, Content=content))
        return texture

    def cluster(self, skin, joint, points, weights, inverse_bind):
        self.connect(joint, self.add("Deformer", "", "Cluster", skin, *fields(
            Indexes=points, Weights=np.float64(weights), Transform=np.float64(inverse_bind).T)))

    def shapes(self, mesh, percent, stops, offsets, name="smile"):
        """Each shape moves point 1."""
        channel = self.add("Deformer", name, "BlendShapeChannel",
                           self.add("Deformer", "", "BlendShape", mesh),
                           *fields(DeformPercent=float(percent), FullWeights=np.float64(stops)))
        for offset in offsets:
            self.add("Geometry", "", "Shape", channel, *fields(Indexes=[1], Vertices=np.float64(offset)))
        return channel

    def clip(self, name="Take", start=0, stop=1):
        return self.add("AnimationStack", name, "", None,
                        props={"LocalStart": start * TICKS, "LocalStop": stop * TICKS})

    def layer(self, clip=None, **props):
        return self.add("AnimationLayer", "", "", clip or self.clip(), props=props)

    def curve(self, to, target, on, axis, values, *more, times=(0, 1), flags=LINEAR, slopes=(0, 0)):
        node = self.add("AnimationCurveNode", "", "", to)
        self.connect(node, target, on)
        self.add("AnimationCurve", "", "", node, *more, *fields(
            KeyTime=np.int64(np.multiply(times, TICKS)), KeyValueFloat=np.float32(values),
            KeyAttrFlags=[flags],
            KeyAttrDataFloat=np.float32([*slopes, 0, 0]), KeyAttrRefCount=[len(values)]), on="d|" + axis)

    def records(self, version):
        return [record("FBXHeaderExtension", children=fields(FBXVersion=version, Creator=self.creator)),
                record("GlobalSettings", children=[properties(self.settings)]),
                record("Objects", children=self.objects), record("Connections", children=self.connections)]

    def text(self):
        return as_text(self.records(7400)).encode()

    def binary(self, version=7400):
        return (b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
                + as_binary(self.records(version), 27, version >= 7500))


def rich_fbx():
    f = Fbx()
    arm = f.model("arm", f.model("body", Lcl_Scaling=(1, 2, 3)), "LimbNode", InheritType=2, RotationOrder=3,
                  RotationPivot=(1, 0, 0), PreRotation=(0, 30, 0))
    thing = f.model('the "thing"', GeometricTranslation=(0, 1, 0))
    mesh = f.mesh(thing, layer("Normal", "ByVertice", Normals=[[0., 0, 1]] * 4),
                  layer("UV", "ByPolygonVertex", Name="map", UV=[0., 0, 1, 1], UVIndex=[0, 1, 0, 1]),
                  layer("Color", "AllSame", Colors=[1., 0.5, 0, 1]),
                  layer("Material", "ByPolygon", Materials=[0]),
                  points=[*CORNERS, [-1, 2, 3]], faces=[(0, 1, 2, 3)])
    f.texture(f.material(thing, DiffuseColor=(1, 0, 0)), "DiffuseColor", "in.png", png([[1, 2]]), UVSet="map")
    f.cluster(f.add("Deformer", "", "Skin", mesh), arm, [0, 1], [1, 0.5], np.eye(4))
    clip = f.clip()
    base = f.layer(clip)
    f.curve(base, f.shapes(mesh, 30, [50, 100], np.eye(3)[:2]), "DeformPercent", "DeformPercent", [0, 100])
    f.curve(base, arm, "Lcl Rotation", "Z", [0, 9], flags=CUBIC | AUTO)
    f.curve(f.layer(clip, Weight=50), arm, "Lcl Rotation", "X", [0, 9], flags=CUBIC | USER, slopes=(1, 2))
    f.curve(base, f.shown("lamp", arm), "Visibility", "Visibility", [1, 0], flags=CONSTANT)
    return f


LEGACY = """; FBX 6.1.0 project file
Objects: {
 Model: "Model::thing", "Mesh" {
  Properties60: {
   Property: "Lcl Translation", "Lcl Translation", "A+",1,0,0
   Property: "wide", "Number", "A+N",50
  }
  Vertices: 0,0,0,2,0,0
   ,0,4,6
  PolygonVertexIndex: 0,1,-3
  LayerElementUV: 0 {
   MappingInformationType: "ByVertice"
   UV: 0,0,1,0,0,1
  }
  LayerElementTexture: 0 {
   TextureId: 0
  }
  Shape: "wide" {
   Indexes: 1
   Vertices: 4,0,0
  }
 }
 Material: "Material::paint", "" {
 }
 Texture: "Texture::wood", "" {
  RelativeFilename: "a.png"
 }
 GlobalSettings: {
  Properties60: {
   Property: "UnitScaleFactor", "double", "",100
  }
 }
}
Connections: {
 Connect: "OO", "Model::thing", "Model::Scene"
 Connect: "OO", "Material::paint", "Model::thing"
 Connect: "OO", "Texture::wood", "Model::thing"
}
Takes: {
 Take: "slide" {
  LocalTime: 0,92372316000
  Model: "Model::thing" {
   Channel: "Transform" {
    Channel: "T" {
     Channel: "Y" {
      Key: 0,0,U,s,0,0,n,46186158000,32,L,92372316000,0,C,s
     }
    }
   }
  }
 }
}
"""
