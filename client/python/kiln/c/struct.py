"""A C struct, or an array of them, held in a numpy record array."""
from typing import Any, ClassVar, Generic, Iterator, Mapping, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..compat import Self
from ..errors import InvalidError, suggestion
from . import rules
from .objects import Pointer

T = TypeVar("T")


class Held:
    """An array as an argument of a C function, kept alive along with what it points to."""

    def __init__(self, array: NDArray[Any], kept: object = None) -> None:
        self.kept = array, kept
        self._as_parameter_: int = array.ctypes.data


class Field(Generic[T]):
    """One member of a struct: how a Python value becomes its bytes, and back."""
    layout: Any = None  # as numpy spells it; None if C has no such member
    rank = 0            # the dimensions of one value; any more make a batch
    fills_others = False

    def __set_name__(self, struct: type, name: str) -> None:
        self.name = name
        self.title = f"{struct.__name__}.{name}"

    def convert(self, value: Any) -> tuple[Any, Any]:
        """Returns what to store, and whatever must be kept along with it."""
        raise InvalidError("it is filled in for you")

    def read(self, struct: "Struct", stored: NDArray[Any]) -> Any:
        return stored if stored.ndim else stored.item()

    def store(self, struct: "Struct", stored: Any, kept: Any) -> None:
        struct._array[self.name] = stored
        struct._keep(self, kept)

    def check(self, struct: "Struct") -> None:
        """Before C reads the struct, for a field that fills others: they must still describe it."""

    def adopt(self, struct: "Struct") -> None:
        """After C has filled the struct: copies what the field points to."""

    def converted(self, value: Any) -> tuple[Any, Any]:
        try:
            return self.convert(value)
        except (TypeError, ValueError) as error:
            raise InvalidError(f"{self.title}: {error}") from None

    def __get__(self, struct: "Struct", _: object = None) -> T:
        value: T = self if struct is None else self.read(struct, struct._array[self.name])
        return value

    def __set__(self, struct: "Struct", value: Any) -> None:
        stored, kept = self.converted(value)
        batch = stored.shape[:stored.ndim - self.rank]
        if batch and batch != struct._array.shape:
            raise InvalidError(f"{self.title}: {batch[0]} values are given for {struct._array.size}")
        self.store(struct, stored, kept)
        if struct._named is not None:
            struct._named.add(self.name)


class Hidden(Field[Any]):
    """A size, a stride, a count or padding."""

    def __init__(self, layout: Any) -> None:
        self.layout = layout


