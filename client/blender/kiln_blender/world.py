"""A Blender world as an environment, and the fields of a kiln.View that show it."""
import math
from typing import Any

import numpy as np

import kiln

from . import images
from .basics import Store
from .images import Images
from .nodes import LUMINANCE, Product, Reader, surface

MAX_EV = 32


class World:
    def __init__(self, client: kiln.Client) -> None:
        self.client = client
        self.fields: dict[str, Any] = {}
        self.warnings: list[str] = []
        self.textures: set[kiln.Texture] = set()
        self._environments = Store[kiln.Environment]()

    def sync(self, world: Any, pictures: Images) -> None:
        """Only a new colour or panorama is filtered again: strength and rotation are the view's."""
        color, strength, turn_deg = self._read(world)
        if color.picture:
            panorama = pictures.texture([*images.colors(color.picture), None])
            pictures.release_pixels()
            self.textures, strength = {panorama}, strength * float(np.dot(color.factor, LUMINANCE))
        else:
            self.textures = set()
        if color.picture and strength > 0:
            environment = self._environments.get(panorama, lambda: self.client.environment(panorama))
        else:
            even = tuple((color.factor.clip(0) * (strength > 0)).tolist())
            environment = self._environments.get(even, lambda: self._even(even))
        self._environments.keep_only({environment})
        self.fields = {"environment": environment, "environment_rotation_deg": turn_deg,
                       "environment_ev": np.clip(math.log2(strength), -MAX_EV, MAX_EV) if strength > 0 else 0}

    def _even(self, color: tuple[float, ...]) -> kiln.Environment:
        with self.client.texture(np.full((2, 4, 3), color, np.float32)) as panorama:
            return self.client.environment(panorama)

    def _read(self, world: Any) -> tuple[Product, float, float]:
        self.warnings = []
        if not world:
            return Product(np.zeros(3)), 1, 0
        reader, shader = Reader(world), surface(world)
        self.warnings = reader.warnings
        if not shader or shader.kind not in ("BACKGROUND", "EMISSION"):
            if shader and shader.kind:
                reader.refuse(shader)
            return Product(np.array(world.color) * (not shader or bool(shader.kind))), 1, 0
        color, strength = reader.product(shader.input("Color")), reader.product(shader.input("Strength"))
        lookup = reader.coordinates(color.picture)[1] if color.picture else np.eye(2)
        return color, strength.number, -math.degrees(math.atan2(lookup[1, 0], lookup[0, 0]))
