"""What the C libraries own: objects behind pointers, and the daemon's resources behind handles."""
import ctypes
import os
import threading
from typing import Any, Callable, ClassVar, TypeVar

from ..errors import DisconnectedError, InvalidError, error_for
from .library import symbol

T = TypeVar("T")

SESSIONS = ("client", "replay")  # libzmq's threads, which these need, are not copied by a fork


class _Process:
    id = os.getpid()


os.register_at_fork(after_in_child=lambda: setattr(_Process, "id", os.getpid()))


class Pointer:
    """A C object, used by one thread at a time, and freed when it is closed or collected."""

    def __init__(self, kind: str, destructor: str) -> None:
        self.kind = kind
        self.address = ctypes.c_void_p()
        self.closing = False
        self.dependents: list[Pointer] = []  # closed before it is
        self.kept: object = None             # what C may use for as long as the object lasts
        self._lock = threading.RLock()
        self._in_call = False
        self._process = _Process.id if kind in SESSIONS else None
        self._destroy = symbol(destructor, None, ctypes.c_void_p)

    @property
    def lock(self) -> threading.RLock:
        """To hold over several calls."""
        if self._process and self._process != _Process.id:
            raise DisconnectedError(f"this {self.kind} belongs to process {self._process}; a forked process "
                                    "needs its own, from kiln.connect() or kiln.shared()")
        return self._lock

    def during(self, call: Callable[..., T], *arguments: Any) -> T:
        with self.lock:
            if self._in_call:
                raise error_for("busy", f"a signal handler cannot use the {self.kind} that it interrupted")
            try:
                self._in_call = True
                if self.closing:
                    raise DisconnectedError(f"the {self.kind} is closed")
                return call(*arguments)
            finally:
                self._in_call = False
                if self.closing:
                    self.close()

    def lend(self, kind: str, address: int) -> "Pointer":
        """An object that this one owns, and frees."""
        lent = Pointer(kind, f"kiln_{kind}_destroy")
        lent.address.value, lent._destroy = address, lambda _: None
        self.dependents.append(lent)
        return lent

    def close(self) -> None:
        """Also ends the wait of any thread that is using it."""
        self.closing = True
        if self._process and self._process != _Process.id:
            return
        with self._lock:
            if self.address and not self._in_call:
                for dependent in self.dependents:
                    dependent.close()
                address, self.address = self.address, ctypes.c_void_p()
                self._destroy(address)

    def __del__(self) -> None:
        if self.address:
            self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a {self.kind} cannot be sent to another process; make one there")


class Handle:
    """One of a client's resources."""
    kinds: ClassVar[tuple[str, ...]]  # the C handle types that it can stand for

    def __init__(self, owner: Pointer, id: int) -> None:
        self.owner = owner
        self.id = id

    def id_as(self, kind: str) -> int:
        if kind not in self.kinds:
            raise InvalidError(f"a {kind} is needed, not a {self.kinds[0]}")
        return self.id

    def __repr__(self) -> str:
        return f"<kiln.{type(self).__name__} {self.id}>"
