"""Every name that a program or a script can rely on, a line each.

A release's list is made in its folder, by:
PYTHONPATH=../../support:../../../client/python python3 ../names.py BUILD
"""
import inspect
import json
import re
import sys
import tempfile
from pathlib import Path

from checkout import output_of

import kiln
import kiln.dask


def symbols(build):
    for library in "libkiln.so.0", "libkiln-assets.so.0":
        for name in re.findall(r" T (\w+)", output_of("nm", "-D", "--defined-only", build / "lib" / library)):
            yield f"{library} {name}"


def flags(build):
    commands = re.findall(r"^  ([a-z]+)  ", output_of(build / "bin/kiln", "--help"), re.M)
    for program, *words in ["kilnd"], ["kiln"], *(["kiln", command] for command in commands):
        for found in re.findall(r"^ +(?:(-\w), )?(--[\w-]+)",
                                output_of(build / "bin" / program, *words, "--help"), re.M):
            yield from (" ".join([program, *words, flag]) for flag in found if flag)


def settings(build):
    for row in re.findall(r"^\| `.*", output_of(build / "bin/kilnd", "--settings"), re.M):
        name, _, _, values = row.split("|")[1:5]
        for value in re.findall(r"`(.+?)`", values) or [values.split(",")[0].strip()]:
            yield f"setting {name.strip(' `')} {value}"


def protocol(build):
    """With each message's and record's number, each item's offsets, and the numbers of enums and flags."""
    for section in re.split(r"^#+ ", output_of(build / "tests/bin/protocol-reference"), flags=re.M)[1:]:
        title = re.sub(r" (?=[a-z])", "_", section.partition("\n")[0])
        for offset, field, kind in re.findall(r"^\| (?:(\d+) \| )?`(.+?)` \| (.+?) \|", section, re.M):
            yield f"wire {title} {field}" + (offset and f" at {offset}")
            for number, name in re.findall(r"(\d+ )?`(.+?)`", kind):
                yield f"wire {title} {field} {number}{name}"


def paths(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path} {key}"
            yield from paths(inner, f"{path} {key}")
    elif isinstance(value, list):
        for inner in value:
            yield from paths(inner, path)


def json_fields(build):
    """Needs the files of release 0.1."""
    def lines(name, text):
        return [path for line in text.splitlines() for path in paths(json.loads(line), f"json {name}")]

    files = Path(__file__).with_name("0.1")
    tile, game, mask = files / "tile.gltf", files / "game.kiln", files / "mask.png"
    for name, *words in (("info", tile, "--json"), ("compare", mask, mask, "--json"),
                         ("tonemap", files / "sky.pfm", "--stats"), ("replay", game, "--json"),
                         ("replay --info", game, "--json"), ("test --list", files / "suite.json"),
                         ("bench", "empty", "--json", "--rounds=5", "--frames=4")):
        yield from lines(name, output_of(build / "bin/kiln", *name.split(), *words))
    with tempfile.TemporaryDirectory() as folder:
        output_of(build / "bin/kiln", "test", files / "suite.json", "moved", "--baselines", folder,
                  "--report", folder, code=1)
        yield from lines("results.jsonl", Path(folder, "results.jsonl").read_text())
        output_of(build / "bin/kiln", "render", tile, "--size=8x8", f"--ids={folder}/ids.png",
                  f"--id-names={folder}/ids.json")
        yield from paths(json.loads(Path(folder, "ids.json").read_text()), "json render --id-names")


def python(_):
    def described(name, thing):
        yield f"python {name}"
        if inspect.isfunction(thing):
            for taken in inspect.signature(thing).parameters.values():
                if taken.name != "self" and taken.kind in (taken.POSITIONAL_OR_KEYWORD, taken.KEYWORD_ONLY):
                    yield f"python {name} {taken.name}"

    public = {name: thing for name, thing in vars(kiln).items() if name[0] != "_" and callable(thing)}
    for name, thing in (public | {"dask.test": kiln.dask.test, "dask.map": kiln.dask.map}).items():
        yield from described(name, thing)
        for member, inner in vars(thing).items() if inspect.isclass(thing) else ():
            if member[0] != "_" and member != "dtype":
                yield from described(f"{name}.{member}", inner)


def everything(build):
    kinds = symbols, flags, settings, protocol, json_fields, python
    return {name for kind in kinds for name in kind(build)}


if __name__ == "__main__":
    Path("names.txt").write_text("".join(f"{name}\n" for name in sorted(everything(Path(sys.argv[1])))))
