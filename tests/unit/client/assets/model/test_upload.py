"""What a client is asked to do, and what it is left holding."""
import os
import subprocess

import numpy as np
from model_io import Gltf, png


def many_textures(count):
    """The first is by far the slowest to decode, so the decoders finish out of order."""
    g = Gltf()
    for index in range(count):
        side = 1 if index else 700
        pixels = np.random.default_rng(index).integers(0, 255, (side, side))
        pixels[0, 0] = index
        g.show(material={"occlusionTexture": {"index": g.texture(png(pixels, compress_level=1))}})
    return g


def test_textures_are_sent_in_the_order_of_the_file_on_any_number_of_cores(load):
    g = many_textures(20)
    one_core = load(g, preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}))
    for upload in load(g), one_core:
        assert [texture["pixels"][0, 0, 0] for texture in upload.all("texture")] == list(range(20))
        assert [m["occlusion_map"]["texture"]["handle"] for m in upload.all("material")] == [
            texture["handle"] for texture in upload.all("texture")]


def test_only_the_model_is_left_and_after_a_failure_nothing_is(load):
    g = many_textures(4)
    whole = load(g)
    assert list(whole.live.values()) == ["model"]
    for failing in range(1, len(whole.made) + 1):
        upload = load(g, "-f", str(failing))
        assert (upload.code, len(upload.made), upload.live) == ("memory", failing - 1, {})


def test_a_model_loaded_in_one_call_prints_its_warnings(load):
    g = Gltf().show()
    g.json["extensionsUsed"] = ["VENDOR_sparkle"]
    assert list(load(g, "-m", "model").live.values()) == ["model"]
    assert "warning" in load.stderr and "VENDOR_sparkle" in load.stderr


def test_an_image_becomes_a_texture_or_an_environment(load):
    path = load.save("sky.png", png([[[1, 2, 3], [4, 5, 6]]]))
    assert load(path, "-m", "texture").texture["pixels"].tolist() == [[[1, 2, 3, 255], [4, 5, 6, 255]]]
    sky = load(path, "-m", "environment")
    assert sky.environment["panorama"] == sky.texture["handle"] and list(sky.live.values()) == ["environment"]
    assert load(path, "-m", "environment", "-f", "2").live == {}


def test_the_library_exports_only_its_public_functions(build, pytestconfig):
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", build / "lib" / "libkiln-assets.so"],
                                      text=True)
    headers = "".join(path.read_text() for path in pytestconfig.rootpath.glob("client/include/kiln/*.h"))
    names = [line.split()[-1] for line in symbols.splitlines()]
    assert "kiln_asset_read" in names
    assert [name for name in names if name + "(" not in headers] == []
