"""What is installed works, from a prefix that has been moved and from the .deb. `./run test install`."""
import re

import pytest
from checkout import ROOT
from installing import PYTHON

DRAW = "import kiln; kiln.render('square.ply', size=(32, 32), environment=None).color.save('out.png')"
DESCRIBE = ("from importlib.metadata import distribution; ours = distribution('kiln-render'); "
            "print(ours.version, *ours.entry_points.names)")
PROJECT = """cmake_minimum_required(VERSION 3.22)
project(game C)
find_package(kiln 0.1 REQUIRED)
add_executable(draw_model ${EXAMPLE})
target_link_libraries(draw_model PRIVATE kiln::kiln)
"""
COMPLETE = '''source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
"$(complete -p "$1" | sed -E 's/.*-F ([^ ]+).*/\\1/')" "$1"; printf '%s\\n' "${COMPREPLY[@]}"'''


def commands(tree):
    listed = tree.run(tree.kiln, "--help").split("Commands:")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+) ", listed, re.M)


def flags(tree, *command):
    listed = tree.run(*command, "--help").split("Examples:")[0]
    return set(re.findall(r"^ {2,6}(?:-., )?(--[\w-]+)", listed, re.M))


def offered(tree, *words):
    script = tree.prefix / "share/bash-completion/completions" / words[0]
    return set(tree.run("bash", "-c", COMPLETE, "bash", script, *words, **tree.with_path).splitlines()) - {""}


def test_the_command_renders(tree):
    tree.run(tree.kiln, "render", "square.ply", "-o", "out.png", "--size=32x32", "--env=none")
    tree.expect_square("out.png")


@pytest.mark.parametrize("compiler", ["cc -std=c11", "c++ -std=c++20 -x c++"])
def test_the_example_builds_with_pkg_config(tree, compiler):
    tree.run("sh", "-c", f"{compiler} -Wall -Werror {tree.example} $(pkg-config --cflags --libs kiln)",
             PKG_CONFIG_PATH=tree.prefix / "lib/pkgconfig")
    tree.run("./a.out", "square.ply", "out.png", LD_LIBRARY_PATH=tree.prefix / "lib")
    tree.expect_square("out.png")


def test_the_imgui_example_builds_from_the_installed_sources(tree):
    sources = tree.prefix / "share/kiln/imgui"
    tree.run("sh", "-c", f"c++ -std=c++17 -Wall -Werror {tree.example.with_name('editor.cpp')} -I{sources} "
                         f"{sources}/*.cpp $(pkg-config --cflags --libs kiln imgui)",
             PKG_CONFIG_PATH=tree.prefix / "lib/pkgconfig")


def test_the_example_builds_with_cmake(tree):
    (tree.folder / "CMakeLists.txt").write_text(PROJECT)
    tree.run("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={tree.prefix}", f"-DEXAMPLE={tree.example}")
    tree.run("cmake", "--build", "build")
    tree.run("build/draw_model", "square.ply", "out.png")
    tree.expect_square("out.png")


def test_python_finds_the_libraries_of_its_own_prefix(tree):
    packages = tree.prefix / "lib/python3/dist-packages"
    said = tree.run(PYTHON, "-Bc", f"{DRAW}; {DESCRIBE}", PYTHONPATH=packages)
    assert said.split() == [tree.run(tree.kiln, "--version").split()[1], "kiln.pytest_plugin"]
    tree.expect_square("out.png")


def test_libraries_are_versioned_and_export_what_the_headers_declare(tree):
    headers = "".join(path.read_text() for path in tree.prefix.glob("include/kiln/*.h"))
    exported = set()
    for name in ("libkiln.so", "libkiln-assets.so"):
        assert f"soname: [{name}.0]" in tree.run("readelf", "-d", tree.prefix / "lib" / name)
        exported |= set(tree.run("nm", "-Dj", "--defined-only", tree.prefix / "lib" / name).split())
    assert exported == set(re.findall(r"^KILN_API[^;(]*\b(kiln_\w+)\(", headers, re.M))


def test_nothing_leads_back_to_where_it_was_built(tree, made):
    for path in (*tree.prefix.glob("bin/*"), *tree.prefix.glob("lib/**/*.so")):
        if path.read_bytes().startswith(b"#!"):
            assert str(made) not in path.read_text() and str(ROOT) not in path.read_text()
            continue
        searched = re.findall(r"R(?:UN)?PATH.*\[(.*)\]", tree.run("readelf", "-d", path))
        assert all(folder.startswith("$ORIGIN") for paths in searched for folder in paths.split(":")), path
    for path in (*tree.prefix.glob("lib/cmake/kiln/*"), *tree.prefix.glob("lib/pkgconfig/*")):
        assert str(made) not in path.read_text() and str(ROOT) not in path.read_text()


def test_every_command_has_a_sound_man_page_with_all_its_flags(packed):
    pages = {"kiln": [packed.kiln], "kilnd": [packed.kilnd],
             **{f"kiln-{name}": [packed.kiln, name] for name in commands(packed)}}
    assert "kiln-render" in pages
    for name, command in pages.items():
        page = packed.run("sh", "-c", 'groff -man -ww -Tascii -P-cbou "$0" 2>&1',
                          packed.prefix / f"share/man/man1/{name}.1")
        options = re.search(r"^OPTIONS\n(.*?)^\S", page, re.M | re.S)[1]
        assert "troff:" not in page
        assert set(re.findall(r"^ {7}(?:-., )?(--[\w-]+)", options, re.M)) == flags(packed, *command)


@pytest.mark.parametrize("line, expected", [
    ("kiln ren", {"render"}),
    ("kiln --connect x tonem", {"tonemap"}),
    ("kiln render --env-r", {"--env-rotation"}),
    ("kiln render --env s", {"studio", "square.ply"}),
    ("kiln render --background = t", {"transparent"}),
    ("kiln render -o squ", set()),  # left to bash, which offers files
    ("kiln render --set geometry.pa", {"geometry.path="}),
    ("kiln set geometry.path =", {"auto", "cpu", "gpu"}),
    ("kiln bench swa", {"swarm"}),
    ("kilnd --smp = ", {"0", "1"}),
])
def test_completion_offers_what_can_come_next(packed, line, expected):
    assert offered(packed, *line.split(" ")) == expected


def test_completion_knows_every_command_and_flag(packed):
    assert offered(packed, "kiln", "") == set(commands(packed))
    assert offered(packed, "kilnd", "--") == flags(packed, packed.kilnd)
    for name in commands(packed):
        assert offered(packed, "kiln", name, "--") == flags(packed, packed.kiln, name)
