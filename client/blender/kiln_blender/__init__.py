"""Kiln as a render engine for Blender. docs/blender.md is its manual."""
import importlib
import os
import sys
from pathlib import Path

bl_info = {
    "name": "Kiln",
    "description": "Renders through the Kiln render server, and publishes the scene to its stages",
    "blender": (3, 4, 0),
    "location": "Render Properties > Render Engine",
    "category": "Render",
}

PARTS = ("engine", "publish", "panels")

# The package `kiln` is inside the add-on's zip, and beside it in a checkout.
_here = Path(__file__).resolve().parent
sys.path[:0] = [str(folder) for folder in (_here / "modules", _here.parents[1] / "python")
                if (folder / "kiln").is_dir()]


def register() -> None:
    # Blender unpacks a zip without its files' modes.
    for program in _here.glob("modules/kiln/bin/*"):
        if not os.access(program, os.X_OK):
            program.chmod(0o755)
    for part in PARTS:
        importlib.import_module(f"{__name__}.{part}").register()


def unregister() -> None:
    for part in reversed(PARTS):
        importlib.import_module(f"{__name__}.{part}").unregister()
