"""Gives the symbols of the bundled libraries names of their own.

The loader looks for a symbol in the program's libraries first, whatever file was linked. In Blender, the
wheel's libtiff would otherwise call into the middle of Blender's. In kilnd, the driver would call ours.
"""
import re
import subprocess
import tempfile
from pathlib import Path

PREFIX = "kiln_bundled_"


def exported(library: Path | str) -> set[str]:
    listed = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return set(re.findall(r"^\w+ [^A] ([^@\n]+)", listed, re.M))  # A marks the name of a version


def system_libraries(binaries: list[Path]) -> set[str]:
    """Those that the binaries link directly."""
    needed = {name for binary in binaries
              for name in subprocess.check_output(["patchelf", "--print-needed", binary], text=True).split()}
    needed -= {binary.name for binary in binaries}
    return {subprocess.check_output(["cc", f"-print-file-name={name}"], text=True).strip() for name in needed}


def rename(bundled: list[Path], own: list[Path]) -> None:
    binaries = bundled + own
    # A few are the C or C++ runtime's too, and must go on meaning those.
    names = set().union(*map(exported, bundled)).difference(*map(exported, system_libraries(binaries)))
    with tempfile.NamedTemporaryFile("w") as table:
        table.writelines(f"{name} {PREFIX}{name}\n" for name in names)
        table.flush()
        subprocess.run(["patchelf", "--rename-dynamic-symbols", table.name, *binaries], check=True)
