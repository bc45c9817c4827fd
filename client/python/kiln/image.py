"""Images as numpy arrays: reading, writing, comparing and showing them."""
import os
import pathlib
import shutil
import uuid
from typing import Any, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .c import functions as c
from .c.pointers import FORMATS, Path
from .c.structs import CompareDesc, Comparison, RawImage
from .c.values import Words
from .errors import FileError, InvalidError


class Image(np.ndarray[Any, np.dtype[Any]]):
    """An array of (height, width) or (height, width, channels), top row first, that saves itself and shows
    in Jupyter. Arithmetic on it gives plain arrays, and `Image(array)` makes one of those an image again."""
    format: str | None  # tells "srgba8" from "rgba8", which an array's type cannot

    def __new__(cls, pixels: ArrayLike | RawImage) -> "Image":
        raw = RawImage._of(pixels)
        image: Image = raw.pixels.view(cls)
        image.format = raw.format
        return image

    def __array_finalize__(self, source: Any) -> None:
        self.format = getattr(source, "format", None)

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return array.view(np.ndarray)[()]

    def __reduce__(self) -> Any:
        return image_over, (self.view(np.ndarray), self.format)

    def save(self, path: Path) -> None:
        """The extension picks the format. If this fails, a file already there is left whole. Only .npy
        holds a stack."""
        if _is_stack(self):
            _save_stack(self, path)
        else:
            c.image_write(path, self)

    def encode(self, extension: str = ".png") -> bytes:
        return c.image_encode(extension, self)

    def preview(self) -> "Image":
        """8 bits to look at: light is clipped, near depths are bright, and each id has a colour."""
        if self.dtype == np.uint8:
            return self
        preview = Image(c.image_preview(self))
        has_no_alpha = preview.ndim == 3 and self.shape[2:] != (4,)
        return without_alpha(preview) if has_no_alpha else preview

    def _repr_png_(self) -> bytes | None:
        is_picture = self.size and (self.ndim == 2 or self.shape[2:] in ((3,), (4,)))
        return self.preview().encode() if is_picture else None


def image_over(array: NDArray[Any], format: str | None) -> Image:
    """With no check and no copy."""
    image = array.view(Image)
    image.format = format
    return image


def without_alpha(image: Image) -> Image:
    """Packed, as OpenCV needs it."""
    return image_over(np.stack([image[..., channel] for channel in range(3)], -1), image.format)


def _is_stack(image: Image) -> bool:
    """Not if a single channel may have been repeated, to make a colour."""
    may_be_color = image.shape[2:] in ((3,), (4,)) and image.dtype != np.uint32
    return image.format in FORMATS and image.ndim > 2 + len(FORMATS[image.format][1]) and not may_be_color


def _save_stack(stack: Image, path: Path) -> None:
    if not os.fsdecode(path).lower().endswith(".npy"):
        raise InvalidError(f"{path}: only .npy holds a stack of {len(stack)} images; or save each, as [0]")
    c.image_check_path(path, stack.format)
    target = pathlib.Path(os.fsdecode(path)).resolve()
    temporary = target.with_name(f".kiln-{uuid.uuid4().hex}")
    try:
        with open(temporary, "xb") as file:
            np.save(file, stack)
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise FileError(f"{path}: it cannot be written: {error.strerror or error}") from None
    finally:
        temporary.unlink(missing_ok=True)


def read_image(path: Path, flags: Words = None, layer: str | None = None) -> Image:
    """Flags: "data" for bytes that are not colours, "ids" for a file of ids. `layer` picks one of an EXR's in
    place of the finished picture."""
    return Image(c.image_read_layer(path, layer, flags) if layer else c.image_read(path, flags))


def decode_image(data: bytes, flags: Words = None, name: str = "the image",
                 layer: str | None = None) -> Image:
    if layer:
        return Image(c.image_decode_layer(name, data, layer, flags))
    return Image(c.image_decode(name, data, flags))


def check_image_path(path: Path, format: str = "srgba8", transparent: bool = False) -> None:
    """Raises now what saving a view's output of this format there would raise."""
    if transparent:
        c.image_check_alpha(path, format)
    c.image_check_path(path, format)


class Difference(Comparison):
    """The measures of a comparison and its heat map. It is true if the images pass."""
    heat_map: Image

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), vars(self)

    def _repr_png_(self) -> bytes | None:
        return self.heat_map._repr_png_()


def _pixels(image: Any, flags: Words) -> Any:
    return read_image(image, flags) if isinstance(image, (str, os.PathLike)) else image


def compare_desc(limits: Mapping[str, Any]) -> CompareDesc:
    """From the keywords of `compare`."""
    desc = {name: -1 if name.startswith(("max_", "bad_")) and value == 0 else value
            for name, value in limits.items()}
    return CompareDesc(**{**desc, "mask": _pixels(limits.get("mask"), None)})


def compare(expected: ArrayLike | Path, actual: ArrayLike | Path, **limits: Any) -> Difference:
    """Compares two arrays or files as `kiln compare` does. The limits are the fields of CompareDesc. Here a
    limit of 0 allows none, and None is the default."""
    desc = compare_desc(limits)
    measures, heat_map = c.image_compare(_pixels(expected, "ids"), _pixels(actual, "ids"), desc)
    difference = Difference(**measures.as_dict())
    difference.heat_map = Image(heat_map)
    return difference
