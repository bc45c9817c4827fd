"""Kiln beside itself. It prints a Markdown table for each of:

sweep   the share of the possible gain that smp gets in the sweep, with no driver threads, and its peak
smp     the same for other scenes
no-op   the same on the no-op driver
front   the front end's time on the no-op driver, beside that of the daemon in --against
copy    an empty 1080p frame in lockstep, beside one memcpy of its picture
"""
import argparse
import json
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Iterable, Iterator

import numpy as np

import processes
from drivers.report import markdown, number

Line = dict[str, Any]
Rows = Iterator[list[str]]

MAP = Path("/usr/lib/openarena/baseoa/pak1-maps.pk3/maps/oa_dm5.bsp")
WORLD_FRAMES = 96  # its whole flight
LEAST_CEILING = 1.2


def bench(args: argparse.Namespace, *words: str, daemon: Path | None = None) -> list[Line]:
    variables = os.environ | {"KILND": str((daemon or args.build) / "bin/kilnd")}
    said = processes.output([args.build / "bin/kiln", "--private", "bench", "--json", "--brief", *words],
                            variables)[1]
    lines = [json.loads(line) for line in said.splitlines() if line.startswith("{")]
    for line in lines:
        if line["load"] and line["load"]["busy"]:
            print(f"{name(line)}: other work took {line['load']['others']:.0%} of the CPUs", file=sys.stderr)
    return lines


def name(line: Line) -> str:
    return ":".join(line[key] for key in ("scene", "step") if key in line)


def on_the_map(args: argparse.Namespace) -> list[str]:
    return ["world:peopled", f"--model={args.map}", f"--frames={WORLD_FRAMES}"]


def gains(lines: Iterable[Line]) -> Rows:
    yield ["Scene", "Client ms", "Front ms", "Back ms", "`smp=0` ms", "`smp=1` ms", "Speed-up (spread)",
           "Ceiling", "Share of the gain"]
    for line in lines:
        mean, speedup, ceiling = line["single"]["mean"], line["speedup"], line["ceiling"]
        times = (mean["client_ms"], mean["front_ms"], mean["back_ms"] + mean["wait_ms"],
                 line["single"]["frame_ms"], line["smp"]["frame_ms"])
        yield [f"`{name(line)}`", *map(number, times),
               f"{speedup:.2f} ({line['speedup_low']:.2f} to {line['speedup_high']:.2f})", f"{ceiling:.2f}",
               f"{(speedup - 1) / (ceiling - 1):.0%}" if ceiling > LEAST_CEILING else ""]


def for_a_while(args: argparse.Namespace, scenes: list[str], *flags: str) -> list[Line]:
    return bench(args, *scenes, f"--seconds={args.seconds * len(scenes)}", *flags)


def sweep(args: argparse.Namespace) -> Rows:
    rings = (250, 600) if args.short else (50, 250, 600, 1200, 2500, 6000)
    lines = for_a_while(args, [f"sweep:{count}" for count in rings], "--driver-threads=0")
    yield from gains(lines)
    yield ["The peak", *[""] * 5, f"{max(line['speedup'] for line in lines):.2f}", "", ""]


def smp(args: argparse.Namespace) -> Rows:
    scenes = ["swarm", "crowd:skinned", "terrain"]
    scenes += [] if args.short else ["crowd:keyed", "crowd:tenfold", "particles", "cameras:small"]
    return gains(for_a_while(args, scenes, "--driver-threads=0"))


def no_op(args: argparse.Namespace) -> Rows:
    scenes = ["swarm", "crowd:skinned"]
    scenes += [] if args.short else ["crowd:tenfold", "terrain", "sweep:6000", "particles", "cameras:small"]
    world = bench(args, *on_the_map(args), "--no-op", "--rounds=5")
    return gains(for_a_while(args, scenes, "--no-op") + world)


def front(args: argparse.Namespace) -> Rows:
    """This build's client drives both daemons, so that they get the same frames."""
    yield ["Scene", "Front ms", "The other build's", "Speed"]
    for scene in ["swarm", "--frames=60"], on_the_map(args):
        runs = [[bench(args, *scene, "--no-op", "--lockstep", "--rounds=3", daemon=build)[0]["single"]["mean"]
                 for build in (args.build, args.against)] for _ in range(1 if args.short else args.runs)]
        ours, theirs = (statistics.median(mean["front_ms"] for mean in means) for means in zip(*runs))
        yield [f"`{scene[0]}`", number(ours), number(theirs), f"{theirs / ours:.2f}×"]


def memcpy_ms(size: int) -> float:
    source, copy, times = np.ones(size, np.uint8), np.empty(size, np.uint8), []
    for _ in range(100):
        start = time.perf_counter()
        np.copyto(copy, source)
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def copy(args: argparse.Namespace) -> Rows:
    yield ["Device", "Frame ms", "memcpy ms", "Copies"]
    for flags in (), ("--no-op",):
        line, = bench(args, "empty", "--size=1920x1080", "--lockstep", "--rounds=5", "--frames=20", *flags)
        frame_ms, copy_ms = line["smp"]["frame_ms"], memcpy_ms(4 * line["width"] * line["height"])
        yield [line["device"], number(frame_ms), number(copy_ms), f"{frame_ms / copy_ms:.1f}"]


def main() -> None:
    tables = {"sweep": sweep, "smp": smp, "no-op": no_op, "front": front, "copy": copy}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=list(tables))
    parser.add_argument("--against", type=Path, metavar="BUILD", help="without it, front is left out")
    parser.add_argument("--map", type=Path, default=MAP, help="for the scene world (OpenArena's oa_dm5)")
    parser.add_argument("--seconds", type=float, default=3, help="for each scene of sweep, smp and no-op")
    parser.add_argument("--short", action="store_true", help="the main scenes only, and one run of front")
    processes.add_flags(parser)
    args = parser.parse_args()
    if "front" in (args.only or ()) and not args.against:
        parser.error("front needs another build; give its folder with --against")
    for table in args.only or [table for table in tables if table != "front" or args.against]:
        print(f"{table}:\n\n{markdown(*tables[table](args))}", flush=True)


if __name__ == "__main__":
    main()
