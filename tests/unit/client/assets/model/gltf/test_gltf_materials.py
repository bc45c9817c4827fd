"""Materials, their extensions and their textures."""
import numpy as np
import pytest
from model_io import Gltf, close, data_uri, png

RED, BLUE = [[[255, 0, 0, 255]]], [[[0, 0, 255, 255]]]


def material_of(load, g=None, **material):
    return load((g or Gltf()).show(material=material)).material


def base_color(index, **info):
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": index, **info}}}


def test_the_default_material_is_rough_white_metal(load):
    material = load(Gltf().show()).material
    assert (material["base_color"], material["metallic"], material["roughness"]) == ([1] * 4, 1, 1)
    assert not {"shading", "alpha_mode", "emissive", "clearcoat", "transmission"} & set(material)
    assert material["flags"] == ["literal"]


@pytest.mark.parametrize("extension, given, expected", [
    ("ior", {"ior": 1.25}, {"ior": 1.25}),
    ("ior", {"ior": 0}, {"ior": 1e6}),
    ("specular", {"specularFactor": 0.25, "specularColorFactor": [1, 2, 3]},
     {"flags": ["specular", "literal"], "specular": 0.25, "specular_color": [1, 2, 3]}),
    ("specular", {}, {"specular": 1, "specular_color": [1, 1, 1]}),
    ("clearcoat", {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25},
     {"clearcoat": 0.5, "clearcoat_roughness": 0.25}),
    ("sheen", {"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessFactor": 0.75},
     {"sheen_color": [1, 0.5, 0], "sheen_roughness": 0.75}),
    ("transmission", {"transmissionFactor": 7}, {"transmission": 1}),
    ("volume", {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [0, 0.5, 1]},
     {"thickness": 2, "attenuation_distance": 3, "attenuation_color": [0, 0.5, 1]}),
    ("volume", {"thicknessFactor": 2}, {"attenuation_distance": None, "attenuation_color": [1, 1, 1]}),
    ("iridescence", {"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMinimum": 50},
     {"iridescence": 1, "iridescence_ior": 2, "iridescence_thickness_nm": [50, 400]}),
    ("anisotropy", {"anisotropyStrength": 0.5, "anisotropyRotation": -2},
     {"anisotropy": 0.5, "anisotropy_rotation_rad": -2}),
    ("emissive_strength", {"emissiveStrength": 8}, {"emissive": [8, 4, 0]}),
    ("unlit", {}, {"shading": "unlit", "emissive": None}),
    ("pbrSpecularGlossiness",
     {"diffuseFactor": [0, 1, 0, 1], "specularFactor": [0.5, 0, 0], "glossinessFactor": 0.75},
     {"shading": "specular_glossiness", "base_color": [0, 1, 0, 1], "specular_color": [0.5, 0, 0],
      "roughness": 0.25}),
])
def test_factors_reach_their_fields(load, extension, given, expected):
    material = material_of(load, emissiveFactor=[1, 0.5, 0], extensions={"KHR_materials_" + extension: given})
    assert {name: material.get(name) for name in expected} == expected


