"""How Kiln's costs grow. It prints a Markdown table for each of:

entities  10,000, 100,000 and 1,000,000 moving things: time and memory
group     a retained million with 1% in view, beside that 1% alone
clients   32 clients at once beside one: frames a second, and each one's share
"""
import argparse
import contextlib
import json
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Iterable

import numpy as np

import processes
from drivers.report import markdown, number

sys.path.insert(0, str(processes.ROOT / "client/python"))
import kiln  # noqa: E402

PIXELS = 512  # a picture's side
PLAIN = {"aa.samples": 1, "bloom.strength": 0, "shadows": False}
COUNTS = (10_000, 100_000, 1_000_000)
FIELD_SIDE, SEEN_SIDE = 1000, 100
CLIENTS, CLIENT_SIDE, CLIENT_PIXELS, IN_FLIGHT = 32, 30, 256, 3


class Field:
    """Cubes a metre apart, of which the camera sees exactly those in a square at the middle."""

    def __init__(self, client: kiln.Client, side: int, seen: int, pixels: int) -> None:
        corners = [(x, y, z) for x in (-0.3, 0.3) for y in (-0.3, 0.3) for z in (-0.3, 0.3)]
        faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        cube = client.mesh([corners[face[i]] for face in faces for i in (0, 1, 2, 0, 2, 3)]).model()
        row, column = np.divmod(np.arange(side * side), side)
        places = np.stack([column, row, 0 * row], axis=1) - np.array([side - 1, side - 1, 0]) / 2
        self.cubes = kiln.Entity(cube, kiln.transform(places))
        self.sun = kiln.Light(direction=(-1 / 3, -2 / 3, -2 / 3), intensity=3)
        self.view = kiln.View(client.target(pixels, pixels).set(PLAIN), kiln.look_at((0, 0, 2 * seen)),
                              outputs="color", fov_y_deg=np.degrees(2 * np.arctan(1 / 4)))


def entities(args: argparse.Namespace) -> Iterable[list[str]]:
    yield ["Entities", "ms", "Growth", "Peak MiB", "Growth"]
    before: tuple[float, float] | None = None
    for count in COUNTS:
        said = processes.output([
            args.build / "bin/kiln", "--private", "bench", f"--entities={count}", "--triangles=12", "--json",
            f"--size={PIXELS}x{PIXELS}", "--lockstep", f"--rounds={args.runs}", "--frames=4"])[1]
        line = json.loads(said.splitlines()[-1])
        ms, mib = line["smp"]["frame_ms"], (line["client_peak_bytes"] + line["daemon_peak_bytes"]) / 2**20
        growth = [f"{ms / before[0]:.1f}×", f"{mib / before[1]:.1f}×"] if before else ["", ""]
        yield [f"{count:,}", number(ms), growth[0], number(mib), growth[1]]
        before = ms, mib


def group(args: argparse.Namespace) -> Iterable[list[str]]:
    times: dict[str, list[float]] = {}
    with kiln.connect(flags="private") as client:
        whole, seen = (Field(client, side, SEEN_SIDE, PIXELS) for side in (FIELD_SIDE, SEEN_SIDE))
        ways: dict[str, kiln.Entity | kiln.Group] = {
            f"The {SEEN_SIDE ** 2:,} in view, retained": client.group(seen.cubes),
            f"The {SEEN_SIDE ** 2:,} in view, sent with each frame": seen.cubes,
            f"All {FIELD_SIDE ** 2:,}, retained": client.group(whole.cubes)}
        pictures = [client.render(cubes, seen.sun, seen.view).color for cubes in ways.values()]
        if not np.ptp(pictures[0]) or not all(np.array_equal(picture, pictures[0]) for picture in pictures):
            sys.exit("the three ways should draw the same cubes, and do not")
        for _ in range(10 * args.runs):
            for name, cubes in ways.items():
                start = time.perf_counter()
                client.render(cubes, seen.sun, seen.view)
                times.setdefault(name, []).append(1e3 * (time.perf_counter() - start))
    medians = {name: statistics.median(values) for name, values in times.items()}
    yield ["Cubes", "ms", "Beside the first"]
    for name, ms in medians.items():
        yield [name, number(ms), f"{ms / next(iter(medians.values())):.2f}×"]


def frames_between(client: kiln.Client, field: Field, start: float, end: float) -> int:
    """Draws flat out from now, and counts the frames that come back between these times."""
    pending = [client.submit(field.cubes, field.sun, field.view) for _ in range(IN_FLIGHT)]
    count = 0
    while pending:
        pending.pop(0).result()
        now = time.perf_counter()
        count += start <= now < end
        if now < end:
            pending.append(client.submit(field.cubes, field.sun, field.view))
    return count


def frames_of_each(players: list[tuple[kiln.Client, Field]], seconds: float) -> list[int]:
    start = time.perf_counter() + 1  # by when they are all under way
    with ThreadPoolExecutor(len(players)) as pool:
        counts = [pool.submit(frames_between, *player, start, start + seconds) for player in players]
    return [count.result() for count in counts]


def clients(args: argparse.Namespace) -> Iterable[list[str]]:
    with kiln.connect(flags="private") as daemon, contextlib.ExitStack() as stack:
        connected = [stack.enter_context(kiln.connect(daemon.endpoint)) for _ in range(CLIENTS)]
        players = [(client, Field(client, CLIENT_SIDE, CLIENT_SIDE, CLIENT_PIXELS)) for client in connected]
        for client, field in players:
            client.render(field.cubes, field.sun, field.view)
        rounds = [[frames_of_each(players[:count], args.seconds) for count in (1, CLIENTS)]
                  for _ in range(args.runs)]
    alone, together = (statistics.median(map(sum, counts)) / args.seconds for counts in zip(*rounds))
    each = np.sum([counts for _, counts in rounds], axis=0)
    yield ["Clients", "Frames a second", "Beside one", "Least share", "Greatest share"]
    yield ["1", number(alone), "", "", ""]
    yield [str(CLIENTS), number(together), f"{together / alone:.0%}",
           *(f"{count / each.mean():.0%} of equal" for count in (each.min(), each.max()))]


def main() -> None:
    tables = {"entities": entities, "group": group, "clients": clients}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=list(tables))
    parser.add_argument("--seconds", type=float, default=5, help="of each run of the clients")
    processes.add_flags(parser)
    args = parser.parse_args()
    os.environ["KILN_BUILD"] = str(args.build)
    for name in args.only or tables:
        print(markdown(*tables[name](args)), flush=True)


if __name__ == "__main__":
    main()
