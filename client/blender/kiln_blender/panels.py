"""The add-on's options, and the panels that Blender shows for it."""
import re
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from . import publish
from .basics import VERSION

ENGINE = "KILN"

# Besides those that Blender shows for every engine.
BORROWED = ("EEVEE_MATERIAL_PT_context_material", "EEVEE_MATERIAL_PT_surface", "EEVEE_WORLD_PT_surface",
            "DATA_PT_EEVEE_light", "DATA_PT_spot")
UNWANTED = re.compile("DATA_PT_light$|DATA_PT_area|freestyle")


def _choice(name: str, numbers: tuple[int, ...], default: int, description: str) -> Any:
    return EnumProperty(name=name, items=[(str(number), str(number), "") for number in numbers],
                        default=str(default), description=description)


QUALITIES = [("fast", "Fast", "Hard shadows, and no bounced light"),
             ("good", "Good", "Soft shadows, ambient occlusion and probes"),
             ("best", "Best", "Many passes, with the world's shadows and bounced light")]


class KilnOptions(bpy.types.PropertyGroup):  # type: ignore[misc]
    __annotations__ = {
        "quality": EnumProperty(name="Quality", items=QUALITIES, default="best"),
        "viewport_quality": EnumProperty(
            name="Viewport", default="auto",
            items=[("auto", "Automatic", "Fast while anything moves, and Best at rest"), *QUALITIES]),
        "samples": _choice("Samples", (1, 4, 8, 16), 4, "Anti-aliasing, except at the best quality"),
        "viewport_samples": _choice("Viewport", (1, 4, 8, 16), 1, "Anti-aliasing in the viewport"),
        "shadows": BoolProperty(name="Shadows", default=True),
        "shadow_size": _choice("Map Size", (512, 1024, 2048, 4096), 1024, "Texels along a shadow map's side"),
        "publish": BoolProperty(name="Publish", update=publish.on_switch,
                                description="Show this scene, live, to every Kiln client on the stage"),
        "stage": StringProperty(name="Stage", default="blender", update=publish.on_switch),
        "keep_overrides": BoolProperty(name="Keep Overrides", default=True,
                                       description="Write what others on the stage change into materials"),
    }


class _Panel:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    layout: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.engine == ENGINE)

    def show(self, owner: Any, *names: str) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in names:
            self.layout.prop(owner, name)


class KILN_PT_render(_Panel, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Kiln"
    bl_context = "render"

    def draw(self, context: Any) -> None:
        self.show(context.scene.kiln, "quality", "viewport_quality", "samples", "viewport_samples", "shadows",
                  "shadow_size")
        self.show(context.scene.render, "film_transparent", "preview_pixel_size")


class KILN_PT_stage(_Panel, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Kiln Stage"
    bl_context = "render"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True

    def draw(self, context: Any) -> None:
        self.show(context.scene.kiln, "publish", "stage", "keep_overrides")
        if publish.problem():
            self.layout.label(text=publish.problem(), icon="ERROR", translate=False)


class KILN_PT_passes(_Panel, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Passes"
    bl_context = "view_layer"

    def draw(self, context: Any) -> None:
        self.show(context.view_layer, "use_pass_z", "use_pass_normal", "use_pass_object_index")


class KILN_PT_material(_Panel, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Settings"
    bl_context = "material"

    def draw(self, context: Any) -> None:
        if context.material:
            clipping = ("blend_method", "alpha_threshold") if VERSION < (4, 2) else ()
            self.show(context.material, "use_backface_culling", *clipping)


class KILN_PT_light(_Panel, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Shadow and Range"
    bl_context = "data"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.light) and context.engine == ENGINE

    def draw(self, context: Any) -> None:
        self.show(context.light, "use_shadow", "use_custom_distance", "cutoff_distance")


CLASSES = KilnOptions, KILN_PT_render, KILN_PT_stage, KILN_PT_passes, KILN_PT_material, KILN_PT_light


def _blenders_panels() -> list[Any]:
    return [panel for panel in bpy.types.Panel.__subclasses__() if not UNWANTED.search(panel.__name__)
            and (panel.__name__ in BORROWED or "BLENDER_RENDER" in getattr(panel, "COMPAT_ENGINES", ()))]


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Scene.kiln = PointerProperty(type=KilnOptions)
    for panel in _blenders_panels():
        panel.COMPAT_ENGINES.add(ENGINE)


def unregister() -> None:
    for panel in _blenders_panels():
        panel.COMPAT_ENGINES.discard(ENGINE)
    del bpy.types.Scene.kiln
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