@pytest.mark.parametrize("group, factors, key, field, is_color", [
    ("pbrMetallicRoughness", {}, "baseColor", "base_color", True),
    ("pbrMetallicRoughness", {}, "metallicRoughness", "metallic_roughness", False),
    (None, {}, "normal", "normal", False),
    (None, {}, "occlusion", "occlusion", False),
    (None, {"emissiveFactor": [0, 0, 1]}, "emissive", "emissive", True),
    ("specular", {}, "specular", "specular", False),
    ("specular", {}, "specularColor", "specular_color", True),
    ("clearcoat", {"clearcoatFactor": 1}, "clearcoat", "clearcoat", False),
    ("clearcoat", {"clearcoatFactor": 1}, "clearcoatRoughness", "clearcoat_roughness", False),
    ("clearcoat", {"clearcoatFactor": 1}, "clearcoatNormal", "clearcoat_normal", False),
    ("sheen", {"sheenColorFactor": [1, 1, 1]}, "sheenColor", "sheen_color", True),
    ("sheen", {"sheenColorFactor": [1, 1, 1]}, "sheenRoughness", "sheen_roughness", False),
    ("transmission", {"transmissionFactor": 1}, "transmission", "transmission", False),
    ("volume", {"thicknessFactor": 1}, "thickness", "thickness", False),
    ("iridescence", {"iridescenceFactor": 1}, "iridescence", "iridescence", False),
    ("iridescence", {"iridescenceFactor": 1}, "iridescenceThickness", "iridescence_thickness", False),
    ("anisotropy", {"anisotropyStrength": 1}, "anisotropy", "anisotropy", False),
    ("pbrSpecularGlossiness", {}, "diffuse", "base_color", True),
    ("pbrSpecularGlossiness", {}, "specularGlossiness", "specular_color", True),
])
def test_maps_reach_their_fields_as_colour_or_as_data(load, group, factors, key, field, is_color):
    g = Gltf()
    given = {**factors, key + "Texture": {"index": g.texture(png(RED))}}
    if group == "pbrMetallicRoughness":
        given = {group: given}
    elif group:
        given = {"extensions": {"KHR_materials_" + group: given}}
    material = material_of(load, g, **given)
    assert [name for name in material if name.endswith("_map")] == [field + "_map"]
    assert material[field + "_map"]["texture"].get("format", "srgba8") == ("srgba8" if is_color else "rgba8")


def test_a_zero_in_the_file_does_not_become_a_default(load):
    g = Gltf()
    index = g.texture(png(RED))
    pbr = {"baseColorFactor": [0] * 4, "metallicFactor": 0,
           "baseColorTexture": {"index": index, "extensions": {"KHR_texture_transform": {"scale": [0, 0]}}}}
    coat = {"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": index, "scale": 0}}
    upload = load(g.show(material={
        "pbrMetallicRoughness": pbr, "alphaMode": "MASK", "alphaCutoff": 0,
        "normalTexture": {"index": index, "scale": 0}, "occlusionTexture": {"index": index, "strength": 0},
        "extensions": {"KHR_materials_clearcoat": coat}}))
    material = upload.material
    assert 0 < np.abs(material["base_color_map"]["transform"]).sum() < 1e-6
    assert material["flags"] == ["literal"]
    assert not {"alpha_mode", "metallic", "base_color"} & set(material)
    assert [name for name in material if name.endswith("_map")] == ["base_color_map"]
    assert len(upload.all("texture")) == 1


def test_a_cutoff_above_one_hides_everything(load):
    material = material_of(load, alphaMode="MASK", alphaCutoff=1.1, doubleSided=True)
    assert material["alpha_mode"] == "mask" and material["base_color"][3] < material["alpha_cutoff"]
    assert material["flags"] == ["double_sided", "literal"]


@pytest.mark.parametrize("sampler, expected", [
    ({}, {}),
    ({"wrapS": 33071, "wrapT": 33648, "minFilter": 9987}, {"wrap_u": "clamp", "wrap_v": "mirror"}),
    ({"magFilter": 9728, "minFilter": 9728}, {"filter": ["mag_nearest", "min_nearest", "no_mipmaps"]}),
    ({"magFilter": 9729, "minFilter": 9729}, {"filter": ["no_mipmaps"]}),
    ({"minFilter": 9984}, {"filter": ["min_nearest", "mip_nearest"]}),
    ({"minFilter": 9985}, {"filter": ["mip_nearest"]}),
    ({"minFilter": 9986}, {"filter": ["min_nearest"]}),
])
def test_samplers(load, sampler, expected):
    g = Gltf()
    found = material_of(load, g, **base_color(g.texture(png(RED), sampler=g.add("samplers", **sampler))))
    assert {name: value for name, value in found["base_color_map"].items() if name != "texture"} == expected


def test_a_texture_transform_scales_then_turns_then_moves(load):
    g = Gltf()
    transform = {"offset": [5, 7], "rotation": np.pi / 2, "scale": [2, 3]}
    material = base_color(g.texture(png(RED)), extensions={"KHR_texture_transform": transform})
    close(material_of(load, g, **material)["base_color_map"]["transform"], [0, -2, 3, 0, 5, 7])


