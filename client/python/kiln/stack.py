"""Any number of views as one result, whose arrays have a first axis for the view."""
import collections
from typing import Callable, Iterator, Sequence

import numpy as np

from .c.structs import OUTPUT, View
from .errors import InvalidError
from .frames import Pending
from .image import image_over
from .result import STACKED, Result

# Of one frame. Its views share work, such as a lamp's shadows, but the daemon holds all their images at once.
VIEWS_A_FRAME = 32
BYTES_A_FRAME = 32 << 20

Submit = Callable[[Sequence[View]], Pending]


def stacked(submit: Submit, views: Sequence[View]) -> Result:
    """`submit` sends a frame of the scene, with the views that it is given."""
    if not views:
        raise InvalidError("there are no views to draw")
    stack = Result(None, len(views))
    stack._view = STACKED
    for number, result in enumerate(_results(submit, views)):
        found = {name: result._find(result._view, name) for name in OUTPUT.members}
        if number == 0:
            layout = _layout(result)
            arrays = {name: image_over(np.empty((len(views), *image.shape), image.dtype), image.format)
                      for name, image in result.images.items()}
        if _layout(result) != layout:
            raise InvalidError(f"view {number} gives {_layout(result)}, but view 0 gives {layout}; "
                               "views that are stacked need the same size and outputs")
        for name, array in arrays.items():
            array[number] = found[name]
            found[name] = array[number]
        stack._found.update({(number, name): value for name, value in found.items()})
    stack._found.update({(STACKED, name): arrays.get(name, value) for name, value in found.items()})
    return stack


def _layout(result: Result) -> dict[str, tuple[int, ...]]:
    return {name: image.shape for name, image in result.images.items()}


def _results(submit: Submit, views: Sequence[View]) -> Iterator[Result]:
    """The first view tells how many fit in a frame. The daemon then draws each while the last is copied."""
    first = submit(views[:1]).result().check()
    yield first
    each_bytes = sum(image.nbytes for image in first.images.values())
    step = min(max(BYTES_A_FRAME // max(each_bytes, 1), 1), VIEWS_A_FRAME)
    pending = collections.deque[Pending]()
    for start in range(1, len(views), step):
        pending.append(submit(views[start:start + step]))
        if len(pending) > 1:
            yield from pending.popleft().result().check()
    for frame in pending:
        yield from frame.result().check()
