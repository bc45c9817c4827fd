"""What a driver is given, and what it gives back."""
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, NamedTuple

from processes import ROOT, Cost

NO_SHADER_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true"}


@dataclass
class Job:
    """One program's part in one workload. It is run several times."""
    workload: str
    build: Path
    model: Path
    corpus: Path
    folder: Path  # its own: empty at first, and kept between runs
    image: Path  # where to leave a PNG of what it drew
    display: str  # an X server's, for the programs that need one

    def on_screen(self) -> dict[str, str]:
        return os.environ | {"DISPLAY": self.display}

    def python_variables(self) -> dict[str, str]:
        """For a script of ours that uses Kiln's Python package."""
        folders = os.pathsep.join(str(ROOT / folder) for folder in ("tests/bench", "client/python"))
        return os.environ | {"KILN_BUILD": str(self.build), "PYTHONPATH": folders}

    def keep_one_of(self, pictures: Iterable[Path]) -> None:
        """The model's if it is among them, else the first."""
        shutil.copy(min(pictures, key=lambda path: (self.model.stem not in str(path), path)), self.image)


class Driver(NamedTuple):
    program: str
    run: Callable[[Job], Cost]  # once, in a fresh process
    variant: str = ""  # where a program has several ways

    @property
    def name(self) -> str:
        return f"{self.program} {self.variant}".strip()
