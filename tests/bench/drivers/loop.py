"""What the Python peers share: the swarm's motion, worked out before timing starts, and the timing loop."""
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable, Mapping

import numpy as np
from PIL import Image

from .workloads import CUBES, FRAMES, SIZES, Vector

Array = np.ndarray[Any, Any]
Draw = Callable[[Vector], Array]  # from an eye to pixels
Frame = Callable[[int], Array]  # from a frame's number to its pixels
Scene = Callable[[Path, int, int], Frame]  # takes the model, the width and the height

WARM_UP = 3


def swarm_motion() -> list[tuple[Array, Array]]:
    """For each frame, the cubes' positions and their angles about +Y."""
    i = np.arange(CUBES)
    return [(np.stack([i % 100 - 49.5, i // 100 - 49.5, 2 * np.sin(t + 0.1 * i)], 1), t + 0.01 * i)
            for t in 0.05 * np.arange(FRAMES["swarm"])]


def swarm_matrices() -> list[Array]:
    frames = []
    for position, angle in swarm_motion():
        matrices = np.tile(np.eye(4, dtype=np.float32), (CUBES, 1, 1))
        matrices[:, 0, 0] = matrices[:, 2, 2] = np.cos(angle)
        matrices[:, 0, 2], matrices[:, 2, 0] = np.sin(angle), -np.sin(angle)
        matrices[:, :3, 3] = position
        frames.append(matrices)
    return frames


def _median_ms(frame: Frame, count: int) -> float:
    times = []
    for number in (*range(min(WARM_UP, count // 2 + 1)), *range(count)):
        start = time.perf_counter()
        frame(number)
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[-count:])


def main(scenes: Mapping[str, Scene]) -> None:
    workload, model, image = sys.argv[1:]
    frame = scenes[workload](Path(model), *SIZES[workload])
    if workload in FRAMES:
        print("MEDIAN_MS", _median_ms(frame, FRAMES[workload]), flush=True)
    Image.fromarray(frame(0)[:, :, :3]).save(image)
    os._exit(0)  # shutting down is no part of the work
