"""Lets Python's signal handlers run while libkiln waits, and ends the wait if one raises."""
import ctypes
import threading
from typing import Any, Callable, Iterator, Sequence

from .library import symbol
from .objects import Pointer

Check = ctypes.CFUNCTYPE(ctypes.c_int)

_thread = threading.local()


def _answers(raised: list[BaseException], objects: Sequence[Pointer]) -> Iterator[bool]:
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


def interruptibly(function: Callable[..., int], arguments: Sequence[Any], objects: Sequence[Pointer]) -> int:
    set_check = symbol("kiln_interrupt_set", None, ctypes.c_void_p)
    raised: list[BaseException] = []
    answers = _answers(raised, objects)
    next(answers)
    outer = getattr(_thread, "check", None)  # a handler may itself make a call
    try:
        if not raised:
            _thread.check = Check(answers.__next__)
            set_check(_thread.check)
            status = function(*arguments)
    finally:
        set_check(outer)
        _thread.check = outer
    if raised:
        raise raised.pop()
    return status
