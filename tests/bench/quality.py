"""What `good` and `best` cost beside `fast`, and beside Cycles. Run it with client/python on PYTHONPATH, and
with KILN_BUILD to choose a build.

Noise is the RMS difference from the same renderer's converged picture, in levels of 255, over white. Kiln's
converged picture has 128 passes. Cycles' noise and time are worked out from two short renders, taking noise
to fall as 1 / sqrt(samples) and time to rise in a straight line. Cycles has no denoiser here.
"""
import argparse
import math
import os
import statistics
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import kiln
import processes
from drivers import report
from kiln.c.library import locate

CYCLES = processes.ROOT / "tests/compat/cycles"
HELMET = "gltf/DamagedHelmet/DamagedHelmet.glb"
SUNNY, STUDIO = "hdr/noon_grass_1k.hdr", "fidelity/environments/lightroom_14b.hdr"
EYE, FOV_DEG = ("2.5", "1.5", "4.5"), "30"
WARM_UP_FRAMES, CONVERGED_PASSES, CYCLES_SAMPLES = 10, 128, (4, 16)


def frame_ms(model: Path, panorama: Path, file_camera: str | None, args: argparse.Namespace) -> list[float]:
    """The mean of `fast` and of `good`, drawn in turn as the camera moves sideways at 30 cm a second."""
    with kiln.connect(flags="private") as client, kiln.Scene(model) as scene:
        camera = scene.aim(width=args.size[0], height=args.size[1], file_camera=file_camera).as_dict()
        environment = client.load_environment(panorama)
        scene.upload(client)
        views = [kiln.View(client.target(*args.size).set({"quality": quality}), environment=environment,
                           background="environment", outputs="color", **camera)
                 for quality in ("fast", "good")]
        times: list[list[float]] = [[] for _ in views]
        for step in range(WARM_UP_FRAMES + args.frames):
            for view, taken in zip(views, times):
                view.camera[:3, 3] -= 0.005 * view.camera[:3, 0]
                start = time.perf_counter()
                with client.frame(step / 60) as frame:
                    scene.add_to(frame, view)
                    frame.add(view)
                    frame.render().check()
                taken.append(1e3 * (time.perf_counter() - start))
    return [statistics.mean(taken[WARM_UP_FRAMES:]) for taken in times]


def row(name: str, base: float, other: float) -> list[str]:
    return [name, report.number(base), report.number(other), f"{other / base:.2f}×"]


def frames(args: argparse.Namespace, folder: Path) -> str:
    processes.run([sys.executable, CYCLES / "daylight.py", args.corpus, folder])
    scenes = {"helmet": (args.corpus / HELMET, args.corpus / SUNNY, None),
              "room": (folder / "room.glb", folder / "room.hdr", "0"),
              "chair": (folder / "chair.glb", args.corpus / SUNNY, "0")}
    return report.markdown(["A warm frame", "`fast` ms", "`good` ms", "Ratio"],
                           *(row(name, *frame_ms(*scene, args)) for name, scene in scenes.items()))


def helmet_command(args: argparse.Namespace, output: Path, *flags: str) -> processes.Command:
    return [locate("bin", "kiln"), "--private", "render", args.corpus / HELMET, "-o", output,
            "--size={}x{}".format(*args.size), *flags]


def typical_ms(command: processes.Command, runs: int) -> float:
    return processes.typical(partial(processes.run, command), runs).ms


def still(args: argparse.Namespace, folder: Path) -> str:
    commands = (helmet_command(args, folder / "default.png"),
                helmet_command(args, folder / "best.png", "--quality=best", "--ground"))
    return report.markdown(["The whole command", "Default ms", "`best` on the ground ms", "Ratio"],
                           row("helmet", *(typical_ms(command, args.runs) for command in commands)))


def on_white(path: Path) -> NDArray[np.float64]:
    image = Image.open(path).convert("RGBA")
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image), float)[..., :3]


def rms_difference(a: Path, b: Path) -> float:
    return math.sqrt(np.mean((on_white(a) - on_white(b)) ** 2))


def kiln_ms_and_noise(args: argparse.Namespace, folder: Path) -> tuple[float, float]:
    flags = ["--quality=best", "--ground", f"--env={args.corpus / STUDIO}", "--background=transparent",
             "--camera=" + ",".join(EYE), "--look-at=0,0,0", f"--fov={FOV_DEG}",
             "--set=tone.operator=linear", "--set=bloom.strength=0"]
    picture, converged = folder / "kiln.png", folder / "kiln-converged.png"
    processes.run(helmet_command(args, converged, *flags, f"--set=aa.passes={CONVERGED_PASSES}"))
    return typical_ms(helmet_command(args, picture, *flags), args.runs), rms_difference(picture, converged)


def cycles_ms_and_samples(args: argparse.Namespace, folder: Path, noise: float) -> tuple[float, float]:
    """What it needs to have that little noise. The renders have different seeds, so their variances add."""
    few, more = CYCLES_SAMPLES
    pictures = {samples: folder / f"cycles-{samples}.png" for samples in CYCLES_SAMPLES}
    few_ms, more_ms = (
        processes.run(["blender", "-b", "--python-exit-code", "1", "-P", CYCLES / "in_blender.py", "--",
                       args.corpus / HELMET, "--env", args.corpus / STUDIO, "--ground", "--camera", *EYE,
                       "--fov", FOV_DEG, "--size", *map(str, args.size), f"--samples={samples}",
                       f"--seed={samples}", "--output", picture]).ms
        for samples, picture in pictures.items())
    if more_ms <= few_ms:
        sys.exit("Cycles took no longer for more samples; use a larger --size or an idle machine")
    needed = max(1, (rms_difference(*pictures.values()) / noise) ** 2 / (1 / few + 1 / more))
    return few_ms + (more_ms - few_ms) * (needed - few) / (more - few), needed


def cycles(args: argparse.Namespace, folder: Path) -> str:
    kiln_ms, noise = kiln_ms_and_noise(args, folder)
    if not noise:
        sys.exit("aa.passes does not change Kiln's picture, so its noise cannot be measured")
    cycles_ms, samples = cycles_ms_and_samples(args, folder, noise)
    return report.markdown(["As smooth", "`best` ms", "Cycles ms, extrapolated", "Ratio"],
                           row(f"noise {noise:.2f}, or {samples:.0f} samples", kiln_ms, cycles_ms))


def main() -> None:
    tables = {table.__name__: table for table in (frames, still, cycles)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=tables)
    parser.add_argument("--corpus", type=lambda text: Path(text).resolve(),
                        default=os.environ.get("KILN_CORPUS", str(processes.ROOT.parent / "shared/corpus")))
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--frames", type=int, default=30, help="take the mean of this many")
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many commands")
    parser.add_argument("--images", type=Path, help="keep the pictures in this folder")
    args = parser.parse_args()
    if not (args.corpus / HELMET).exists():
        parser.error(f"there is no {args.corpus / HELMET}; give --corpus")
    with processes.picture_folder(args.images) as folder:
        for name in args.only or tables:
            print(tables[name](args, folder), flush=True)


if __name__ == "__main__":
    main()
