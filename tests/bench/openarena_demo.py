"""OpenArena's timedemo on Kiln, beside ioquake3's own renderers. It starts an X server of its own.

    openarena_demo.py looks [--keep FOLDER]   the PSNR of frames against opengl1's
    openarena_demo.py speed                   frames a second, as a table
    openarena_demo.py maps                    every map with bots: refused frames, and late compiles
"""
import argparse
import contextlib
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Iterator

import numpy as np
from PIL import Image

from openarena import DEMO, FILES, OpenArena, psnr, totals
from processes import ROOT

DEMO_FRAMES = 3390


@contextlib.contextmanager
def display(width: int, height: int) -> Iterator[dict[str, str]]:
    command = f"Xvfb -displayfd 1 -screen 0 {width}x{height}x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield dict(os.environ, DISPLAY=":" + server.stdout.readline().strip())
        finally:
            server.terminate()


class Bench:
    def __init__(self, flags: argparse.Namespace, folder: Path, environment: dict[str, str]) -> None:
        self.flags, self.folder, self.environment = flags, folder, environment
        self.runs = 0

    def game(self, renderer: str, variables: dict[str, str] | None = None, **cvars: object) -> OpenArena:
        self.runs += 1
        width, height = self.flags.size
        return OpenArena(self.flags.build, self.folder / str(self.runs), renderer,
                         {**self.environment, **(variables or {})}, r_customwidth=width,
                         r_customheight=height, **cvars)

    def looks(self) -> bool:
        numbers = range(self.flags.step, (self.flags.frames or DEMO_FRAMES) + 1, self.flags.step)
        shots = [line for n in numbers for line in (f"wait {2 * self.flags.step}", f"screenshot {n}")]
        frames = {}
        for renderer in ("opengl1", "kiln", "opengl2"):
            game = self.game(renderer, timedemo=1, r_hdr=0, r_postProcess=0)
            game.run(f"demo {DEMO}", then=[*shots, "wait 4", "quit"], timeout_s=1200)
            frames[renderer] = [game.screenshot(str(n)) for n in numbers]
        scores = {renderer: [psnr(*pair) for pair in zip(frames["opengl1"], frames[renderer])]
                  for renderer in ("kiln", "opengl2")}
        for renderer, all_db in scores.items():
            print(f"{renderer}: median {statistics.median(all_db):.1f} dB, least {min(all_db):.1f} dB "
                  f"at frame {numbers[int(np.argmin(all_db))]}, of {len(all_db)} frames")
        for i, number in enumerate(numbers if self.flags.keep else ()):
            self.flags.keep.mkdir(parents=True, exist_ok=True)
            row = np.hstack([pictures[i] for pictures in frames.values()])
            Image.fromarray(row).save(self.flags.keep / f"{scores['kiln'][i]:.1f}dB-{number}.png")
        ours, theirs = scores.values()
        return statistics.median(ours) >= statistics.median(theirs) and min(ours) >= 24

    def frame_rate(self, game: OpenArena, frames: int) -> float:
        """Between two lines that the game prints, so loading and the first frames do not count."""
        stamps: list[float] = []
        laps = ["wait 20", "echo lap", f"wait {2 * frames}", "echo lap", "wait 8", "quit"]
        with game.start(f"demo {DEMO}", then=laps) as process:
            while process.poll() is None:
                if "ERROR" in game.said():  # it would wait in the menu for ever
                    process.kill()
                if len(re.findall(r"^lap\b", game.said(), re.MULTILINE)) > len(stamps):
                    stamps.append(time.perf_counter())
                time.sleep(0.02)
        return frames / (stamps[1] - stamps[0]) if len(stamps) == 2 else float("nan")

    def speed(self) -> bool:
        idle = {"GALLIUM_NOOP": "1"}
        rows = [("opengl1", 0, 0), ("kiln", 0, 0), ("kiln", 0, 1),
                ("opengl2", 1, 0), ("kiln", 1, 0), ("kiln", 1, 1)]
        frames = self.flags.frames or 150
        drawn: dict[tuple[str, int, int], list[float]] = {row: [] for row in rows}
        undrawn: dict[tuple[str, int, int], list[float]] = {row: [] for row in rows}
        for row in rows * self.flags.runs:
            renderer, hdr, smp = row
            cvars = dict(timedemo=1, r_hdr=hdr, r_smp=smp)
            drawn[row].append(self.frame_rate(self.game(renderer, None, **cvars), frames))
            if renderer != "opengl2":  # which crashes on the no-op driver
                game = self.game(renderer, idle, **cvars, **{"kiln.geometry.path": "gpu"})
                undrawn[row].append(self.frame_rate(game, 4 * frames))
        print("| Renderer | `r_hdr` | `r_smp` | llvmpipe | `GALLIUM_NOOP=1` |\n" + "| --- " * 5 + "|")
        for row in rows:
            no_op = f"{statistics.median(undrawn[row]):.0f}" if undrawn[row] else "not run"
            print("|", *(f"{cell} |" for cell in (*row, f"{statistics.median(drawn[row]):.1f}", no_op)))
        return True

    def maps(self) -> bool:
        files = {name for archive in FILES.glob("*.pk3") for name in zipfile.ZipFile(archive).namelist()}
        names = self.flags.only or sorted(Path(name).stem for name in files if name.endswith(".bsp"))
        game = self.game("kiln", bot_minplayers=0, fixedtime=50, sv_pure=0, cg_deferPlayers=0)
        play = ["addbot sarge 5", "addbot grism 5", "give all", "god", "+forward", "+left", "+attack"]
        play += [line for weapon in range(2, 10) for line in (f"weapon {weapon}", "wait 24")]
        for i, name in enumerate(names):
            game.script(f"play{i}", [*play, "-forward", "-left", "-attack", "gfxinfo", f"exec map{i + 1}"])
            game.script(f"map{i}", [f'set activeAction "exec play{i}"', f"devmap {name}"])
        game.script(f"map{len(names)}", ["quit"])
        results = totals(game.run("exec map0", timeout_s=7200))
        for name, (frames, refused, compiled) in zip(names, results):
            print(f"{name}: {frames} frames, {refused} refused, {compiled} programs compiled in play")
        return len(results) == len(names) and not any(refused or compiled for _, refused, compiled in results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("looks", "speed", "maps"))
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--size", type=lambda text: tuple(map(int, text.split("x"))), help="such as 640x360")
    parser.add_argument("--frames", type=int, help="how many of the demo's frames to play")
    parser.add_argument("--runs", type=int, default=3, help="for speed: take the median of this many")
    parser.add_argument("--step", type=int, default=50, help="compare one frame in this many")
    parser.add_argument("--keep", type=Path, help="save opengl1's, Kiln's and opengl2's frames here")
    parser.add_argument("--only", nargs="+", metavar="MAP")
    flags = parser.parse_args()
    flags.size = flags.size or {"looks": (640, 360), "speed": (1280, 720), "maps": (160, 120)}[flags.what]
    with tempfile.TemporaryDirectory() as folder, display(*flags.size) as environment:
        return 0 if getattr(Bench(flags, Path(folder), environment), flags.what)() else 1


if __name__ == "__main__":
    sys.exit(main())
