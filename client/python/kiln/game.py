"""A Quake 3 game's shaders, skins, models and maps, by name."""
import warnings
from typing import Any, Callable, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .asset import Asset
from .c import functions as c
from .c.objects import Pointer
from .c.structs import GameDesc, GameEntity, GameTriangle, Probe, ShaderInputs, WorldDesc
from .c.values import Words
from .closing import Closing
from .errors import LoadWarning
from .resources import Material, Model, Texture
from .signatures import takes

T = TypeVar("T")


class LoadedShader(NamedTuple):
    material: Material | None  # None if it draws nothing
    flags: Any


class LoadedModel(NamedTuple):
    model: Model | None  # None for a sub-model that has nothing to draw
    asset: Asset
    node: int
    frame_count: int
    bounds: NDArray[np.float32]


class Game(Closing):
    """Client.game opens one. All that it gives out lasts until it, or its client, is closed."""

    def __init__(self, client: Pointer, desc: GameDesc) -> None:
        self._client, self._warned = client, 0
        self._pointer = c.game_open(client, desc)
        self._pointer.kept = desc  # its functions are called until the game is closed
        client.dependents.append(self._pointer)

    def close(self) -> None:
        with self._client.lock:
            self._pointer.close()

    def _load(self, load: Callable[..., T], *arguments: Any) -> T:
        loaded = self._client.during(load, self._pointer, *arguments)
        while (warning := c.game_get_warning(self._pointer, self._warned)) is not None:
            self._warned += 1
            warnings.warn(warning, LoadWarning, stacklevel=3)
        return loaded

    def load_shader(self, name: str, use: Words = "lit") -> LoadedShader:
        """`use` says what to make of an image that has no script: "lit", "picture" or "icon"."""
        found = self._load(c.game_load_shader, name, use)
        return LoadedShader(Material(self._client, found.material) if found.material else None, found.flags)

    def load_model(self, name: str) -> LoadedModel:
        """A map becomes the current one, and "*1" and so on then name its sub-models."""
        found = self._load(c.game_load_model, name)
        asset = Asset._over(self._pointer.lend("asset", found.asset))
        model = Model(self._client, found.model) if found.model else None
        return LoadedModel(model, asset, found.node, found.frame_count, np.array([found.min, found.max]))

    def read_skin(self, name: str, parts: list[str]) -> list[str | None]:
        """The name of the shader that a .skin file gives each of these parts."""
        skin = c.game_read_skin(self._pointer, name)
        return [c.game_skin_find(skin, part) for part in parts]

    @takes(GameEntity)
    def inputs(self, entity: GameEntity) -> ShaderInputs:
        """What the game's shaders need to know of an entity."""
        return c.game_entity_inputs(entity)

    @property
    def videos(self) -> dict[str, Texture]:
        """The texture to play each `videoMap` into."""
        found: dict[str, Texture] = {}
        while (video := c.game_get_video(self._pointer, len(found)))[0] is not None:
            found[str(video[0])] = Texture(self._client, video[1], "rgba8")
        return found

    @property
    def world(self) -> WorldDesc | None:
        return c.game_get_world(self._pointer)

    @property
    def entities(self) -> str | None:
        return c.game_get_entities(self._pointer)

    def light_at(self, position: ArrayLike) -> Probe | None:
        """None if the map has no light grid."""
        return c.game_sample_light(self._pointer, position)

    def cell_at(self, position: ArrayLike) -> int:
        """0 in solid space."""
        return c.game_find_cell(self._pointer, position)

    def sees(self, cell: int, other: int) -> bool:
        return c.game_cell_sees(self._pointer, cell, other)

    def area_of(self, cell: int) -> int:
        return c.game_get_area(self._pointer, cell)

    def triangles_in(self, min: ArrayLike, max: ArrayLike, max_count: int = 4096) -> GameTriangle:
        """A batch of the world's triangles that take marks and whose bounds touch the box."""
        found = GameTriangle(is_curved=np.zeros(max_count, np.uint32))
        return found[:c.game_find_triangles(self._pointer, min, max, found)]
