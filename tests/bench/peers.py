"""Kiln beside other renderers. It installs those that are missing, runs them all in turn, and writes
peers.md, peers.svg, a picture from each, and sheet.png with all the pictures. See docs/performance.md.
"""
import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

import processes
from drivers import f3d, install, ioq3, ours, pictures, report, scripted, workloads
from drivers.job import Driver, Job
from processes import Cost


def libraries(*names: str) -> list[Driver]:
    return [Driver(name, partial(scripted.run, name)) for name in names]


WORKLOADS = {
    "cold": [Driver("kiln", ours.cold), Driver("f3d", f3d.cold), *libraries("pyrender", "vtk", "open3d")],
    "first": [Driver("kiln", ours.first), Driver("f3d", f3d.first)],
    "turntable": [Driver("kiln", ours.frames), *libraries("pyrender", "vtk", "open3d")],
    "swarm": [Driver("kiln", ours.frames), *libraries("pyrender", "vtk", "open3d", "mujoco")],
    "crowd": [Driver("kiln", ours.frames),
              *(Driver("ioq3", partial(ioq3.crowd, name), name) for name in ("opengl1", "opengl2"))],
    "crowd-no-op": [Driver("kiln", ours.undrawn_crowd),
                    Driver("ioq3", partial(ioq3.crowd, "opengl2"), "opengl2")],
    **{workload: [Driver("kiln", ours.cameras), Driver("mujoco", scripted.mujoco_cameras)]
       for workload in workloads.PEER_CAMERAS},
    "maps": [Driver("kiln", ours.maps), Driver("ioq3", partial(ioq3.tour, "opengl1"), "opengl1")],
    "maps-hdr": [Driver("kiln", ours.maps), Driver("ioq3", partial(ioq3.tour, "opengl2"), "opengl2")],
    "empty": [Driver("kiln", ours.frames), *libraries("pyrender", "vtk", "open3d", "mujoco")],
    "suite": [Driver("kiln", ours.suite), Driver("f3d", f3d.suite)],
}
# What --short keeps where there are several peers, and what it leaves out.
FASTEST = {"cold": "f3d", "turntable": "pyrender", "swarm": "vtk", "crowd": "ioq3 opengl2", "empty": "vtk"}
SLOW = ("cameras-many", "suite")


def drivers_of(args: argparse.Namespace, workload: str) -> list[Driver]:
    kiln, *peers = WORKLOADS[workload]
    if args.short and workload in FASTEST:
        peers = [peer for peer in peers if peer.name == FASTEST[workload]]
    return [kiln, *(peer for peer in peers if peer.program in (args.program or install.PEERS))]


@contextlib.contextmanager
def x_server() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield ":" + (server.stdout.readline().strip() or sys.exit("Xvfb did not start"))
        finally:
            server.terminate()


def title(driver: Driver) -> str:
    if driver.program == "kiln":
        return f"Kiln {driver.variant}".strip()
    return f"{install.PEERS[driver.program].title} {install.version(driver.program)} {driver.variant}".strip()


def race(jobs: dict[Driver, Job], runs: int, warm_up: bool) -> dict[str, Cost]:
    """Round 0 only fills the file and shader caches. Each round has another program go first."""
    costs: dict[Driver, list[Cost]] = {driver: [] for driver in jobs}
    drivers = list(jobs)
    for number in range(0 if warm_up else 1, runs + 1):
        first = number % len(drivers)
        for driver in drivers[first:] + drivers[:first]:
            cost = driver.run(jobs[driver])
            costs[driver] += [cost] if number else []
            print(f"{jobs[driver].workload:16}{driver.name:16}{f'run {number}' if number else 'warm-up':8}"
                  f"{cost.ms:10.2f} ms{cost.peak_mib:6.0f} MiB", file=sys.stderr)
    return {title(driver): processes.median(costs[driver]) for driver in drivers}


def prepare(args: argparse.Namespace, workload: str, scratch: str, display: str) -> dict[Driver, Job]:
    return {driver: Job(workload, args.build, args.model, args.corpus, Path(tempfile.mkdtemp(dir=scratch)),
                        args.out / f"{workload} {driver.name}.png".replace(" ", "-"), display)
            for driver in drivers_of(args, workload)}


def parse() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workload", action="append", choices=list(WORKLOADS), help="only these")
    parser.add_argument("--program", action="append", choices=list(install.PEERS), help="only these peers")
    parser.add_argument("--short", action="store_true", help="only the fastest peer, no warm-up round but "
                        f"for cold, and no {' or '.join(SLOW)} unless it is named")
    parser.add_argument("--corpus", type=path, help="a folder with glTF files under gltf/, and the "
                        "links of cameras under robot/ ($KILN_CORPUS)",
                        default=os.environ.get("KILN_CORPUS", str(processes.ROOT.parent / "shared/corpus")))
    parser.add_argument("--model", type=path, help="a .glb at the origin (the corpus's DamagedHelmet)")
    parser.add_argument("--out", type=path, default=processes.ROOT / "build/peers", help="a folder")
    processes.add_flags(parser)
    args = parser.parse_args()
    args.workload = args.workload or [name for name in WORKLOADS if not (args.short and name in SLOW)]
    args.model = args.model or args.corpus / "gltf/DamagedHelmet/DamagedHelmet.glb"
    if not args.model.is_file():
        parser.error(f"there is no {args.model}; give --model or --corpus")
    for name, folder in ("suite", args.corpus / "gltf"), ("cameras", args.corpus / "robot"):
        if any(workload.startswith(name) for workload in args.workload) and not folder.is_dir():
            parser.error(f"{name} needs {folder}; give --corpus, or choose others with --workload")
    return args


def main() -> None:
    args = parse()
    install.install(sorted({peer.program for name in args.workload for peer in drivers_of(args, name)[1:]}))
    args.out.mkdir(parents=True, exist_ok=True)
    figures: report.Figures = {}
    images = []
    with x_server() as display, tempfile.TemporaryDirectory() as scratch:
        for workload in args.workload:
            jobs = prepare(args, workload, scratch, display)
            figures[workload] = race(jobs, args.runs, warm_up=not args.short or workload == "cold")
            images.append([job.image for job in jobs.values() if job.image.exists()])
            (args.out / "peers.md").write_text(report.table(figures), encoding="utf-8")
            (args.out / "peers.svg").write_text(report.chart(figures), encoding="utf-8")
    pictures.sheet([row for row in images if row], args.out / "sheet.png")
    print(f"{report.table(figures)}\nThe table, the chart and the pictures are in {args.out}")


if __name__ == "__main__":
    main()
