"""trimesh's meshes, clouds, paths and scenes as models. They are known by their attributes, so trimesh is
never imported. Its own glTF export would smear face colours, and write sRGB where glTF has linear light."""
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from . import glb
from .c.colors import shares
from .errors import InvalidError
from .image import Image
from .maps import pixels_of

WHITE, PLAIN_GREY = [1.0] * 4, [0.6, 0.6, 0.6, 1]  # the second is that of a PLY or STL file
UNSET_COLOR = (102, 102, 102, 255)                 # what trimesh has where none was given
FAR = 1000                                         # from the origin, in units of a mesh's size
PATH = "trimesh.glb"                               # it tells the reader the format

Arrays = dict[str, NDArray[Any]]  # by the names of glTF's attributes


@runtime_checkable
class Geometry(Protocol):
    """Anything of trimesh's."""

    def apply_transform(self, matrix: Any, /) -> Any: ...


def name_of(geometry: Any) -> str:
    metadata = getattr(geometry, "metadata", {})
    return str(metadata.get("name") or metadata.get("file_name") or "trimesh")


def to_fields(geometry: Any, smooth: bool | None) -> dict[str, Any]:
    """Those of an AssetDesc."""
    converter = Converter(smooth)
    name = getattr(geometry, "metadata", {}).get("name")
    if hasattr(geometry, "graph"):
        for node in geometry.graph.nodes_geometry:
            matrix, key = geometry.graph[node]
            converter.add_node(str(node), matrix, str(key), geometry.geometry[key])
    else:
        converter.add_node(name, np.eye(4), name, geometry)
    return {"path": PATH, "bytes": converter.document.encode()}


class Converter:
    """Meshes, materials and images that trimesh shares stay shared."""

    def __init__(self, smooth: bool | None) -> None:
        self.document = glb.Document()
        self._smooth = smooth
        self._meshes: dict[str | None, tuple[int | None, NDArray[Any]]] = {}
        self._materials: dict[int, int] = {}
        self._textures: dict[int, int] = {}

    def add_node(self, name: str | None, matrix: NDArray[Any], mesh_name: str | None, geometry: Any) -> None:
        if mesh_name not in self._meshes:
            self._meshes[mesh_name] = self._add_mesh(mesh_name, geometry)
        mesh, origin = self._meshes[mesh_name]
        placed = np.array(matrix, float)
        placed[:3, 3] += placed[:3, :3] @ origin
        self.document.add("nodes", name=name, mesh=mesh, matrix=placed.T.ravel().tolist())

    def _add_mesh(self, name: str | None, geometry: Any) -> tuple[int | None, NDArray[Any]]:
        """Also returns the point that its vertices are measured from, so that floats can hold them."""
        mode, arrays, indices = _read(geometry, self._smooth)
        if not len(arrays["POSITION"] if indices is None else indices):
            return None, np.zeros(3)
        low, high = arrays["POSITION"].min(0), arrays["POSITION"].max(0)
        origin = low.astype(np.float32) * (np.abs(low).max() > FAR * (high - low).max())
        arrays["POSITION"] = arrays["POSITION"] - origin
        attributes = {key: self.document.add_array(array) for key, array in arrays.items()}
        primitives = []
        for material, corners in _by_material(geometry, indices):
            primitive = {"mode": mode, "attributes": attributes, "material": self._material(material, arrays)}
            if corners is not None:
                primitive["indices"] = self.document.add_array(corners.ravel(), "<u4")
            primitives.append(primitive)
        return self.document.add("meshes", name=name, primitives=primitives), origin

    def _material(self, material: Any, arrays: Arrays) -> int:
        if material is None:
            colors = arrays.get("COLOR_0")
            return self._add_plain(None, PLAIN_GREY if colors is None else WHITE, 0.5, None,
                                   colors is not None and bool(colors[:, 3].min() < 1))
        if id(material) not in self._materials:
            add = self._add_pbr if hasattr(material, "baseColorFactor") else self._add_simple
            self._materials[id(material)] = add(material)
        return self._materials[id(material)]

    def _add_plain(self, name: str | None, color: list[Any], roughness: float, image: Any,
                   blends: bool) -> int:
        factors = _given(baseColorFactor=color, metallicFactor=0, roughnessFactor=roughness,
                         baseColorTexture=self._texture(image))
        return self.document.add("materials", name=name, pbrMetallicRoughness=factors, doubleSided=True,
                                 alphaMode="BLEND" if blends else None)

    def _add_simple(self, material: Any) -> int:
        """That of an OBJ file, or a texture alone."""
        image = material.image
        is_unset = image is not None and tuple(material.diffuse) == UNSET_COLOR
        color = WHITE if is_unset else _linear(material.diffuse).tolist()
        opacity = color[3] * float(np.ravel(material.kwargs.get("d", 1))[0])
        has_holes = image is not None and bool((pixels_of(image)[..., 3:] < 255).any())
        return self._add_plain(material.name, [*color[:3], opacity], (2 / (material.glossiness + 2)) ** 0.25,
                               image, opacity < 1 or has_holes)

    def _add_pbr(self, material: Any) -> int:
        color, emissive = material.baseColorFactor, material.emissiveFactor
        factors = _given(baseColorFactor=None if color is None else _linear(color).tolist(),
                         metallicFactor=material.metallicFactor, roughnessFactor=material.roughnessFactor,
                         **self._maps(material, "baseColorTexture", "metallicRoughnessTexture"))
        return self.document.add(
            "materials", name=material.name, pbrMetallicRoughness=factors, alphaMode=material.alphaMode,
            alphaCutoff=material.alphaCutoff, doubleSided=bool(material.doubleSided),
            emissiveFactor=None if emissive is None else np.asarray(emissive, float).tolist(),
            **self._maps(material, "normalTexture", "occlusionTexture", "emissiveTexture"))

    def _maps(self, material: Any, *names: str) -> dict[str, Any]:
        return {name: self._texture(getattr(material, name)) for name in names}

    def _texture(self, image: Any) -> dict[str, int] | None:
        if image is None:
            return None
        if id(image) not in self._textures:
            view = self.document.add_bytes(Image(pixels_of(image)).encode(".bmp"))  # quicker than PNG
            source = self.document.add("images", bufferView=view, mimeType="image/bmp")
            self._textures[id(image)] = self.document.add("textures", source=source)
        return {"index": self._textures[id(image)]}


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _linear(colors: Any) -> NDArray[Any]:
    """For whole numbers that are not sRGB."""
    return shares(colors, 4, srgb=True)


