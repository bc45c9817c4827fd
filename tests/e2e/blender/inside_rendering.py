"""Final renders, held to Cycles' and to formulas. test_blender.py runs these inside Blender."""
import math

import bpy
import numpy as np
import pytest
from blender_scenes import (IS_4, add, aim, both, change, empty_scene, feed, glowing, image, lamp, material,
                            node, overlap, picture, principled, shape, turned, world)

from kiln_blender import final

RED, GREEN, BLUE, GREY = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (0.5, 0.5, 0.5, 1)
QUARTERS = np.kron([[RED, GREEN], [BLUE, GREY]], np.ones((4, 4, 1)))


def agree(ours, theirs, tolerance=0.02, share=0.9):
    """All but the pixels along edges."""
    assert theirs[..., :3].max() > 0.05
    return np.isclose(ours, theirs, atol=tolerance / 2, rtol=tolerance).all(axis=2).mean() > share


def warnings():
    return final._kept[0].mirror.warnings


def test_the_silhouette_of_every_kind_of_object_is_that_of_cycles():
    scene = empty_scene((160, 120))
    shape("monkey", location=(-2.5, 0, 0), scale=(-1, 1, 1.2)).modifiers.new("", "SUBSURF")
    ring = shape("torus", location=(0.5, 0, 1), rotation=turned(50, 20))
    bpy.ops.object.text_add(location=(-3, 0, -2.4), rotation=turned(90))
    bpy.context.object.scale = 2, 2, 2
    bpy.ops.object.metaball_add(location=(0, 0, -1), radius=0.8)
    carrier = shape("circle", vertices=5, location=(3, 0, -1), rotation=turned(90))
    shape("cube", size=0.6).parent = change(carrier, instance_type="VERTS")
    kit = bpy.data.collections.new("kit")
    kit.objects.link(ring)
    add("copy", None, instance_type="COLLECTION", instance_collection=kit, location=(2.2, 1, 0.7))
    shape("cube", size=3).hide_render = True
    aim(scene.camera, (1, -12, 2))
    assert overlap(*both()) > 0.98


@pytest.mark.parametrize("size, options", [
    ((96, 64), {"shift_x": 0.2, "shift_y": -0.1, "lens": 80}),
    ((64, 96), {"shift_x": -0.1, "lens": 80}),
    ((96, 64), {"sensor_fit": "VERTICAL", "sensor_height": 15, "shift_y": 0.1}),
    ((96, 64), {"type": "ORTHO", "ortho_scale": 4, "shift_x": 0.1, "shift_y": 0.15}),
    ((64, 64), {"type": "ORTHO", "ortho_scale": 3, "clip_start": 9.5, "clip_end": 10.2}),
    ((64, 64), {"lens": 110, "clip_end": 9.7}),
])
def test_cameras_see_what_they_do_in_cycles(size, options):
    scene = empty_scene(size)
    shape("monkey", rotation=turned(-70, 0, 20))
    change(scene.camera.data, **options)
    assert overlap(*both()) > 0.98


def test_wide_pixels_a_percentage_and_a_border():
    scene = empty_scene((200, 160))
    shape("monkey", rotation=turned(-70, 0, 20), size=4)
    change(scene.render, pixel_aspect_x=2, resolution_percentage=50, use_border=True, use_crop_to_border=True,
           border_min_x=0.3, border_max_x=0.9, border_min_y=0.1, border_max_y=0.7)
    assert overlap(*both()) > 0.98


def test_up_is_up_and_each_slot_has_its_own_light():
    scene = empty_scene((32, 32))
    cube = shape("cube")
    for index, face in enumerate(cube.data.polygons):
        cube.data.materials.append(glowing(np.maximum(face.normal, 0) * 3))
        face.material_index = index
    aim(scene.camera, (4, 4, 4))
    ours = picture()
    assert [ours[at].tolist() for at in ((9, 16), (19, 10), (19, 22), (0, 0))] == [
        [0, 0, 3, 1], [3, 0, 0, 1], [0, 3, 0, 1], [0, 0, 0, 0]]


@pytest.mark.parametrize("kind, options, expected", [
    ("SUN", {"energy": 2}, 2 / math.pi),
    ("POINT", {"energy": 300, "shadow_soft_size": 0.01}, 300 / (4 * math.pi ** 2 * 16)),
    ("SPOT", {"energy": 300, "shadow_soft_size": 0.01, "spot_blend": 0.1}, 300 / (4 * math.pi ** 2 * 16)),
    ("AREA", {"energy": 100, "size": 0.1}, 100 / ((math.pi if IS_4 else 4) * math.pi * 16)),
])
def test_lights_are_as_strong_as_in_cycles(kind, options, expected):
    empty_scene()
    shape("plane", material(Base_Color=(0.8, 0.4, 0.2, 1)), size=20)
    lamp(kind, (0, 0, 4), color=(1, 1, 0.5), **options)
    ours, theirs = both()
    assert ours[24, 24, :3] == pytest.approx(np.array((0.8, 0.4, 0.1)) * expected, rel=0.02)
    assert ours[24, 24] == pytest.approx(theirs[24, 24], rel=0.02)
    assert ours[..., 0].mean() == pytest.approx(theirs[..., 0].mean(), rel=0.12)


