"""From model files to a picture in one call."""
import contextlib
import weakref
from typing import Any

from .asset import Asset, framing
from .c.pointers import Path
from .c.structs import AssetDesc, Entity, Light, Pose, View
from .client import Client, shared
from .errors import InvalidError
from .frames import Records
from .resources import Environment, Model, Settings
from .result import Result

FRAMED_FOV_DEG = 30  # a longer lens distorts a model that fills the picture less

_studios = weakref.WeakKeyDictionary[Client, Environment]()


def render(*files: Path | Asset, size: tuple[int, int] = (1280, 720), environment: Path | None = "auto",
           clip: str | int | None = None, time_s: float | None = None, settings: Settings = {},
           extras: Records = (), client: Client | None = None, **fields: Any) -> Result:
    """Draws the files as one scene, with ids from 1, as `kiln render` does. With no `camera` it frames them,
    or stands where a map's player starts.

    `environment` is a panorama, "studio" or None; "auto" is the studio for all but maps. `extras` are more
    lights or the like. Other keywords are fields of View, such as `outputs` and `camera`, or of AssetDesc,
    such as `variant`. Nothing is left on the daemon, which is that of `kiln.shared()` unless a client is
    given."""
    if not files:
        raise InvalidError("render needs a model file")
    choice = {name: fields.pop(name) for name in AssetDesc._fields if name in fields}
    view = View._of({"outputs": "color", "background_color": (0.25, 0.25, 0.25), **fields})
    assets = [file if isinstance(file, Asset) else Asset(file, **choice) for file in files]
    worlds = [asset for asset in assets if asset.info.is_world]
    if environment == "auto":
        environment = None if worlds and view.background != "environment" else "studio"
    settings = {"aa.samples": 4, **({"tone.operator": "linear"} if worlds else {}), **settings}
    client = client or shared()
    with contextlib.ExitStack() as made:
        view.target = made.enter_context(client.target(*size)).set(settings)
        if environment == "studio":
            view.environment = _studios.get(client) or _studios.setdefault(client, client.environment())
        elif environment is not None:
            view.environment = made.enter_context(client.load_environment(environment))
        models = [made.enter_context(client.load(asset)) for asset in assets]
        poses = _poses(assets, models, clip, time_s)
        spawn = next((camera for world in worlds for camera in world.cameras), None)
        if spawn is not None:
            view.camera = spawn.camera if fields.get("camera") is None else view.camera
            view.fov_y_deg, view.near_m = view.fov_y_deg or spawn.fov_y_deg, view.near_m or spawn.near_m
        elif fields.get("camera") is None:
            _frame(view, assets, size[0] / size[1])
        lights = [light for asset in assets for light in asset.lights]
        if environment is None and not (lights or extras or worlds):
            lights = [Light(flags="shadows", direction=(-1 / 3, -2 / 3, -2 / 3), intensity=3)]
        entities = Entity(models, id=range(1, len(models) + 1), pose=poses)
        result = client.render(entities, lights, extras, view, time_s=time_s)
    return result


def _poses(assets: list[Asset], models: list[Model], clip: str | int | None,
           time_s: float | None) -> list[Pose]:
    """A time with no clip means the first. Files without clips stay at rest."""
    if clip is not None and not any(asset.info.clips for asset in assets):
        raise InvalidError(f"clip is {clip!r}, but no file has a clip")
    poses = []
    for asset, model in zip(assets, models):
        moves = asset.info.clips and (clip is not None or time_s is not None)
        poses.append(Pose(model.clip(1 if clip is None else clip), time_s) if moves else Pose())
        if asset.info.clips:
            asset.set_pose(poses[-1])
    return poses


def _frame(view: View, assets: list[Asset], aspect: float) -> None:
    if view.projection != "perspective":
        raise InvalidError(f"with the projection {view.projection!r}, give a camera")
    view.fov_y_deg = view.fov_y_deg or FRAMED_FOV_DEG
    view.camera = framing(assets, aspect, view.fov_y_deg)
    back, eye = view.camera[:3, 2], view.camera[:3, 3]
    gap = float(back @ eye) - max(asset.reach(back) for asset in assets)
    view.near_m = view.near_m or max(gap / 2, 0)
