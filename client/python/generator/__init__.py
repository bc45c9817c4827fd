"""Derives the package's low layer, kiln.c, from the public headers. `python3 -m generator` writes it."""
from pathlib import Path

from . import functions, headers, structs
from .naming import Tables

ROOT = Path(__file__).resolve().parents[3]
HEADERS = [path for part in ("protocol", "client") for path in sorted(ROOT.glob(f"{part}/include/**/*.h"))]


def generate() -> dict[Path, str]:
    api = headers.read(HEADERS)
    tables = Tables(api)
    folder = ROOT / "client/python/kiln/c"
    return {folder / "structs.py": structs.source(api, tables),
            folder / "functions.py": functions.source(api, tables)}
