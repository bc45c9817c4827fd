"""Model files as one scene, posed, lit and framed as `kiln render` does it."""
import collections
import contextlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .asset import Asset, Source, aim, holding, scene_of
from .c import functions as c
from .c.pointers import Path
from .c.structs import AssetDesc, Framing, Motion, Pose, SceneCamera, SceneInfo, View
from .c.values import Words
from .client import Client
from .closing import Closing
from .errors import DisconnectedError
from .frames import Frame
from .resources import Environment, Target
from .signatures import listed, present, takes


class Scene(Closing):
    """Takes Assets, or what makes them: paths or trimesh's geometry, and the fields of AssetDesc."""

    def __init__(self, *files: Source | Asset, **fields: Any) -> None:
        _check_reach(fields, [isinstance(file, Asset) for file in files])
        self.assets = tuple(file if isinstance(file, Asset) else Asset(file, **fields) for file in files)
        self._pointer = scene_of(self.assets)
        self._client: Client | None = None

    def close(self) -> None:
        """Also destroys its models."""
        if self._client:
            with contextlib.suppress(DisconnectedError):  # then they have gone already
                c.scene_unload(self._client._pointer, self._pointer)
        self._pointer.close()

    @property
    def info(self) -> SceneInfo:
        return present(c.scene_get_info(self._pointer))

    @property
    def morph_names(self) -> list[str]:
        return listed(c.scene_get_morph_name, self._pointer)

    def id_names(self, ids_by: Words = "entity") -> dict[int, str]:
        """The name of each id in a View with this `ids_by`, if the frame's first entities are its assets."""
        counts = collections.Counter(asset._name for asset in self.assets)
        names: list[str] = []
        for number, asset in enumerate(self.assets, 1):
            is_shared = asset._name and counts[asset._name] > 1
            names += asset._id_names(ids_by, f"{asset._name} {number}" if is_shared else asset._name)
        return dict(enumerate(names, 1))

    @takes(Motion)
    def set_motion(self, motion: Motion) -> None:
        with holding(self.assets):
            c.scene_set_motion(self._pointer, motion)

    def set_pose(self, pose: Pose) -> None:
        """A quick way to play. The bounds stay."""
        with holding(self.assets):
            c.scene_set_pose(self._pointer, pose)

    def ground(self, up: ArrayLike = (0, 1, 0)) -> NDArray[np.float32]:
        """The plane under its lowest point, throughout its clips: the `ground` of a View and a Framing."""
        with holding(self.assets):
            return c.scene_get_ground(self._pointer, up)

    @takes(Framing)
    def aim(self, framing: Framing) -> SceneCamera:
        """Its `as_dict()` is keywords for a View."""
        with holding(self.assets):
            return aim(self._pointer, self.assets, framing)

    def seek(self, frame: int) -> SceneCamera:
        """Poses it for a frame of its sequence, and returns where the camera last aimed is by then."""
        with holding(self.assets):
            return c.scene_seek(self._pointer, frame)

    def upload(self, client: Client) -> None:
        """What is amiss in a file gives a LoadWarning."""
        self._client = client
        with client._pointer.lock, holding(self.assets):
            c.scene_upload(client._pointer, self._pointer)
        for asset in self.assets:
            asset._warn()

    def target(self, client: Client, width: int, height: int) -> Target:
        """One for stills of it, whatever the daemon's settings are."""
        return Target(client._pointer, c.scene_create_target(client._pointer, self._pointer, width, height))

    def environment_name(self, background: Words = None) -> str:
        """What lights it if nothing else is asked for: "studio", or "none" for a map."""
        return present(c.scene_get_environment(self._pointer, background))

    def add_to(self, frame: Frame, view: View, flags: Words = None) -> int:
        """With a sun, unless it is lit in the view or the flag is "lit". Returns as Frame.add does."""
        with holding(self.assets):
            return c.frame_add_scene(frame._client, self._pointer, view, flags)


def _check_reach(fields: dict[str, Any], are_read: list[bool]) -> None:
    """Fields cannot reach an Asset. Those that choose from a file may be meant for the other files, but those
    that say how to draw are meant for all."""
    drawing = [name for name in ("wireframe", "point_size_px", "point_size_m") if fields.get(name)]
    if "wireframe" in AssetDesc(flags=fields.get("flags")).flags:
        drawing.append("flags")
    lost = list(fields) if all(are_read) else drawing if any(are_read) else []
    if lost:
        raise TypeError(f"give {', '.join(lost)} to the Asset, when it is read: make each input a "
                        f"kiln.Asset(source, {lost[0]}=...)")


def open_environment(client: Client, name: Path) -> Environment:
    """"studio", or a panorama's path."""
    return Environment(client._pointer, c.environment_load_named(client._pointer, name))
