"""Scenes for the tests that run inside Blender, and their pictures from Kiln and from Cycles."""
import math

import bpy
import numpy as np
from mathutils import Vector

import kiln

IS_4 = bpy.app.version >= (4, 0)
RENAMED = {"Specular": "Specular IOR Level", "Emission": "Emission Color", "Clearcoat": "Coat Weight",
           "Clearcoat_Roughness": "Coat Roughness"} if IS_4 else {}


def empty_scene(size=(48, 48)):
    """Black, with a camera 10 m above the origin that has +Y at the top."""
    for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images, bpy.data.worlds):
        for block in list(blocks):
            blocks.remove(block)
    scene = bpy.context.scene
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.film_transparent, render.use_border, render.pixel_aspect_x = True, False, 1
    render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.filter_width = 8, 0, 0.01
    scene.cycles.use_denoising = False
    scene.kiln.samples, scene.kiln.quality = "1", "fast"
    scene.camera = add("camera", bpy.data.cameras.new("camera"), location=(0, 0, 10))
    return scene


def add(name, data, **properties):
    thing = change(bpy.data.objects.new(name, data), **properties)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def change(block, **properties):
    for name, value in properties.items():
        setattr(block, name, value)
    return block


def shape(kind, material=None, **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    if material:
        bpy.context.object.data.materials.append(material)
    return bpy.context.object


def aim(thing, eye, target=(0, 0, 0)):
    turn = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y")
    return change(thing, location=eye, rotation_euler=turn.to_euler())


def lamp(kind, eye, **properties):
    return aim(add(kind, change(bpy.data.lights.new(kind, kind), **properties)), eye)


def feed(node, inputs):
    """A value, or an output to link. An underscore in a name is a space."""
    for name, value in inputs.items():
        socket = node.inputs[name if isinstance(name, int) else name.replace("_", " ")]
        if isinstance(value, bpy.types.NodeSocket):
            node.id_data.links.new(value, socket)
        else:
            socket.default_value = value
    return node


def node(owner, kind, inputs={}, **properties):
    return feed(change(owner.node_tree.nodes.new("ShaderNode" + kind), **properties), inputs).outputs


def principled(material, **inputs):
    renamed = {RENAMED.get(name, name): value for name, value in inputs.items()}
    feed(material.node_tree.nodes["Principled BSDF"], renamed)
    return material


def material(name="clay", **inputs):
    return principled(change(bpy.data.materials.new(name), use_nodes=True),
                      **{"Specular": 0, "Emission": (0, 0, 0, 1), "Emission_Strength": 1, **inputs})


def glowing(color, name="glow"):
    return material(name, Base_Color=(0, 0, 0, 1), Emission=(*color, 1))


def world(**inputs):
    scene = bpy.context.scene
    scene.world = scene.world or change(bpy.data.worlds.new("world"), use_nodes=True)
    feed(scene.world.node_tree.nodes["Background"], inputs)
    return scene.world


def image(pixels, space=None, floats=False):
    """From RGBA, top row first."""
    pixels = np.asarray(pixels, np.float32)
    made = bpy.data.images.new("image", pixels.shape[1], pixels.shape[0], alpha=True, float_buffer=floats,
                               is_data=space == "Non-Color")
    made.pixels = pixels[::-1].reshape(-1).tolist()
    return made


def picture(engine="KILN"):
    """Linear, and top row first, as Blender saves it."""
    change(bpy.context.scene.render, engine=engine, filepath=bpy.app.tempdir + "picture.exr")
    assert bpy.ops.render.render(write_still=True) == {"FINISHED"}
    return np.asarray(kiln.read_image(bpy.context.scene.render.filepath))


def both():
    return picture("KILN"), picture("CYCLES")


def overlap(ours, theirs):
    """The silhouettes' intersection over their union."""
    a, b = ours[..., 3] > 0.5, theirs[..., 3] > 0.5
    assert 0.05 < b.mean() < 0.9
    return (a & b).sum() / (a | b).sum()


def turned(x=0, y=0, z=0):
    return tuple(map(math.radians, (x, y, z)))


def show_viewport():
    """From above, orthographic: a red square that is selected, and a nearer green one up and to its right."""
    scene = empty_scene()
    scene.render.engine, scene.render.dither_intensity = "KILN", 0
    scene.view_settings.view_transform = "Standard"
    shape("plane", glowing((0, 0.503, 0)), location=(3, 3, 8))
    shape("plane", glowing((1, 0, 0)))
    bpy.context.preferences.view.show_splash = False
    space = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D").spaces[0]
    change(space, show_gizmo=False, show_region_toolbar=False).shading.type = "RENDERED"
    space.overlay.show_overlays = False
    change(space.region_3d, view_perspective="ORTHO", view_rotation=(1, 0, 0, 0), view_distance=12)
