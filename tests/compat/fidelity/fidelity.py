"""Kiln beside the references of the Khronos render-fidelity suite.

It prints a table of docs/fidelity.md, and keeps a strip of each scene in the folder: Kiln first, then the
references. With --cycles the strip is Kiln, Cycles, and the raster reference that is nearest to Cycles.
"""
import argparse
import json
import math
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

CYCLES = "blender-cycles"


@dataclass
class Score:
    name: str
    kiln: float
    references: list

    @property
    def worst(self):
        return min(self.references)

    @property
    def median(self):
        return statistics.median(self.references)

    @property
    def best(self):
        return max(self.references)


def render(kiln, corpus, scene, out, quality="fast", settings=()):
    """As the references were made: at twice the suite's size, then reduced and cropped to a thumbnail.
    `best` supersamples by itself, and so is drawn at the suite's size."""
    factor = 1 if quality == "best" else 2
    theta, phi = (math.radians(scene["orbit"][angle]) for angle in ("theta", "phi"))
    back = np.array([math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta)])
    eye = np.array([scene["target"][axis] for axis in "xyz"]) + scene["orbit"]["radius"] * back
    size, thumbnail = ((scene[key]["width"], scene[key]["height"])
                       for key in ("upstreamDimensions", "dimensions"))
    subprocess.run([*kiln, "render", corpus / scene["model"], "-o", out, "--env", corpus / scene["lighting"],
                    f"--size={factor * size[0]}x{factor * size[1]}", f"--fov={scene['verticalFoV']}",
                    "--background", "env" if scene["renderSkybox"] else "transparent",
                    "--camera=" + ",".join(map(str, eye)), "--look-at=" + ",".join(map(str, eye - back)),
                    "--set=tone.operator=aces", f"--set=tone.exposure_ev={math.log2(scene['exposure'])}",
                    "--set=bloom.strength=0", f"--set=shadows={json.dumps(quality != 'fast')}",
                    f"--set=quality={quality}", *(f"--set={setting}" for setting in settings)], check=True)
    return np.asarray(ImageOps.fit(Image.open(out).convert("RGBA"), thumbnail, Image.LANCZOS), float)


def load(path):
    return np.asarray(Image.open(path).convert("RGBA"), float)


def on_white(image):
    alpha = image[..., 3:] / 255
    return image[..., :3] * alpha + 255 * (1 - alpha)


def covered_psnr(a, b):
    error = ((on_white(a) - on_white(b))[(a[..., 3] > 0) | (b[..., 3] > 0)] ** 2).mean()
    return 10 * math.log10(255 ** 2 / error) if error else math.inf


def median_psnr(image, others):
    """Identical pairs are left out, and with them the image itself."""
    return statistics.median(p for p in (covered_psnr(image, other) for other in others) if p != math.inf)


def with_power_2_2(image, transfer):
    if transfer == "gamma-2.2":
        return image
    encoded = image[..., :3] / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return np.dstack([255 * linear ** (1 / 2.2), image[..., 3]])


def save_strip(images, path):
    Image.fromarray(np.hstack([on_white(image) for image in images]).astype(np.uint8)).save(path)


def read_suite(corpus, only):
    """Its scenes, and the transfer function of each raster renderer."""
    suite = json.loads((corpus / "fidelity" / "scenarios.json").read_text())
    return ([scene for scene in suite["scenarios"] if not only or scene["name"] in only],
            {name: r["transfer"] for name, r in suite["renderers"].items() if r["kind"] == "raster"})


def scores(kiln, corpus, folder, only=(), **how):
    """Against the raster references."""
    scenes, rasters = read_suite(corpus, only)
    for scene in scenes:
        path = folder / f"{scene['name']}.png"
        ours = render(kiln, corpus, scene, path, **how)
        references = [load(corpus / file) for name, file in scene["references"].items() if name in rasters]
        save_strip([ours, *references], path)
        yield Score(scene["name"], median_psnr(ours, references),
                    [median_psnr(r, references) for r in references])


def cycles_scores(kiln, corpus, folder, only=(), **how):
    """Against Cycles, in the scenes that have it, with every image encoded as its reference is."""
    scenes, rasters = read_suite(corpus, only)
    for scene in (scene for scene in scenes if CYCLES in scene["references"]):
        path = folder / f"{scene['name']}.png"
        ours = with_power_2_2(render(kiln, corpus, scene, path, **how), "srgb")
        cycles = load(corpus / scene["references"][CYCLES])
        references = [with_power_2_2(load(corpus / file), rasters[name])
                      for name, file in scene["references"].items() if name in rasters]
        psnrs = [covered_psnr(reference, cycles) for reference in references]
        save_strip([ours, cycles, references[np.argmax(psnrs)]], path)
        yield Score(scene["name"], covered_psnr(ours, cycles), psnrs)


def print_table(results):
    print("| Scene | Kiln | Worst reference | Median | Best |\n| --- | --- | --- | --- | --- |")
    for s in results:
        mark = "**" if s.kiln >= s.median else "" if s.kiln >= s.worst else "_"
        print(f"| {s.name} | {mark}{s.kiln:.1f}{mark} | {s.worst:.1f} | {s.median:.1f} | {s.best:.1f} |",
              flush=True)


def print_cycles_table(results):
    print("| Scene | Kiln | Best raster reference | Difference |\n| --- | --- | --- | --- |")
    leads = []
    for s in results:
        leads.append(s.kiln - s.best)
        mark = "**" if leads[-1] > 0 else ""
        print(f"| {s.name} | {mark}{s.kiln:.1f}{mark} | {s.best:.1f} | {leads[-1]:+.2f} |", flush=True)
    print(f"\nKiln wins {sum(lead > 0 for lead in leads)} of {len(leads)}.",
          f"The median difference is {statistics.median(leads):+.2f} dB.")


def main():
    root = Path(__file__).resolve().parents[3]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", help="their names; all, if none is given")
    parser.add_argument("--cycles", action="store_true", help="score against Cycles")
    parser.add_argument("--quality", choices=("fast", "good", "best"), default="fast")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--build", type=Path, default=os.environ.get("KILN_BUILD", root / "build"))
    args = parser.parse_intermixed_args()
    known = [scene["name"] for scene in read_suite(args.corpus, ())[0]
             if CYCLES in scene["references"] or not args.cycles]
    if unknown := set(args.scenes) - set(known):
        parser.error(f"cannot score {', '.join(unknown)}; use any of {', '.join(known)}")
    args.folder.mkdir(parents=True, exist_ok=True)
    score, show = (cycles_scores, print_cycles_table) if args.cycles else (scores, print_table)
    show(score([args.build / "bin" / "kiln", "--private"], args.corpus, args.folder, args.scenes,
               quality=args.quality, settings=args.set))


if __name__ == "__main__":
    main()
