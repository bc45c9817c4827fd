"""A model's images: compressed textures, normal maps of two channels, and alpha in colour maps."""
import numpy as np
import pytest
from model_io import Gltf, data_uri, png
from texture_files import LINEAR, dds, solid_uastc, uastc

PLY = ("ply\nformat ascii 1.0\ncomment TextureFile leaf.png\nelement vertex 3\n"
       + "".join(f"property float {name}\n" for name in "xyzst")
       + "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
       "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n")
OBJ = "mtllib leaf.mtl\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


def texture_in(g, extension, content):
    g.json["extensionsUsed"] = g.json["extensionsRequired"] = [extension]
    image = g.add("images", uri=data_uri(content))
    return {"index": g.add("textures", extensions={extension: {"source": image}})}


@pytest.mark.parametrize("extension, content, format", [
    ("KHR_texture_basisu", uastc(1, 1, solid_uastc([1, 2, 3, 4])), "srgba8"),
    ("KHR_texture_basisu", uastc(1, 1, solid_uastc([1, 2, 3, 4]), transfer=LINEAR), "rgba8"),
    ("MSFT_texture_dds", dds(1, 1, [1, 2, 3, 4], 28), "srgba8")], ids=["sRGB", "linear", "DDS"])
def test_gltf_takes_compressed_textures(load, extension, content, format):
    g = Gltf()
    info = texture_in(g, extension, content)
    upload = load(g.show(material={"pbrMetallicRoughness": {"baseColorTexture": info}}))
    assert upload.texture["pixels"].tolist() == [[[1, 2, 3, 4]]]
    assert upload.texture.get("format", "srgba8") == format
    assert not upload.warnings


def test_the_barn_lamp_has_its_textures(load, corpus):
    upload, = load.many([corpus / "gltf/AnisotropyBarnLamp/AnisotropyBarnLamp.gltf"])
    assert (len(upload.all("texture")), upload.warnings) == (4, [])


@pytest.mark.parametrize("slot, blue", [("normalTexture", 230), ("occlusionTexture", 0)])
def test_only_a_normal_map_of_two_channels_gets_a_third(load, slot, blue):
    g = Gltf()
    content = uastc(1, 1, solid_uastc([204, 204, 204, 128]), 5, transfer=LINEAR)  # x is 0.6, so z is 0.8
    upload = load(g.show(material={slot: texture_in(g, "KHR_texture_basisu", content)}))
    assert np.abs(upload.texture["pixels"][0, 0] - np.array([204, 128, blue, 255])).max() <= 1


@pytest.mark.parametrize("name, text", [("leaf.obj", OBJ), ("leaf.ply", PLY)], ids=["OBJ", "PLY"])
@pytest.mark.parametrize("alphas, mode", [
    ([0, 100, 255, 255], "mask"), ([0, 40, 90, 150], "blend"), ([255] * 4, None), ([0] * 4, None),
    ([0, *range(20, 200)], None)], ids=["leaf", "smoke", "opaque", "unused", "gloss"])
def test_a_format_with_no_alpha_mode_takes_one_from_its_colour_map(load, name, text, alphas, mode):
    load.save("leaf.png", png([[[0, 200, 0, alpha] for alpha in alphas]]))
    load.save("leaf.mtl", "newmtl leaf\nmap_Kd leaf.png\n")
    assert load(text, name=name).material.get("alpha_mode") == mode


def test_a_stated_alpha_mode_is_kept(load):
    load.save("leaf.png", leaf := png([[[0, 200, 0, 0], [0, 200, 0, 255]]]))
    load.save("leaf.mtl", "newmtl leaf\nd 0.5\nmap_Kd leaf.png\n")
    assert load(OBJ, name="leaf.obj").material["alpha_mode"] == "blend"
    g = Gltf()
    g.show(material={"pbrMetallicRoughness": {"baseColorTexture": {"index": g.texture(leaf)}}})
    assert "alpha_mode" not in load(g).material
