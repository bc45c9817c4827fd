"""Textures, each packed from the channels of Blender's images in the way that glTF wants them."""
from typing import Any, NamedTuple, Sequence

import numpy as np

import kiln

from .basics import Array, Store, digest
from .nodes import Picture

ALPHA = 3


class Channel(NamedTuple):
    image: Any
    number: int
    inverted: bool

    @property
    def is_srgb(self) -> bool:
        """Blender gives bytes as their file has them, and floats as linear light."""
        return (self.number != ALPHA and not self.image.is_float
                and "sRGB" in self.image.colorspace_settings.name)


def colors(picture: Picture | None) -> list[Channel | None]:
    if not picture:
        return [None] * 3
    return [Channel(picture.output.node.image, number, picture.inverted) for number in picture.channels]


def grey(picture: Picture | None) -> Channel | None:
    return colors(picture)[1]


class Images:
    def __init__(self, client: kiln.Client) -> None:
        self.client = client
        self.textures = Store[kiln.Texture]()
        self._digests: dict[str, bytes] = {}
        self._pixels: dict[str, Array] = {}

    def doubt(self, names: set[str] | None) -> None:
        """These, or else all, are read again when they are next needed."""
        self._digests = {name: known for name, known in self._digests.items()
                         if names is not None and name not in names}

    def release_pixels(self) -> None:
        self._pixels.clear()

    def texture(self, channels: Sequence[Channel | None]) -> kiln.Texture:
        """Red, green, blue and alpha, each of which is 1 where there is none."""
        key = tuple(channel and (self._digest(channel.image), channel.is_srgb, *channel[1:])
                    for channel in channels)
        return self.textures.get(key, lambda: self._pack(channels))

    def _digest(self, image: Any) -> bytes:
        if image.name_full not in self._digests:
            self._digests[image.name_full] = digest(self._read(image))
        return self._digests[image.name_full]

    def _read(self, image: Any) -> Array:
        """Top row first."""
        if image.name_full not in self._pixels:
            pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
            image.pixels.foreach_get(pixels.reshape(-1))
            if not image.is_float:
                pixels *= 255
                pixels = np.rint(pixels, out=pixels).astype(np.uint8)
            self._pixels[image.name_full] = pixels[::-1]
        return self._pixels[image.name_full]

    def _plane(self, channel: Channel, as_format: str) -> Array:
        pixels = self._read(channel.image)
        if channel.number == ALPHA >= pixels.shape[2]:
            return np.ones(pixels.shape[:2])
        plane = pixels[..., min(channel.number, pixels.shape[2] - 1)]
        if channel.image.is_float:
            return np.nan_to_num(1 - plane if channel.inverted else plane)
        levels = np.arange(256) / 255
        levels = _to_linear(levels) if channel.is_srgb else levels
        levels = 1 - levels if channel.inverted else levels
        if as_format != "rgba32f":
            levels = np.rint(255 * (_to_srgb(levels) if as_format == "srgba8" else levels)).astype(np.uint8)
        looked_up: Array = plane if np.array_equal(levels, np.arange(256)) else levels[plane]
        return looked_up

    def _pack(self, channels: Sequence[Channel | None]) -> kiln.Texture:
        given = [channel for channel in channels if channel]
        floats = any(channel.image.is_float for channel in given)
        format = "rgba32f" if floats else "srgba8" if any(channel.is_srgb for channel in given) else "rgba8"
        width, height = np.max([channel.image.size[:] for channel in given], axis=0)
        pixels = np.full((height, width, 4), 1 if floats else 255, np.float32 if floats else np.uint8)
        for place, channel in enumerate(channels):
            if channel:
                plane = self._plane(channel, "rgba8" if (place, format) == (ALPHA, "srgba8") else format)
                pixels[..., place] = _stretched(plane, height, width)
        return self.client.texture(pixels, format=format, label=given[0].image.name)


def _stretched(plane: Array, height: int, width: int) -> Array:
    if plane.shape == (height, width):
        return plane
    rows, columns = (np.arange(new) * old // new for new, old in zip((height, width), plane.shape))
    return plane.take(rows, axis=0).take(columns, axis=1)


def _to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def _to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
