"""Writes kiln/c/functions.py: a typed callable for each function."""
from typing import NamedTuple

from .headers import Api, Declaration, Prototype
from .hints import COMPANIONS, LEFT_OUT, OPTIONAL_STRINGS
from .naming import BANNER, DTYPES, Tables, class_name, short, wrapped

HEAD = BANNER + '''"""The functions of the C API, without their prefix. They return what C fills."""
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import parameters as p, structs as s
from .function import Found, Function, Status
from .objects import Handle, Pointer
from .pointers import Path
from .values import Words

'''
ENDINGS = ("_destroy", "_close", "_stop", "_disconnect", "_finish")


class Passed(NamedTuple):
    kind: str
    annotation: str
    width: int = 1  # in C parameters


def number_annotation(declaration: Declaration) -> str:
    return {"float": "float", "double": "float", "bool": "bool"}.get(declaration.type, "int")


def destructor(api: Api, type: str) -> str | None:
    return next((name for name, function in api.functions.items()
                 if name.endswith(ENDINGS) and [taken.type for taken in function.parameters] == [type]), None)


def filled(api: Api, out: Declaration) -> Passed | None:
    if out.type in api.objects:
        return Passed(f'p.OutObject("{short(out.type)}", "{destructor(api, out.type)}")', "Pointer")
    if out.type in api.structs:
        struct, finish = f"s.{class_name(out.type)}", destructor(api, out.type)
        return Passed(f'p.OutStruct({struct}, "{finish}")' if finish else f"p.OutStruct({struct})", struct)
    if out.type == "float" and out.length:
        return Passed(f"p.OutFloats({out.length})", "NDArray[np.float32]")
    if out.type == "char" and out.length:
        return Passed(f'p.OutText({out.length})', "str")
    if out.stars == 2 and out.type in ("char", "void"):
        sized = out.type == "void"
        return Passed(f"p.OutMemory(sized={sized})", "bytes" if sized else "str", 1 + sized)
    if out.type in api.handles or (out.type in DTYPES and not out.length):
        return Passed(f'p.Out("{DTYPES.get(out.type, "u8")}")', number_annotation(out))
    return None


def read(api: Api, tables: Tables, function: str, rest: list[Declaration]) -> Passed | None:
    first, following = rest[0], [parameter.name for parameter in rest[1:3]]
    is_counted = bool(following) and following[0].endswith("count") and rest[1].type == "size_t"
    if following[:1] == ["room"]:
        return Passed("p.Room()", "Any", 2)
    if first.type in api.objects:
        return Passed(f'p.Object("{short(first.type)}")', "Pointer")
    if first.type in api.handles and not first.stars:
        return Passed(f'p.Resource("{short(first.type)}")', "Handle | None")
    if first.type in COMPANIONS:
        return Passed(f'p.WithString(s.{class_name(first.type)}, "{COMPANIONS[first.type]}")', "Any", 2)
    if first.type in api.structs and following == ["size"]:
        return Passed(f"p.WithSize(s.{class_name(first.type)})", "Any", 2)
    if first.type in api.structs and first.stars:
        many = following == ["count", "stride"]
        return Passed(f"p.{'Many' if many else 'One'}(s.{class_name(first.type)})", "Any", 3 if many else 1)
    if first.type == "char" and first.stars + bool(first.length) == 1:
        optional = f"{function}.{first.name}" in OPTIONAL_STRINGS
        return Passed("p.Text(optional=True)", "Path | None") if optional else Passed("p.Text()", "Path")
    if (first.type, first.stars) == ("char", 2):
        return Passed("p.Texts()", "list[str]")
    if first.type == "void" and rest[1:] and rest[1].type == "size_t":
        return Passed("p.Bytes()", "bytes", 2)
    if first.type in DTYPES and first.stars == 1 and is_counted:
        return Passed(f'p.Numbers("{DTYPES[first.type]}")', "ArrayLike", 2)
    if first.type == "float" and first.length:
        return Passed(f"p.Floats({first.length})", "ArrayLike")
    if table := tables.of_parameter(function, first):
        return Passed(f'p.Scalar("u4", s.{table})', "Words")
    if first.type in DTYPES and not first.stars and not first.length:
        return Passed(f'p.Scalar("{DTYPES[first.type]}")', number_annotation(first))
    return None


def returned(api: Api, value: Declaration) -> Passed | None:
    if value.type == "kiln_status":
        return Passed("Status()", "")
    if value.type == "bool":
        return Passed("Found()", "")
    if (value.type, value.stars) == ("void", 0):
        return Passed("None", "")
    if value.type == "char" and value.const:
        return Passed("p.Text()", "str | None")
    if value.type == "kiln_image":
        return Passed("p.ImageView(s.FORMAT)", "tuple[NDArray[Any], str] | None")
    if value.type in api.structs and value.const:
        return Passed(f"p.One(s.{class_name(value.type)})", f"s.{class_name(value.type)} | None")
    if value.type in DTYPES and not value.stars:
        return Passed(f'p.Scalar("{DTYPES[value.type]}")', number_annotation(value))
    return None


def function_source(api: Api, tables: Tables, name: str, function: Prototype) -> str:
    def known(passed: Passed | None, what: str) -> Passed:
        if not passed:
            raise SystemExit(f"{name}: generator/functions.py has no rule for {what}")
        return passed

    returns = known(returned(api, function.returns), "what it returns")
    kinds, takes, gives = [returns.kind], [], [returns.annotation] if returns.annotation else []
    rest = function.parameters[:-1] if returns.kind == "Status()" else function.parameters
    while rest:
        first = rest[0]
        is_out = not first.const and first.stars + bool(first.length) > (first.type in api.objects)
        is_out = is_out and [parameter.name for parameter in rest[1:2]] != ["room"]
        passed = known(filled(api, first) if is_out else read(api, tables, name, rest), first.name or "...")
        kinds.append(passed.kind)
        if is_out:
            gives.append(passed.annotation)
        else:
            takes.append(passed.annotation)
        rest = rest[passed.width:]
    result = f"tuple[{', '.join(gives)}]" if len(gives) > 1 else gives[0] if gives else "None"
    if returns.kind == "Found()":
        result = f"{result} | None" if gives else "bool"
    head = f"{short(name)}: Callable[[{', '.join(takes)}], {result}] = Function("
    return wrapped(head, [f'"{name}"', *kinds], ")")


def source(api: Api, tables: Tables) -> str:
    """Destructors are left out: whatever makes an object is told its destructor."""
    destructors = [destructor(api, type) for type in (*api.objects, *api.structs)]
    return HEAD + "".join(function_source(api, tables, name, function)
                          for name, function in api.functions.items()
                          if name not in (*LEFT_OUT, *destructors))
