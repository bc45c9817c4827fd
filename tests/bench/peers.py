"""Kiln beside other renderers, one after the other, each waiting for every frame.

PEERS is a folder with a program `run`. `run PEER MODEL WORKLOAD --runs N [--images DIR]` must print a line
of JSON with median_ms and peak_rss_mib. docs/bench.md defines the workloads.
"""
import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import processes
from processes import Command, Cost

# For each workload: the peers, each with its fastest ways of doing it.
RIVALS = {
    "cold": [("f3d", "cold"), ("pyrender", "cold"), ("vtk", "cold")],
    "turntable": [("pyrender", "turntable"), ("vtk", "turntable")],
    "swarm": [("pyrender", "swarm-instanced"), ("vtk", "swarm-instanced")],
    "empty": [("pyrender", "empty"), ("vtk", "empty")],
    "crowd": [("ioq3", "crowd-opengl1-480"), ("ioq3", "crowd-opengl2-480")],
}
PEERS = sorted({peer for rivals in RIVALS.values() for peer, _ in rivals})
# For each workload: what `kiln bench` calls it, and its frames.
SCENES = {"turntable": ("turntable", 36), "swarm": ("swarm", 30), "empty": ("empty", 300),
          "crowd": ("crowd:skinned", 100)}


def last_json_line(command: Command) -> Any:
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])


def orbit_distance(model: Path) -> float:
    """3 times the largest bound of any positions in a .glb."""
    data = model.read_bytes()
    gltf = json.loads(data[20:20 + int.from_bytes(data[12:16], "little")])
    positions = {part["attributes"]["POSITION"] for mesh in gltf["meshes"] for part in mesh["primitives"]}
    bounds = [gltf["accessors"][i][end] for i in positions for end in ("min", "max")]
    return 3 * max(abs(float(x)) for bound in bounds for x in bound)


def kiln_still(args: argparse.Namespace, images: Path) -> Cost:
    render = ["render", args.model, "-o", images / "cold.png", "--size", "512x512", "--env", "none",
              "--background", "0.2,0.2,0.2", "--camera", f"0,0,{orbit_distance(args.model)}",
              "--look-at", "0,0,0", "--fov", "45",
              "--set", "aa.samples=1", "--set", "bloom.strength=0", "--set", "shadows=false"]
    return processes.kiln_cold(args.build, render, args.runs)


def kiln_frames(args: argparse.Namespace, workload: str, images: Path) -> Cost:
    scene, frames = SCENES[workload]
    line = last_json_line([args.build / "bin/kiln", "--private", "bench", scene, "--model", args.model,
                           "--lockstep", "--json", f"--frames={frames}", f"--rounds={args.runs}",
                           "--image", images])
    return Cost(line["smp"]["frame_ms"], (line["client_peak_bytes"] + line["daemon_peak_bytes"]) / 2**20)


def compare(args: argparse.Namespace, workload: str, images: Path) -> None:
    kiln = kiln_still(args, images) if workload == "cold" else kiln_frames(args, workload, images)
    processes.print_row(workload, "kiln", kiln, kiln)
    for peer, variant in RIVALS[workload]:
        if peer in (args.peer or [peer]):
            line = last_json_line([args.peers.absolute() / "run", peer, args.model, variant,
                                   "--runs", str(args.runs), "--images", images])
            processes.print_row(variant, peer, Cost(line["median_ms"], line["peak_rss_mib"]), kiln)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path, metavar="PEERS")
    parser.add_argument("model", type=Path, metavar="MODEL.glb")
    parser.add_argument("--workload", action="append", choices=list(RIVALS), help="only these")
    parser.add_argument("--peer", action="append", choices=PEERS, help="only these")
    processes.add_flags(parser)
    args = parser.parse_args()
    processes.print_heading()
    with processes.picture_folder(args.images) as images:
        for workload in args.workload or RIVALS:
            compare(args, workload, images)


if __name__ == "__main__":
    main()
