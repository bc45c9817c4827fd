"""A 3D view in rendered shading, which draws quickly, and then again at the best quality once it rests."""
import contextlib
import functools
import time
from typing import Any

import bpy
import gpu
from gpu_extras.presets import draw_texture_2d

import kiln

from . import cameras
from .render_context import RenderContext, light_of, settings_of

REST_S, POLL_S = 0.5, 0.1

Request = tuple[tuple[int, int], dict[str, Any], dict[str, Any]]  # a size, settings and a camera


class Viewport:
    def __init__(self) -> None:
        self.render_context = RenderContext("Blender's viewport")
        self._state: tuple[Any, ...] = ()
        self._drawn: tuple[Any, ...] | None = None  # what the texture shows
        self._texture: Any = None
        self._refining: kiln.Pending | None = None
        self._refine_at_s: float | None = None
        self._rest_s = REST_S
        self._is_watched = False

    def update(self, context: Any, depsgraph: Any) -> None:
        self.render_context.mirror.sync(depsgraph, viewport=context.space_data)
        self._state = self.render_context.mirror.state

    def draw(self, engine: Any, context: Any, scene: Any) -> None:
        """Blender redraws for much that changes nothing here, such as a new selection."""
        whole, step = (context.region.width, context.region.height), engine.get_preview_pixel_size(scene)
        size = max(whole[0] // step, 1), max(whole[1] // step, 1)
        request = size, settings_of(scene, True), cameras.of_viewport(context.region_data, size)
        quality = scene.kiln.viewport_quality
        if (request, quality, self._state) != self._drawn:
            self._refining = self._refine_at_s = None
            self._show(self._submit(request, "fast" if quality == "auto" else quality).result())
            self._drawn = request, quality, self._state
            if quality == "auto":
                self._refine_after(REST_S)
        elif self._is_due():
            self._refine(request)
        if (self._refining or self._refine_at_s) and not self._is_watched:
            self._is_watched = True
            bpy.app.timers.register(functools.partial(self._watch, engine))
        gpu.state.blend_set("ALPHA_PREMULT")
        engine.bind_display_space_shader(scene)
        draw_texture_2d(self._texture, (0, 0), *whole)
        engine.unbind_display_space_shader()
        gpu.state.blend_set("NONE")

    def _submit(self, request: Request, quality: str, preemptible: bool = False) -> kiln.Pending:
        size, settings, camera = request
        settings = {**settings, "quality": quality, "preemptible": preemptible}
        return self.render_context.submit(size, settings, camera, ["hdr"])

    def _show(self, result: kiln.Result) -> None:
        pixels = light_of(result)
        self._texture = gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA16F",
                                             data=gpu.types.Buffer("FLOAT", pixels.size, pixels.reshape(-1)))

    def _refine_after(self, rest_s: float) -> None:
        self._rest_s, self._refine_at_s = rest_s, time.monotonic() + rest_s

    def _is_due(self) -> bool:
        if self._refining:
            return self._refining.done()
        return self._refine_at_s is not None and time.monotonic() >= self._refine_at_s

    def _refine(self, request: Request) -> None:
        """Starts the frame, or takes its result. One that gave way is tried again, ever less often."""
        pending, self._refining, self._refine_at_s = self._refining, None, None
        if not pending:
            self._refining = self._submit(request, "best", preemptible=True)
            return
        try:
            self._show(pending.result())
        except kiln.Error as error:
            if error.code != "busy":
                raise
            self._refine_after(2 * self._rest_s)

    def _watch(self, engine: Any) -> float | None:
        """A timer, since Blender does not redraw a view that rests. It frees the engine without a word."""
        with contextlib.suppress(ReferenceError):
            if self._is_due():
                engine.tag_redraw()
            elif self._refining or self._refine_at_s:
                return POLL_S
        self._is_watched = False
        return None
