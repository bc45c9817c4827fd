"""A connection, its mirror of the scene and its target: what a render or a viewport draws with."""
import functools
from typing import Any

import numpy as np

import kiln

from .basics import Array
from .mirror import Mirror


@functools.cache
def _host() -> kiln.Client:
    """It keeps the daemon warm between renders."""
    return kiln.connect(name="Blender's host", flags="recover")


def _endpoint() -> str | None:
    """A private daemon has to be named. Any other is found again, and replaced if it has gone."""
    return _host().endpoint if _host().endpoint.startswith("ipc://@") else None


class RenderContext:
    def __init__(self, name: str, flags: str | None = None) -> None:
        """All of Blender's render contexts are on one daemon. The flags are its target's."""
        self.client = kiln.connect(_endpoint(), name=name, flags="recover")
        self.mirror = Mirror(self.client)
        self._target = self.client.target(1, 1, flags=flags, label=name)
        self._size = 1, 1
        self._settings: dict[str, Any] = {}

    def submit(self, size: tuple[int, int], settings: dict[str, Any], camera: dict[str, Any],
               outputs: list[str]) -> kiln.Pending:
        if size != self._size:
            self._target.update(*size)
            self._size = size
        if settings != self._settings:
            self._target.set(settings)
            self._settings = settings
        view = self.mirror.view(self._target, outputs=outputs, **camera)
        return self.client.submit(self.mirror.records, view)


def settings_of(scene: Any, is_viewport: bool) -> dict[str, Any]:
    options = scene.kiln
    return {"aa.samples": int(options.viewport_samples if is_viewport else options.samples),
            "shadows": options.shadows, "shadows.size": int(options.shadow_size)}


def light_of(result: kiln.Result) -> Array:
    """As Blender holds it: linear, for its own view transform, premultiplied, and bottom row first."""
    pixels = np.array(result.hdr[::-1])
    pixels[..., :3] *= pixels[..., 3:]
    return pixels
