"""The Python side of installing and packing.

place PREFIX     prints where under the prefix the package goes
describe FOLDER  writes the package's .dist-info, through which pip and pytest find it
wheel FOLDER     makes the wheel there
addon FOLDER     makes the Blender add-on's zip there, with the package inside it
"""
import contextlib
import shutil
import site
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "client/python/pyproject.toml").read_text(encoding="utf-8"))["project"]


def place(prefix: Path) -> None:
    """Where this Python looks, if it looks under the prefix at all. Else where Debian's would under /usr."""
    searched = [Path(folder).resolve() for folder in (*site.getsitepackages(), site.getusersitepackages())]
    under = [folder.relative_to(prefix) for folder in searched if folder.is_relative_to(prefix / "lib")]
    print(under[0] if under else "lib/python3/dist-packages", end="")


def describe(folder: Path) -> None:
    fields = [("Metadata-Version", "2.1"), ("Name", PROJECT["name"]), ("Version", PROJECT["version"]),
              ("Summary", PROJECT["description"]), ("Requires-Python", PROJECT["requires-python"]),
              *(("Requires-Dist", needed) for needed in PROJECT["dependencies"])]
    folder.mkdir(exist_ok=True)
    (folder / "METADATA").write_text("".join(f"{name}: {value}\n" for name, value in fields))
    with open(folder / "entry_points.txt", "w") as file:
        for group, points in PROJECT["entry-points"].items():
            file.writelines([f"[{group}]\n", *(f"{name} = {target}\n" for name, target in points.items())])


def _copy(source: str, to: Path) -> None:
    shutil.copytree(ROOT / source, to, ignore=shutil.ignore_patterns("__pycache__"))


@contextlib.contextmanager
def _staged(source: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, Path(source).name)
        _copy(source, folder)
        shutil.copy(ROOT / "LICENSE", folder)
        yield folder


def wheel(folder: Path) -> None:
    build = "import sys; from setuptools import build_meta; build_meta.build_wheel(sys.argv[1])"
    with _staged("client/python") as project:
        subprocess.run([sys.executable, "-W", "ignore", "-c", build, folder], cwd=project, check=True,
                       stdout=subprocess.DEVNULL)


def addon(folder: Path) -> None:
    with _staged("client/blender/kiln_blender") as package:
        _copy("client/python/kiln", package / "modules/kiln")
        shutil.make_archive(str(folder / f"kiln_blender-{PROJECT['version']}"), "zip", package.parent,
                            package.name)


if __name__ == "__main__":
    {"place": place, "describe": describe, "wheel": wheel, "addon": addon}[sys.argv[1]](
        Path(sys.argv[2]).resolve())
