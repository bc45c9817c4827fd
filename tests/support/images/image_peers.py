"""The readers and writers that Kiln's are checked against."""
import io
import os

import cv2
import numpy as np
from image_tool import as_rgba
from PIL import Image

# OpenCV looks at this when it first meets an EXR file.
os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"


def swap_red_and_blue(pixels):
    """To or from OpenCV's order."""
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][:pixels.shape[2]]]


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def pil_bytes(pixels, kind, mode, **options):
    file = io.BytesIO()
    picture = Image.fromarray(pixels if "A" in mode else pixels[..., :3])
    picture.convert(mode, palette=Image.ADAPTIVE).save(file, kind, **options)
    return file.getvalue()


def pil_read(path):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGBA"))


def opencv_read(path):
    return as_rgba(swap_red_and_blue(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)))


def opencv_write(path, pixels, *options):
    assert cv2.imwrite(str(path), swap_red_and_blue(pixels), options)
    return path
