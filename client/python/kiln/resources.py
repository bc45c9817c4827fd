"""A client's resources. Each lasts until it is destroyed, or its `with` block or its client ends."""
import contextlib
import json
from typing import Any, Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .c import functions as c
from .c.objects import Handle, Pointer
from .c.pointers import Pixels
from .c.structs import (Clip, MaterialDesc, MeshPatch, ModelDesc, Pose, ShaderDesc, TargetDesc, TexturePatch,
                        WindowDesc, WorldDesc)
from .compat import Self
from .errors import DisconnectedError, InvalidError
from .maps import takes_images
from .signatures import listed, takes

Settings = Mapping[str, object]


def setting_pairs(settings: Settings) -> list[tuple[str, str]]:
    """The preset comes first, so that the rest adjust it."""
    return [(key, str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value))
            for key, value in sorted(settings.items(), key=lambda pair: pair[0] != "quality")]


class Resource(Handle):
    _destroyed = False

    def destroy(self) -> None:
        """It lives on while a material or a model uses it. A second call does nothing."""
        if not self._destroyed:
            with contextlib.suppress(DisconnectedError):  # then it has gone already
                getattr(c, f"{self.kinds[0]}_destroy")(self.owner, self)
            self._destroyed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.destroy()


class Texture(Resource):
    kinds = ("texture",)

    def __init__(self, owner: Pointer, id: int, format: str) -> None:
        super().__init__(owner, id)
        self.format = format

    @takes(TexturePatch)
    def update(self, patch: TexturePatch) -> None:
        """Replaces the rectangle whose top left is at x and y."""
        if patch.pixels is not None:
            Pixels.check_format(patch.pixels, self.format)
        c.texture_update(self.owner, self, patch)


class Material(Resource):
    kinds = ("material",)

    @takes_images
    @takes(MaterialDesc)
    def update(self, desc: MaterialDesc) -> None:
        """Redefines all of it."""
        c.material_update(self.owner, self, desc._in_use())


class Model(Resource):
    """Its nodes, morphs and clips are counted from 1."""
    kinds = ("model",)

    @takes(ModelDesc)
    def update(self, desc: ModelDesc) -> None:
        """Redefines all of it."""
        c.model_update(self.owner, self, desc)

    @takes(WorldDesc)
    def set_world(self, desc: WorldDesc) -> None:
        """Makes it a world, until it is next updated."""
        c.model_set_world(self.owner, self, desc)

    def _number(self, find: Callable[[Pointer, Handle, str], int], kind: str, name: str | int) -> int:
        if not isinstance(name, str):
            return name
        if not (number := find(self.owner, self, name)):
            raise InvalidError(f"the model has no {kind} named {name!r}")
        return number

    def node(self, name: str | int) -> int:
        return self._number(c.model_find_node, "node", name)

    def morph(self, name: str | int) -> int:
        return self._number(c.model_find_morph, "morph", name)

    def clip(self, name: str | int) -> int:
        return self._number(c.model_find_clip, "clip", name)

    @property
    def clips(self) -> list[Clip]:
        return listed(lambda model, clip: c.model_get_clip(self.owner, model, clip), self, 1)

    def joint(self, node: str | int, pose: Pose | None = None) -> NDArray[np.float32]:
        """Where a node is in a pose, as a matrix into the model's space."""
        return c.model_get_joint(self.owner, self, pose, self.node(node))


class Mesh(Resource):
    kinds = ("mesh",)

    @takes(MeshPatch)
    def update(self, patch: MeshPatch) -> None:
        """Replaces a range of the arrays that are given."""
        c.mesh_update(self.owner, self, patch)

    def resize(self, vertex_count: int, index_count: int = 0) -> None:
        c.mesh_resize(self.owner, self, vertex_count, index_count)

    def model(self, material: Material | None = None) -> Model:
        """Makes a model of this one part."""
        return Model(self.owner, c.model_from_mesh(self.owner, self, material))


class Shader(Resource):
    kinds = ("shader",)

    @takes(ShaderDesc)
    def update(self, desc: ShaderDesc) -> None:
        """If the new source does not compile, the old program stays."""
        c.shader_update(self.owner, self, desc)

    def set(self, /, **params: ArrayLike) -> None:
        """Changes the values of parameters that it has declared."""
        c.shader_set(self.owner, self, params)


class Target(Resource):
    """With the flag "sampled", it can stand wherever a texture can."""
    kinds = ("target", "texture")

    @takes(TargetDesc)
    def update(self, desc: TargetDesc) -> None:
        """Resizes it."""
        c.target_update(self.owner, self, desc)

    def set(self, settings: Settings) -> Self:
        for key, value in setting_pairs(settings):
            c.set(self.owner, self, key, value)
        return self

    def settings(self) -> dict[str, Any]:
        return dict(json.loads(c.settings_json(self.owner, self)))

    @takes(WindowDesc)
    def set_window(self, desc: WindowDesc) -> None:
        """For a target with the flag "window"."""
        c.window_set(self.owner, self, desc)

    def set_cursor(self, shape: str) -> None:
        """For a window: "arrow", "text", "hand", "hidden" or another kiln_cursor."""
        c.window_set_cursor(self.owner, self, shape)


class Environment(Resource):
    kinds = ("environment",)


class Group(Resource):
    kinds = ("group",)


class Font(Resource):
    kinds = ("font",)
