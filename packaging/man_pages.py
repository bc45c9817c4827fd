"""man_pages.py KILN KILND FOLDER: writes a page for each program and command, from its own --help."""
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator

HEADING = re.compile(r"([A-Z][A-Za-z ]*):")
FLAG = re.compile(r" {2,6}((?:-., )?--[^ =]+)(?:[ =](\S+))?(?: +(.*))?")
NAMED = re.compile(r"  (\S+) +(.*)")
SECTIONS = {"Flags": "OPTIONS", "Help options": "OPTIONS"}


def said(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def literal(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"[^\0-\x7f]", lambda letter: rf"\[u{ord(letter[0]):04X}]", text)
    return r"\&" + text if text.startswith(".") else text


def prose(text: str) -> str:
    return re.sub(r"`([^`]*)`", r"\\fB\1\\fR", literal(text.strip()))


def item(name: str, value: str | None, text: str | None) -> list[str]:
    return [".TP", rf"\fB{literal(name)}\fR" + (rf" \fI{literal(value)}\fR" if value else ""),
            *([prose(text)] if text else [])]


def sections(lines: list[str]) -> dict[str, list[str]]:
    """The lines after the usage, under their headings. popt gives its first flags none."""
    found: dict[str, list[str]] = {"DESCRIPTION": []}
    name = "DESCRIPTION"
    for line in lines:
        if heading := HEADING.fullmatch(line):
            name = SECTIONS.get(heading[1], heading[1].upper())
        elif line.startswith("Exit codes: "):
            found[name := "EXIT STATUS"] = [line.partition(": ")[2]]
        else:
            if name != "EXAMPLES" and FLAG.fullmatch(line):
                name = "OPTIONS"
            elif line[:1].strip() and name != "EXIT STATUS":
                name = "DESCRIPTION"
            found.setdefault(name, []).append(line)
    return found


def body(name: str, lines: list[str]) -> Iterator[str]:
    lines = "\n".join(lines).strip("\n").splitlines()
    if name == "EXAMPLES":
        yield from [".EX", *(literal(line[2:]) for line in lines), ".EE"]
        return
    for line in lines:
        if flag := FLAG.fullmatch(line):
            yield from item(flag[1], flag[2], flag[3])
        elif named := NAMED.fullmatch(line):
            yield from item(named[1], None, named[2])
        elif line or name == "DESCRIPTION":
            yield prose(line) or ".PP"


def settings(kilnd: str) -> Iterator[str]:
    yield ".SH SETTINGS"
    for row in said(kilnd, "--settings").splitlines():
        if row.startswith("| `"):
            key, scope, default, values, meaning = row.strip("| ").split(" | ", 4)
            yield from item(key.strip("`"), None, meaning)
            yield from [".br", prose(f"Scope: {scope}. Default: {default or 'none'}. Values: {values}.")]


def page(name: str, summary: str, version: str, help_text: str, more: list[str], others: list[str]) -> str:
    usage, *lines = help_text.splitlines()
    roff = [f'.TH {name.upper()} 1 "" "{version}" "Kiln Manual"', ".nh", ".ad l",
            ".SH NAME", rf"{literal(name)} \- {prose(summary[0].lower() + summary[1:])}",
            ".SH SYNOPSIS", literal(usage.removeprefix("Usage: "))]
    for heading, section in sections(lines).items():
        roff += [f".SH {heading}", *body(heading, section)]
    roff += [*more, ".SH SEE ALSO", ", ".join(rf"\fB{literal(other)}\fR(1)" for other in others), ".PP",
             r"The manual is in \fIshare/doc/kiln/docs\fR, under the prefix that Kiln is installed in."]
    return "\n".join(roff) + "\n"


def main(kiln: str, kilnd: str, folder: str) -> None:
    version, overview = said(kiln, "--version").strip(), said(kiln, "--help")
    commands = dict(NAMED.findall("\n".join(sections(overview.splitlines())["COMMANDS"])))
    pages = {f"kiln-{name}": page(f"kiln-{name}", summary, version, said(kiln, name, "--help"), [],
                                  ["kiln", "kilnd"]) for name, summary in commands.items()}
    pages["kiln"] = page("kiln", "draw 3D scenes through the Kiln render server", version, overview, [],
                         [*pages, "kilnd"])
    pages["kilnd"] = page("kilnd", "the Kiln render server", version, said(kilnd, "--help"),
                          list(settings(kilnd)), ["kiln"])
    shutil.rmtree(folder, ignore_errors=True)
    Path(folder).mkdir()
    for name, text in pages.items():
        Path(folder, f"{name}.1").write_text(text, encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