class Struct:
    """Keywords are the C struct's fields, and one that is left out or None has C's default.

    A field with one dimension more than its own makes a batch: that many structs, which share the other
    fields. The fields of a batch are numpy views, to change in place."""
    __slots__ = ("_array", "_kept", "_whole", "_held", "_named")
    dtype: ClassVar[np.dtype[np.void]]
    _fields: ClassVar[dict[str, Field[Any]]]
    _leading: ClassVar[tuple[str, ...]] = ()  # the fields that need no keyword
    _sized: ClassVar[bool]

    def __init_subclass__(cls) -> None:
        members = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        if members:
            cls.dtype = np.dtype([(name, field.layout) for name, field in members.items()], align=True)
            cls._fields = {name: field for name, field in members.items() if not isinstance(field, Hidden)}
            cls._sized = "size" in members and "size" not in cls._fields

    def __init__(self, *leading: Any, **named: Any) -> None:
        values = self._convert(leading, named)
        batches = {stored.shape[:stored.ndim - field.rank]: field.name
                   for field, stored, _ in values if stored.ndim > field.rank}
        shape = next(iter(batches), ())
        if len(batches) > 1 or len(shape) > 1:
            raise InvalidError(f"{type(self).__name__}: a batch needs one length, but "
                               + " and ".join(f"{name} has {size}" for size, name in batches.items()))
        self._array: NDArray[np.void] = np.zeros(shape, self.dtype)
        self._kept: dict[object, Any] = {}
        self._whole = True
        self._held: Held | None = None
        self._named: set[str] | None = {*self._leading[:len(leading)], *named}  # None if it is not known
        if self._sized:
            self._array["size"] = self.dtype.itemsize
        for field, stored, kept in values:
            field.store(self, stored, kept)
        rules.imply(self, [field.name for field, *_ in values])

    @classmethod
    def _convert(cls, leading: tuple[Any, ...], named: dict[str, Any]) -> list[tuple[Field[Any], Any, Any]]:
        """Those that fill others come first, so that what is given for the others stands."""
        if leading and not cls._leading:
            raise TypeError(f"give the fields of a {cls.__name__} as keywords")
        if len(leading) > len(cls._leading) or not named.keys().isdisjoint(cls._leading[:len(leading)]):
            raise TypeError(f"{cls.__name__} takes ({', '.join(cls._leading)}) by position or by keyword, "
                            "and the rest by keyword")
        values: list[tuple[Field[Any], Any, Any]] = []
        for name, value in (*zip(cls._leading, leading), *named.items()):
            if name not in cls._fields:
                raise TypeError(f"{cls.__name__} has no field {name!r}; {suggestion(name, cls._fields)}")
            if value is not None:
                field = cls._fields[name]
                values.insert(0 if field.fills_others else len(values), (field, *field.converted(value)))
        return values

    @classmethod
    def _over(cls, array: NDArray[np.void], kept: dict[object, Any], whole: bool = False) -> Self:
        struct = cls.__new__(cls)
        struct._array, struct._kept, struct._whole = array, kept, whole
        struct._held = struct._named = None
        return struct

    @classmethod
    def _of(cls, value: Any) -> Self:
        """From one of these, a dict of its fields, or the value of its leading field."""
        if isinstance(value, cls):
            return value
        return cls(**value) if isinstance(value, Mapping) else cls(value)

    @classmethod
    def _joined(cls, values: Any) -> Self:
        """One batch, from a sequence of whatever `_of` takes."""
        if not isinstance(values, (list, tuple)):
            return cls._of(values)._in_use()
        structs = [cls._of(value)._in_use() for value in values]
        array = np.frombuffer(bytearray().join(struct._array.tobytes() for struct in structs), cls.dtype)
        return cls._over(array, {index: struct._kept.copy() for index, struct in enumerate(structs)}, True)

    def _in_use(self) -> Self:
        """Refuses a field that could have no effect."""
        rules.check(self)
        return self

    def _keep(self, field: Field[Any], kept: Any) -> None:
        if kept is None:
            if self._whole:
                self._kept.pop(field, None)
        elif self._whole:
            self._kept[field] = kept
        else:  # the rest of the batch still points to what the field kept before
            self._kept[field, kept if isinstance(kept, frozenset) else id(kept)] = kept

    def _checked(self, client: Pointer | None) -> Held:
        """The bytes for C to read."""
        for field, kept in self._kept.items():
            if client and not _belongs(kept, client):
                raise InvalidError(f"{type(self).__name__} names a resource of another client")
            if isinstance(field, Field) and field.fills_others:
                field.check(self)
        if self._held:
            return self._held
        if not self._array.flags.c_contiguous:
            return Held(self._array.copy(), self._kept)
        self._held = Held(self._array, self._kept)
        return self._held

    def _adopt(self) -> Self:
        for field in self._fields.values():
            field.adopt(self)
        return self

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.void]:
        """The records themselves, laid out as in C."""
        return self._array.copy() if copy else self._array

    def __len__(self) -> int:
        return self._array.size

    def __getitem__(self, index: int | slice) -> Self:
        """A view of part of a batch."""
        if not isinstance(index, (int, np.integer, slice)):
            raise TypeError("a batch is indexed by a number or a slice; index its fields for anything else")
        return self._over(self._array.reshape(-1)[index, ...], self._kept)

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._of, (self.as_dict(),)

    def __repr__(self) -> str:
        if self._array.ndim:
            return f"<{len(self)} of kiln.{type(self).__name__}>"
        given = ((name, getattr(self, name)) for name in self._fields if any(self._array[name].tobytes()))
        shown = (f"{name}={value.tolist() if isinstance(value, np.ndarray) and value.size <= 16 else value!r}"
                 for name, value in given)
        return f"kiln.{type(self).__name__}({', '.join(shown)})"


def _belongs(kept: Any, client: Pointer) -> bool:
    """Handles keep the set of their clients, and nested structs a dict of what they keep."""
    if isinstance(kept, frozenset):
        return kept <= {client}
    if isinstance(kept, Struct):
        kept = kept._kept
    return not isinstance(kept, dict) or all(_belongs(inner, client) for inner in kept.values())
