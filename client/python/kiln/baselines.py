"""Gates pictures against their baselines, by the rules of `kiln test`, and gives results in its form."""
import base64
import contextlib
import hashlib
import json
import math
import os
import tempfile
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .client import load_warnings, shared
from .errors import Error
from .image import Image, compare, read_image
from .result import Result

Pictures = Result | Mapping[str, ArrayLike] | ArrayLike

NOTES = "notes.json"
MAX_NAME = 200
MAX_PSNR_DB = 200  # JSON has no infinity


@contextlib.contextmanager
def noting_warnings() -> Iterator[list[str]]:
    """Collects the warnings of the models that this thread loads."""
    noted: list[str] = []
    token = load_warnings.set(noted)
    try:
        yield noted
    finally:
        load_warnings.reset(token)


def file_name(name: str) -> str:
    """Writes as %XX whatever could leave the folder or hide in it."""
    safe = urllib.parse.quote(name, safe=" +,=[]()@", errors="surrogateescape")
    safe = "%2E" + safe[1:] if safe.startswith(".") else safe or "%00"
    return safe if len(safe) <= MAX_NAME else safe[:MAX_NAME] + hashlib.sha256(safe.encode()).hexdigest()[:16]


def driver() -> str:
    return "{renderer}, OpenGL {version}".format(**shared().status()["device"])


def _named(pictures: Pictures) -> dict[str, Image]:
    """Normals become colours, as which they are compared."""
    if isinstance(pictures, Result):
        return {f"{index}-{name}" if len(pictures) > 1 else name:
                image.preview() if name == "normals" else image
                for index, view in enumerate(pictures) for name, image in view.images.items()}
    if isinstance(pictures, Mapping):
        return {name: Image(pixels) for name, pixels in pictures.items()}
    return {"picture": Image(pictures)}


def _embedded(pixels: ArrayLike) -> str:
    return base64.b64encode(Image(pixels).preview().encode()).decode()


@dataclass
class Trial:
    """One case: a folder with a file for each picture, and notes of those files and of the driver."""
    name: str
    folder: Path
    update: bool = False
    limits: Mapping[str, Any] = field(default_factory=dict)
    allow_empty: bool = False
    allow_warnings: bool | Sequence[str] = False

    def __post_init__(self) -> None:
        self._blocks: list[str] = []       # problems that no update mends
        self._differences: list[str] = []
        self._shown: list[dict[str, Any]] = []
        self._changed: dict[str, Image] = {}

    def judge(self, pictures: Pictures, warnings: Sequence[str] = ()) -> dict[str, Any]:
        """Returns a line of results.jsonl."""
        images = _named(pictures)
        files = {name: file_name(name) + (".png" if image.dtype == np.uint8 else ".npy")
                 for name, image in images.items()}
        self._block(images, warnings)
        notes = self._read_notes()
        for name in notes.get("pictures", {}).keys() - files:
            self._differences.append(f"{name}: the baseline has it, but the case no longer draws it")
        for name, image in images.items():
            self._judge_picture(name, image, files[name], notes)
        if self.update and not self._blocks and (self._differences or self._changed):
            self._write(files, notes)
            return self._line("updated", [])
        problems = self._blocks + self._differences * (not self.update)
        if self._differences and notes and notes.get("driver") != (now := driver()):
            problems.append(f"the driver differs: the baseline is from {notes.get('driver')}, "
                            f"and this run from {now}")
        return self._line("failed" if problems else "passed", problems)

    def _line(self, status: str, problems: list[str]) -> dict[str, Any]:
        return {"name": self.name, "status": status, "problems": problems, "blocked": bool(self._blocks),
                "pictures": self._shown}

    def _block(self, images: Mapping[str, Image], warnings: Sequence[str]) -> None:
        allowed = [self.allow_warnings] if isinstance(self.allow_warnings, str) else self.allow_warnings
        for warning in warnings:
            if not (allowed if isinstance(allowed, bool) else any(text in warning for text in allowed)):
                self._blocks.append(f"warning: {warning}")
        if not images:
            self._blocks.append("there is no picture")
        elif not self.allow_empty and all((image == image[0, 0]).all() for image in images.values()):
            self._blocks.append("every picture is empty")

    def _read_notes(self) -> dict[str, Any]:
        try:
            notes = json.loads((self.folder / NOTES).read_bytes())
            return {"driver": notes.get("driver"), "pictures": dict(notes["pictures"])}
        except FileNotFoundError:
            self._differences.append(f"there is no baseline in {self.folder}")
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            self._differences.append(f"{self.folder / NOTES} cannot be read: {error!r}")
        return {}

    def _judge_picture(self, name: str, image: Image, file: str, notes: Mapping[str, Any]) -> None:
        shown: dict[str, Any] = {"name": name}
        if notes and notes["pictures"].get(name) != file:
            self._differences.append(f"{name}: the baseline has no such picture")
        elif notes:
            try:
                old = read_image(self.folder / file, "ids")
                if self._passes(name, old, image, shown):
                    return
                shown["old"] = _embedded(old[..., 0] if image.ndim == 2 and old.ndim == 3 else old)
            except Error as error:
                (self._differences if isinstance(error, OSError) else self._blocks).append(f"{name}: {error}")
        self._changed[file] = image
        self._shown.append({**shown, "new": _embedded(image)})

    def _passes(self, name: str, old: Image, image: Image, shown: dict[str, Any]) -> bool:
        """An update keeps only what is exactly the same, so that small changes cannot add up."""
        if old.shape[:2] != image.shape[:2] or old.dtype != image.dtype:
            self._differences.append(f"{name}: it was {old.shape[1]}x{old.shape[0]} of {old.dtype}, "
                                     f"and is now {image.shape[1]}x{image.shape[0]} of {image.dtype}")
            return False
        limits = {"flags": "color" if image.ndim == 3 else None, **self.limits}
        difference = compare(old, image, **limits)
        if difference.psnr == math.inf if self.update else difference:
            return True
        self._differences.append(f"{name}: {difference.reason}")
        shown.update(difference.as_dict(), psnr=min(difference.psnr, MAX_PSNR_DB),
                     heat_map=_embedded(difference.heat_map))
        return False

    def _write(self, files: Mapping[str, str], old_notes: Mapping[str, Any]) -> None:
        """Every file is made before the first is renamed into place, so none is ever half written."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=self.folder) as scratch:
            for file, image in self._changed.items():
                image.save(Path(scratch, file))
            notes = json.dumps({"driver": driver(), "pictures": files}, indent=1)
            Path(scratch, NOTES).write_text(notes + "\n")
            for file in (*self._changed, NOTES):
                os.replace(Path(scratch, file), self.folder / file)
        for path in list(self.folder.iterdir()):
            if path.name in old_notes.get("pictures", {}).values() and path.name not in files.values():
                path.unlink()
