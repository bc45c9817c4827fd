"""Writes kiln/c/structs.py: a class for each struct, with a line for each field."""
import json
import re
from typing import Iterable

from .headers import Api, Declaration
from .hints import CLASS_NAMES, COLORS, COMPANIONS, FIELDS, LEADING, NUMBERS, SHAPES, UNUSED
from .naming import BANNER, DTYPES, Tables, class_name, short, wrapped

HEAD = BANNER + '''"""The enums and structs of the C API."""
from typing import TYPE_CHECKING, Any

from . import colors, pointers as p, provider, values as v
from .pointers import Strings
from .struct import Hidden, Struct
from .values import Handles, Numbers, Words

'''

LIGHTS = ("emissive", "ambient", "directed")  # colours too, and of any brightness
SRGB_STRUCTS = ("kiln_quad", "kiln_text")     # whose colours are not linear


def stem_of(items: Declaration, fields: list[Declaration]) -> str | None:
    """`parts` goes with `part_count` and any `part_stride`."""
    if items.name in SHAPES or (items.type, items.stars) in (("char", 1), ("void", 1)):
        return None
    stems = [items.name, items.name[:-1], items.name[:-2], items.name[:-3] + "y", items.name[:-4] + "ex"]
    return next((stem for stem in stems if any(field.name == stem + "_count" for field in fields)), None)


def pointer_field(api: Api, struct: str, field: Declaration) -> tuple[str, str]:
    stem = stem_of(field, api.structs[struct])
    if field.type == "char" and field.stars == 1:
        return "p.String()", "Strings"
    if field.type == "char":
        return (f'p.StringList("{stem}")' if stem else "p.StringList()"), "Strings"
    shape = SHAPES.get(f"{struct}.{field.name}", SHAPES.get(field.name, (f"{stem}_count",) if stem else ()))
    if field.type in api.structs:
        item = class_name(field.type)
        if shape and not stem:
            return f'p.Grid({item}, "{shape[0]}")', "Any"
        return (f'p.Items({item}, "{stem}")' if stem else f"p.Other({item})"), "Any"
    if field.name == "pixels":
        return "p.Pixels()", "Numbers"
    if not shape:
        raise SystemExit(f"{struct}.{field.name}: put its shape in SHAPES, in generator/hints.py")
    array = "colors.VertexColors" if field.name == "colors" else "p.Array"
    return f'{array}("{DTYPES.get(field.type, "u1")}", {json.dumps(shape)[1:-1]})', "Numbers"


def color_field(struct: str, field: Declaration) -> str:
    srgb = struct in SRGB_STRUCTS or "sRGB" in field.comment
    bright = field.name in LIGHTS or "far above 1" in field.comment
    return f"colors.Color({field.length}{', srgb=True' * srgb}{', bright=True' * bright})"


def value_field(api: Api, tables: Tables, struct: str, field: Declaration) -> tuple[str, str]:
    if table := tables.of_field(field):
        return f"v.Named({table})", "Words"
    if field.type in api.handles and not field.length:
        return f'v.Id("{short(field.type)}")', "Handles"
    if field.type in api.structs and not field.length:
        return f"v.Inner({class_name(field.type)})", "Any"
    if field.type == "char":
        return f"v.Characters({field.length})", "Strings"
    if field.type not in DTYPES:
        raise SystemExit(f"{struct}.{field.name}: generator/structs.py has no rule for a {field.type}")
    dtype = DTYPES[field.type]
    if (dtype, field.length) == ("f4", 16):
        return "v.Matrix()", "Numbers"
    if dtype == "f4" and field.length in (3, 4) and any(word in field.name for word in COLORS + LIGHTS):
        return color_field(struct, field), "Numbers"
    if field.length:
        return f'v.Vector("{dtype}", {field.length})', "Numbers"
    reads_as = "Any" if comes_in_batches(api, struct) else "float" if dtype[0] == "f" else "int"
    return f'v.Number[{reads_as}]("{dtype}")', "Numbers"


def comes_in_batches(api: Api, struct: str) -> bool:
    for function in api.functions.values():
        for items, count in zip(function.parameters, function.parameters[1:]):
            if items.type == struct and count.name == "count":
                return True
    return any(stem_of(field, fields) if field.stars else comes_in_batches(api, name)
               for name, fields in api.structs.items() for field in fields if field.type == struct)


def hidden_fields(fields: list[Declaration]) -> set[str]:
    stems = [stem for field in fields if field.stars and (stem := stem_of(field, fields))]
    return {*(field.name for field in fields if re.sub(r"\d+$", "", field.name) in UNUSED),
            *(["size"] if (fields[0].type, fields[0].name) == ("uint32_t", "size") else []),
            *(stem + ending for stem in stems for ending in ("_count", "_stride"))}


def class_source(api: Api, tables: Tables, struct: str) -> str:
    leading = LEADING.get(struct, "").split()
    hidden = hidden_fields(api.structs[struct])
    source = f'\n\nclass {class_name(struct)}(Struct):\n    """{struct}"""\n    __slots__ = ()\n'
    if leading:
        source += f"    _leading = {tuple(leading)}\n".replace("'", '"')
    accepts = {}
    for field in api.structs[struct]:
        if field.name in hidden:
            member = f'Hidden("{field.length or ""}{DTYPES[field.type]}")'
        elif hint := FIELDS.get(f"{struct}.{field.name}"):
            member, accepts[field.name] = hint
        elif field.stars:
            member, accepts[field.name] = pointer_field(api, struct, field)
        else:
            member, accepts[field.name] = value_field(api, tables, struct, field)
        source += f"    {field.name} = {member}\n"
    if companion := COMPANIONS.get(struct):
        source += f"    {companion} = p.Companion()\n"
        accepts[companion] = "Strings"
    keywords = [f"{name}: {accepts[name]} = ..." for name in accepts if name not in leading]
    parameters = ["self", *(f"{name}: {accepts[name]} = ..." for name in leading), *["*"][:len(keywords)]]
    signature = wrapped("        def __init__(", parameters + keywords, ") -> None: ...")
    return source + "    if TYPE_CHECKING:\n" + signature


def in_order_of_use(api: Api, structs: Iterable[str]) -> dict[str, None]:
    """Each after those that its fields name."""
    ordered: dict[str, None] = {}
    for struct in structs:
        inner = [field.type for field in api.structs[struct] if field.type in api.structs]
        ordered |= in_order_of_use(api, inner) | {struct: None}
    return ordered


def source(api: Api, tables: Tables) -> str:
    public = [f'"{class_name(struct)}"' for struct in api.structs if struct not in CLASS_NAMES]
    numbers = {name.removeprefix("KILN_"): api.values[name] for name in NUMBERS}
    return (HEAD + wrapped("__all__ = [", public + [f'"{name}"' for name in numbers], "]") + "\n"
            + "".join(f"{name} = {value}\n" for name, value in numbers.items()) + tables.source()
            + "".join(class_source(api, tables, struct) for struct in in_order_of_use(api, api.structs)))
