"""pyrender on EGL. It always reads depth back too."""
import math
from pathlib import Path
from typing import Any

import numpy as np
import pyrender
import trimesh

from . import loop, workloads as w
from .loop import Array, Draw, Frame


def pose(eye: w.Vector, forward: w.Vector) -> Array:
    z = -np.array(forward) / np.linalg.norm(forward)
    x = np.cross((0, 1, 0), z)
    x /= np.linalg.norm(x)
    return np.vstack([np.stack([x, np.cross(z, x), z, np.array(eye)], 1), np.array([0, 0, 0, 1])])


def stage(scene: Any, width: int, height: int) -> Draw:
    # It has no switch for its four samples.
    storage = pyrender.renderer.glRenderbufferStorageMultisample
    pyrender.renderer.glRenderbufferStorageMultisample = lambda target, _, *rest: storage(target, 0, *rest)
    scene.bg_color = (*w.BACKGROUND, 1.0)
    scene.add(pyrender.DirectionalLight(intensity=3.0), pose=pose((0, 0, 0), w.LIGHT))
    camera = scene.add(pyrender.PerspectiveCamera(math.radians(w.FOV_Y_DEG), w.NEAR_M, w.FAR_M))
    renderer = pyrender.OffscreenRenderer(width, height)

    def draw(eye: w.Vector) -> Array:
        scene.set_pose(camera, pose(eye, (-eye[0], -eye[1], -eye[2])))
        return np.asarray(renderer.render(scene)[0])
    return draw


def turntable(model: Path, width: int, height: int) -> Frame:
    draw, eye = stage(pyrender.Scene.from_trimesh_scene(trimesh.load(model)), width, height), w.orbit(model)
    return lambda number: draw(eye(number))


def swarm(_: Path, width: int, height: int) -> Frame:
    """Instances are uploaded once a mesh, so each frame has new meshes. A node a cube is 40 times slower."""
    scene = pyrender.Scene()
    box = pyrender.Mesh.from_trimesh(trimesh.creation.box([w.EDGE_M] * 3), smooth=False).primitives[0]
    materials = [pyrender.MetallicRoughnessMaterial(baseColorFactor=(*color, 1.0), metallicFactor=0.0)
                 for color in w.COLORS]
    draw, motion = stage(scene, width, height), loop.swarm_matrices()

    def frame(number: int) -> Array:
        node = scene.add(pyrender.Mesh([
            pyrender.Primitive(box.positions, box.normals, material=material,
                               poses=motion[number][k::len(materials)])
            for k, material in enumerate(materials)]))
        pixels = draw(w.SWARM_EYE)
        scene.remove_node(node)
        return pixels
    return frame


def empty(_: Path, width: int, height: int) -> Frame:
    draw = stage(pyrender.Scene(), width, height)
    return lambda _: draw(w.SWARM_EYE)


if __name__ == "__main__":
    loop.main({"cold": turntable, "turntable": turntable, "swarm": swarm, "empty": empty})
