"""Text and 2D on the wire.

    draw(client, target, quad(x=2, y=2, width=8, height=4, color=RED), text("Hello", size_px=20)).color
"""
from pathlib import Path

import numpy as np

from wire import Record, frame, pack_record, view

DEJAVU = Path("/usr/share/fonts/truetype/dejavu")
FONT, MEASURE, STRINGS = 24, 25, 17
QUAD = Record(16, """x:f4 y:f4 width:f4 height:f4 color:4f4 texture:u8 uv:4f4 anchor:2f4 pivot:2f4 stretch:2f4
                     clip:4f4 radius_px:f4 border_px:f4 rotation_deg:f4 flags:u4 target:u8""",
              flags=dict(flags=["literal", "nearest"]))
TEXT = Record(18, """size:u4 flags:u4 x:f4 y:f4 color:4f4 font:u8 size_px:f4 align:u4 anchor:2f4 pivot:2f4
                     wrap_px:f4 line_spacing:f4 clip:4f4 outline_px:f4 outline_color:4f4 padding_px:f4
                     backdrop:4f4 target:u8""",
              enums=dict(align=["start", "left", "center", "right"]),
              flags=dict(flags=["literal", "bold", "mono"]))
GREEN_BAR, YELLOW_BAR, RED_BAR = (51, 204, 102), (255, 204, 51), (255, 51, 51)


def quad(**fields):
    return QUAD.pack(QUAD(**fields))


def as_bytes(string):
    return string if isinstance(string, bytes) else string.encode()


def strings(*each):
    data = b"".join(as_bytes(string) + b"\0" for string in each)
    return pack_record(STRINGS, 4, data + bytes(-len(data) % 4))


def text(string, **fields):
    return strings(string) + TEXT.pack(TEXT(**fields))


def font(client, name="DejaVuSans.ttf", data=None, **fields):
    return client.change(FONT, None, [(DEJAVU / name).read_bytes() if data is None else data], bytes=0,
                         **fields)


def measure(client, string, **fields):
    return client.wait(client.post(MEASURE, dict(text=fields, string=0), [as_bytes(string)]))


def draw_views(client, views, *records, entities=()):
    return client.wait(client.post("frame", frame(views, entities) + b"".join(records)))


def draw(client, target, *records, outputs="color", entities=(), **fields):
    return draw_views(client, [view(target, outputs, **fields)], *records, entities=entities)


def inked(picture):
    """Left, top, right and bottom of what is not black."""
    rows, columns = np.nonzero(picture[..., :3].any(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def lagometer_bars(picture):
    """The colour at the foot of each bar, oldest first."""
    foot = [tuple(pixel) for pixel in picture[-15, -254:-14:2, :3]]
    return [color for color in foot if color in (GREEN_BAR, YELLOW_BAR, RED_BAR)]
