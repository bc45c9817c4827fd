"""VTK, the engine under F3D, on EGL. A workload loads only the modules that it needs."""
from pathlib import Path
from typing import Any

import numpy as np
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (it registers the OpenGL classes)
from vtkmodules import vtkCommonCore as core, vtkRenderingCore as rendering
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

from . import loop, workloads as w
from .loop import Array, Draw, Frame


def stage(width: int, height: int, intensity: float = 1) -> tuple[Any, Draw]:
    """Returns the renderer too."""
    window, renderer, light = rendering.vtkRenderWindow(), rendering.vtkRenderer(), rendering.vtkLight()
    pixels = core.vtkUnsignedCharArray()
    window.SetOffScreenRendering(True)
    window.SetSize(width, height)
    window.SetMultiSamples(0)
    window.AddRenderer(renderer)
    renderer.SetBackground(w.BACKGROUND)
    light.SetPosition([-x for x in w.LIGHT])
    light.SetIntensity(intensity)
    renderer.AddLight(light)

    def draw(eye: w.Vector) -> Array:
        camera = renderer.GetActiveCamera()
        camera.SetPosition(eye)
        camera.SetViewAngle(w.FOV_Y_DEG)
        camera.SetClippingRange(w.NEAR_M, w.FAR_M)
        window.Render()
        window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 1, pixels)
        return np.asarray(vtk_to_numpy(pixels).reshape(height, width, 4)[::-1])
    return renderer, draw


def turntable(model: Path, width: int, height: int) -> Frame:
    from vtkmodules.vtkIOImport import vtkGLTFImporter
    (renderer, draw), eye, importer = stage(width, height, intensity=3), w.orbit(model), vtkGLTFImporter()
    importer.SetFileName(str(model))
    importer.SetRenderWindow(renderer.GetRenderWindow())
    importer.Update()
    return lambda number: draw(eye(number))


def cubes_at(cloud: Any) -> Any:
    from vtkmodules.vtkFiltersSources import vtkCubeSource
    cube = vtkCubeSource(x_length=w.EDGE_M, y_length=w.EDGE_M, z_length=w.EDGE_M)
    cube.Update()
    mapper = rendering.vtkGlyph3DMapper()
    mapper.SetInputData(cloud)
    mapper.SetSourceData(cube.GetOutput())
    mapper.ScalingOff()
    mapper.SetOrientationModeToRotation()
    mapper.SetOrientationArray("rotation")
    actor = rendering.vtkActor(mapper=mapper)
    actor.GetProperty().BackfaceCullingOn()
    return actor


def swarm(_: Path, width: int, height: int) -> Frame:
    """Instanced. An actor a cube is 9 times slower."""
    from vtkmodules.vtkCommonDataModel import vtkPolyData
    (renderer, draw), cloud, points = stage(width, height), vtkPolyData(), core.vtkPoints()
    colors = np.tile(np.array(w.COLORS) * 255, (w.CUBES // len(w.COLORS), 1)).astype(np.uint8)
    cloud.SetPoints(points)
    cloud.GetPointData().SetScalars(numpy_to_vtk(colors, deep=True))
    renderer.AddActor(cubes_at(cloud))
    motion = [(places, np.outer(np.degrees(angles), (0, 1, 0))) for places, angles in loop.swarm_motion()]

    def frame(number: int) -> Array:
        places, rotation = map(numpy_to_vtk, motion[number])
        rotation.SetName("rotation")
        points.SetData(places)
        cloud.GetPointData().AddArray(rotation)
        return draw(w.SWARM_EYE)
    return frame


def empty(_: Path, width: int, height: int) -> Frame:
    draw = stage(width, height)[1]
    return lambda _: draw(w.SWARM_EYE)


if __name__ == "__main__":
    loop.main({"cold": turntable, "turntable": turntable, "swarm": swarm, "empty": empty})
