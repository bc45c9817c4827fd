"""Runs Debian's OpenArena with no network and no sound, in a home folder and on a daemon of its own.

    game = OpenArena(build, folder, "kiln", r_hdr=1)
    log = game.run("map oa_dm1", then=["wait 20", "screenshot hall", "quit"])
    game.screenshot("hall")
"""
import os
import re
import subprocess
from pathlib import Path
from typing import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

FILES = Path("/usr/share/games/openarena/baseoa")
DEMO = "demo088-test1"

# The last two hide what follows the real clock.
QUIET = dict(r_fullscreen=0, r_mode=-1, r_customwidth=320, r_customheight=240, in_nograb=1, com_introplayed=1,
             com_maxfps=0, com_maxfpsUnfocused=0, sv_master1="", con_notifytime=-1, cg_lagometer=0)


def is_installed() -> bool:
    return FILES.is_dir() and Path("/usr/games/openarena").exists()


def psnr(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> float:
    return float(10 * np.log10(255 ** 2 / max(np.mean((a.astype(float) - b) ** 2), 1e-6)))


def totals(log: str) -> list[tuple[int, ...]]:
    """For each `gfxinfo`: the frames, the refused frames, and the programs that frames waited for."""
    found = re.findall(r"(\d+) frames, (\d+) refused, (\d+) programs compiled in play", log)
    return [tuple(map(int, numbers)) for numbers in found]


class OpenArena:
    def __init__(self, build: Path, home: Path, renderer: str = "kiln",
                 environment: Mapping[str, str] = os.environ, **cvars: object) -> None:
        self.build, self.home, self.renderer = build, home, renderer
        self.cvars = {**QUIET, **cvars}
        self.folder = home / "baseoa"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = home / "log.txt"
        self.environment = {name: value for name, value in environment.items() if name != "KILN_ENDPOINT"}
        self.environment["XDG_RUNTIME_DIR"] = str(home)
        home.chmod(0o700)

    def script(self, name: str, lines: Sequence[str]) -> None:
        (self.folder / f"{name}.cfg").write_text("".join(line + "\n" for line in lines))

    def start(self, *commands: str, then: Sequence[str] = ()) -> subprocess.Popen[bytes]:
        """`then` runs once a level has loaded. There, `wait 2` lasts one frame."""
        self.script("autoexec", [f'set {name} "{value}"' for name, value in self.cvars.items()])
        self.script("start", ['set activeAction "exec then"', *commands])
        self.script("then", then)
        early = dict(fs_homepath=self.home, net_enabled=0, s_initsound=0, com_hunkMegs=256,
                     cl_renderer=self.renderer, com_pipefile=self.cvars.get("com_pipefile", ""))
        words = [word for name, value in early.items() for word in ("+set", name, str(value))]
        with self.log.open("wb") as log:
            return subprocess.Popen([self.build / "bin/kiln-openarena", *words, "+exec", "start"],
                                    env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def said(self) -> str:
        return self.log.read_text(errors="replace")

    def run(self, *commands: str, then: Sequence[str] = (), timeout_s: float = 300) -> str:
        """Returns what it printed. The engine would fall back to another renderer, so that is checked."""
        with self.start(*commands, then=then) as process:
            try:
                code = process.wait(timeout_s)
            finally:
                process.kill()
        said = self.said()
        if code or ("draws through" in said) != (self.renderer == "kiln"):
            raise RuntimeError(f"{self.renderer} did not run to its end (exit code {code}):\n{said[-3000:]}")
        return said

    def screenshot(self, name: str, extension: str = "tga") -> NDArray[np.uint8]:
        with Image.open(self.folder / f"screenshots/{name}.{extension}") as image:
            return np.array(image.convert("RGB"))
