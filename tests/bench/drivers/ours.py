"""Kiln, through its command or its Python package, which use only the public C API."""
import json
import os
import shutil
import sys
from pathlib import Path

import processes
import suites
from processes import Command, Cost

from . import workloads
from .job import NO_SHADER_CACHE, Job

SCENES = {"crowd": "crowd:skinned"}  # where `kiln bench` has another name
PLAIN = {"aa.samples": 1, "bloom.strength": 0, "shadows": False}


def cold(job: Job) -> Cost:
    width, height = workloads.SIZES["cold"]
    render: Command = [
        "render", job.model, "-o", job.image, f"--size={width}x{height}", "--env=none", "--look-at=0,0,0",
        "--background=" + workloads.commas(workloads.BACKGROUND), f"--fov={workloads.FOV_Y_DEG}",
        "--camera=" + workloads.commas(workloads.orbit(job.model)(0)),
        *(f"--set={key}={json.dumps(value)}" for key, value in PLAIN.items())]
    return processes.kiln_whole(job.build, render)


def first(job: Job) -> Cost:
    """Nothing is chosen but the size."""
    width, height = workloads.SIZES["first"]
    return processes.kiln_whole(job.build, ["render", job.model, "-o", job.image, f"--size={width}x{height}"],
                                os.environ | NO_SHADER_CACHE)


def _bench(job: Job, *words: str | Path) -> Cost:
    """The time of one view."""
    said = processes.output([job.build / "bin/kiln", "--private", "bench", *words, "--lockstep", "--brief",
                             "--json", f"--frames={workloads.FRAMES[job.workload]}", "--rounds=1"])[1]
    line = json.loads(said.splitlines()[-1])
    for picture in job.folder.glob("*.png"):
        shutil.move(picture, job.image)
    return Cost(line["smp"]["frame_ms"] / line["views"],
                (line["client_peak_bytes"] + line["daemon_peak_bytes"]) / 2**20)


def frames(job: Job) -> Cost:
    return _bench(job, SCENES.get(job.workload, job.workload), "--model", job.model, "--image", job.folder)


def undrawn_crowd(job: Job) -> Cost:
    return _bench(job, SCENES["crowd"], "--no-op")


def cameras(job: Job) -> Cost:
    return _bench(job, job.workload.replace("-", ":"), "--model", job.corpus / "robot", "--image", job.folder)


def maps(job: Job) -> Cost:
    cost, said = processes.with_daemon(job.build, lambda endpoint: [
        sys.executable, "-m", "drivers.maps", job.workload, "--connect", endpoint, "--image", job.image],
                                       job.python_variables())
    return Cost(float(said.rpartition("MEAN_MS")[2].split()[0]), cost.peak_mib)


def suite(job: Job) -> Cost:
    """One picture of each file. It also checks that and the file's structure, which F3D's loop does not."""
    path = job.folder / "suite.json"
    if not path.exists():
        view = {"size": workloads.SIZES["suite"], "camera": "front", "env": "none",
                "background": workloads.BACKGROUND, "settings": PLAIN,
                "clips": [], "morphs": [], "variants": [], "scenes": []}
        suites.accept(job.build, path, suites.models(job.corpus / "gltf"), view)
        job.keep_one_of(job.folder.glob("*baselines/**/*.png"))
    return processes.kiln_whole(job.build, ["test", path, "--report", job.folder / "report"])
