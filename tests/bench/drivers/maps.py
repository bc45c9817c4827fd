"""The maps workloads: fixed views of three of OpenArena's maps. Run as a module, this is Kiln's side of them:

    cd tests/bench && PYTHONPATH=../../client/python python3 -m drivers.maps maps --frames 200
"""
import argparse
import math
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from .workloads import FRAMES, SIZES

GAME = Path("/usr/lib/openarena/baseoa")
FOV_X_DEG, NEAR, WARM_UP = 90, 4, 3
SETTINGS: dict[str, dict[str, object]] = {
    "maps": {"tone.operator": "linear", "bloom.strength": 0}, "maps-hdr": {"tone.auto_exposure": True}}


class Spot(NamedTuple):
    """An eye, on the game's axes."""
    x: float
    y: float
    z: float
    yaw_deg: float


# Where the first two players of a deathmatch start.
TOUR = {
    "oa_dm1": (Spot(280, 1416, -94, 180), Spot(1128, 1424, 98, 225)),
    "am_galmevish": (Spot(-640, -384, 50, 0), Spot(-640, 384, 50, 0)),
    "oasago2": (Spot(1828, 808, 66, 180), Spot(-1088, 196, 66, 0)),
}


def figure(times_ms: list[list[float]]) -> float:
    """The mean over the views of each one's median."""
    return statistics.mean(statistics.median(times) for times in times_ms)


def main() -> None:
    import kiln  # the peers' drivers share this file, and do without the package

    parser = argparse.ArgumentParser(description="Draws each view, and reads its pixels back, in lockstep.")
    parser.add_argument("workload", choices=list(SETTINGS))
    parser.add_argument("--frames", type=int, default=FRAMES["maps"], help="for each view")
    parser.add_argument("--connect", help="a daemon's endpoint, in place of a private one")
    parser.add_argument("--image", help="where to save the last view")
    args = parser.parse_args()
    width, height = SIZES[args.workload]
    fov_y_deg = 2 * math.degrees(math.atan(math.tan(math.radians(FOV_X_DEG / 2)) * height / width))
    times_ms: list[list[float]] = []
    client = kiln.connect(args.connect) if args.connect else kiln.connect(flags="private")
    target = client.target(width, height).set(SETTINGS[args.workload])
    for name, spots in TOUR.items():
        with client.load(f"maps/{name}.bsp", mounts=[GAME]) as world:
            for x, y, z, yaw_deg in spots:
                ahead = (y + math.sin(math.radians(yaw_deg)), z, x + math.cos(math.radians(yaw_deg)))
                view = kiln.View(target, kiln.look_at((y, z, x), ahead), fov_y_deg=fov_y_deg, near_m=NEAR,
                                 outputs="color")
                times_ms.append([])
                for frame in range(-WARM_UP, args.frames):
                    start = time.perf_counter()
                    result = client.render(kiln.Entity(world), view, time_s=len(times_ms) * 100 + frame / 20)
                    times_ms[-1] += [1e3 * (time.perf_counter() - start)] if frame >= 0 else []
                print(f"{name:12}{figure(times_ms[-1:]):8.2f} ms{result.timings.draws:6} draws"
                      f"{result.timings.triangles:8} triangles", flush=True)
    if args.image:
        result.color.save(args.image)
    print("MEAN_MS", figure(times_ms))


if __name__ == "__main__":
    main()