def test_shadows_fall_as_in_cycles():
    empty_scene()
    shape("plane", material(), size=7)
    shape("plane", material(), location=(-1, 1, 1))
    shape("plane", material(), location=(1, -2, 1)).visible_shadow = False
    lamp("SUN", (-1.5, 0.5, 1), energy=4, angle=0)
    assert agree(*both(), tolerance=0.1)


def test_a_world_lights_and_shows_as_in_cycles():
    scene = empty_scene()
    scene.render.film_transparent = False
    scene.cycles.samples = 64
    shape("plane", material(Roughness=0.3))
    aim(scene.camera, (0, -5, 1.5)).data.lens = 20
    sky = world(Color=(0.2, 0.4, 0.8, 1), Strength=3)
    assert picture()[0, 0] == pytest.approx((0.6, 1.2, 2.4, 1), rel=0.01)
    patches = np.random.default_rng(1).uniform(0.2, 1, (2, 4, 4))
    panorama = image(np.kron(patches, np.ones((32, 32, 1))), floats=True)
    panorama.alpha_mode = "CHANNEL_PACKED"
    turn = node(sky, "Mapping", {"Vector": node(sky, "TexCoord")["Generated"], "Rotation": turned(z=25)})
    world(Color=node(sky, "TexEnvironment", {"Vector": turn[0]}, image=panorama)[0])
    ours, theirs = both()
    assert agree(ours, theirs, 0.05, 0.75)
    on_plane = (ours / theirs)[23:25, 20:28]
    assert on_plane.mean(axis=(0, 1)) == pytest.approx(1, rel=0.06)


def sharp(owner, pixels, space=None, floats=False, vector=None, **properties):
    return node(owner, "TexImage", {"Vector": vector} if vector else {}, image=image(pixels, space, floats),
                interpolation="Closest", **properties)


def plain(skin):
    return sharp(skin, QUARTERS)[0]


def data(skin):
    return sharp(skin, QUARTERS, "Non-Color")[0]


def mapped(skin):
    place = node(skin, "Mapping", {"Vector": node(skin, "UVMap", uv_map="other")[0], "Rotation": turned(z=30),
                                   "Location": (0.2, 0.1, 0), "Scale": (1.5, 0.7, 1)})
    return sharp(skin, QUARTERS, floats=True, vector=place[0], extension="EXTEND")[0]


def tinted(skin):
    return node(skin, "MixRGB", {0: 1, 1: plain(skin), 2: (0.5, 1, 0.2, 1)}, blend_type="MULTIPLY")[0]


def painted(skin):
    mix = {0: 1, 6: plain(skin), 7: node(skin, "VertexColor")[0]}
    return node(skin, "Mix", mix, data_type="RGBA", blend_type="MULTIPLY")[2]


def grouped(skin):
    group = bpy.data.node_groups.new("inverse", "ShaderNodeTree")
    for way, sockets in (("INPUT", "inputs"), ("OUTPUT", "outputs")):
        if IS_4:
            group.interface.new_socket(way, in_out=way, socket_type="NodeSocketColor")
        else:
            getattr(group, sockets).new("NodeSocketColor", way)
    given = group.nodes.new("NodeGroupInput").outputs[0]
    inverse = feed(group.nodes.new("ShaderNodeInvert"), {1: given})
    feed(group.nodes.new("NodeGroupOutput"), {0: inverse.outputs[0]})
    muted = node(skin, "Gamma", {0: node(skin, "SeparateColor", {0: plain(skin)})[2], 1: 3}, mute=True)
    return node(skin, "Group", {0: muted[0]}, node_tree=group)[0]


@pytest.mark.parametrize("color", [plain, data, mapped, tinted, painted, grouped])
def test_textures_lie_and_look_as_in_cycles(color):
    empty_scene()
    skin = material()
    mesh = shape("plane", principled(skin, Base_Color=color(skin)), size=7).data
    for corner in mesh.uv_layers.new(name="other").data:
        corner.uv = corner.uv.yx
    mesh.color_attributes.new("paint", "FLOAT_COLOR", "POINT").data.foreach_set("color", [1, 0.2, 0.6, 1] * 4)
    mesh.color_attributes.render_color_index = 0
    lamp("SUN", (0, 0, 1), energy=math.pi)
    assert agree(*both(), tolerance=0.04) and warnings() == []


