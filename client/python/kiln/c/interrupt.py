"""Lets Python's signal handlers run while libkiln waits, and ends the wait if one raises."""
import ctypes
import threading
from typing import Any, Callable, Iterator, Sequence

from .library import symbol
from .objects import Pointer


def _answers(raised: list[BaseException], objects: list[Pointer]) -> Iterator[bool]:
    """Whether to give up. Handlers run at any Python instruction, and ctypes drops what a callback raises.
    Unlike a function, a generator is inside its `try` from the first instruction after it is resumed."""
    try:
        while True:
            yield any([pointer.closing for pointer in objects])
    except GeneratorExit:
        raise
    except BaseException as error:
        raised.append(error)
    while True:
        yield True


class Watch:
    """What libkiln asks during one call. A thread uses it again until it has caught something."""

    def __init__(self) -> None:
        self.raised: list[BaseException] = []
        self.objects: list[Pointer] = []
        self.set = symbol("kiln_interrupt_set", None, ctypes.c_void_p)
        answers = _answers(self.raised, self.objects)
        next(answers)
        self._as_parameter_ = ctypes.CFUNCTYPE(ctypes.c_int)(answers.__next__)


class _Thread(threading.local):
    idle: Watch | None = None
    active: Watch | None = None


_thread = _Thread()


def interruptibly(function: Callable[..., int], arguments: Sequence[Any], objects: Sequence[Pointer]) -> int:
    watch = _thread.idle or Watch()
    outer = _thread.active  # a handler may itself make a call
    try:
        _thread.idle, _thread.active = None, watch
        watch.objects[:] = objects
        watch.set(watch)
        status = 0 if watch.raised else function(*arguments)
    finally:
        _thread.active = outer
        watch.set(outer)
    if watch.raised:
        raise watch.raised.pop()
    watch.objects[:] = ()
    _thread.idle = watch
    return status
