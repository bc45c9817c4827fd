"""Keeps a client's resources in step with a dependency graph.

Blender's list of updates says what to read again. Of that, only what differs is sent."""
from dataclasses import dataclass, field
from typing import Any, Hashable, NamedTuple

import bpy
import numpy as np

import kiln
from kiln.c.structs import ENTITY_FLAGS

from . import lights, materials, meshes
from .basics import Y_UP, Store, digest
from .images import Images
from .meshes import Needs
from .world import World


@dataclass
class SyncedMaterial:
    """A material, whose handle lasts through every change."""
    handle: kiln.Material
    fields: dict[str, Any]
    needs: Needs = Needs()
    textures: set[kiln.Texture] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)


class Changes(NamedTuple):
    """By the full names of Blender's blocks. None is all of them."""
    shapes: set[str] | None = None
    images: set[str] | None = None
    shading: bool = True

    @classmethod
    def of(cls, depsgraph: Any) -> "Changes":
        updates = [(update.id, update.is_updated_geometry) for update in depsgraph.updates]
        types = bpy.types
        return cls({block.name_full for block, shape in updates if shape and isinstance(block, types.Object)},
                   {block.name_full for block, _ in updates if isinstance(block, types.Image)},
                   any(isinstance(block, (types.Material, types.NodeTree, types.World, types.Image))
                       for block, _ in updates))


Parts = list[tuple[int, kiln.Mesh]]  # by material slot


class Mirror:
    def __init__(self, client: kiln.Client) -> None:
        self.client = client
        self.records: list[Any] = []
        self.ids: dict[str, int] = {}  # by the object's name. Instances have that of their instancer.
        self.synced: dict[str | None, SyncedMaterial] = {}
        self._images = Images(client)
        self._world = World(client)
        self._world_name: str | None = ""
        self._meshes = Store[kiln.Mesh]()
        self._models = Store[kiln.Model]()
        self._shapes: dict[Hashable, Parts] = {}
        self._is_whole = False
        self._transparent = False

    @property
    def warnings(self) -> list[str]:
        found = [warning for each in self.synced.values() for warning in each.warnings]
        return list(dict.fromkeys(self._world.warnings + found))

    @property
    def state(self) -> tuple[Any, ...]:
        """Equal for as long as the scene looks the same."""
        return (digest(*(np.frombuffer(np.asarray(record).tobytes(), np.uint8) for record in self.records)),
                [each.fields for each in self.synced.values()], self._world.fields, self._transparent)

    def view(self, target: kiln.Target, **fields: Any) -> kiln.View:
        return kiln.View(target, background="transparent" if self._transparent else "environment",
                         **self._world.fields, **fields)

    def sync(self, depsgraph: Any, follow_updates: bool = True, viewport: Any = None) -> None:
        changes = Changes.of(depsgraph) if follow_updates and self._is_whole else Changes()
        self._is_whole = False  # if this fails, the updates are lost
        self._images.doubt(changes.images)
        scene = depsgraph.scene_eval
        self._transparent = scene.render.film_transparent
        if changes.shading or self._world_name != (scene.world and scene.world.name_full):
            self._world.sync(scene.world, self._images)
            self._world_name = scene.world and scene.world.name_full
        walk = _Walk(self, changes)
        for instance in depsgraph.object_instances:
            walk.visit(instance, viewport)
        self.records = walk.records()
        self._keep_only(walk)
        self._is_whole = True

    def _keep_only(self, walk: "_Walk") -> None:
        self._shapes = walk.shapes
        self._models.keep_only({model for model, _, _ in walk.kinds.values() if model})
        self._meshes.keep_only({mesh for parts in walk.shapes.values() for _, mesh in parts})
        for name in self.synced.keys() - walk.synced:
            self.synced.pop(name).handle.destroy()
        used = self._world.textures.union(*(each.textures for each in self.synced.values()))
        self._images.textures.keep_only(used)

    def _material(self, material: Any, has_changed: bool) -> SyncedMaterial:
        name = material and material.name_full
        old = self.synced.get(name)
        if not material:
            return old or SyncedMaterial(self.client.material(**materials.DEFAULT), {})
        if old and not has_changed:
            return old
        new = materials.Conversion(material, self._images)
        if old and new.fields != old.fields:
            old.handle.update(**new.fields)
        handle = old.handle if old else self.client.material(**new.fields)
        return SyncedMaterial(handle, new.fields, new.needs, new.textures, new.warnings)

    def _read_parts(self, obj: Any, needs: tuple[Needs, ...]) -> Parts:
        def mesh_of(arrays: dict[str, Any]) -> kiln.Mesh:
            return self._meshes.get((*arrays, digest(*arrays.values())),
                                    lambda: self.client.mesh(**arrays, label=obj.name))

        try:
            return [(slot, mesh_of(arrays)) for slot, arrays in meshes.parts(obj.to_mesh(), needs)]
        finally:
            obj.to_mesh_clear()

    def _model(self, parts: Parts, synced: list[SyncedMaterial], label: str) -> kiln.Model:
        pairs = tuple((mesh, synced[slot].handle) for slot, mesh in parts)
        return self._models.get(pairs, lambda: self.client.model([kiln.Part(*pair) for pair in pairs],
                                                                 label=label))


