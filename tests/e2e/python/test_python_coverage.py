"""Whatever C can do, Python can."""
import re
import subprocess
from pathlib import Path

import pytest

import generator
import kiln
from generator import headers, hints
from generator.naming import class_name
from kiln.c import functions, structs
from kiln.c.function import Function
from kiln.frames import ADDERS

API = headers.read(generator.HEADERS)
GENERATED = {name: value for name, value in vars(functions).items() if isinstance(value, Function)}

# Functions that only kiln.c has, and how the package does the same.
OTHERWISE = {
    "model_load": "Client.load, which gives warnings where C prints them",
    "replay_render": "Client.replay, which stays a frame ahead",
    "image_path_is_linear": "check_image_path(path, 'rgba32f')",
    "format_bytes": "an array's itemsize and shape",
    "scene_read": "Scene, which reads Assets",
    **dict.fromkeys(("baseline_get_note", "baselines_find_orphans"),
                    "kiln.dask.test, since only a suite needs them"),
    "opencv_camera": "kiln.opencv_camera, which keeps doubles and takes stacks",
    "key_name": "keys are strings",
}


def test_the_generated_files_are_those_of_the_headers():
    stale = [path.name for path, source in generator.generate().items() if path.read_text() != source]
    assert stale == [], "run in client/python: python3 -m generator"


def test_every_exported_function_is_bound(build):
    libraries = [build / "lib/libkiln.so", build / "lib/libkiln-assets.so"]
    table = subprocess.run(["nm", "-D", "--defined-only", *libraries], check=True, capture_output=True).stdout
    exported = set(re.findall(r" T (kiln_\w+)", table.decode()))
    named = set(re.findall(r'"(kiln_\w+)"', Path(functions.__file__).read_text()))
    assert len(exported) > 60 and exported - set(hints.LEFT_OUT) == named


def test_every_function_has_a_way_in_from_the_package():
    source = "".join(path.read_text() for path in Path(kiln.__file__).parent.glob("*.py"))
    used = {*re.findall(r"\bc\.(\w+)", source),
            *(name for name, function in GENERATED.items()
              if name.startswith("frame_add_") and getattr(function.inputs[1], "struct", None) in ADDERS),
            *(f"{kind.kinds[0]}_destroy" for kind in kiln.resources.Resource.__subclasses__())}
    assert GENERATED.keys() - used == OTHERWISE.keys()


def test_every_field_is_where_the_compiler_puts_it_and_none_is_missing():
    """The compiler also lists the fields: it refuses a list of initialisers that is too short."""
    lines = [f'#include "{header}"' for header in generator.HEADERS]
    for name in re.findall(r"^\} (kiln_\w+);", "".join(map(Path.read_text, generator.HEADERS)), re.M):
        if name in API.enums:
            continue
        dtype = getattr(structs, class_name(name)).dtype
        members = {field: place for field, place in dtype.fields.items() if place[0].itemsize}
        lines.append(f'static_assert(sizeof({name}) == {dtype.itemsize}, "{name}");')
        lines.append(f"{name} all_of_{name} = {{ {', '.join('{}' for _ in members)} }};")
        lines += [f"static_assert(offsetof({name}, {field}) == {offset} && "
                  f'sizeof({name}::{field}) == {kind.itemsize}, "{name}.{field}");'
                  for field, (kind, offset) in members.items()]
    lines += [f'static_assert({name} == {value}, "{name}");' for name, value in API.values.items()]
    folders = {f"-I{header.parent.parent}" for header in generator.HEADERS}
    command = ["g++", "-xc++", "-fsyntax-only", "-Werror=missing-field-initializers", *folders, "-"]
    compiled = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
    assert len(lines) > 500 and compiled.stderr == ""


def test_every_constant_has_a_name_that_some_field_or_parameter_takes():
    source = Path(structs.__file__).read_text() + Path(functions.__file__).read_text()
    tables = re.findall(r"^(\w+) = v\.Names", source, re.M)
    named = sum(len(getattr(structs, table).members) for table in tables)
    assert named + len(hints.NUMBERS) == len(API.values)
    assert [table for table in tables if not re.search(rf"[(.]{table}\)", source)] == []


def test_plain_declarations_need_no_hint(monkeypatch):
    Path("new.h").write_text("""
        typedef struct { uint32_t height_count; const float *heights; } kiln_hill;
        KILN_API kiln_status kiln_climb(const kiln_hill *hill, bool fast, const float *steps, size_t count,
                                        char view[41], kiln_error *err);""")
    monkeypatch.setattr(generator, "HEADERS", [*generator.HEADERS, Path("new.h")])
    structs_source, functions_source = generator.generate().values()
    assert 'heights = p.Array("f4", "height_count")' in structs_source
    assert "climb: Callable[[Any, bool, ArrayLike], str]" in functions_source


@pytest.mark.parametrize("declaration, complaint", [
    ("typedef struct { const float *heights; } kiln_hill;", "kiln_hill.heights: put its shape in SHAPES"),
    ("KILN_API void kiln_climb(void *anything);", "kiln_climb: .* no rule for anything"),
    ("typedef struct { int (*call)(void); } kiln_hook;", "cannot read the declaration"),
])
def test_what_the_generator_does_not_know_stops_it(declaration, complaint, monkeypatch):
    Path("new.h").write_text(declaration)
    monkeypatch.setattr(generator, "HEADERS", [*generator.HEADERS, Path("new.h")])
    with pytest.raises(SystemExit, match=complaint):
        generator.generate()
