"""Finds the shared libraries and the `kiln` command. In order: $KILN_BUILD, this package if it is the
wheel's, the checkout's build folder, the prefix that the package is installed in, that of the kilnd on the
PATH, and where the system looks."""
import ctypes
import functools
import os
import shutil
from pathlib import Path
from typing import Any, Iterator

from ..errors import FileError

LIBRARIES = ("libkiln.so.0", "libkiln-assets.so.0")


def _prefixes() -> Iterator[Path]:
    package = Path(__file__).resolve().parents[1]
    yield package
    if package.match("client/python/kiln"):
        yield package.parents[2] / "build"
    if package.match("lib/python*/*-packages/kiln"):
        yield package.parents[3]
    if daemon := shutil.which("kilnd"):
        yield Path(daemon).resolve().parents[1]


def locate(folder: str, name: str) -> str:
    if named := os.environ.get("KILN_BUILD"):
        return str(Path(named, folder, name).resolve())
    return next((str(prefix / folder / name) for prefix in _prefixes()
                 if os.path.exists(prefix / "lib" / LIBRARIES[0])), name)


@functools.cache
def _load(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(locate("lib", name))
    except OSError as error:
        raise FileError(f"{error}; install Kiln's wheel or .deb, or run `./run build` in its checkout and "
                        "set KILN_BUILD to the folder that it made") from None


@functools.cache
def symbol(name: str, returns: Any = None, *takes: Any) -> Any:
    """A C function, which releases the GIL while it runs. A library is loaded when it is first needed."""
    for library in map(_load, LIBRARIES):
        if hasattr(library, name):
            return ctypes.CFUNCTYPE(returns, *takes)((name, library))
    raise FileError(f"{locate('lib', LIBRARIES[0])} has no {name}; it is older than this package")