def test_maps_of_normals_metal_and_alpha_act_as_in_cycles():
    scene = empty_scene()
    scene.cycles.samples = 32
    skin = material(Roughness=0.6)
    slopes = np.kron([[(0.8, 0.5, 0.9, 1), (0.5, 0.8, 0.9, 1)], [(0.2, 0.5, 0.9, 1), (0.5, 0.2, 0.9, 1)]],
                     np.ones((4, 4, 1)))
    stripes = np.ones((8, 8, 4)) * (np.arange(8) > 1)[:, None, None]
    principled(skin, Normal=node(skin, "NormalMap", {"Color": sharp(skin, slopes, "Non-Color")[0]})[0],
               Metallic=node(skin, "SeparateColor", {0: data(skin)})[1], Alpha=sharp(skin, stripes)[1])
    shape("plane", skin, size=7)
    lamp("SUN", (1, 2, 4), energy=2, angle=0)
    ours, theirs = both()
    assert overlap(ours, theirs) > 0.98 and agree(ours, theirs, 0.2, 0.85)


@pytest.mark.parametrize("inputs", [
    dict(Specular=0.5, IOR=2), dict(Specular=0.9), dict(Clearcoat=1, Clearcoat_Roughness=0.1),
    *[dict(Specular=0.5, Specular_Tint=(1, 0.5, 0.2, 1))] * IS_4])
def test_black_surfaces_mirror_as_much_as_in_cycles(inputs):
    empty_scene().cycles.samples = 64
    shape("plane", material(Base_Color=(0, 0, 0, 1), Roughness=0.1, **inputs), size=20)
    world(Color=(1, 1, 1, 1))
    ours, theirs = (each[20:28, 20:28, :3].mean(axis=(0, 1)) for each in both())
    assert theirs[0] > 0.005 and ours == pytest.approx(theirs, rel=0.1)


@pytest.mark.parametrize("operation", ["ROUND", "GREATER_THAN", "LESS_THAN"])
def test_a_test_of_alpha_cuts_out_as_in_cycles(operation):
    empty_scene()
    skin = glowing((0, 1, 0))
    ramp = np.ones((8, 8, 4)) * np.linspace(0, 1, 8)[:, None, None]
    alpha = node(skin, "Math", {0: sharp(skin, ramp)[1], 1: 0.3}, operation=operation)[0]
    if operation == "LESS_THAN":
        alpha = node(skin, "Math", {0: 1, 1: alpha}, operation="SUBTRACT")[0]
    shape("plane", principled(skin, Alpha=alpha), size=7)
    assert agree(*both(), share=0.97) and warnings() == []


def test_a_script_hears_of_a_render_that_fails(monkeypatch):
    empty_scene()
    monkeypatch.setattr(final, "light_of", lambda _: 1 / 0)
    with pytest.raises(RuntimeError, match="Kiln: division by zero"):
        picture()


def test_an_emission_shader_glows():
    empty_scene()
    skin = material("neon")
    glow = node(skin, "Emission", {"Color": (0, 1, 0.5, 1), "Strength": 2})
    feed(skin.node_tree.nodes["Material Output"], {"Surface": glow[0]})
    shape("plane", skin)
    assert picture()[24, 24].tolist() == [0, 2, 1, 1]


def test_what_cannot_be_drawn_is_named_and_the_rest_is():
    empty_scene()
    skin = material("odd", Emission=(0, 2, 0, 1))
    shape("plane", principled(skin, Emission=node(skin, "TexNoise")[1], Base_Color=node(skin, "TexImage")[0]))
    shape("cube", location=(3, 3, 0)).scale = 0, 0, 0
    add("nothing", bpy.data.meshes.new("nothing"))
    assert picture()[24, 24].tolist() == [0, 2, 0, 1]
    assert warnings() == ['odd: the image of "Image Texture" is missing',
                          'odd: Kiln cannot follow the node "Noise Texture"']


@pytest.mark.parametrize("name, expected", [("Depth", 8), ("Normal", (0, 0.6, 0.8)), ("IndexOB", 7)])
def test_passes_reach_the_compositor(name, expected):
    scene = empty_scene()
    scene.render.engine = "KILN"
    shape("plane", location=(0, 0, 2), rotation=(-math.asin(0.6), 0, 0)).pass_index = 7
    change(bpy.context.view_layer, use_pass_normal=True, use_pass_object_index=True, use_pass_z=True)
    scene.use_nodes = True
    try:
        feed(scene.node_tree.nodes["Composite"], {0: scene.node_tree.nodes["Render Layers"].outputs[name]})
        assert picture()[23:25, 23:25, :3].mean(axis=(0, 1)) == pytest.approx(expected, abs=0.01)
    finally:
        scene.use_nodes = False


def test_a_final_render_is_at_the_best_quality_unless_another_is_chosen():
    scene = empty_scene((32, 32))
    shape("plane", material(Base_Color=(1, 1, 1, 1)), size=20)
    shape("cube", material("black", Base_Color=(0, 0, 0, 1)), location=(0, 0, 1))
    world(Color=(1, 1, 1, 1))
    beside_the_cube = np.s_[14:18, 22, 0]
    assert picture()[beside_the_cube].mean() == pytest.approx(1, abs=0.03)
    scene.kiln.property_unset("quality")
    scene.cycles.samples = 128
    ours, theirs = (each[beside_the_cube].mean() for each in both())
    assert theirs < 0.8 and ours == pytest.approx(theirs, rel=0.15)
