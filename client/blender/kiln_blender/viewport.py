"""A 3D view in rendered shading."""
from typing import Any

import gpu
from gpu_extras.presets import draw_texture_2d

from . import cameras
from .render_context import RenderContext, light_of, settings_of


class Viewport:
    def __init__(self) -> None:
        self.render_context = RenderContext("Blender's viewport")
        self._state: tuple[Any, ...] = ()
        self._drawn: tuple[Any, ...] | None = None  # what the texture shows
        self._texture: Any = None

    def update(self, context: Any, depsgraph: Any) -> None:
        self.render_context.mirror.sync(depsgraph, viewport=context.space_data)
        self._state = self.render_context.mirror.state

    def draw(self, engine: Any, context: Any, scene: Any) -> None:
        """Blender redraws for much that changes nothing here, such as a new selection."""
        whole, step = (context.region.width, context.region.height), engine.get_preview_pixel_size(scene)
        size = max(whole[0] // step, 1), max(whole[1] // step, 1)
        wanted = size, settings_of(scene, True), cameras.of_viewport(context.region_data, size)
        if (wanted, self._state) != self._drawn:
            pixels = light_of(self.render_context.draw(*wanted, ["hdr"])).reshape(-1)
            self._texture = gpu.types.GPUTexture(size, format="RGBA16F",
                                                 data=gpu.types.Buffer("FLOAT", len(pixels), pixels))
            self._drawn = wanted, self._state
        gpu.state.blend_set("ALPHA_PREMULT")
        engine.bind_display_space_shader(scene)
        draw_texture_2d(self._texture, (0, 0), *whole)
        engine.unbind_display_space_shader()
        gpu.state.blend_set("NONE")
