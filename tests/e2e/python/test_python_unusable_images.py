"""Images that cannot be used as they are."""
import numpy as np
import PIL.Image
import pytest
import test_gltf_pointers as pointers
from gltf_pointers import point
from kilnd import running_daemon
from model_io import Gltf
from flat_scene import SIDE, front_view, square

import kiln


def test_a_large_texture_is_reduced_and_keeps_its_format(build, capfd):
    PIL.Image.new("RGB", (200, 8), (0, 0, 255)).save("wide.png")
    with running_daemon(build, "--set=limit.side=64") as daemon, kiln.connect(daemon.endpoint) as client:
        texture = client.load_texture("wide.png")
        model = square(client, 4, base_color_map=texture)
        hdr = client.render(kiln.Entity(model), front_view(client, "hdr")).hdr
    assert np.allclose(hdr[SIDE // 2, SIDE // 2], (0, 0, 1, 1)) and texture.format == "srgba8"
    assert "wide.png is reduced from 200x8 to 64x8" in capfd.readouterr().err


def test_a_clip_cannot_light_an_emissive_map_that_is_lost():
    g = Gltf()
    pointers.square(g, {"emissiveTexture": {"index": g.texture(b"no picture")}, "emissiveFactor": [0.1] * 3})
    with pytest.warns(kiln.LoadWarning):
        dark = pointers.draw(g)
        point(g, ("/materials/0/emissiveFactor", ([0.1] * 3, [1] * 3)))
        assert np.allclose(pointers.draw(g, time_s=1), dark, atol=1e-4)
