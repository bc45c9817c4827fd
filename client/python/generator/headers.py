"""Reads the declarations of Kiln's public headers, which keep to a small part of C."""
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable

COMMENT = re.compile(r"/\*.*?\*/", re.S)
MARK = re.compile(r"\s*@(\d+)@")


@dataclass
class Declaration:
    """A field or a parameter."""
    type: str
    name: str
    const: bool = False
    stars: int = 0
    length: int = 0  # of an array
    comment: str = ""


@dataclass
class Prototype:
    returns: Declaration  # which has the function's name, and the comment above it
    parameters: list[Declaration]


@dataclass
class Api:
    enums: dict[str, dict[str, int]] = field(default_factory=dict)
    constants: list[dict[str, int]] = field(default_factory=list)  # the enums that have no name
    handles: list[str] = field(default_factory=list)
    objects: list[str] = field(default_factory=list)
    structs: dict[str, list[Declaration]] = field(default_factory=dict)
    functions: dict[str, Prototype] = field(default_factory=dict)
    prefixes: set[str] = field(default_factory=set)  # each KILN_SOMETHING_* that a comment speaks of
    values: dict[str, int] = field(default_factory=dict)

    def number(self, text: str) -> int:
        if "<<" in text:
            base, shift = map(self.number, text.split("<<"))
            return base << shift
        return self.values[text.strip()] if text.strip() in self.values else int(text.strip(" uU"), 0)

    def members(self, body: str) -> dict[str, int]:
        members: dict[str, int] = {}
        for name, value in re.findall(r"(\w+)\s*(?:=([^,]+))?", MARK.sub("", body)):
            following = list(members.values())[-1] + 1 if members else 0
            members[name] = self.values[name] = self.number(value) if value else following
        return members

    def declarations(self, text: str, comment: str = "") -> list[Declaration]:
        """Such as `const float *uv0, *uv1`."""
        head = re.fullmatch(r"\s*(const\s+)?(\w+)\b(.*)", text, re.S)
        parts = [re.fullmatch(r"((?:\s|\*|const\b)*)(\w+)\s*(?:\[(\w+)\])?\s*", part)
                 for part in (head[3].split(",") if head else [""])]
        if not head or None in parts:
            raise SystemExit(f"cannot read the declaration `{text.strip()}`")
        return [Declaration(head[2], part[2], bool(head[1]), part[1].count("*"), self.number(part[3] or "0"),
                            comment) for part in parts if part]

    def fields(self, body: str, comments: list[str]) -> list[Declaration]:
        """A field's comment is the one that starts on its line or, with none, the one above it."""
        fields = []
        for text, after in re.findall(r"([^;]+);(?: *@(\d+)@)?", body):
            marks = [after] if after else MARK.findall(text)
            fields += self.declarations(MARK.sub(" ", text), " ".join(comments[int(mark)] for mark in marks))
        return fields

    def prototype(self, head: str, parameters: str, comment: str) -> None:
        returns, = self.declarations(head, comment)
        listed = [text for text in MARK.sub(" ", parameters).split(",") if text.strip() != "void"]
        taken = [Declaration("...", "") if "..." in text else self.declarations(text, comment)[0]
                 for text in listed]
        self.functions[returns.name] = Prototype(returns, taken)

    def read(self, source: str) -> None:
        comments: list[str] = []

        def mark(comment: re.Match[str]) -> str:
            comments.append(comment[0])
            return f"@{len(comments) - 1}@"

        self.prefixes.update(re.findall(r"(KILN_\w+_)\*", source))
        text = re.sub(r"^#.*", "", COMMENT.sub(mark, source), flags=re.M)
        for body, name in re.findall(r"\benum \{(.*?)\}\s*(\w*);", text, re.S):
            if name:
                self.enums[name] = self.members(body)
            else:
                self.constants.append(self.members(body))
        self.objects += re.findall(r"typedef struct \w+ (\w+);", text)
        for body, name in re.findall(r"typedef struct (?:\w+ )?\{(.*?)\}\s*(\w+);", text, re.S):
            if body.split() == ["uint64_t", "id;"]:
                self.handles.append(name)
            else:
                self.structs[name] = self.fields(body, comments)
        for above, head, parameters in re.findall(r"(?:@(\d+)@\n)?KILN_API ([^(;]+)\(([^)]*)\)", text):
            self.prototype(head, parameters, comments[int(above)] if above else "")


def read(paths: Iterable[Path]) -> Api:
    api = Api()
    for path in paths:
        api.read(path.read_text())
    return api
