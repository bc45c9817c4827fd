"""Renders a glTF file in Cycles. Run it as `blender -b -P in_blender.py -- ARGUMENTS`."""
import argparse
import math
import sys

import bpy
import numpy as np
from mathutils import Vector

np.bool = bool  # Blender 3.4's glTF importer uses it, and numpy 1.24 has dropped it

UNBIASED = dict(max_bounces=32, diffuse_bounces=32, glossy_bounces=32, transmission_bounces=32,
                sample_clamp_direct=0, sample_clamp_indirect=0, blur_glossy=0, pixel_filter_type="BOX")


def parse():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--env", required=True)
    parser.add_argument("--size", type=int, nargs=2, required=True)
    parser.add_argument("--samples", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", required=True, help=".exr for linear light, or .png")
    parser.add_argument("--unbiased", action="store_true", help="do not clamp, blur or cut short any path")
    parser.add_argument("--camera", type=float, nargs=3, help="look at the origin from here, with +Y up")
    parser.add_argument("--fov", type=float, default=45, help="that camera's, from top to bottom, in degrees")
    parser.add_argument("--ground", action="store_true", help="a shadow catcher, and no background")
    return parser.parse_args(sys.argv[sys.argv.index("--") + 1:])


def make_lambertian(tree):
    """The principled BSDF is not, even with no specular: it is brighter at a slant."""
    diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = tree.nodes["Principled BSDF"].inputs["Base Color"].default_value
    tree.links.new(diffuse.outputs[0], tree.nodes["Material Output"].inputs["Surface"])


def light(scene, panorama):
    """The importer turns +Y up to +Z, after which Blender lays out a panorama as glTF does."""
    scene.world = bpy.data.worlds.new("panorama")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(panorama)
    tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs["Color"])


def add_camera(eye, fov_deg):
    x, y, z = eye
    place = Vector((x, -z, y))
    bpy.ops.object.camera_add(location=place, rotation=place.to_track_quat("Z", "Y").to_euler())
    lens = bpy.context.object.data
    lens.sensor_fit, lens.angle_y = "VERTICAL", math.radians(fov_deg)


def add_ground(scene):
    lowest = min((thing.matrix_world @ vertex.co).z
                 for thing in scene.objects if thing.type == "MESH" for vertex in thing.data.vertices)
    bpy.ops.mesh.primitive_plane_add(size=100, location=(0, 0, lowest))
    bpy.context.object.is_shadow_catcher = scene.render.film_transparent = True


def configure(scene, args):
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = args.size
    scene.render.image_settings.file_format = "OPEN_EXR" if args.output.endswith(".exr") else "PNG"
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    settings = dict(samples=args.samples, seed=args.seed, use_adaptive_sampling=False, use_denoising=False)
    for name, value in (settings | (UNBIASED if args.unbiased else {})).items():
        setattr(scene.cycles, name, value)


def main():
    args = parse()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=args.model)
    for material in bpy.data.materials:
        if material.name.startswith("matt"):
            make_lambertian(material.node_tree)
    scene = bpy.context.scene
    if args.ground:
        add_ground(scene)
    if args.camera:
        add_camera(args.camera, args.fov)
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    light(scene, args.env)
    configure(scene, args)
    scene.render.filepath = args.output
    bpy.ops.render.render(write_still=True)


main()
