"""What a frame returns."""
from typing import Any, Generic, Iterator, TypeVar

import numpy as np
from numpy.typing import NDArray

from .c import functions as c
from .c.function import direct
from .c.objects import Pointer
from .c.structs import OUTPUT, Pick, Stats, Timings
from .compat import Self
from .errors import InvalidError, suggestion
from .image import Image, image_over, without_alpha

T = TypeVar("T")

STACKED = -1  # in place of a view's number: all of them, along a first axis

_result_image = direct(c.result_image)


class _Output(Generic[T]):
    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def __get__(self, result: "Result", _: object = None) -> T:
        value: T | None = self if result is None else result._find(result._view, self.name)
        if value is None:
            cause = "a newer frame replaced it" if result.timings.dropped else "add it to the View's outputs"
            raise _Missing(f"the result has no {self.name}; {cause}")
        return value


class _Missing(InvalidError, AttributeError):
    pass


class Result:
    """The outputs of a frame's last view; `result[i]` has those of another. The arrays are not copies, and
    outlive the result and its client. From `render_views`, each has a first axis for the view."""
    color = _Output[Image]()    # (height, width, 4) of uint8: sRGB and alpha
    hdr = _Output[Image]()      # (height, width, 4) of float32: light before exposure
    display = _Output[Image]()  # (height, width, 4) of float32: the finished picture, linear
    depth = _Output[Image]()    # (height, width) of float32: metres along the view axis, or 0
    ids = _Output[Image]()      # (height, width) of uint32
    normals = _Output[Image]()  # (height, width, 3) of float32, in world space
    stats = _Output[Stats]()
    pick = _Output[Pick]()
    timings = _Output[Timings]()

    def __init__(self, pointer: Pointer | None, views: int) -> None:
        self._pointer = pointer  # None in a copy from another process, where everything has been found
        self._views = views
        self._view = views - 1
        self._found: dict[tuple[int, str], Any] = {}
        self._id_names: dict[int, str] | None = None

    def _find(self, view: int, output: str) -> Any:
        if self._pointer and (view, output) not in self._found:
            self._found[view, output] = _fetch(self._pointer, view, output)
        return self._found[view, output]

    def __len__(self) -> int:
        return self._views

    def __getitem__(self, view: int | slice) -> "Result":
        if isinstance(view, slice):
            return self._sliced(view)
        if not isinstance(view, (int, np.integer)):
            raise TypeError(f"a result is indexed by a view's number or a slice, not {view!r:.60}")
        if not -self._views <= view < self._views:
            raise IndexError(f"there is no view {view}; the result has {self._views}, counted from 0")
        return self._with(_view=range(self._views)[view])

    def _with(self, **changes: Any) -> "Result":
        other = Result(self._pointer, self._views)
        vars(other).update(vars(self), **changes)
        return other

    def _sliced(self, part: slice) -> "Result":
        views = range(self._views)[part]
        if not views:
            raise IndexError(f"the slice has none of the result's {self._views} views")
        found = {(number, name): self._find(view, name)
                 for number, view in enumerate(views) for name in OUTPUT.members}
        if self._view != STACKED:
            return self._with(_views=len(views), _view=len(views) - 1, _found=found)
        found.update({(STACKED, name): found[len(views) - 1, name] for name in OUTPUT.members})
        found.update({(STACKED, name): stack[part] for name, stack in self.images.items()})
        return self._with(_views=len(views), _found=found)

    def __iter__(self) -> Iterator["Result"]:
        return (self[view] for view in range(self._views))

    def __getstate__(self) -> dict[str, Any]:
        found = {(view, name): self._find(view, name)
                 for view in {*range(self._views), self._view} for name in OUTPUT.members}
        return {**vars(self), "_pointer": None, "_found": found}

    @property
    def rgb(self) -> Image:
        """A copy of `color` without its alpha. It is made once, so what you draw on it stays."""
        if (self._view, "rgb") not in self._found:
            self._found[self._view, "rgb"] = without_alpha(self.color)
        rgb: Image = self._found[self._view, "rgb"]
        return rgb

    @property
    def id_names(self) -> dict[int, str]:
        """The name of each id of the files that `kiln.render` drew."""
        if "ids" not in self.images:
            raise _Missing('the result has no ids to name; give ids_by=, or add "ids" to the outputs')
        if self._id_names is None:
            raise _Missing("only kiln.render's ids have names; for a frame of your own, see Scene.id_names")
        return self._id_names

    def mask(self, name: str) -> NDArray[np.bool_]:
        """Where `ids` shows anything that has this name in `id_names`."""
        if not isinstance(name, str):
            raise InvalidError(f"mask takes a name from id_names, not {name!r:.60}; for an id, use ids == id")
        ids = [id for id, its_name in self.id_names.items() if its_name == name]
        if not ids:
            raise InvalidError(f"no id is named {name!r}; {suggestion(name, self.id_names.values())}")
        return np.isin(self.ids, ids)

    @property
    def images(self) -> dict[str, Image]:
        """Those that the view asked for, by name."""
        found = {name: self._find(self._view, name) for name in OUTPUT.members}
        return {name: image for name, image in found.items() if isinstance(image, Image)}

    def check(self) -> Self:
        """Raises if it is not the whole picture, as when there are more lights than can cast shadows."""
        if self._pointer:
            c.result_check(self._pointer)
        return self

    def __repr__(self) -> str:
        which = f"{self._views} views" if self._view == STACKED else f"view {self._view}"
        return f"<kiln.Result of {which}: {', '.join(self.images) or 'no images'}>"

    def _repr_png_(self) -> bytes | None:
        return next((image._repr_png_() for image in self[self._view].images.values()), None)


def _fetch(result: Pointer, view: int, output: str) -> Any:
    if output == "timings":
        return c.result_timings(result)
    if output == "stats":
        return c.result_stats(result, view)
    if output == "pick":
        return c.result_pick(result, view)
    image = _result_image(result, view, OUTPUT.members[output])
    return image and image_over(*image)
