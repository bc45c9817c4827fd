"""Fields that hold colours, which may come as floats or as an image's whole numbers."""
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InvalidError
from .pointers import Array
from .values import Vector, numbers

BYTE_LIKE = 32  # a whole number from here up is no share of anything


def _decoded(pixels: NDArray[Any], srgb: bool) -> NDArray[Any]:
    """From uint8 or uint16, which are sRGB with a linear alpha, as in an image or a PLY file."""
    shares = pixels / np.float32(np.iinfo(pixels.dtype).max)
    if not srgb:
        rgb = shares[..., :3]
        rgb[...] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return shares


def _is_in_bytes(color: NDArray[Any], bright: bool) -> bool:
    if color.shape[-1] == 4 and (color[..., 3] == 255).any():
        return True
    return not bright and color.dtype.kind in "iu" and color.max(initial=0) >= BYTE_LIKE


def _too_large(color: NDArray[Any]) -> InvalidError:
    return InvalidError(f"it has {color.max():g}; use floats from 0 to 1, or np.uint8(color) for 0 to 255")


def shares(value: Any, channels: int, srgb: bool = False, bright: bool = False) -> NDArray[Any]:
    """As C takes them: linear unless `srgb`, and far above 1 only if `bright`. RGB gets an alpha of 1."""
    color = numbers(value, "f4")
    if color.shape[-1:] not in ((3,), (channels,)):
        return color  # which its field will refuse
    if color.dtype.kind == "u" and color.itemsize <= 2:
        color = _decoded(color, srgb)
    elif _is_in_bytes(color, bright):
        raise _too_large(color)
    if color.shape[-1] < channels:
        color = np.concatenate([color, np.ones((*color.shape[:-1], 1), np.float32)], axis=-1)
    return color


class Color(Vector):
    def __init__(self, channels: int, srgb: bool = False, bright: bool = False) -> None:
        super().__init__("f4", channels)
        self.kind = channels, srgb, bright

    def convert(self, value: Any) -> tuple[Any, Any]:
        return super().convert(shares(value, *self.kind))


def vertex_shares(value: Any, srgb: bool = False) -> NDArray[Any]:
    colors = shares(value, 4, srgb)
    if colors.max(initial=0) >= BYTE_LIKE:
        raise _too_large(colors)
    return colors


class VertexColors(Array):
    def convert(self, value: Any) -> tuple[Any, Any]:
        return super().convert(value if isinstance(value, (bytes, bytearray)) else vertex_shares(value))