def _colors(geometry: Any, colors: Any) -> NDArray[Any]:
    """trimesh keeps a file's numbers as they are, and only glTF's are linear."""
    return _linear(colors) if "from_gltf_primitive" in geometry.metadata else shares(colors, 4)


def _read(geometry: Any, smooth: bool | None) -> tuple[int, Arrays, NDArray[Any] | None]:
    """Its mode, its vertices and any indices."""
    if not hasattr(geometry, "vertices") or not hasattr(geometry, "metadata"):
        raise InvalidError(f"a {type(geometry).__name__} cannot be drawn; use trimesh's Trimesh, PointCloud, "
                           "Path3D or Scene")
    if hasattr(geometry, "faces"):
        return glb.TRIANGLES, *_read_mesh(geometry, smooth)
    if hasattr(geometry, "entities"):
        return glb.LINES, _read_path(geometry), None
    arrays = {"POSITION": np.asarray(geometry.vertices).reshape(-1, 3)}
    if geometry.colors is not None and len(geometry.colors):
        arrays["COLOR_0"] = _colors(geometry, geometry.colors)
    is_finite = np.isfinite(arrays["POSITION"]).all(1)
    return glb.POINTS, {key: array[is_finite] for key, array in arrays.items()}, None


def _read_path(path: Any) -> Arrays:
    vertices = np.pad(path.vertices, ((0, 0), (0, 3 - path.vertices.shape[1])))
    ends = [np.repeat(entity.discrete(vertices), 2, axis=0)[1:-1] for entity in path.entities]
    arrays = {"POSITION": np.concatenate([np.empty((0, 3)), *ends])}
    if path.colors is not None:
        arrays["COLOR_0"] = np.repeat(_colors(path, path.colors), list(map(len, ends)), axis=0)
    return arrays


def _read_mesh(mesh: Any, smooth: bool | None) -> tuple[Arrays, NDArray[Any]]:
    arrays, faces, visual = {"POSITION": np.asarray(mesh.vertices)}, np.asarray(mesh.faces), mesh.visual
    if "vertex_normals" in mesh._cache if smooth is None else smooth:
        arrays["NORMAL"] = np.asarray(mesh.vertex_normals)
    if visual.kind == "texture":
        if visual.uv is not None and len(visual.uv) == len(mesh.vertices):
            arrays["TEXCOORD_0"] = np.asarray(visual.uv)[:, :2] * (1, -1) + (0, 1)
        if "color" in visual.vertex_attributes:
            arrays["COLOR_0"] = _linear(visual.vertex_attributes["color"])
    elif visual.kind == "vertex":
        arrays["COLOR_0"] = _colors(mesh, visual.vertex_colors)
    elif visual.kind == "face":
        arrays = {key: array[faces.ravel()] for key, array in arrays.items()}
        arrays["COLOR_0"] = np.repeat(_colors(mesh, visual.face_colors), 3, axis=0)
        faces = np.arange(faces.size).reshape(-1, 3)
    return arrays, faces


def _by_material(geometry: Any, faces: NDArray[Any] | None) -> list[tuple[Any, NDArray[Any] | None]]:
    material: Any = getattr(getattr(geometry, "visual", None), "material", None)
    if faces is None or not hasattr(material, "materials"):
        return [(material, faces)]
    chosen = geometry.visual.face_materials
    chosen = np.zeros(len(faces), int) if chosen is None else np.asarray(chosen)
    return [(material.materials[index], faces[chosen == index]) for index in np.unique(chosen)]
