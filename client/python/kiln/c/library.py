"""Finds the shared libraries and the `kiln` command: in $KILN_BUILD, else in the checkout's build folder,
else where the system looks."""
import ctypes
import functools
import os
from pathlib import Path
from typing import Any

from ..errors import FileError

LIBRARIES = ("libkiln.so.0", "libkiln-assets.so.0")


def locate(folder: str, name: str) -> str:
    named = os.environ.get("KILN_BUILD")
    path = Path(named or Path(__file__).resolve().parent / "../../../../build", folder, name).resolve()
    return str(path) if named or path.exists() else name


@functools.cache
def _load(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(locate("lib", name))
    except OSError as error:
        raise FileError(f"{error}; run `./run build` in Kiln's checkout, or set KILN_BUILD to the folder "
                        "that it made") from None


@functools.cache
def symbol(name: str, returns: Any = None, *takes: Any) -> Any:
    """A C function, which releases the GIL while it runs. A library is loaded when it is first needed."""
    for library in map(_load, LIBRARIES):
        if hasattr(library, name):
            return ctypes.CFUNCTYPE(returns, *takes)((name, library))
    raise FileError(f"{locate('lib', LIBRARIES[0])} has no {name}; it is older than this package")
