"""Arrays and PIL images in place of textures."""
import contextlib
import functools
from typing import Any, Callable, Mapping, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .c import functions as c
from .c.objects import Handle, Pointer
from .c.structs import TextureDesc

Method = TypeVar("Method", bound=Callable[..., Any])

# Bytes are sRGB in these, and data in any other map.
COLOR_MAPS = ("base_color_map", "emissive_map", "specular_color_map", "sheen_color_map", "light_map",
              "panorama")


class _Texture(Handle):
    kinds = ("texture",)


def pixels_of(image: Any) -> NDArray[Any]:
    """Grey bytes become RGB, since a texture of one channel cannot be sRGB."""
    if getattr(image, "mode", "F") != "F":
        image = image.convert("RGBA") if image.mode[0] != "I" else np.uint8(np.asarray(image) >> 8)
    pixels = np.asarray(image)
    return np.dstack([pixels] * 3) if pixels.ndim == 2 and pixels.dtype == np.uint8 else pixels


def _with_texture(client: Pointer, field: str, value: Any, made: contextlib.ExitStack) -> Any:
    if isinstance(value, Mapping) and "texture" in value:
        return {**value, "texture": _with_texture(client, field, value["texture"], made)}
    if not hasattr(value, "getbands") and getattr(value, "ndim", 0) < 2:
        return value
    desc = TextureDesc(pixels_of(value), label=field)
    if desc.format == "srgba8" and field not in COLOR_MAPS:
        desc.format = "rgba8"
    texture = _Texture(client, c.texture_create(client, desc))
    made.callback(c.texture_destroy, client, texture)
    return texture


def takes_images(method: Method) -> Method:
    """Decorates a method of a client or a resource. The textures last as long as what it makes of them."""
    @functools.wraps(method)
    def with_images(self: Any, /, *leading: Any, **named: Any) -> Any:
        client = self.owner if isinstance(self, Handle) else self._pointer
        with contextlib.ExitStack() as made:
            # The only image that may come without a keyword is a panorama.
            leading = tuple(_with_texture(client, "panorama", value, made) for value in leading)
            for field, value in named.items():
                if field.endswith("_map") or field == "panorama":
                    named[field] = _with_texture(client, field, value, made)
            return method(self, *leading, **named)
    return cast(Method, with_images)
