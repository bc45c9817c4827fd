"""Kiln at each quality beside Blender's Cycles, in linear light: the ratio of their mean luminance in each
region of a grid. It also saves a strip of each scene: fast, good, best and Cycles."""
import argparse
import hashlib
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import daylight
from tonemap_reference import luminance, neutral, srgb

HERE = Path(__file__).resolve().parent
MEANS = HERE / "cycles_means.json"
QUALITIES = "fast", "good", "best"
SIZE, COLUMNS, ROWS = (384, 216), 4, 3

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"


def read(path):
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., 2::-1].astype(float)


def render_cycles(scene, size, samples, cache):
    script = HERE / "in_blender.py"
    inputs = b"".join(path.read_bytes() for path in (script, scene.panorama, scene.model))
    path = cache / f"{scene.name}-{size[0]}x{size[1]}-{samples}-{hashlib.sha256(inputs).hexdigest()[:12]}.exr"
    if not path.exists():
        subprocess.run(["blender", "-b", "--python-exit-code", "1", "-P", script, "--", scene.model,
                        "--env", scene.panorama, "--size", *map(str, size), f"--samples={samples}",
                        "--unbiased", "--output", path], check=True, stdout=subprocess.DEVNULL)
    return read(path)


def render_kiln(kiln, scene, quality, size, folder, more=()):
    path = folder / f"{scene.name}-{quality}.exr"
    subprocess.run([*kiln, "render", scene.model, "-o", path, "--env", scene.panorama, "--background=env",
                    "--file-camera=0", f"--size={size[0]}x{size[1]}", f"--set=quality={quality}", *more],
                   check=True)
    return read(path)


def region_means(image):
    height, width = image.shape[:2]
    return luminance(image).reshape(ROWS, height // ROWS, COLUMNS, width // COLUMNS).mean((1, 3))


def sky_errors(ours, cycles, depth):
    """The mean relative difference where only sky is seen: as it is, and at best if moved by a pixel."""
    sky = cv2.erode((depth.squeeze() == 0).astype(np.uint8), np.ones((5, 5)), borderValue=0) > 0
    errors = [np.abs(np.roll(ours, step, (0, 1)) - cycles)[sky].sum() / cycles[sky].sum()
              for step in ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))]
    return errors[0], min(errors[1:])


def denoised(image, program, folder):
    path = folder / "cycles.pfm"
    cv2.imwrite(str(path), image[..., ::-1].astype(np.float32))
    subprocess.run([program, "--hdr", path, "-o", path], check=True, stdout=subprocess.DEVNULL)
    return read(path)


def save_strip(images, exposure_ev, path):
    display = srgb(np.clip(neutral(np.hstack(images) * 2 ** exposure_ev), 0, 1))
    Image.fromarray(np.round(255 * display).astype(np.uint8)).save(path)


def compare(kiln, scene, cycles, args):
    images, depth = [], args.folder / "depth.npy"
    for quality in args.quality or QUALITIES:
        start = time.perf_counter()
        images.append(render_kiln(kiln, scene, quality, args.size, args.folder,
                                  ["--depth", depth, *(f"--set={setting}" for setting in args.set)]))
        ratios = region_means(images[-1]) / region_means(cycles)
        print(f"{scene.name}, {quality}: worst error {abs(ratios - 1).max():.1%},",
              f"mean {abs(ratios - 1).mean():.1%}, {time.perf_counter() - start:.1f} s")
        print("\n".join("".join(f"{ratio:8.2f}" for ratio in row) for row in ratios), flush=True)
    print("{}: the skies differ by {:.1%}, and by {:.1%} if one is moved a pixel\n".format(
        scene.name, *sky_errors(images[0], cycles, np.load(depth))))
    images.append(denoised(cycles, args.denoiser, args.folder) if args.denoiser else cycles)
    save_strip(images, scene.exposure_ev, args.folder / f"{scene.name}.png")


def store_means(name, cycles):
    means = json.loads(MEANS.read_text()) if MEANS.exists() else {}
    means[name] = [[float(f"{mean:.4g}") for mean in row] for row in region_means(cycles)]
    lines = (f"  {json.dumps(scene)}: {json.dumps(rows)}" for scene, rows in means.items())
    MEANS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def parse():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=lambda text: Path(text).resolve())
    parser.add_argument("folder", type=lambda text: Path(text).resolve(), help="for the scenes and pictures")
    parser.add_argument("--scene", action="append", choices=daylight.NAMES)
    parser.add_argument("--quality", action="append", choices=QUALITIES)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--size", type=int, nargs=2, default=SIZE)
    parser.add_argument("--samples", type=int, default=128, help="for each of Cycles' pixels")
    parser.add_argument("--build", type=Path, default=os.environ.get("KILN_BUILD", HERE.parents[2] / "build"))
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "cycles-ref")
    parser.add_argument("--denoiser", help="the path of oidnDenoise, which is used only for the strip")
    parser.add_argument("--store", action="store_true", help=f"write Cycles' means to {MEANS.name}")
    args = parser.parse_args()
    if args.size[0] % COLUMNS or args.size[1] % ROWS:
        parser.error(f"--size must divide into {COLUMNS} columns and {ROWS} rows")
    return args


def main():
    args = parse()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.scene or daylight.NAMES:
        scene = daylight.write(name, args.corpus, args.folder)
        cycles = render_cycles(scene, args.size, args.samples, args.cache.resolve())
        if args.store:
            store_means(name, cycles)
        compare([args.build / "bin" / "kiln", "--private"], scene, cycles, args)


if __name__ == "__main__":
    main()