def test_any_two_uv_sets_are_kept_and_a_third_warns(load):
    g = Gltf()
    index = g.texture(png(RED))
    material = {**base_color(index, texCoord=0, extensions={"KHR_texture_transform": {"texCoord": 3}}),
                "normalTexture": {"index": index, "texCoord": 1},
                "occlusionTexture": {"index": index, "texCoord": 2}}
    upload = load(g.show({f"TEXCOORD_{n}": [[n, n]] * 3 for n in range(4)}, material))
    sets = [upload.material[name + "_map"].get("uv_set", 0) for name in ("base_color", "normal")]
    assert [upload.mesh[f"uv{n}"][0, 0] for n in sets] == [3, 1]
    assert "more than two sets" in upload.warning


def test_an_image_is_sent_once_as_colour_and_once_as_data(load):
    g = Gltf()
    index = g.texture(png(RED))
    g.show(material={**base_color(index), "normalTexture": {"index": index},
                     "occlusionTexture": {"index": index}})
    g.show(material=base_color(g.add("textures", source=0)))
    assert [texture.get("format", "srgba8") for texture in load(g).all("texture")] == ["srgba8", "rgba8"]


@pytest.mark.parametrize("extension, expected", [("EXT_texture_webp", BLUE), ("KHR_texture_basisu", RED)])
def test_webp_is_preferred_to_its_fallback_and_basis_is_not(load, extension, expected):
    g = Gltf()
    other = g.add("images", uri=data_uri(png(BLUE, "WEBP", lossless=True)))
    upload = load(g.show(material=base_color(g.texture(png(RED), extensions={extension: {"source": other}}))))
    assert upload.texture["pixels"].tolist() == expected and not upload.warnings


@pytest.mark.parametrize("image, texture, named", [
    ({"uri": "gone.png"}, {"source": 0}, "gone.png was not found"),
    ({"uri": "junk.png"}, {"source": 0}, "junk.png"),
    ({"uri": data_uri(png(RED)[:40])}, {"source": 0}, "images[0]"),
    ({"uri": "data:image/png;base64,@@"}, {"source": 0}, "images[0] is not valid base64"),
    ({"uri": "junk.png"}, {"extensions": {"KHR_texture_basisu": {"source": 0}}}, "junk.png: not an image"),
])
def test_a_texture_that_cannot_be_used_is_one_warning(load, image, texture, named):
    load.save("junk.png", "not a picture")
    g = Gltf()
    g.add("images", **image)
    info = {"index": g.add("textures", **texture)}
    g.show(material={"normalTexture": info, "emissiveTexture": info, "emissiveFactor": [1, 1, 1]})
    upload = load(g)
    assert named in upload.warning and "model.glb" in upload.warning
    assert not upload.all("texture") and upload.info["images"] == 0
    assert "emissive" not in upload.material


@pytest.mark.parametrize("saved, uri", [
    ("a b/é❤.png", "a%20b/%C3%A9%E2%9D%A4.png"),
    ("a b/é❤.png", "a b/é❤.png"),
    ("50%25.png", "50%25.png"),
    ("maps/Wood.png", "MAPS\\wood.PNG"),
    ("wood.png", "C:\\Users\\someone\\wood.png"),
    ("maps/wood.png", "file:///home/someone/project/maps/wood.png"),
    ("Textures/wood.png", "../elsewhere/wood.png"),
    ("far/wood.png", "{folder}/far/wood.png"),
])
def test_files_are_found_as_people_name_them(load, saved, uri):
    load.save(saved, png(RED))
    g = Gltf()
    g.show(material=base_color(g.add("textures", source=g.add("images", uri=uri.format(folder=load.folder)))))
    assert load(g).texture["pixels"].tolist() == RED


@pytest.mark.parametrize("options, label",
                         [([], "plain"), (["-v", "wet"], "shiny"), (["-v", "dry"], "plain")])
def test_a_variant_picks_its_materials(load, options, label):
    g = Gltf()
    g.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "dry"}, {"name": "wet"}]}}
    mapping = {"material": g.add("materials", name="shiny"), "variants": [1]}
    g.show(material={"name": "plain"}, extensions={"KHR_materials_variants": {"mappings": [mapping]}})
    assert load(g, *options).material["label"] == label
    unknown = load(g, "-v", "damp")
    assert unknown.code == "invalid" and '"dry", 1 "wet"' in unknown.message
