"""Open3D, which draws with Filament. With post-processing off, its pictures are linear, and so dark."""
from pathlib import Path
from typing import Any

import numpy as np
import open3d
from open3d import utility
from open3d.visualization import gui, rendering

from . import loop, workloads as w
from .loop import Array, Draw, Frame


def stage(width: int, height: int) -> tuple[Any, Draw]:
    """Returns the scene too."""
    # Alone, OffscreenRenderer asks for EGL, which Debian's build lacks. A window starts the engine on GLX.
    gui.Application.instance.initialize()
    gui.Application.instance.create_window("unused", 64, 64)
    renderer = rendering.OffscreenRenderer(width, height)
    scene = renderer.scene
    scene.set_background((*w.BACKGROUND, 1))
    scene.scene.set_sun_light(w.LIGHT, (1, 1, 1), 100_000)
    scene.scene.enable_sun_light(True)
    scene.scene.enable_indirect_light(False)
    scene.view.set_antialiasing(False)
    scene.view.set_sample_count(1)
    scene.view.set_ambient_occlusion(False)
    scene.view.set_shadowing(False)
    scene.view.set_post_processing(False)

    def draw(eye: w.Vector) -> Array:
        scene.camera.set_projection(w.FOV_Y_DEG, width / height, w.NEAR_M, w.FAR_M,
                                    rendering.Camera.FovType.Vertical)
        scene.camera.look_at((0, 0, 0), eye, (0, 1, 0))
        return np.asarray(renderer.render_to_image())
    return scene, draw


def turntable(model: Path, width: int, height: int) -> Frame:
    (scene, draw), eye = stage(width, height), w.orbit(model)
    scene.add_model("model", open3d.io.read_triangle_model(str(model)))
    return lambda number: draw(eye(number))


def cube() -> tuple[Array, Array, Array]:
    """Positions, normals and triangles."""
    sides = [(axis, sign) for axis in range(3) for sign in (1, -1)]
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    points = [np.roll((sign, sign * u, v), axis) for axis, sign in sides for u, v in corners]
    normals = [np.roll((sign, 0, 0), axis) for axis, sign in sides for _ in corners]
    faces = [(first, first + 1 + half, first + 2 + half) for first in range(0, 24, 4) for half in (0, 1)]
    return np.array(points) * w.EDGE_M / 2, np.array(normals, float), np.array(faces)


def swarm(_: Path, width: int, height: int) -> Frame:
    """One mesh, moved in NumPy. Open3D has no instancing, and with a geometry a cube it crashes at 2,700."""
    (scene, draw), (points, normals, faces), motion = stage(width, height), cube(), loop.swarm_matrices()
    mesh, material = open3d.geometry.TriangleMesh(), rendering.MaterialRecord()
    indices = faces + len(points) * np.arange(w.CUBES)[:, None, None]
    mesh.triangles = utility.Vector3iVector(indices.reshape(-1, 3).astype(np.int32))
    colors = np.repeat(w.COLORS * (w.CUBES // len(w.COLORS)), len(points), 0)
    mesh.vertex_colors = utility.Vector3dVector(colors)
    material.shader = "defaultLit"

    def frame(number: int) -> Array:
        turns, moves = motion[number][:, :3, :3].transpose(0, 2, 1), motion[number][:, None, :3, 3]
        mesh.vertices = utility.Vector3dVector((points @ turns + moves).reshape(-1, 3))
        mesh.vertex_normals = utility.Vector3dVector((normals @ turns).reshape(-1, 3))
        scene.clear_geometry()
        scene.add_geometry("swarm", mesh, material)
        return draw(w.SWARM_EYE)
    return frame


def empty(_: Path, width: int, height: int) -> Frame:
    draw = stage(width, height)[1]
    return lambda _: draw(w.SWARM_EYE)


if __name__ == "__main__":
    loop.main({"cold": turntable, "turntable": turntable, "swarm": swarm, "empty": empty})