class _Walk:
    """One pass over the instances. Each is valid only until the next, so all that is kept is copied."""

    def __init__(self, mirror: Mirror, changes: Changes) -> None:
        self.mirror = mirror
        self.changes = changes
        self.synced: set[str | None] = set()
        self.shapes: dict[Hashable, Parts] = {}
        self.kinds: dict[Hashable, tuple[kiln.Model | None, int, int]] = {}  # a model, an id and flags
        self.rows: list[tuple[int, int, int]] = []
        self.matrices: list[Any] = []
        self.lights: list[kiln.Light] = []

    def visit(self, instance: Any, viewport: Any) -> None:
        obj = instance.object
        owner = instance.parent or obj
        if obj.type not in ("MESH", "LIGHT") or not instance.show_self:
            return  # curves, text and metaballs come again, as meshes
        if viewport and not owner.visible_in_viewport_get(viewport):
            return
        if obj.type == "LIGHT":
            self.lights.append(lights.convert(obj.data, instance.matrix_world))
            return
        key = owner.name_full, obj.name_full, obj.data.as_pointer()
        model, id, flags = self.kinds.get(key) or self.kinds.setdefault(key, self._kind(obj, owner, key))
        if model:
            self.rows.append((model.id, id, flags))
            self.matrices.append(instance.matrix_world.copy())

    def _kind(self, obj: Any, owner: Any, key: tuple[str, str, int]) -> tuple[kiln.Model | None, int, int]:
        mirror = self.mirror
        if not (obj.visible_camera and owner.visible_camera):
            return None, 0, 0
        synced = [self._material(slot.material) for slot in obj.material_slots] or [self._material(None)]
        parts = self._parts(obj, key, tuple(each.needs for each in synced))
        flags = 0 if obj.visible_shadow else ENTITY_FLAGS.members["no_shadow"]
        return (mirror._model(parts, synced, obj.name) if parts else None,
                mirror.ids.setdefault(owner.name_full, len(mirror.ids) + 1), flags)

    def _material(self, material: Any) -> SyncedMaterial:
        name = material and material.name_full
        if name not in self.synced:
            self.mirror.synced[name] = self.mirror._material(material, self.changes.shading)
            self.synced.add(name)
        return self.mirror.synced[name]

    def _parts(self, obj: Any, key: tuple[str, str, int], needs: tuple[Needs, ...]) -> Parts:
        """Data that objects share is read once. Between passes its address alone proves nothing."""
        changed = self.changes.shapes
        known = None if changed is None or changed & {*key[:2]} else self.mirror._shapes.get((key, needs))
        parts = self.shapes.get((key[2], needs), known)
        if parts is None:
            parts = self.mirror._read_parts(obj, needs)
        self.shapes[key, needs] = self.shapes[key[2], needs] = parts
        return parts

    def records(self) -> list[Any]:
        if not self.rows:
            return self.lights
        models, ids, flags = np.array(self.rows, np.uint64).T
        transforms = Y_UP @ np.array([matrix[row][:] for matrix in self.matrices for row in range(4)],
                                     np.float32).reshape(-1, 4, 4)
        sound = np.isfinite(transforms).all(axis=(1, 2))
        entities = kiln.Entity(models[sound], transforms[sound], id=ids[sound], flags=flags[sound])
        return [entities, *self.lights]
