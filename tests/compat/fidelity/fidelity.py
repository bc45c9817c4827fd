"""Kiln beside the references of the Khronos render-fidelity suite.

`python3 tests/compat/fidelity/fidelity.py CORPUS FOLDER` prints the table of docs/fidelity.md, and keeps a
strip of each scene in FOLDER: Kiln first, then the references.
"""
import json
import math
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps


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


def render(kiln, corpus, scene, out):
    """As the references were made: at twice the suite's size, then reduced and cropped to a thumbnail."""
    theta, phi = (math.radians(scene["orbit"][angle]) for angle in ("theta", "phi"))
    back = np.array([math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta)])
    eye = np.array([scene["target"][axis] for axis in "xyz"]) + scene["orbit"]["radius"] * back
    size, thumbnail = ((scene[key]["width"], scene[key]["height"])
                       for key in ("upstreamDimensions", "dimensions"))
    subprocess.run([*kiln, "render", corpus / scene["model"], "-o", out, "--env", corpus / scene["lighting"],
                    f"--size={2 * size[0]}x{2 * size[1]}", f"--fov={scene['verticalFoV']}",
                    "--background", "env" if scene["renderSkybox"] else "transparent",
                    "--camera=" + ",".join(map(str, eye)), "--look-at=" + ",".join(map(str, eye - back)),
                    "--set=tone.operator=aces", f"--set=tone.exposure_ev={math.log2(scene['exposure'])}",
                    "--set=bloom.strength=0", "--set=shadows=false"], check=True)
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


def scores(kiln, corpus, folder, only=()):
    suite = json.loads((corpus / "fidelity" / "scenarios.json").read_text())
    for scene in suite["scenarios"]:
        if only and scene["name"] not in only:
            continue
        path = folder / f"{scene['name']}.png"
        ours = render(kiln, corpus, scene, path)
        references = [load(corpus / file) for name, file in scene["references"].items()
                      if suite["renderers"][name]["kind"] == "raster"]
        strip = np.hstack([on_white(image) for image in [ours, *references]])
        Image.fromarray(strip.astype(np.uint8)).save(path)
        yield Score(scene["name"], median_psnr(ours, references),
                    [median_psnr(r, references) for r in references])


def main():
    kiln = [Path(__file__).resolve().parents[3] / "build" / "bin" / "kiln"]
    print("| Scene | Kiln | Worst reference | Median | Best |\n| --- | --- | --- | --- | --- |")
    for s in scores(kiln, Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]):
        mark = "**" if s.kiln >= s.median else "" if s.kiln >= s.worst else "_"
        print(f"| {s.name} | {mark}{s.kiln:.1f}{mark} | {s.worst:.1f} | {s.median:.1f} |",
              f"{max(s.references):.1f} |", flush=True)


if __name__ == "__main__":
    main()
