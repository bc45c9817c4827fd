"""The render engine that Blender calls."""
import traceback
from typing import Any, Callable

import bpy

import kiln

from . import final
from .viewport import Viewport


class KilnEngine(bpy.types.RenderEngine):  # type: ignore[misc]
    """Blender makes one for each viewport, and one for each final render."""
    bl_idname = "KILN"
    bl_label = "Kiln"
    bl_use_eevee_viewport = True  # for Material Preview
    bl_use_shading_nodes_custom = False

    viewport: Viewport | None = None

    def update_render_passes(self, scene: Any = None, layer: Any = None) -> None:
        self.register_pass(scene, layer, "Combined", 4, "RGBA", "COLOR")
        for name, (switch, _, channels, kind) in final.PASSES.items():
            if getattr(layer, switch):
                self.register_pass(scene, layer, name, len(channels), channels, kind)

    def render(self, depsgraph: Any) -> None:
        """Left to itself, Blender would print an exception, save a black picture and exit with 0."""
        try:
            final.render(self, depsgraph)
        except Exception as error:
            if not isinstance(error, kiln.Error):
                traceback.print_exc()
            self.report({"ERROR"}, f"Kiln: {error}")
            self.error_set(f"Kiln: {error}")

    def view_update(self, context: Any, depsgraph: Any) -> None:
        self._in_viewport(context, depsgraph, lambda viewport: viewport.update(context, depsgraph))

    def view_draw(self, context: Any, depsgraph: Any) -> None:
        self._in_viewport(context, depsgraph, lambda viewport: viewport.draw(self, context, depsgraph.scene))

    def _in_viewport(self, context: Any, depsgraph: Any, work: Callable[[Viewport], None]) -> None:
        """Problems show in its corner. A daemon that has gone is replaced at the next redraw."""
        try:
            if not self.viewport:
                self.viewport = Viewport()
                self.viewport.update(context, depsgraph)
            work(self.viewport)
            warnings = self.viewport.render_context.mirror.warnings
            self.update_stats("Kiln" * bool(warnings), "; ".join(warnings[:3]))
        except kiln.Error as error:
            self.update_stats("Kiln", str(error))
            if isinstance(error, kiln.DisconnectedError) and self.viewport:
                self.viewport = None
                self.tag_redraw()


@bpy.app.handlers.persistent  # type: ignore[misc]
def _on_load(*_: Any) -> None:
    final.forget()


def register() -> None:
    bpy.utils.register_class(KilnEngine)
    bpy.app.handlers.load_pre.append(_on_load)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(_on_load)
    bpy.utils.unregister_class(KilnEngine)
    final.forget()
