"""A model file in memory. It needs no daemon."""
import contextlib
import contextvars
import warnings
from dataclasses import dataclass, field
from typing import Any, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .c import functions as c
from .c.objects import Pointer
from .c.pointers import Path
from .c.structs import (AssetCamera, AssetDesc, AssetInfo, AssetNode, AssetPart, Clip, Framing, Light,
                        MaterialDesc, MeshDesc, Morph, Pose, SceneCamera)
from .c.values import Words
from .closing import Closing
from .compat import Self
from .errors import DisconnectedError, InvalidError, LoadWarning
from .signatures import listed, present
from .trimeshes import PATH, Geometry, name_of, to_fields

Source = Path | Geometry


@dataclass
class Witness:
    """What a gate on baselines learns of the models that are drawn for it."""
    is_outdated: bool = False  # its baseline is of version 1, and they must be framed as they were for that
    warnings: list[str] = field(default_factory=list)
    structures: list[str] = field(default_factory=list)  # of those that a camera is aimed at


witness = contextvars.ContextVar[Witness]("witness")


def is_model_path(path: Path) -> bool:
    """Whether its extension is that of a model format."""
    return c.asset_path_is_model(path)


class Asset(Closing):
    """Takes a path, or a mesh or scene of trimesh's, and the fields of AssetDesc. `wireframe` adds that flag.
    Nodes, morphs and clips are listed in order, so that number 1 is [0]."""
    _name: str | None = None  # of trimesh's geometry, which has no path to be known by

    def __init__(self, path: Source, *, wireframe: bool = False, **fields: Any) -> None:
        if isinstance(path, (list, tuple, np.ndarray)):
            raise InvalidError(f"a model is a path or trimesh's geometry, not {type(path).__name__}; give "
                               "several as separate arguments, and points as trimesh.PointCloud(points)")
        source: dict[str, Any] = {"path": path}
        if isinstance(path, Geometry):
            source, self._name = to_fields(path, None), name_of(path)
        desc = AssetDesc(**source, **fields)
        if wireframe:
            desc.flags |= {"wireframe"}
        self._pointer = c.asset_read(desc)

    @classmethod
    def from_trimesh(cls, geometry: Geometry, *, smooth: bool | None = None, **fields: Any) -> Self:
        """Unless `smooth` says otherwise, a mesh is flat shaded if it has no vertex normals yet."""
        asset = cls(**to_fields(geometry, smooth), **fields)
        asset._name = name_of(geometry)
        return asset

    @classmethod
    def _over(cls, pointer: Pointer) -> Self:
        asset = cls.__new__(cls)
        asset._pointer = pointer
        return asset

    def close(self) -> None:
        self._pointer.close()

    @property
    def info(self) -> AssetInfo:
        return present(c.asset_get_info(self._pointer))

    @property
    def parts(self) -> list[AssetPart]:
        return listed(c.asset_get_part, self._pointer)

    @property
    def meshes(self) -> list[MeshDesc]:
        """Each part's, in its node's space."""
        return listed(c.asset_get_mesh, self._pointer)

    @property
    def materials(self) -> list[MaterialDesc]:
        """Each part's, without its textures or its shader."""
        return listed(c.asset_get_material, self._pointer)

    @property
    def nodes(self) -> list[AssetNode]:
        return listed(c.asset_get_node, self._pointer, 1)

    @property
    def morphs(self) -> list[Morph]:
        return listed(c.asset_get_morph, self._pointer, 1)

    @property
    def clips(self) -> list[Clip]:
        return listed(c.asset_get_clip, self._pointer, 1)

    @property
    def lights(self) -> list[Light]:
        return listed(c.asset_get_light, self._pointer)

    @property
    def cameras(self) -> list[AssetCamera]:
        return listed(c.asset_get_camera, self._pointer)

    @property
    def scenes(self) -> list[str]:
        return listed(c.asset_get_scene, self._pointer)

    @property
    def variants(self) -> list[str]:
        return listed(c.asset_get_variant, self._pointer)

    @property
    def warnings(self) -> list[str]:
        return listed(c.asset_get_warning, self._pointer)

    @property
    def image_paths(self) -> list[str]:
        return listed(c.asset_get_image_path, self._pointer)

    def id_names(self, ids_by: Words = "entity") -> dict[int, str]:
        """The name of each id in a View with this `ids_by`, if the frame's first entity is of this model."""
        return dict(enumerate(self._id_names(ids_by, self._name), 1))

    def _id_names(self, ids_by: Words, own_name: str | None) -> list[str]:
        """`own_name` replaces the made-up path of trimesh's geometry, and stands in for names it lacks."""
        names = listed(lambda asset, id: c.asset_get_id_name(asset, ids_by, id), self._pointer, 1)
        return [own_name if own_name and name in ("", PATH) else name for name in names]

    def set_pose(self, pose: Pose | None) -> None:
        """The pose that the bounds, reach, nodes, lights and cameras describe. Give the entity it too."""
        c.asset_set_pose(self._pointer, pose)

    def reach(self, direction: ArrayLike) -> float:
        """The greatest dot product of the direction with any vertex."""
        return c.asset_get_reach(self._pointer, direction)

    def framing(self, aspect: float = 1, fov_y_deg: float = 45,
                side: ArrayLike | None = None) -> NDArray[np.float32]:
        """A View's camera that sees all of it from this side, or as `kiln render` does."""
        framing = Framing(width=aspect, height=1, given={"fov_y_deg": fov_y_deg}, side=side, flags="outside")
        with holding([self]):
            return np.array(aim(scene_of([self]), [self], framing).camera)

    def _warn(self) -> None:
        """After an upload, on behalf of the caller's caller."""
        witness.get(Witness()).warnings.extend(self.warnings)
        for warning in self.warnings:
            warnings.warn(warning, LoadWarning, stacklevel=3)


@contextlib.contextmanager
def holding(assets: Sequence[Asset]) -> Iterator[None]:
    """For calls on a scene, which reach into its assets: they are open, and no other thread has them."""
    with contextlib.ExitStack() as locks:
        for asset in sorted(assets, key=id):
            locks.enter_context(asset._pointer.lock)
            if asset._pointer.closing:
                raise DisconnectedError("the asset is closed")
        yield


def scene_of(assets: Sequence[Asset]) -> Pointer:
    scene = c.scene_create()
    for asset in assets:
        c.scene_add(scene, asset._pointer)
    return scene


def aim(scene: Pointer, assets: Sequence[Asset], framing: Framing) -> SceneCamera:
    """A picture that is framed anew cannot show that its model has moved or grown, so a gate is told."""
    if gate := witness.get(None):
        gate.structures += (c.asset_describe(asset._pointer) for asset in assets)
        if gate.is_outdated:
            framing.flags |= {"baseline_1"}
    return c.scene_aim(scene, framing)
