"""FBX's materials and textures."""
import numpy as np
import pytest
from fbx_files import Fbx, layer
from model_io import close, drawn, png

BLENDER = "Blender (stable FBX IO) - 3.4.1 - 4.37.1"
UVS = {"first": [[0., 0], [1, 0], [0, 1]], "second": [[0.25, 0.5], [0.75, 0.5], [0.25, 1]]}


def painted(creator="", **props):
    f = Fbx(creator)
    model = f.model()
    f.mesh(model,
           *(layer("UV", "ByVertice", i, Name=name, UV=uv) for i, (name, uv) in enumerate(UVS.items())))
    return f, f.material(model, **props)


def read(load, f):
    return load(f.text(), name="model.fbx")


def test_phong_colours_are_scaled_by_their_factors(load):
    m = read(load, painted(DiffuseColor=(1, 0.5, 0), DiffuseFactor=0.8, SpecularColor=(1, 1, 1),
                           SpecularFactor=0.25,
                           ShininessExponent=20, TransparentColor=(1, 1, 1), TransparencyFactor=0.3,
                           ReflectionFactor=1)[0]).material
    close([*m["base_color"], m["specular_color"][0], m["shininess"]], [0.8, 0.4, 0, 0.7, 0.25, 20])
    assert (m["shading"], m["alpha_mode"], m.get("metallic")) == ("phong", "blend", None)


@pytest.mark.parametrize("creator, props, mapped, opacity", [
    ("", {"Opacity": 0}, None, 0), ("Blender 3.4", {"Opacity": 0}, "DiffuseColor", 0),
    ("", {"TransparentColor": (1, 1, 1), "TransparencyFactor": 1}, None, 1),
    ("", {"Opacity": 0}, "TransparentColor", 1), ("Blender 2.79", {"Opacity": 0}, "DiffuseColor", 1)])
def test_a_material_is_invisible_only_if_it_says_so(load, creator, props, mapped, opacity):
    f, material = painted(creator, DiffuseColor=(1, 0, 0), **props)
    if mapped:
        f.texture(material, mapped, "a.png", png([[[255, 0, 0, 255]]]))
    close(read(load, f).material["base_color"][3], opacity)


def test_the_scale_of_vertex_colours_is_the_whole_files(load):
    f = Fbx()
    for value in 5., 255.:
        f.mesh(f.model(), layer("Color", "AllSame", Colors=[[value] * 4]))
    close([mesh["colors"][0][0] for mesh in read(load, f).all("mesh")], [5 / 255 / 12.92, 1])


def under(prefix, **props):
    return {prefix + name: value for name, value in props.items()}


@pytest.mark.parametrize("creator, props", [
    (BLENDER, dict(DiffuseColor=(0.5, 0.25, 0), ReflectionFactor=0.75, Shininess=64)),
    ("",
     under("Maya|", base=0.5, baseColor=(1, 0.5, 0), metalness=0.75, specularRoughness=0.2, emissionColor=0)),
    ("", under("Maya|", base_color=(0.5, 0.25, 0), metallic=0.75, roughness=0.2, emissive=0)),
    ("",
     under("3dsMax|Parameters|", base_color=(0.5, 0.25, 0), metalness=0.75, roughness=0.8, roughness_inv=1,
           emit_color=0)),
    ("", under("3dsMax|Parameters|", base_color=(0.5, 0.25, 0), base_metalness=0.75, specular_roughness=0.2,
               emission_color=0)),
    ("", under("3dsMax|main|", basecolor=(0.5, 0.25, 0), metalness=0.75, roughness=0.2, useGlossiness=2,
               emit_color=0))],
                         ids=["Blender", "Standard Surface", "Stingray", "Physical", "OpenPBR", "Max PBR"])
def test_each_tools_metal_and_roughness_are_read(load, creator, props):
    m = read(load, painted(creator, **props)[0]).material
    close([*m["base_color"], m["metallic"], m["roughness"]], [0.5, 0.25, 0, 1, 0.75, 0.2])
    assert "shading" not in m


def test_specular_and_glossiness_share_a_texture(load):
    f, material = painted(**under("3dsMax|main|", basecolor=(0, 0, 0), Specular=(1, 0.5, 0), glossiness=0.25,
                                  useGlossiness=1, emit_color=(0, 0, 0)))
    m = read(load, f).material
    close([*m["specular_color"], m["roughness"]], [1, 0.5, 0, 0.75])
    f.texture(material, "3dsMax|main|specular_map", "s.png", png([[[200, 100, 0, 255]]]))
    f.texture(material, "3dsMax|main|glossiness_map", "g.png", png([[[51, 51, 51, 255]]]))
    m = read(load, f).material
    assert (m["shading"], m.get("roughness", 0)) == ("specular_glossiness", 0)
    assert m["specular_color_map"]["texture"]["pixels"].tolist() == [[[200, 100, 0, 51]]]


def test_blenders_maps_of_roughness_and_metal_share_a_texture(load):
    f, material = painted(BLENDER)
    f.texture(material, "ShininessExponent", "r.png", png([[60]]))
    f.texture(material, "ReflectionFactor", "m.png", png([[200]]))
    assert list(read(load, f).material["metallic_roughness_map"]["texture"]["pixels"][0, 0, 1:3]) == [60, 200]


@pytest.mark.parametrize("creator, props", [("", dict(Scaling=(2, 4, 1), Rotation=(0, 0, 90))),
                                            (BLENDER,
                                             dict(Scaling=(0.5, 0.25, 1), Rotation=(0, 0, -np.pi / 2)))])
def test_a_texture_has_its_own_uv_set_and_transform(load, creator, props):
    load.save("textures/wood grain.png", png([[1, 2]]))
    f, material = painted(creator, DiffuseColor=(0.5, 0, 0))
    f.texture(material, "DiffuseColor", "C:\\art\\Wood Grain.PNG", UVSet="second", Translation=(0.5, 0, 0),
              WrapModeU=1, **props)
    upload = read(load, f)
    look = upload.material["base_color_map"]
    transform = np.reshape(look["transform"], (3, 2))
    u, v = np.transpose(UVS["second"])
    close(drawn(upload.mesh, "uv0") @ transform[:2] + transform[2], np.transpose([0.5 - 4 * v, 1 - 2 * u]))
    assert look["wrap_u"] == "clamp" and upload.material["base_color"] == [1, 1, 1, 1]


def test_a_picture_is_found_behind_a_layered_texture_and_in_another_textures_video(load):
    f, material = painted()
    f.texture(f.add("LayeredTexture", "", "", material, on="DiffuseColor"), None, "maps/a.png")
    f.texture(None, None, "maps/a.png", png([[1, 2, 3]]))
    upload = read(load, f)
    assert upload.material["base_color_map"]["texture"]["width"] == 3 and upload.warnings == []
