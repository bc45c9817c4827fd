"""Building a frame, submitting it, and matching results to the frames that they belong to."""
import collections
import contextlib
import math
from typing import Any, Callable, Iterable, Iterator

from .c import functions as c
from .c.function import Function, direct
from .c.objects import Pointer
from .c.parameters import One
from .c.struct import Struct
from .c.structs import Span, SpriteMaterial, Triangles, Triangles2D, View
from .c.values import Words
from .compat import Self
from .errors import Error, InvalidError, error_for
from .records import ClosedCells, VisibilityMask, Vertices
from .resources import Group
from .result import Result

Records = Struct | Group | VisibilityMask | Vertices | Iterable["Records"]

MAX_RESULTS = 4  # that libkiln holds untaken

_frame_begin = direct(c.frame_begin)
_set_flags = direct(c.frame_set_flags)
_set_mask = direct(c.frame_set_visibility_mask)
_set_vertices = direct(c.frame_set_vertices)

# Every kiln_frame_add_* and kiln_frame_set_* function that takes a record, by its type.
ADDERS: dict[type, Callable[[Pointer, Any], Any]] = {
    function.inputs[1].struct: direct(function) for name, function in vars(c).items()
    if name.startswith("frame_add_") and isinstance(function, Function)
    and isinstance(function.inputs[1], One) and function.inputs[1].struct is not Span}
ADDERS[Group] = direct(c.frame_add_group)
ADDERS[ClosedCells] = direct(c.frame_add_closed_cells)
ADDERS[SpriteMaterial] = direct(c.frame_set_sprite_material)
ADDERS[VisibilityMask] = lambda client, mask: _set_mask(client, mask.bits)
ADDERS[Vertices] = lambda client, vertices: _set_vertices(client, vertices._batch, vertices.indices)


class Pending:
    """A frame that the daemon is working on."""

    def __init__(self, queue: "Queue", views: int) -> None:
        self._queue = queue
        self._views = views
        self._outcome: Result | Error | None = None

    def done(self) -> bool:
        """Whether `result` would return at once."""
        if self._outcome is None:
            self._queue.take_while(lambda: self._outcome is None and c.frame_is_ready(self._queue.client, 0))
        return self._outcome is not None

    def result(self) -> Result:
        """Waits for it. Frames can be asked in any order, and more than once."""
        if self._outcome is None:
            self._queue.take_while(lambda: self._outcome is None)
        if not isinstance(self._outcome, Result):
            raise self._outcome or _nothing_asked()
        return self._outcome


class Queue:
    """The frames whose results libkiln holds, oldest first."""

    def __init__(self, client: Pointer) -> None:
        self.client = client
        self.building: Frame | None = None
        self.waiting = collections.deque[Pending]()
        self.unsure = False

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Ctrl-C can come between a call and our note of it. Then we no longer know whose result is whose."""
        self.unsure = True
        try:
            yield
        except Error:
            self.unsure = False
            raise
        self.unsure = False

    def take_while(self, needed: Callable[[], bool]) -> None:
        with self.client.lock:
            if self.unsure:
                self._give_up_all()
            while self.waiting and needed():
                with self.changing():
                    pending = self.waiting[0]
                    try:
                        pending._outcome = Result(c.frame_wait(self.client), pending._views)
                    except Error as error:
                        pending._outcome = error
                    self.waiting.popleft()

    def _give_up_all(self) -> None:
        for pending in self.waiting:
            pending._outcome = pending._outcome or error_for("busy", "an interruption lost this result")
        self.waiting.clear()
        for _ in range(MAX_RESULTS):
            with contextlib.suppress(Error):
                c.frame_wait(self.client)
        self.unsure = False


class Frame:
    """One frame, built inside a `with` block. Other threads wait for the client until the block ends."""

    def __init__(self, queue: Queue, time_s: float | None, flags: Words = None) -> None:
        self._queue = queue
        self._time_s = math.nan if time_s is None else time_s
        self._flags = flags
        self._views = 0
        self._has_result = False
        self._vertices: Vertices | None = None

    def __enter__(self) -> Self:
        self._queue.client.lock.acquire()
        try:
            self._queue.client.during(self._begin, [])
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._queue.building = None
        self._queue.client.lock.release()

    def _begin(self, records: list[Any]) -> Self:
        self._views, self._has_result, self._vertices = 0, False, None
        self._queue.building = self
        _frame_begin(self._queue.client, self._time_s)
        if self._flags is not None:
            _set_flags(self._queue.client, self._flags)
        self._add(records)
        return self

    def _add(self, records: list[Any]) -> int:
        client, first = self._queue.client, 0
        for record in records:
            if type(record) in (Triangles, Triangles2D):
                self._check_vertices(type(record))
            number = ADDERS[type(record)](client, record._in_use() if isinstance(record, Struct) else record)
            first = first or number or 0
            if type(record) is View:
                self._views += 1
                self._has_result |= bool(record._array["outputs"])
            elif type(record) is Vertices:
                self._vertices = record
        return first

    def _check_vertices(self, kind: type) -> None:
        """Their colours have been converted for the world or for 2D, and would be wrong in the other."""
        is_2d = kind is Triangles2D
        if not self._vertices or self._vertices.is_2d != is_2d:
            raise InvalidError(f"{kind.__name__} must follow Vertices whose positions have "
                               f"{2 if is_2d else 3} numbers each")

    @property
    def _client(self) -> Pointer:
        if self._queue.building is not self:
            raise InvalidError("a frame is used inside its `with` block, until it is sent or replaced")
        return self._queue.client

    def add(self, *records: Records) -> int:
        """Adds entities, lights, views and the like: single ones, batches, or lists of either. Returns the
        number of the first entity among them, for others to ride on."""
        return self._client.during(self._add, flattened(records))

    def joint(self, entity: int, node: int = 0) -> Any:
        """Where a node of an entity that has been added will be drawn, as a matrix into the world."""
        return c.frame_get_joint(self._client, entity, node)

    def submit(self) -> Pending:
        """Sends it without waiting for its result. Submit the next before you ask, and the daemon works on
        both."""
        client, queue = self._client, self._queue
        queue.take_while(lambda: len(queue.waiting) == MAX_RESULTS)
        pending = Pending(queue, self._views)
        queue.building = None
        if not self._has_result:
            pending._outcome = _nothing_asked()
            c.frame_submit(client)
            return pending
        with queue.changing():
            c.frame_submit(client)
            queue.waiting.append(pending)
        return pending

    def render(self) -> Result:
        """Sends it, and waits for its result."""
        client = self._client
        if not self._has_result:
            raise _nothing_asked()
        if self._queue.waiting or self._queue.unsure:
            self._queue.take_while(lambda: True)
        self._queue.building = None
        return Result(c.frame_render(client), self._views)

    def compile(self) -> None:
        """In place of sending it: compiles every program that it could need, and waits for that."""
        client = self._client
        self._queue.building = None
        c.frame_compile(client)


def flattened(records: Iterable[Records]) -> list[Any]:
    found: list[Any] = []
    for record in records:
        if type(record) in ADDERS:
            found.append(record)
        elif isinstance(record, Iterable) and not isinstance(record, (Struct, str)):
            found += flattened(record)
        else:
            raise InvalidError(f"a frame holds kiln.{', '.join(kind.__name__ for kind in ADDERS)}, "
                               f"and not {record!r:.60}")
    return found


def _nothing_asked() -> Error:
    return InvalidError('the frame has no result; give it a View with outputs, such as "color"')
