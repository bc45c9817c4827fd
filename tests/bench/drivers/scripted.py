"""Starts the peers that are Python libraries, each in its own Python. loop.py is the other side."""
import os
import sys
from dataclasses import replace
from pathlib import Path

import processes
from processes import Cost

from . import install, workloads
from .job import Job

WITHOUT_X = {"EGL_PLATFORM": "surfaceless", "PYOPENGL_PLATFORM": "egl", "MUJOCO_GL": "egl",
             "VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow"}


def run(peer: str, job: Job, script: str = "") -> Cost:
    variables = job.on_screen() if peer == "open3d" else os.environ | WITHOUT_X
    variables["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
    cost, said = processes.output(
        [install.python(peer), "-m", f"drivers.{script or peer}", job.workload, job.model, job.image],
        variables)
    if job.workload == "cold":
        return cost
    return Cost(float(said.rpartition("MEDIAN_MS")[2].split()[0]), cost.peak_mib)


def mujoco_cameras(job: Job) -> Cost:
    meshes = job.folder / "robot.npz"
    if not meshes.exists():
        processes.output([sys.executable, "-m", "drivers.robot", job.corpus / "robot", meshes],
                         job.python_variables())
    cost = run("mujoco", replace(job, model=meshes), "mujoco_cameras")
    return Cost(cost.ms / workloads.PEER_CAMERAS[job.workload], cost.peak_mib)
