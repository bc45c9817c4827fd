"""Gates pictures against their baselines, with the judge that `kiln test` has."""
import contextlib
import hashlib
import json
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterable, Iterator, Mapping, Sequence

from numpy.typing import ArrayLike

from .asset import Witness, witness
from .c import functions as c
from .c.objects import Pointer
from .c.structs import BaselineDesc, Picture
from .client import shared
from .errors import Error
from .image import Image, compare_desc
from .result import Result

Pictures = Result | Mapping[str, ArrayLike] | ArrayLike

MAX_NAME = 200


@contextlib.contextmanager
def witnessing(folders: Iterable[Path] = ()) -> Iterator[Witness]:
    """Watches what this thread draws, to be compared with the baselines in these folders."""
    token = witness.set(Witness(any(map(_is_outdated, folders))))
    try:
        yield witness.get()
    finally:
        witness.reset(token)


def _is_outdated(folder: Path) -> bool:
    with contextlib.closing(c.baseline_open(BaselineDesc(name="", folder=folder))) as baseline:
        return c.baseline_is_outdated(baseline)


def file_name(name: str) -> str:
    """Of a test's or a job's folder. Writes as %XX whatever could leave the one above, or hide in it."""
    safe = urllib.parse.quote(name, safe=" +,=[]()@", errors="surrogateescape")
    safe = "%2E" + safe[1:] if safe.startswith(".") else safe or "%00"
    return safe if len(safe) <= MAX_NAME else safe[:MAX_NAME] + hashlib.sha256(safe.encode()).hexdigest()[:16]


def _named(pictures: Pictures) -> dict[str, Image]:
    """Normals become colours, as which they are compared."""
    if isinstance(pictures, Result):
        return {f"{index}-{name}" if len(pictures) > 1 else name:
                image.preview() if name == "normals" else image
                for index, view in enumerate(pictures) for name, image in view.images.items()}
    if isinstance(pictures, Mapping):
        return {name: Image(pixels) for name, pixels in pictures.items()}
    return {"picture": Image(pictures)}


@dataclass
class Gate:
    """One case, and the folder of its baseline."""
    name: str
    folder: Path
    update: bool = False
    limits: Mapping[str, Any] = field(default_factory=dict)
    allow_empty: bool = False
    allow_warnings: bool | Sequence[str] = False
    structure: bool = True

    def judge(self, pictures: Pictures, seen: Witness) -> dict[str, Any]:
        """Returns a line of results.jsonl."""
        images, limits = _named(pictures), compare_desc(self.limits)
        with contextlib.closing(self._open()) as baseline:
            for warning in seen.warnings:
                c.baseline_warn(baseline, warning)
            for index, structure in enumerate(dict.fromkeys(seen.structures if self.structure else ())):
                c.baseline_add_structure(baseline, f"model {index + 1}" if index else "", structure)
            for name, image in images.items():
                try:
                    c.baseline_add_picture(baseline, Picture(name=name, image=image, limits=limits))
                except Error as error:
                    c.baseline_block(baseline, str(error))
            return dict(json.loads(c.baseline_conclude(baseline)))

    def _open(self) -> Pointer:
        allowed = self.allow_warnings
        flags = {"update": self.update, "allow_empty": self.allow_empty, "allow_warnings": allowed is True}
        return c.baseline_open(BaselineDesc(
            name=self.name, folder=self.folder, flags=[flag for flag, is_set in flags.items() if is_set],
            driver="{renderer}, OpenGL {version}".format(**shared().status()["device"]),
            allowed_warnings=None if isinstance(allowed, bool) else allowed))
