"""Gives a function the keywords of a C struct, for its callers and for their type checkers."""
import functools
from typing import Any, Callable, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
Desc = TypeVar("Desc")
First = TypeVar("First")
Returned = TypeVar("Returned")


def takes(struct: Callable[P, Desc]) -> Callable[[Callable[[First, Desc], Returned]],
                                                 Callable[Concatenate[First, P], Returned]]:
    """Decorates `method(self, desc)`, which is then called with the struct's own arguments."""
    def decorate(method: Callable[[First, Desc], Returned]) -> Any:
        def with_fields(self: First, /, *leading: P.args, **named: P.kwargs) -> Returned:
            return method(self, struct(*leading, **named))

        functools.update_wrapper(with_fields, method)
        delattr(with_fields, "__wrapped__")  # or help() would show `desc`
        with_fields.__doc__ = f"{method.__doc__ or ''} Takes the fields of kiln.{struct.__name__}.".strip()
        return with_fields
    return decorate


def present(value: Returned | None) -> Returned:
    """For what C returns through a pointer that is never NULL."""
    assert value is not None
    return value


def listed(get: Callable[[Any, int], Returned | None], source: Any, first: int = 0) -> list[Returned]:
    """All that C returns for rising indices, up to the first NULL."""
    items: list[Returned] = []
    while (item := get(source, first + len(items))) is not None:
        items.append(item)
    return items
