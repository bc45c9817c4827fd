"""Builds MD3 and Quake MDL files, and archives, from the formats' descriptions. Axes are the games' own."""
import io
import struct
import zipfile

import numpy as np
from model_io import png

# Clockwise from +X, which is the front.
FACE = [[0, 0, 0], [0, 0, 1], [0, 1, 0]]
UVS = [[0, 1], [0.25, 0], [1, 0.75]]
PALETTE = np.array([[i, 255 - i, i * 7 % 256] for i in range(256)], "u1")

PLAYER_CLIPS = """BOTH_DEATH1 BOTH_DEAD1 BOTH_DEATH2 BOTH_DEAD2 BOTH_DEATH3 BOTH_DEAD3
    TORSO_GESTURE TORSO_ATTACK TORSO_ATTACK2 TORSO_DROP TORSO_RAISE TORSO_STAND TORSO_STAND2
    LEGS_WALKCR LEGS_WALK LEGS_RUN LEGS_BACK LEGS_SWIM LEGS_JUMP LEGS_LAND LEGS_JUMPB LEGS_LANDB
    LEGS_IDLE LEGS_IDLECR LEGS_TURN""".split()


def turned(vectors):
    """In Kiln's axes, where the games' forward is +Z and their up is +Y."""
    return np.asarray(vectors, float)[..., [1, 2, 0]]


def swatch(color, kind="PNG"):
    return png([[color]], kind)


def pk3(files, compression=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return out.getvalue()


def pak(files):
    body = directory = b""
    for name, content in files.items():
        content = content.encode() if isinstance(content, str) else content
        directory += struct.pack("<56sii", name.encode(), 12 + len(body), len(content))
        body += content
    return struct.pack("<4sii", b"PACK", 12 + len(body), len(directory)) + body + directory


def with_offsets(layout, fields, lumps, changes):
    """A header, whose last fields are the offset of each lump and of the end, and then the lumps."""
    ends = np.cumsum([struct.calcsize(layout)] + [len(lump) for lump in lumps.values()])
    fields = {**fields, **dict(zip([name + "_at" for name in [*lumps, "end"]], ends))}
    assert set(changes) <= set(fields)
    return struct.pack(layout, *{**fields, **changes}.values()) + b"".join(lumps.values())


def surface(frames=(FACE,), name="body", shaders=("",), triangles=((0, 1, 2),), normal=(64, 0), **changes):
    """`normal` is the angle from +Z and the angle round it, in 256ths of a turn."""
    count = len(frames[0])
    vertices = np.rint(np.reshape(frames, (-1, 3)) * 64).astype(int)
    fields = dict(magic=b"IDP3", name=name.encode(), flags=0, frame_count=len(frames),
                  shader_count=len(shaders), vertex_count=count, triangle_count=len(triangles))
    return with_offsets("<4s64s10i", fields, {
        "triangles": np.array(triangles, "<i4").tobytes(),
        "shaders": b"".join(struct.pack("<64si", shader.encode(), 0) for shader in shaders),
        "uvs": np.resize(np.array(UVS, "<f4"), (count, 2)).tobytes(),
        "vertices": b"".join(struct.pack("<3h2B", *vertex, *normal) for vertex in vertices)}, changes)


def md3(*surfaces, frames=1, tags=None, **changes):
    """`tags` gives each name an origin and three axes for each frame."""
    tags = tags or {}
    fields = dict(magic=b"IDP3", version=15, name=b"", flags=0, frame_count=frames, tag_count=len(tags),
                  surface_count=len(surfaces), skin_count=0)
    return with_offsets("<4si64s9i", fields, {
        "frames": bytes(56 * frames),
        "tags": b"".join(struct.pack("<64s12f", name.encode(), *places[f][0], *np.ravel(places[f][1]))
                         for f in range(frames) for name, places in tags.items()),
        "surfaces": b"".join(surfaces)}, changes)


def wearing(shader):
    return md3(surface(shaders=[shader]))


def rising(frames, **more):
    """An MD3 whose face is one unit higher in each frame."""
    return md3(surface([np.add(FACE, [0, 0, f]) for f in range(frames)]), frames=frames, **more)


def animation_cfg(**rows):
    """Two frames for each of a player's clips, at 10 a second: 26 in the torso's file and 36 in the legs'."""
    lines = ["{}\t{}\t{}\t{}\t// {}".format(*rows.get(name, (2 * i, 2, 0, 10)), name)
             for i, name in enumerate(PLAYER_CLIPS)]
    return "// first, count, looping, fps\nsex f\nheadoffset -3 0 0\n\n" + "\n".join(lines) + "\n"


def mdl_frame(name, vertices=FACE):
    return bytes(8) + struct.pack("16s", name.encode()) + b"".join(bytes([*v, 0]) for v in vertices)


def single_or_group(item, bounds):
    """A group is a dict, from the time at which each member ends."""
    if not isinstance(item, dict):
        return bytes(4) + bytes(item)
    return struct.pack(f"<ii{bounds}x{len(item)}f", 1, len(item), *item) + b"".join(map(bytes, item.values()))


def mdl(frames=(mdl_frame("base"),), skins=(range(8),), texels=((0, 0, 0), (0, 1, 0), (0, 0, 1)),
        triangles=((1, 0, 1, 2),), scale=(1, 1, 1), origin=(0, 0, 0), **changes):
    """A skin is 4 by 2. A texel is (on seam, s, t), and a triangle starts with whether it is a front."""
    fields = {**dict(version=6, skin_count=len(skins), width=4, height=2, vertex_count=len(texels),
                     triangle_count=len(triangles), frame_count=len(frames), sync=0, flags=0), **changes}
    version, *counts = fields.values()
    return b"".join([struct.pack("<4si6f16x8i4x", b"IDPO", version, *scale, *origin, *counts),
                     *(single_or_group(skin, 0) for skin in skins), np.array(texels, "<i4").tobytes(),
                     np.array(triangles, "<i4").tobytes(), *(single_or_group(frame, 8) for frame in frames)])


def rich_md3():
    tag = [([1, 2, f], np.eye(3)) for f in range(3)]
    frames = [np.add(FACE, f) for f in range(3)]
    return md3(surface(frames, shaders=["models/a.tga"]), surface(frames, "cape_1", ["glow", "a"]), frames=3,
               tags={"tag_head": tag, "tag_weapon": tag})


def rich_mdl():
    frames = [mdl_frame("run1"), mdl_frame("run2"), {0.1: mdl_frame("fire1"), 0.3: mdl_frame("fire2")}]
    return mdl(frames, [{0.5: range(8), 1: range(248, 256)}, range(8)], [(1, 0, 0), (0, 1, 0), (1, 0, 1)],
               [(1, 0, 1, 2), (0, 2, 1, 0)])


def name_cause(value):
    """A test's id, for parameters that are a broken file and the cause that is expected."""
    return value if isinstance(value, str) else "file"
