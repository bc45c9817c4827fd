"""The Python names of C's types and constants, and the wrapping of generated lines."""
import os
import re

from .headers import Api, Declaration
from .hints import CLASS_NAMES, NUMBERS

BANNER = "# Generated from the public headers. To renew it, run in client/python: python3 -m generator\n"
WIDTH = 110
DTYPES = {"uint8_t": "u1", "uint16_t": "u2", "uint32_t": "u4", "uint64_t": "u8", "size_t": "u8", "int": "i4",
          "int16_t": "i2", "int32_t": "i4", "int64_t": "i8", "float": "f4", "double": "f8", "bool": "b1"}


def short(name: str) -> str:
    return name.removeprefix("kiln_")


def class_name(struct: str) -> str:
    return CLASS_NAMES.get(struct, short(struct).title().replace("_", ""))


def wrapped(head: str, items: list[str], tail: str) -> str:
    """On one line if it fits, else with the items on indented lines of their own."""
    if len(line := head + ", ".join(items) + tail) <= WIDTH:
        return line + "\n"
    margin = head[:len(head) - len(head.lstrip())]
    lines = [margin + "   "]
    for item in items:
        if len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append(margin + "   ")
        lines[-1] += f" {item},"
    return "\n".join([head, *lines, margin + tail]) + "\n"


class Tables:
    """Each enum as a table of names. Those with no name of their own are flags, known by their prefix."""

    def __init__(self, api: Api) -> None:
        self.members: dict[str, dict[str, int]] = {}
        self.bits: set[str] = set()
        self.by_mention: dict[str, str] = {}
        comments = " ".join(field.comment for fields in api.structs.values() for field in fields)
        for enum, members in api.enums.items():
            prefix = os.path.commonprefix(list(members)).rpartition("_")[0] + "_"
            self.add(short(enum).upper(), enum, prefix, members, f"{enum} bits" in comments)
        for members in (members for members in api.constants if members.keys().isdisjoint(NUMBERS)):
            mentioned = [start for start in api.prefixes if all(name.startswith(start) for name in members)]
            prefix = max(mentioned, key=len, default="_".join(next(iter(members)).split("_")[:2]) + "_")
            self.add(prefix.removeprefix("KILN_") + "FLAGS", prefix + "*", prefix, members, True)

    def add(self, table: str, mention: str, prefix: str, members: dict[str, int], bits: bool) -> None:
        self.by_mention[mention] = table
        self.members.setdefault(table, {}).update(
            {name.removeprefix(prefix).lower(): value for name, value in members.items()})
        self.bits.update([table] if bits else [])

    def of_field(self, field: Declaration) -> str | None:
        """The table that its type, its comment or its own name speaks of."""
        mentions = [field.type]
        if field.type == "uint32_t":
            mentions += [*re.findall(r"^/\* (kiln_\w+|KILN_\w+\*)", field.comment), f"kiln_{field.name}"]
        return next((self.by_mention[word] for word in mentions if word in self.by_mention), None)

    def of_parameter(self, function: str, parameter: Declaration) -> str | None:
        mentions = [parameter.type]
        if parameter.type == "uint32_t":
            mentions.append(f"kiln_{parameter.name.removesuffix('s')}")
        if parameter.name == "flags":
            mentions += re.findall(r"KILN_\w+\*", parameter.comment)
            mentions.append(f"KILN_{function.split('_')[1].upper()}_*")
        return next((self.by_mention[word] for word in mentions if word in self.by_mention), None)

    def source(self) -> str:
        return "".join(
            wrapped(f"{table} = v.Names({{", [f'"{name}": {value}' for name, value in members.items()],
                    "}, bits=True)" if table in self.bits else "})")
            for table, members in self.members.items())
