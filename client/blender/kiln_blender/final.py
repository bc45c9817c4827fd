"""A final render, with its passes."""
import math
from typing import Any

import numpy as np

import kiln

from . import cameras
from .basics import Y_UP, Array
from .render_context import RenderContext, light_of, settings_of

FAR_AWAY = 1e10  # Blender's depth where there is nothing

# Each with the view layer's switch, Kiln's output, its channels and its type.
PASSES = {"Depth": ("use_pass_z", "depth", "Z", "VALUE"),
          "Normal": ("use_pass_normal", "normals", "XYZ", "VECTOR"),
          "IndexOB": ("use_pass_object_index", "ids", "X", "VALUE")}

# Blender makes a new engine for each frame, and the daemon need not forget the last.
_kept: list[RenderContext] = []


def forget() -> None:
    while _kept:
        _kept.pop().client.close()


def render(engine: Any, depsgraph: Any) -> None:
    try:
        _render(engine, depsgraph)
    except kiln.DisconnectedError:  # libkiln has given up, so the next render starts afresh
        forget()
        raise


def _render(engine: Any, depsgraph: Any) -> None:
    scene, size = depsgraph.scene_eval, (engine.resolution_x, engine.resolution_y)
    camera = engine.camera_override.evaluated_get(depsgraph)
    if not _kept:
        _kept.append(RenderContext("Blender's render", "own_settings"))
    render_context = _kept[0]
    render_context.mirror.sync(depsgraph, follow_updates=False)
    for warning in render_context.mirror.warnings + _camera_warnings(camera, scene.render):
        engine.report({"WARNING"}, warning)
    if engine.test_break():
        return
    wanted = [output for switch, output, *_ in PASSES.values() if getattr(depsgraph.view_layer, switch)]
    settings = {**settings_of(scene, False), "quality": scene.kiln.quality}
    result = render_context.submit(size, settings, cameras.of_object(camera, depsgraph, size),
                                   ["hdr", *wanted]).result()
    if lost := result.timings.unshadowed:
        raise kiln.Error(f"{lost} lights are past the limit on shadows; turn off those of some")
    passes = {"Combined": light_of(result), **_data_passes(result, render_context, depsgraph)}
    rows, columns = _border(scene.render, size)
    tile = engine.begin_result(0, 0, columns.stop - columns.start, rows.stop - rows.start,
                               layer=depsgraph.view_layer.name)
    for held in tile.layers[0].passes:
        if held.name in passes:
            _fill(held, np.ascontiguousarray(passes[held.name][rows, columns], np.float32))
    engine.end_result(tile)


def _fill(held: Any, pixels: Array) -> None:
    """Blender 4.3 takes only a flat array, and 3.4 only a row for each pixel."""
    try:
        held.rect.foreach_set(pixels.reshape(-1))
    except TypeError:
        held.rect.foreach_set(pixels.reshape(-1, held.channels))


def _camera_warnings(camera: Any, render: Any) -> list[str]:
    kind = camera.data.type if camera.type == "CAMERA" else None
    is_square = math.isclose(render.pixel_aspect_x, render.pixel_aspect_y)
    lacks = {"Kiln's orthographic pixels are square": kind == "ORTHO" and not is_square,
             "Kiln draws a panoramic camera in perspective": kind == "PANO",
             "Kiln has no depth of field": kind and camera.data.dof.use_dof,
             "Kiln has no motion blur": render.use_motion_blur}
    return [f"{camera.name}: {lack}" for lack, matters in lacks.items() if matters]


def _data_passes(result: kiln.Result, render_context: RenderContext, depsgraph: Any) -> dict[str, Array]:
    images, passes = result.images, {}
    if "depth" in images:
        passes["Depth"] = np.where(result.depth > 0, result.depth, FAR_AWAY)[::-1]
    if "normals" in images:
        passes["Normal"] = (result.normals @ Y_UP[:3, :3])[::-1]
    if "ids" in images:
        ids, indices = render_context.mirror.ids, np.zeros(len(render_context.mirror.ids) + 1)
        for obj in depsgraph.objects:
            if obj.name_full in ids:
                indices[ids[obj.name_full]] = obj.pass_index
        passes["IndexOB"] = indices[result.ids][::-1]
    return passes


def _border(render: Any, size: tuple[int, int]) -> tuple[slice, slice]:
    """The rows and the columns that Blender wants, which it finds in single precision."""
    if not render.use_border:
        return slice(0, size[1]), slice(0, size[0])
    shares = (render.border_min_x, render.border_min_y), (render.border_max_x, render.border_max_y)
    (left, bottom), (right, top) = np.multiply(shares, size).astype(np.float32).astype(int).tolist()
    return slice(bottom, top), slice(left, right)
