"""Small models and suites, and what `kiln test` leaves behind."""
import json
from pathlib import Path

import numpy as np
from cli_programs import MATT, box, save_gltf

SMALL = {"size": [48, 48]}
QUICK = {**SMALL, "camera": "front"}


def save_box(path, color=(0.8, 0.5, 0.2), **more):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    paint = {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [*color, 1]}}
    save_gltf(path, box(**more), MATT | paint)


def save_suite(*cases, path="suite.json", defaults=QUICK, **more):
    Path(path).write_text(json.dumps({"defaults": defaults, "cases": cases, **more}))


def results(folder="kiln-report"):
    lines = Path(folder, "results.jsonl").read_text().split("\n")[:-1]
    return {result["name"]: result for result in map(json.loads, lines)}


def failures(folder="kiln-report"):
    return {name: "\n".join(result["problems"]) for name, result in results(folder).items()
            if result["status"] == "failed"}


def files_under(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}


def noise(seed, side=16):
    return np.random.default_rng(seed).integers(0, 256, (side, side, 3), np.uint8)
