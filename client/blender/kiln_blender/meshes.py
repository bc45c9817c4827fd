"""An evaluated mesh as arrays for Kiln: a set for each of its materials."""
from typing import Any, Iterator, NamedTuple, Sequence

import numpy as np

from .basics import VERSION, Array, gather


class Needs(NamedTuple):
    """The layers that a material reads, by name. An empty name is the one that is active for rendering."""
    uv0: str | None = None
    uv1: str | None = None
    colors: str | None = None


def parts(mesh: Any, needs: Sequence[Needs]) -> Iterator[tuple[int, dict[str, Array]]]:
    """Each slot that has faces, with the fields of its kiln.MeshDesc."""
    mesh.calc_loop_triangles()
    triangles = gather(mesh.loop_triangles, "loops", "u4", 3)
    slots = gather(mesh.polygons, "material_index", "i4")[gather(mesh.loop_triangles, "polygon_index", "u4")]
    slots = slots.clip(0, len(needs) - 1)
    vertices = gather(mesh.loops, "vertex_index", "u4")
    positions, normals = gather(mesh.vertices, "co", "f4", 3), _normals(mesh)
    for slot in np.unique(slots).tolist():
        layers = {"normals": normals, **_layers(mesh, needs[slot], vertices)}
        corners, indices = _welded(triangles[slots == slot].reshape(-1), vertices, list(layers.values()))
        yield slot, {"positions": np.nan_to_num(positions[vertices[corners]]), "indices": indices,
                     **{name: np.nan_to_num(layer[corners]) for name, layer in layers.items()}}


def _normals(mesh: Any) -> Array:
    if VERSION >= (4, 1):
        return gather(mesh.corner_normals, "vector", "f4", 3)
    mesh.calc_normals_split()
    return gather(mesh.loops, "normal", "f4", 3)


def _layers(mesh: Any, needs: Needs, vertices: Array) -> dict[str, Array]:
    """A row for each corner."""
    layers = {}
    active = next((layer for layer in mesh.uv_layers if layer.active_render), None)
    for field, name in (("uv0", needs.uv0), ("uv1", needs.uv1)):
        if name is not None and (layer := mesh.uv_layers.get(name, active)):
            layers[field] = uvs = gather(layer.data, "uv", "f4", 2)
            uvs[:, 1] = 1 - uvs[:, 1]
        elif name is not None:  # Blender then reads its (0, 0)
            layers[field] = np.tile(np.array([0, 1], "f4"), (len(mesh.loops), 1))
    painted = mesh.color_attributes
    if needs.colors is not None and len(painted):
        layer = painted.get(needs.colors) or painted[max(painted.render_color_index, 0)]
        colors = gather(layer.data, "color", "f4", 4)
        colors[:, 3] = 1
        layers["colors"] = colors[vertices] if layer.domain == "POINT" else colors
    return layers


def _welded(corners: Array, vertices: Array, layers: list[Array]) -> tuple[Array, Array]:
    """The corners to keep, and indices into them. One corner of each vertex stands for those like it, which
    finds nearly all that a sort would."""
    chosen = np.zeros(int(vertices.max()) + 1, np.uint32)
    chosen[vertices[corners]] = corners
    fellows = chosen[vertices[corners]]
    alike = np.logical_and.reduce([(layer[corners] == layer[fellows]).all(axis=1) for layer in layers])
    welded = np.where(alike, fellows, corners)
    kept = np.zeros(len(vertices), bool)
    kept[welded] = True
    return np.flatnonzero(kept), (np.cumsum(kept, dtype=np.uint32) - 1)[welded]
