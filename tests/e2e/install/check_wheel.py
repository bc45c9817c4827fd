"""The wheel, and `pip install` from the repository."""
import platform
import re
import shutil
import signal
import zipfile

import pytest
from check_tree import DRAW
from checkout import ROOT, output_of
from installing import PYTHON, sources

# The C and C++ runtimes, the GL driver with zlib and expat, which it needs itself, and X.
OF_THE_SYSTEM = r"(ld-linux.*|lib(c|m|dl|pthread|resolv|gcc_s|stdc\+\+|EGL|GL|z|expat|X11|xcb))\.so\.\d"
UBUNTU_22_04 = {"GLIBC": (2, 35), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0),
                "ZLIB": (1, 2, 9)}
CALLED_BY_THE_WHEEL = ("TIFFReadDirectory", "zip_source_free", "zmq_ctx_new", "FcPatternCreate",
                       "FT_Add_Module")
A_TEST = """import kiln
def test_square(kiln_baseline):
    kiln_baseline(kiln.render("square.ply", size=(32, 32), environment=None))
"""


@pytest.fixture(scope="module")
def wheel(made):
    path, = made.glob("dist/kiln_render-*.whl")
    return path


@pytest.fixture(scope="module")
def contents(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("contents")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def binaries(contents):
    """What readelf says of each."""
    return {path.name: output_of("readelf", "--wide", "--dynamic", "--version-info", path)
            for path in contents.rglob("*") if path.is_file() and path.read_bytes().startswith(b"\x7fELF")}


@pytest.fixture(scope="module", params=["system's Python", "conda's Python 3.10"])
def environment(wheel, request, tmp_path_factory):
    """The bin/ of one where the wheel is installed."""
    folder = tmp_path_factory.mktemp("python") / "env"
    if request.param == "system's Python":
        output_of(PYTHON, "-m", "venv", "--system-site-packages", folder)
    elif shutil.which("micromamba"):
        output_of("micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge",
                  "python=3.10", "pip", "numpy", "pytest")
    else:
        pytest.skip("Python 3.10 comes from conda-forge, and micromamba is missing")
    output_of(folder / "bin/pip", "install", "--no-index", wheel)
    return folder / "bin"


def test_it_has_the_whole_package_and_the_products_version(wheel, packed):
    assert sources(ROOT / "client/python/kiln") <= set(zipfile.ZipFile(wheel).namelist())
    assert wheel.name.split("-")[1] == packed.run(packed.kiln, "--version").split()[1]


def test_it_renders_and_runs_a_suite_beside_other_copies_of_its_libraries(environment, packed):
    """Blender, for one, has loaded a libtiff of another version."""
    traps = (f"void {name}(void) {{ __builtin_trap(); }}\n" for name in CALLED_BY_THE_WHEEL)
    (packed.folder / "other.c").write_text("".join(traps))
    packed.run("cc", "-shared", "other.c", "-o", "other.so")
    packed.run(environment / "python", "-I", ROOT / "tests/support/wheel_user.py",
               PATH=environment, HOME=packed.folder, LD_PRELOAD=packed.folder / "other.so")


def test_pytest_finds_the_plugin(environment, packed):
    (packed.folder / "test_square.py").write_text(A_TEST)
    for flags in (["--kiln-update"], []):
        assert "1 passed" in packed.run(environment / "python", "-m", "pytest", *flags, HOME=packed.folder)


def test_the_commands_ignore_no_signal_that_python_does(environment, packed):
    said = packed.run("sh", "-c", "kiln record -o out.kiln cat /proc/self/status || true",
                      PATH=f"{environment}:/usr/bin")
    ignored = int(re.search(r"SigIgn:\s*(\w+)", said)[1], 16)
    assert not ignored >> (signal.SIGXFSZ - 1) & 1


def test_the_daemon_is_a_command_too(environment, packed):
    assert packed.run(environment / "kilnd", "--version") == packed.run(packed.kilnd, "--version")


def test_it_needs_only_the_driver_and_x(binaries):
    needed = {name for said in binaries.values() for name in re.findall(r"NEEDED.*\[(.*)\]", said)}
    assert [name for name in needed - binaries.keys() if not re.fullmatch(OF_THE_SYSTEM, name)] == []


def test_no_bundled_library_can_stand_in_for_the_systems(binaries):
    """The loader gives a library that is already loaded to whoever next asks for its name."""
    for name, said in binaries.items():
        assert re.findall(r"SONAME.*\[(.*)\]", said) == ([name] if ".so" in name else [])
        assert re.search(r"kiln|-[0-9a-f]{8}\.", name)
        for folders in re.findall(r"R(?:UN)?PATH.*\[(.*)\]", said):
            assert all(folder.startswith("$ORIGIN") for folder in folders.split(":")), name


@pytest.mark.skipif(platform.libc_ver()[1] > "2.36", reason="a wheel that is built here needs a later glibc")
def test_every_symbol_is_in_ubuntu_22_04(wheel, binaries):
    assert "manylinux_2_35" in wheel.name
    versions = {(name, family, tuple(version.split("."))) for name, said in binaries.items()
                for family, version in re.findall(r"Name: ([A-Z]+)_(\S+) +Flags: \S+ +Version", said)
                if family in UBUNTU_22_04}
    assert ("kilnd", "GLIBC", ("2", "34")) in versions
    for name, family, version in versions:
        assert tuple(map(int, version)) <= UBUNTU_22_04[family], name


def test_everything_bundled_has_its_licence(contents, binaries):
    folder, = contents.glob("*.dist-info/licenses")
    packages = dict(re.findall(r"^(\S+) +(\S+) +\S+=\S+$", (folder / "BUNDLED.txt").read_text(), re.M))
    fonts = {path.name for path in contents.rglob("*.ttf")}
    others = {name for name in binaries if not name.startswith(("kiln", "libkiln"))}
    assert fonts and fonts | others | {"libdraco.a"} <= packages.keys()
    for package in packages.values():
        terms = (folder / "bundled" / package).read_text()
        for cited in re.findall(r"/usr/share/(common-licenses/[A-Z][\w.-]*\w)", terms):
            assert (folder / cited).exists(), package


def test_pip_installs_from_the_repository(made, packed):
    packed.run(PYTHON, "-c", DRAW, PYTHONPATH=made / "from-git")
    packed.expect_square("out.png")


def test_without_its_libraries_the_package_says_what_to_install(contents, packed):
    attempt = "import kiln\ntry: kiln.connect()\nexcept kiln.Error as error: print(error)"
    assert "install Kiln's wheel" in packed.run(PYTHON, "-Bc", attempt, PYTHONPATH=contents,
                                                KILN_BUILD="nowhere")
