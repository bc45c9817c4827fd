"""Builds Quake maps: an open floor at z = 0, cut in two leaves at x = 0, whose texels are its x and y."""
import struct
from dataclasses import dataclass, field

import numpy as np

LUMPS = """entities planes textures vertices pvs nodes mappings faces light clip_nodes leaves marks edges
    face_edges models""".split()
MAGICS = {"bsp29": struct.pack("<i", 29), "bsp2": b"BSP2", "2psb": b"2PSB"}
START = {"classname": "info_player_start", "origin": "32 32 24", "angle": "90"}


@dataclass
class Tile:
    """A square of 64 units, which has 5 by 5 luxels. `light` has those, or one value, for each style."""
    texture: int = 0
    light: dict = field(default_factory=lambda: {0: 100})
    x: float = 0
    z: float = 0
    special: bool = False

    def luxels(self):
        return np.array([np.broadcast_to(layer, (5, 5)) for layer in self.light.values()], "u1")


def texture_lump(textures):
    """Each is a name and its texels, or None for one that was left out."""
    offsets, body = [], b""
    for texture in textures:
        offsets.append(4 + 4 * len(textures) + len(body) if texture else -1)
        if texture:
            texels = np.array(texture[1], "u1")
            body += struct.pack("<16s6I", texture[0].encode(), *texels.shape[::-1], 40, 0, 0, 0)
            body += texels.tobytes()
    return struct.pack(f"<{len(offsets) + 1}i", len(offsets), *offsets) + body


def entity_lump(entities):
    blocks = ("".join(f'"{key}" "{value}"\n' for key, value in each.items()) for each in entities)
    return "".join("{\n" + block + "}\n" for block in blocks).encode() + b"\0"


def pack(form, rows):
    return b"".join(struct.pack("<" + form, *row) for row in rows)


def lumps(tiles=(Tile(),), textures=(("floor", [[40]]),), world=(), entities=(START,), brushes=(),
          kind="bsp29",
          pvs=(3, 3), contents=(-1, -1), children=((1, -1), (-2, -3)), spare_vertices=0):
    """`brushes` are more tiles, each a model. `pvs` and `contents` are of the leaves at +x and at -x."""
    index, signed = "Hh" if kind == "bsp29" else "Ii"
    box = "24x" if kind == "bsp2" else "12x"
    every = [*tiles, *brushes]
    corners = [(t.x + x, y, t.z) for t in every for x, y in ((0, 0), (0, 64), (64, 64), (64, 0))]
    starts = np.cumsum([0] + [t.luxels().size for t in every])
    sides = [[i for i, t in enumerate(tiles) if (t.x < 0) == is_west] for is_west in (False, True)]
    # Every other edge is stored backwards.
    edges = [(spare_vertices + i, spare_vertices + i // 4 * 4 + (i + 1) % 4)[::-1 if i % 2 else 1]
             for i in range(len(corners))]
    return dict(
        magic=MAGICS[kind], entities=entity_lump([{"classname": "worldspawn", **dict(world)}, *entities]),
        planes=pack("4fi", [(0, 0, 1, 0, 2), (1, 0, 0, 0, 0)]), textures=texture_lump(textures),
        vertices=bytes(12 * spare_vertices) + pack("3f", corners),
        pvs=b"".join(bytes([row] if row else [0, 1]) for row in pvs),
        nodes=pack(f"i2{signed}{box}2{index}", [(0, *children[0], 0, len(tiles)), (1, *children[1], 0, 0)]),
        mappings=pack("8f2i", [(1, 0, 0, 0, 0, 1, 0, 0, t.texture, t.special) for t in every]),
        faces=pack(f"2{index}i2{index}4Bi", [(0, 0, 4 * i, 4, i, *[*t.light, 255, 255, 255, 255][:4],
                                              starts[i] if t.light else -1) for i, t in enumerate(every)]),
        light=b"".join(t.luxels().tobytes() for t in every), clip_nodes=b"",
        leaves=pack(f"2i{box}2{index}4x", [(-2, -1, 0, 0), (contents[0], 0, 0, len(sides[0])),
                                           (contents[1], 1 if pvs[0] else 2, *map(len, sides))]),
        marks=pack(index, [[i] for i in sides[0] + sides[1]]), edges=pack("2" + index, [(0, 0), *edges]),
        face_edges=pack("i", [[(i + 1) * (-1 if i % 2 else 1)] for i in range(len(corners))]),
        models=pack("6f12x7i", [(-256, 0, 0, 256, 64, 192, 0, 0, 0, 0, 2, 0, len(tiles))] + [
            (t.x + 1, 1, t.z - 31, t.x + 63, 63, t.z - 1, -1, 0, 0, 0, 0, len(tiles) + i, 1)
            for i, t in enumerate(brushes)]))


def join(parts):
    header, body = parts["magic"], b""
    for name in LUMPS:
        header += struct.pack("<2i", 4 + 8 * len(LUMPS) + len(body), len(parts[name]))
        body += parts[name]
    return header + body


def bsp(*args, **options):
    return join(lumps(*args, **options))


def lit(colors):
    return b"QLIT\1\0\0\0" + np.array(colors, "u1").tobytes()


def rich_bsp(kind="bsp29"):
    """A little of everything."""
    textures = [("+0a", [[1, 250]]), ("+1a", [[2, 3]]), ("{b", [[255, 4]]), ("*c", [[5]]), ("sky", [[0, 6]]),
                None]
    tiles = [Tile(0, {0: 90, 1: 20, 32: 9}), Tile(2, x=-64), Tile(3, {}, 64, special=True), Tile(4, {}, 128),
             Tile(5, x=-128)]
    things = [START, {"classname": "func_door", "model": "*1", "spawnflags": 1, "angle": -1, "alpha": 0.5},
              {"classname": "light", "style": 32, "spawnflags": 1},
              {"classname": "info_intermission", "target": "t"},
              {"classname": "func_train", "model": "*1", "target": "t"},
              {"targetname": "t", "origin": "1 2 3"}]
    return bsp(tiles, textures, {"fog": "0.1 1 0 0", "_wateralpha": 0.5}, things, [Tile(z=8)], kind, (0, 3),
               (-1, -3))
