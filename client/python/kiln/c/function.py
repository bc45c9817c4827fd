"""Calls a C function: converts the arguments, locks its objects, and raises its error."""
import ctypes
import functools
from typing import Any, Callable, Sequence

from ..errors import DisconnectedError, error_for
from .interrupt import interruptibly
from .library import symbol
from .objects import Pointer
from .parameters import Kind, Object, Out
from .structs import STATUS, RawError

ErrorBuffer = ctypes.c_char * RawError.dtype.itemsize


class Status(Kind):
    """The return value of a function whose last parameter is a kiln_error."""
    types = (ctypes.c_int,)


class Found(Kind):
    """A bool. If it is false, nothing was filled, and Python returns None."""
    types = (ctypes.c_bool,)


class Function:
    """Takes the parameters that C reads, and returns those that C fills: none, one or a tuple."""

    def __init__(self, name: str, returns: Kind | None, *parameters: Kind) -> None:
        self.name = name
        self.returns = returns
        self.parameters = parameters
        self.inputs = [kind for kind in parameters if not isinstance(kind, Out)]
        self.objects = [index for index, kind in enumerate(self.inputs) if isinstance(kind, Object)]
        self.can_fail = isinstance(returns, Status)

    @functools.cached_property
    def compiled(self) -> Any:
        types = [ctype for kind in self.parameters for ctype in kind.types]
        types += [ctypes.c_void_p] if self.can_fail else []
        return symbol(self.name, self.returns and self.returns.types[0], *types)

    def __call__(self, *values: Any) -> Any:
        if len(values) != len(self.inputs):
            raise TypeError(f"{self.name} takes {len(self.inputs)} arguments, not {len(values)}")
        objects = [values[index] for index in self.objects]
        call: Callable[..., Any] = self._call
        for pointer in objects[:0:-1]:
            call = functools.partial(pointer.during, call)
        return objects[0].during(call, objects, values) if objects else call(objects, values)

    def _call(self, objects: Sequence[Pointer], values: Sequence[Any]) -> Any:
        first = objects[0] if objects else None
        given = iter(values)
        arguments: list[Any] = []
        rooms = []
        for kind in self.parameters:
            if isinstance(kind, Out):
                room, pointers = kind.room()
                rooms.append((kind, room))
                arguments += pointers
            else:
                arguments += kind.send(next(given), first)
        results = []
        if self.can_fail:
            self._attempt(arguments, objects)
        elif isinstance(self.returns, Found):
            if not (found := self.compiled(*arguments)) or not rooms:
                return None if rooms else found
        elif self.returns:
            results.append(self.returns.receive(self.compiled(*arguments), first))
        else:
            self.compiled(*arguments)
        results += [kind.take(room) for kind, room in rooms]
        return tuple(results) if len(results) > 1 else results[0] if results else None

    def _attempt(self, arguments: list[Any], objects: Sequence[Pointer]) -> None:
        error = ErrorBuffer()
        status = interruptibly(self.compiled, [*arguments, error], objects)
        if not status:
            return
        for pointer in objects:
            if pointer.closing:
                raise DisconnectedError(f"the {pointer.kind} is closed")
        message = ctypes.string_at(ctypes.addressof(error) + ctypes.sizeof(ctypes.c_int))
        raise error_for(str(STATUS.name(status)).removeprefix("err_"), message.decode(errors="replace"))


def direct(given: Callable[..., Any]) -> Callable[..., Any]:
    """A quicker form, for what every frame calls. It is for a function of an object that neither fails nor
    fills anything, and takes no lock: call it inside the object's `during`, unless that never changes."""
    assert isinstance(given, Function) and not given.can_fail and given.objects == [0]
    function = given
    senders = [kind.send for kind in function.parameters[1:]]

    def call(first: Pointer, *values: Any) -> Any:
        arguments = [first.address]
        for send, value in zip(senders, values):
            arguments += send(value, first)
        returned = function.compiled(*arguments)
        return returned and function.returns and function.returns.receive(returned, first)
    return call
