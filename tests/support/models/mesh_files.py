"""Writes PLY, STL and 3MF files, and one set of polygons in any format that can hold it."""
import io
import struct
import zipfile

import numpy as np
from model_io import TRIANGLE

ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"]


def words(values):
    return " ".join(map(str, values))


def ply(encoding, *elements, comment="made for a test"):
    """An element is its name, its properties, and its rows as a struct format and values."""
    header, body = f"ply\nformat {encoding} 1.0\ncomment {comment}\n", b""
    for name, properties, layout, rows in elements:
        header += f"element {name} {len(rows)}\n" + "".join(f"property {p}\n" for p in properties.split(", "))
        for row in rows:
            body += (words(row).encode() + b"\n" if encoding == "ascii" else
                     struct.pack(("<" if "little" in encoding else ">") + layout, *row))
    return (header + "end_header\n").encode() + body


def ply_vertices(rows):
    return "vertex", "float x, float y, float z", "3f", rows


def binary_stl(title, bits, triangles=None):
    triangles = [TRIANGLE] * len(bits) if triangles is None else triangles
    return title.ljust(80) + struct.pack("<I", len(bits)) + b"".join(
        struct.pack("<12fH", 9, 9, 9, *np.ravel(triangle), each) for triangle, each in zip(triangles, bits))


def polygons(kind, points, faces):
    """`kind` is a file's name. A binary PLY has doubles, and faces of one size."""
    if kind == "a.obj":
        return "".join([f"v {words(p)}\n" for p in points] + [f"f {words(np.add(f, 1))}\n" for f in faces])
    if kind == "a.stl":
        loops = ("".join(f"vertex {words(points[i])}\n" for i in face) for face in faces)
        facets = "".join(f"facet\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
        return f"solid\n{facets}endsolid"
    return ply({"text.ply": "ascii", "binary.ply": "binary_big_endian"}[kind],
               ("vertex", "double x, double y, double z", "3d", points),
               ("face", "list int int vertex_indices", f"{len(faces[0]) + 1}i",
                [(len(f), *f) for f in faces]))


POLYGON_KINDS = ["a.obj", "a.stl", "text.ply", "binary.ply"]

# ---- 3MF ----

SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
OPC = "http://schemas.openxmlformats.org/package/2006"


def model_3mf(resources, items='<item objectid="1"/>', attributes='unit="meter"'):
    return (f'<?xml version="1.0" encoding="UTF-8"?>\n<model {attributes} xmlns="{SCHEMAS}/core/2015/02" '
            f'xmlns:m="{SCHEMAS}/material/2015/02" xmlns:p="{SCHEMAS}/production/2015/06">'
            f'<resources>{resources}</resources><build>{items}</build></model>')


def mesh_3mf(attributes='id="1"', triangles=('v1="0" v2="1" v3="2"',), points=TRIANGLE):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in points)
    faces = "".join(f"<triangle {each}/>" for each in triangles)
    return (f"<object {attributes}><mesh><vertices>{vertices}</vertices><triangles>{faces}</triangles>"
            "</mesh></object>")


def package_3mf(model, attachments={}):
    """The model is the first entry, and is not compressed."""
    def relationships(paths):
        return f'<?xml version="1.0"?><Relationships xmlns="{OPC}/relationships">' + "".join(
            f'<Relationship Target="/{path}" Id="r{number}" Type="{SCHEMAS}/2013/01/'
            f'{"3dmodel" if path.endswith(".model") else "3dtexture"}"/>'
            for number, path in enumerate(paths)) + "</Relationships>"

    types = {"rels": "application/vnd.openxmlformats-package.relationships+xml", "png": "image/png",
             "model": "application/vnd.ms-package.3dmanufacturing-3dmodel+xml"}
    entries = {"3D/3dmodel.model": model, **attachments, "_rels/.rels": relationships(["3D/3dmodel.model"]),
               "3D/_rels/3dmodel.model.rels": relationships(attachments),
               "[Content_Types].xml": f'<?xml version="1.0"?><Types xmlns="{OPC}/content-types">' + "".join(
                   f'<Default Extension="{end}" ContentType="{kind}"/>' for end, kind in types.items())
               + "</Types>"}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        for name, content in entries.items():
            package.writestr(zipfile.ZipInfo(name), content)
    return out.getvalue()
