import numpy as np
import pytest
from image_files import exr

import kiln


def test_a_layer_is_picked_from_a_file_or_from_bytes(tmp_path):
    content = exr({"beauty.R": np.full((1, 1), 2), "albedo.R": np.full((1, 1), 3)})
    (tmp_path / "a.exr").write_bytes(content)
    for layer, red in ((None, 2), ("albedo", 3)):
        assert kiln.read_image("a.exr", layer=layer)[0, 0, 0] == red
        assert kiln.decode_image(content, layer=layer)[0, 0, 0] == red


@pytest.mark.parametrize("path, format", [("a.jpg", "srgba8"), ("a.hdr", "rgba32f")])
def test_a_path_is_checked_for_transparency(path, format):
    kiln.check_image_path(path, format)
    with pytest.raises(kiln.Error, match="cannot hold transparency"):
        kiln.check_image_path(path, format, transparent=True)
