"""Builds Quake 3 maps. Places are on id's axes: ahead, to the left, and up."""
import struct

import numpy as np

LUMPS = ("entities shaders planes nodes leaves leaf_surfaces leaf_brushes models brushes sides vertices "
         "indices fogs surfaces pages probes pvs").split()
POLYGON, PATCH, TRIANGLES, FLARE = 1, 2, 3, 4
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])  # clockwise from the top left
WHITE = 64  # the light that shows a picture as it is, nearly


def wall(x=64, side=None, y=0, z=0):
    """Corners that face the origin. With no side, they fill a view of 90 degrees."""
    half = abs(x) if side is None else side / 2
    return np.array([(x, y + np.sign(x) * half * (1 - 2 * u), z + half * (1 - 2 * v)) for u, v in SQUARE])


def page(light):
    return np.broadcast_to(np.array(light, "u1"), (128, 128, 3)).tobytes()


class Map:
    """Each lump is a list of its items' bytes. With no leaf of its own, it gets one that holds everything."""

    def __init__(self, version=46, **world):
        self.version, self.lumps = version, {name: [] for name in LUMPS}
        self.bounds, self.own_surfaces = (-64, -64, -64, 64, 64, 64), None
        self.entity(classname="worldspawn", **world)

    def add(self, lump, layout, *values):
        self.lumps[lump].append(struct.pack("<" + layout, *values))
        return len(self.lumps[lump]) - 1

    def entity(self, **fields):
        lines = "".join(f'"{key}" "{value}"\n' for key, value in fields.items())
        self.lumps["entities"].append(f"{{\n{lines}}}\n".encode())

    def surface(self, shader, points=wall(), kind=POLYGON, light=None, uv=SQUARE, light_uv=None, size=(0, 0),
                color=(WHITE, WHITE, WHITE, 255), normal=(-1, 0, 0), indices=(0, 1, 2, 0, 2, 3), flags=0):
        """`light` is a page's number. A flare is at its one point."""
        first = len(self.lumps["vertices"]), len(self.lumps["indices"])
        uv = np.resize(uv, (len(points), 2))
        light_uv = (uv * 127 + 0.5) / 128 if light_uv is None else np.resize(light_uv, uv.shape)
        for point, base, lit in zip(points, uv, light_uv):
            self.add("vertices", "10f4B", *point, *base, *lit, *normal, *color)
        for index in indices:
            self.add("indices", "i", index)
        return self.add("surfaces", "12i12f2i", self.add("shaders", "64sii", shader.encode(), flags, 0), -1,
                        kind, first[0], len(points), first[1], len(indices), -3 if light is None else light,
                        0, 0, 0, 0, *points[0], *np.divide(color[:3], 255), 0, 0, 0, *normal, *size)

    def patch(self, shader, controls, **more):
        rows, columns, _ = np.shape(controls)
        return self.surface(shader, np.reshape(controls, (-1, 3)), PATCH, size=(columns, rows), **more)

    def leaf(self, cluster, surfaces=()):
        """Gives it as a node's child."""
        first = len(self.lumps["leaf_surfaces"])
        for surface in surfaces:
            self.add("leaf_surfaces", "i", surface)
        return -1 - self.add("leaves", "12i", cluster, *[0] * 7, first, len(surfaces), 0, 0)

    def node(self, plane, front, back):
        return self.add("nodes", "9i", self.add("planes", "4f", *plane), front, back, *[0] * 6)

    def pvs(self, *rows):
        self.add("pvs", f"ii{len(rows)}B", len(rows), 1, *rows)

    def fog(self, shader, low, high):
        first = len(self.lumps["sides"])
        for axis, low_end, high_end in zip(np.eye(3), low, high):
            for plane in (*-axis, -low_end), (*axis, high_end):
                self.add("sides", "ii", self.add("planes", "4f", *plane), 0)
        self.add("fogs", "64sii", shader.encode(), self.add("brushes", "3i", first, 6, 0), 5)

    def door(self, shader, points, **fields):
        """An entity of one surface. The world's own must all have been added."""
        number = self.surface(shader, points)
        self.own_surfaces = number if self.own_surfaces is None else self.own_surfaces
        model = 1 + self.add("models", "6f4i", *self.bounds, number, 1, 0, 0)
        self.entity(**{"classname": "func_door", "model": f"*{model}", **fields})

    def bytes(self, **replaced):
        own = len(self.lumps["surfaces"]) if self.own_surfaces is None else self.own_surfaces
        if not self.lumps["leaves"]:
            self.node((0, 0, 1, -10_000), self.leaf(0, range(own)), self.leaf(-1))
        lumps = {name: b"".join(items) for name, items in self.lumps.items()}
        lumps["models"] = struct.pack("<6f4i", *self.bounds, 0, own, 0, 0) + lumps["models"]
        header, body = b"IBSP" + struct.pack("<i", self.version), b""
        for lump in (lumps | replaced).values():
            header += struct.pack("<ii", 8 + 8 * len(LUMPS) + len(body), len(lump))
            body += lump + bytes(-len(lump) % 4)
        return header + body


RICH_SCRIPT = """
sky { skyParms a 256 -
  { map a.png
    blendFunc add
    tcMod scale 2 2
    tcMod scroll 1 0 } }
mist { fogParms ( 1 0.5 0 ) 200 }
glass { portal
  sort banner
  cull back
  deformVertexes wave 100 sin 0 1 0 1
  deformVertexes move 0 0 1 noise 0 1 0 1
  { animMap 2 a.png a.png
    blendFunc GL_ONE GL_ONE_MINUS_SRC_ALPHA
    alphaGen portal 99
    tcGen vector ( 1 0 0 ) ( 0 1 0 )
    tcMod turb 0 1 0 1
    depthWrite }
  { map $lightmap
    tcMod transform 1 0 0 1 0 0
    blendFunc filter
    depthFunc equal } }
flame { deformVertexes autosprite2
  q3map_surfacelight 900
  { clampMap a.png
    alphaFunc GE128
    rgbGen wave square 0 1 0 1
    tcMod rotate 9
    tcMod stretch triangle 1 1 0 1 } }
"""


def rich_map():
    """Something of every kind, with the shaders of RICH_SCRIPT."""
    made = Map()
    made.lumps["pages"].append(page(WHITE))
    for shader in "a", "sky", "glass", "flame":
        made.surface(shader, light=0)
    made.patch("a", np.arange(27).reshape(3, 3, 3) ** 2 / 9)
    made.surface("a", [(1, 2, 3)], FLARE)
    made.door("a", wall(), origin="1 2 3")
    made.node((1, 0, 0, 0), made.leaf(0, [0, 1, 2]), 1)
    made.node((0, 1, 0, 0), made.leaf(1, [3, 4]), made.leaf(-1))
    made.pvs(1, 3)
    made.fog("mist", (0, 0, 0), (9, 9, 9))
    made.lumps["probes"] += [bytes(range(8))] * 9
    made.entity(classname="misc_portal_surface", origin="60 0 0", target="eye")
    made.entity(classname="misc_portal_camera", origin="0 9 0", targetname="eye", angle=90)
    made.entity(classname="info_player_deathmatch", origin="0 0 0")
    return made
