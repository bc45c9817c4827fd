"""bundle.py FOLDER: builds the wheel with all that it needs inside, and the Blender add-on's zip around that.

`make`, beside this file, runs it with its tools on the PATH.
"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import licences
import symbols

ROOT = Path(__file__).resolve().parents[2]
# These must be the ones that the system's driver was built with.
DRIVER_LIBRARIES = ("libEGL.so*", "libGL.so*", "libGLX.so*", "libOpenGL.so*", "libGLdispatch.so*", "libX*",
                    "libxcb*", "libwayland*")


def run_module(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *words], check=True)


def only(folder: Path, pattern: str = "*") -> Path:
    path, = folder.glob(pattern)
    return path


def compile_wheel(folder: Path) -> Path:
    run_module("pip", "wheel", "--verbose", "--no-deps", "--no-build-isolation", "--wheel-dir", folder,
               f"-Cbuild-dir={ROOT / 'build-wheel'}", "-Ccmake.define.KILN_BUNDLE=ON",
               f"-Ccmake.define.KILN_SYMBOL_PREFIX={symbols.PREFIX}", ROOT)
    return only(folder)


def repair(wheel: Path, folder: Path) -> Path:
    """Copies in the libraries that are linked, and tags the wheel with the oldest glibc that it runs on."""
    run_module("auditwheel", "repair", "--zip-compression-level=0", "--wheel-dir", folder, wheel,
               *(f"--exclude={pattern}" for pattern in DRIVER_LIBRARIES))
    return only(folder)


def unpack(wheel: Path, folder: Path) -> Path:
    run_module("wheel", "unpack", "--dest", folder, wheel)
    return only(folder)


def link_bundled_glib(contents: Path) -> None:
    glib, harfbuzz = only(contents, "kiln/lib/libglib*"), only(contents, "*.libs/libharfbuzz*")
    subprocess.run(["patchelf", "--replace-needed", "libglib-2.0.so.0", glib.name, harfbuzz], check=True)


def pack_addon(contents: Path, folder: Path, dist: Path) -> None:
    version = contents.name.rpartition("-")[2]
    addon = folder / "kiln_blender"
    shutil.copytree(ROOT / "client/blender/kiln_blender", addon, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(contents, addon / "modules")
    shutil.copy(ROOT / "LICENSE", addon)
    # Blender reads bl_info without running the file, so the version must be written out.
    entry = addon / "__init__.py"
    numbers = tuple(map(int, version.split(".")))
    entry.write_text(entry.read_text().replace("bl_info = {\n", f'bl_info = {{\n    "version": {numbers},\n'))
    shutil.make_archive(str(dist / f"kiln_blender-{version}"), "zip", folder)


def main(scratch: Path, dist: Path) -> None:
    wheel = repair(compile_wheel(scratch / "compiled"), scratch / "repaired")
    contents = unpack(wheel, scratch / "unpacked")
    link_bundled_glib(contents)
    bundled = [*contents.glob("*.libs/*"), *contents.glob("kiln/lib/*-kiln.so*")]
    symbols.rename(bundled, own=[*contents.glob("kiln/bin/*"), *contents.glob("kiln/lib/libkiln*")])
    licences.collect([*bundled, *contents.rglob("*.ttf")], only(contents, "*.dist-info") / "licenses")
    dist.mkdir(parents=True, exist_ok=True)
    run_module("wheel", "pack", "--dest-dir", dist, contents)
    pack_addon(contents, scratch / "addon", dist)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), Path(sys.argv[1]).resolve())
