"""ioquake3 on OpenArena's data, with networking and sound off, and otherwise its defaults.

A menu module of ours reaches its renderer. It swaps a window where the others read pixels back."""
import platform
import re
import statistics
import subprocess
import sys
from pathlib import Path

import processes
from processes import Cost

from . import crowd_model, pictures, workloads
from .job import Job

ENGINE, DATA = "/usr/lib/ioquake3/ioquake3", Path("/usr/lib/openarena")
PATIENCE_S = 600  # on an error it waits in its menu for ever
SETTINGS = {
    "fs_basepath": DATA, "com_basegame": "baseoa", "net_enabled": 0, "cl_motd": 0, "s_initsound": 0,
    "sv_pure": 0, "vm_ui": 0, "com_maxfps": 0, "com_introplayed": 1, "r_fullscreen": 0, "r_mode": -1,
    "com_hunkmegs": 256,  # opengl2 cannot load a map in the default 128
}
CROWD_SHADER = "crowd\n{\n{\nmap $whiteimage\nrgbGen lightingDiffuse\n}\n}\n"


def game_file(job: Job, name: str) -> Path:
    """Where to put a file for the engine to find."""
    path = job.folder / "baseoa" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def play(job: Job, module: str, settings: dict[str, object]) -> Cost:
    """Runs a menu module, which prints "FRAME ms" for each frame, takes the screenshot "shot", and quits."""
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name(module),
                    "-o", game_file(job, f"ui{platform.machine()}.so")], check=True)
    width, height = workloads.SIZES[job.workload]
    chosen = {**SETTINGS, "fs_homepath": job.folder, "r_customwidth": width, "r_customheight": height}
    words = [word for key, value in (chosen | settings).items() for word in ("+set", key, str(value))]
    cost, said = processes.output(["timeout", str(PATIENCE_S), ENGINE, *words], job.on_screen())
    times = [float(ms) for ms in re.findall(r"FRAME ([\d.]+)", said)]
    if not times:
        sys.exit(f"ioquake3 drew no frame:\n{said[-2000:]}")
    pictures.convert(game_file(job, "screenshots/shot.tga"), job.image)
    return Cost(statistics.median(times), cost.peak_mib)


def crowd(renderer: str, job: Job) -> Cost:
    game_file(job, "crowd.iqm").write_bytes(crowd_model.build())
    game_file(job, "scripts/crowd.shader").write_text(CROWD_SHADER)
    return play(job, "ioq3_crowd.c", {"cl_renderer": renderer})
