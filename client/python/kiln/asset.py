"""A model file in memory. It needs no daemon."""
import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .c import functions as c
from .c.pointers import Path
from .c.structs import AssetCamera, AssetDesc, AssetInfo, AssetNode, AssetPart, Clip, Light, Morph, Pose
from .signatures import listed, present
from .transform import look_at

FRONT = (0.4755, 0.3090, 0.8236)  # 30 degrees round from +Z and 18 up, as `kiln render` stands
FILL = 0.88  # the share of the picture's width or height that a framed model takes


def is_model_path(path: Path) -> bool:
    """Whether its extension is that of a model format."""
    return c.asset_path_is_model(path)


class Asset:
    """Takes the fields of AssetDesc. Nodes, morphs and clips are listed in order, so that number 1 is [0]."""

    def __init__(self, path: Path, **fields: Any) -> None:
        self._pointer = c.asset_read(AssetDesc(path, **fields))

    def close(self) -> None:
        self._pointer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def info(self) -> AssetInfo:
        return present(c.asset_get_info(self._pointer))

    @property
    def parts(self) -> list[AssetPart]:
        return listed(c.asset_get_part, self._pointer)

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
    def warnings(self) -> list[str]:
        return listed(c.asset_get_warning, self._pointer)

    @property
    def image_paths(self) -> list[str]:
        return listed(c.asset_get_image_path, self._pointer)

    def set_pose(self, pose: Pose | None) -> None:
        """The pose that the bounds, reach, nodes, lights and cameras describe. Give the entity it too."""
        c.asset_set_pose(self._pointer, pose)

    def reach(self, direction: ArrayLike) -> float:
        """The greatest dot product of the direction with any vertex."""
        return c.asset_get_reach(self._pointer, direction)

    def framing(self, aspect: float = 1, fov_y_deg: float = 45,
                side: ArrayLike = FRONT) -> NDArray[np.float32]:
        """A View's camera that sees all of it from this side."""
        return framing([self], aspect, fov_y_deg, side)


def framing(assets: list[Asset], aspect: float, fov_y_deg: float,
            side: ArrayLike = FRONT) -> NDArray[np.float32]:
    """Each pair of the picture's edges is a wedge, pushed in until it touches. The camera stands at the tip
    of the one that is farther back."""
    def reach(direction: NDArray[Any]) -> float:
        return max((asset.reach(direction) for asset in assets if asset.info.vertices), default=0)

    camera = look_at(side)
    right, up, back = camera[:3, :3].T
    slope_y = math.tan(math.radians(fov_y_deg) / 2) * FILL
    tips = [reach(back) + 0.01 * (reach(back) + reach(-back))]
    for axis, slope in ((right, slope_y * aspect), (up, slope_y)):
        high, low = reach(axis + slope * back), -reach(slope * back - axis)
        tips.append((high - low) / (2 * slope))
        camera[:3, 3] += axis * ((high + low) / 2 - camera[:3, 3] @ axis)
    camera[:3, 3] += back * (max(tips) - camera[:3, 3] @ back)
    return camera
