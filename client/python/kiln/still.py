"""From model files to a picture in one call."""
import contextlib
import functools
import math
import os
import weakref
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .asset import Asset, Source, holding
from .c.pointers import Path
from .c.structs import ASSET_FLAGS, VIEW_FLAGS, AssetDesc, Light, Quad, SceneCamera, Text, View
from .c.values import Names
from .client import Client, shared
from .errors import InvalidError
from .frames import Pending, Records, flattened
from .rebase import measured_from
from .resources import Environment, Group, Settings
from .result import Result
from .scene import Scene, open_environment
from .stack import stacked

# The scene is lit, named and read back by these, once for all the views.
SHARED_FIELDS = ("outputs", "ids_by", "background", "environment_up")

_FLAGS = Names({**ASSET_FLAGS.members, **{name: bit << 16 for name, bit in VIEW_FLAGS.members.items()}}, True)
_studios = weakref.WeakKeyDictionary[Client, Environment]()


def render(*files: Source | Asset, size: tuple[int, int] = (1280, 720),
           environment: Path | ArrayLike | Environment | None = "auto",
           clip: str | int | None = None, time_s: float | None = None, morph: str | None = None,
           settings: Settings = {}, extras: Records = (), client: Client | None = None,
           up: ArrayLike | None = None, quality: str | None = None, ground: bool | ArrayLike | None = False,
           wireframe: bool = False, **fields: Any) -> Result:
    """Draws the files as one scene, with ids from 1, as `kiln render` does. With no `camera` it frames them,
    or stands where a map's player starts. A file may also be a mesh, a cloud or a scene of trimesh's. With a
    stack of cameras, the result's arrays are stacks too.

    `environment` is a panorama's path or pixels, an Environment, "studio" or None; "auto" is the studio for
    all but maps. `up` turns it, and a camera that frames. `extras` are more lights or the like. `quality` is
    "fast", "good" or "best", and `settings` adjust it. `ground` is True for a floor under the scene that
    catches its shadow, or a plane.

    Other keywords are fields of View, such as `outputs` and `camera`, or of AssetDesc, such as `variant`.
    Nothing is left on the daemon, which is that of `kiln.shared()` unless a client is given."""
    if not files:
        raise InvalidError("render needs a model file")
    if fields.get("target") is not None:
        raise InvalidError("render makes its own target; give it a size and settings")
    choice = _take_asset_fields(fields)
    if wireframe:
        choice["wireframe"] = True
    if not isinstance(ground, (bool, np.bool_)):
        fields["ground"], ground = ground, False
    if quality is not None:
        settings = {**settings, "quality": quality}
    view = View._of({"outputs": "color", "environment_up": up, **fields})
    views = list(view) if view._array.ndim else [view]
    if not views:
        raise InvalidError("the stack of cameras is empty")
    for name in SHARED_FIELDS:
        if (view._array[name] != views[0]._array[name]).any():
            raise InvalidError(f"the views of one render share their {name}; call it once for each value")
    first, extras = views[0], flattened([extras])
    if not any(isinstance(given, (Asset, Group)) for given in (*files, *extras)):
        choice["flags"] = AssetDesc(flags=choice.get("flags")).flags | {"rebase"}
    with contextlib.ExitStack() as made:
        scene = made.enter_context(Scene(*files, **choice))
        client = client or shared()
        made.enter_context(client._pointer.lock)
        made.enter_context(holding(scene.assets))  # another thread may want them in another pose
        _pose(scene, clip, time_s, morph)
        if (origin := scene.info.origin).any():
            extras = [measured_from(origin, extra) for extra in extras]
            _rebase(view, fields, origin)
        if ground:
            view.ground = scene.ground(first.environment_up)
        if fields.get("background_color") is None and first.background == "color":
            view.background_color = scene.info.background_color
        view.target = made.enter_context(scene.target(client, *size)).set(settings)
        if isinstance(environment, str) and environment == "auto":
            environment = scene.environment_name(first.background)
        if (light := _environment(client, environment, made)) is not None:
            view.environment = light
        view._in_use()
        for each in views:
            _aim(scene, each, size, any(not isinstance(extra, (Light, Quad, Text)) for extra in extras))
        scene.upload(client)
        submit = functools.partial(_submit, client, scene, extras)
        result = stacked(submit, views) if view._array.ndim else submit(views).result()
        if "ids" in first.outputs:
            result._id_names = scene.id_names(first.ids_by)
    for shot in result:
        if "pick" in first.outputs and shot.pick.session:
            shot.pick.position += origin
    return result.check()


def _take_asset_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Both an asset and a view have `flags`, so each gets its own."""
    choice = {name: fields.pop(name) for name in AssetDesc._fields if name in fields}
    if choice.get("flags") is not None:
        view_bits, asset_bits = divmod(int(_FLAGS.number(choice.pop("flags"))), 1 << 16)
        fields["flags"] = view_bits
        if asset_bits:
            choice["flags"] = asset_bits
    return choice


def _environment(client: Client, given: Any, made: contextlib.ExitStack) -> Environment | None:
    if given is None or isinstance(given, Environment):
        return given
    if not isinstance(given, (str, bytes, os.PathLike)):
        return made.enter_context(client.environment(given))
    if given == "studio":
        _studios[client] = _studios.get(client) or open_environment(client, "studio")
        return _studios[client]
    return None if given in ("", "none") else made.enter_context(open_environment(client, os.fsdecode(given)))


def _submit(client: Client, scene: Scene, extras: list[Any], views: Sequence[View]) -> Pending:
    with client.frame(scene.info.time_s) as frame:
        scene.add_to(frame, views[0], "lit" if Light in map(type, extras) else None)
        frame.add(extras, views)
        return frame.submit()


def _pose(scene: Scene, clip: str | int | None, time_s: float | None, morph: str | None) -> None:
    """A clip's number counts from 1, as a Pose's does, and 0 is at rest."""
    which: dict[str, Any] = {"clip_name" if isinstance(clip, str) else "clip": clip}
    scene.set_motion(time_s=math.nan if time_s is None or clip == 0 else time_s, morph=morph, **which)


def _rebase(view: View, given: dict[str, Any], origin: NDArray[Any]) -> None:
    """From what was given, which may be in doubles."""
    if given.get("camera") is not None:
        view.camera[..., :3, 3] = np.asarray(given["camera"], float)[..., :3, 3] - origin
    for plane in "shadow_plane", "ground":
        if given.get(plane) is not None:
            getattr(view, plane)[..., 3] = np.dot(given[plane], [*origin.astype(float), 1])


def _aim(scene: Scene, view: View, size: tuple[int, int], has_other_things: bool) -> None:
    """Other things may be nearer than the files' own nearest surface."""
    given = {name: getattr(view, name) for name in SceneCamera._fields}
    camera = scene.aim(width=size[0], height=size[1], given=given, up=view.environment_up,
                       ground=view.ground).as_dict()
    if has_other_things and not scene.info.is_world:
        del camera["near_m"]
    for name, value in camera.items():
        setattr(view, name, value)
