"""Keeps the scene on a stage while its switch is on, whichever engine draws the viewport, and acts on what
others there pick and override."""
from typing import Any

import bpy

import kiln

from . import cameras, materials
from .render_context import settings_of
from .mirror import Mirror

LISTEN_S, IDLE_S = 0.05, 2.0
THUMBNAIL = 16  # the view is there to tell viewers of the camera and the world, and nobody sees it


class Publisher:
    def __init__(self, stage: str) -> None:
        if not stage:
            raise kiln.InvalidError("the stage needs a name")
        self.stage = stage
        self.client = kiln.connect(stage=stage, name="Blender", flags="latest recover")
        self.mirror = Mirror(self.client)
        self.target = self.client.target(THUMBNAIL, THUMBNAIL)
        self.settings: dict[str, Any] = {}

    def send(self, depsgraph: Any) -> None:
        scene = depsgraph.scene_eval
        self.mirror.sync(depsgraph)
        settings = {**settings_of(scene, True),
                    "tone.exposure_ev": min(max(scene.view_settings.exposure, -16), 16)}
        if settings != self.settings:
            self.target.set(settings)
            self.settings = settings
        size = scene.render.resolution_x, scene.render.resolution_y
        camera = scene.camera and cameras.centred(cameras.of_object(scene.camera, depsgraph, size), size[1])
        self.client.submit(self.mirror.records, self.mirror.view(self.target, **camera or {}),
                           time_s=scene.frame_current * scene.render.fps_base / scene.render.fps)

    def listen(self, context: Any) -> None:
        for event in self.client.events():
            name = next((name for name, id in self.mirror.ids.items() if id == event.id), None)
            obj = next((obj for obj in context.view_layer.objects if obj.name_full == name), None)
            if event.type == "picked" and obj and context.mode == "OBJECT":
                _select(context.view_layer, obj)
            elif event.type == "overridden" and event.fields and context.scene.kiln.keep_overrides:
                for material in self._overridden(event, obj):
                    _keep(event, material)
                if bpy.ops.ed.undo_push.poll():
                    bpy.ops.ed.undo_push(message="Override from the stage")

    def _overridden(self, event: kiln.Event, obj: Any) -> list[Any]:
        names = {name for name, each in self.mirror.synced.items() if event.material in (0, each.handle.id)}
        if event.id and not event.material:
            slots = obj.material_slots if obj else []
            names &= {slot.material.name_full for slot in slots if slot.material}
        return [material for material in bpy.data.materials if material.name_full in names]


def _select(view_layer: Any, obj: Any) -> None:
    for other in list(view_layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    view_layer.objects.active = obj


def _keep(event: kiln.Event, material: Any) -> None:
    strength = max(float(event.emissive.max()), 1)
    inputs = {"base_color": {"Base Color": event.base_color, "Alpha": event.base_color[3]},
              "emissive": {"Emission": (*event.emissive / strength, 1), "Emission Strength": strength},
              "metallic": {"Metallic": event.metallic}, "roughness": {"Roughness": event.roughness}}
    for field in event.fields & inputs.keys():
        for name, value in inputs[field].items():
            materials.write(material, name, value)


class _State:
    publisher: Publisher | None = None
    problem = ""


def problem() -> str:
    return _State.problem


def stop() -> None:
    if _State.publisher:
        _State.publisher.client.close()
    _State.publisher, _State.problem = None, ""


def _fail(error: kiln.Error) -> None:
    if isinstance(error, kiln.DisconnectedError):
        stop()
    _State.problem = str(error)


def tick() -> float:
    """Follows the switch, and hears events. Blender's timer calls it; a script under --background, which has
    no timers, must. Returns the seconds until it is next due."""
    context = bpy.context
    options = context.scene.kiln
    if _State.publisher and not (options.publish and options.stage == _State.publisher.stage):
        stop()
    try:
        if options.publish and not _State.publisher:
            depsgraph = context.evaluated_depsgraph_get()
            _State.publisher, _State.problem = Publisher(options.stage), ""
            _State.publisher.send(depsgraph)
        if _State.publisher:
            _State.publisher.listen(context)
    except kiln.Error as error:
        _fail(error)
    return LISTEN_S if _State.publisher else IDLE_S


def on_switch(options: Any = None, context: Any = None) -> None:
    """Blender is in the middle of setting the property, so the work is left to the timer."""
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    bpy.app.timers.register(tick, persistent=True)


@bpy.app.handlers.persistent  # type: ignore[misc]
def _on_change(scene: Any, depsgraph: Any) -> None:
    if _State.publisher and depsgraph.mode == "VIEWPORT" and scene.kiln.publish:
        try:
            _State.publisher.send(depsgraph)
            _State.problem = ""
        except kiln.Error as error:
            _fail(error)


@bpy.app.handlers.persistent  # type: ignore[misc]
def _on_load(*_: Any) -> None:
    stop()


HANDLERS = {"depsgraph_update_post": _on_change, "frame_change_post": _on_change, "load_pre": _on_load}


def register() -> None:
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)
    on_switch()


def unregister() -> None:
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    stop()
