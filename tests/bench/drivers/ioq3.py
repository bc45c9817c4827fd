"""ioquake3 on OpenArena's data, with networking and sound off, and otherwise its defaults.

A menu module of ours reaches its renderer. It swaps a window where the others read pixels back."""
import math
import platform
import re
import statistics
import subprocess
import sys
from pathlib import Path

import processes
from processes import Cost

from . import crowd_model, maps, pictures, workloads
from .job import Job

ENGINE, DATA = "/usr/lib/ioquake3/ioquake3", Path("/usr/lib/openarena")
PATIENCE_S = 600  # on an error it waits in its menu for ever
SETTINGS = {
    "fs_basepath": DATA, "com_basegame": "baseoa", "net_enabled": 0, "cl_motd": 0, "s_initsound": 0,
    "sv_pure": 0, "vm_ui": 0, "com_maxfps": 0, "com_introplayed": 1, "r_fullscreen": 0, "r_mode": -1,
    "com_hunkmegs": 256,  # opengl2 cannot load a map in the default 128
}
CROWD_SHADER = "crowd\n{\n{\nmap $whiteimage\nrgbGen lightingDiffuse\n}\n}\n"
# No HUD, no gun and no items; and whole textures with trilinear filtering, as Kiln has them.
BARE_MAP = ("cg_draw2D 0", "cg_drawGun 0", "con_notifytime -1", "g_instantgib 1", "bot_enable 0",
            "r_picmip 0", "r_textureMode GL_LINEAR_MIPMAP_LINEAR", f"cg_fov {maps.FOV_X_DEG}",
            'activeAction "exec tour"')
THROWN, EYE_HEIGHT = 21.6, 27  # how far from its place setviewpos leaves the eye: ahead, and up


def game_file(job: Job, name: str) -> Path:
    """Where to put a file for the engine to find."""
    path = job.folder / "baseoa" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def play(job: Job, module: str, settings: dict[str, object], *commands: str) -> tuple[str, float]:
    """Runs a menu module, which prints "FRAME ms" for each frame. It or the commands take the screenshot
    "shot", and quit. Gives what was printed, and the peak MiB."""
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name(module),
                    "-o", game_file(job, f"ui{platform.machine()}.so")], check=True)
    width, height = workloads.SIZES[job.workload]
    chosen = {**SETTINGS, "fs_homepath": job.folder, "r_customwidth": width, "r_customheight": height}
    words = [word for key, value in (chosen | settings).items() for word in ("+set", key, str(value))]
    drawn = not job.workload.endswith("no-op")
    variables = job.on_screen() | ({} if drawn else {"GALLIUM_NOOP": "1"})
    cost, said = processes.output(["timeout", str(PATIENCE_S), ENGINE, *words, *commands], variables)
    if "FRAME" not in said:
        sys.exit(f"ioquake3 drew no frame:\n{said[-2000:]}")
    if drawn:
        pictures.convert(game_file(job, "screenshots/shot.tga"), job.image)
    return said, cost.peak_mib


def crowd(renderer: str, job: Job) -> Cost:
    game_file(job, "crowd.iqm").write_bytes(crowd_model.build())
    game_file(job, "scripts/crowd.shader").write_text(CROWD_SHADER)
    said, peak_mib = play(job, "ioq3_crowd.c", {"cl_renderer": renderer})
    return Cost(statistics.median(float(ms) for ms in re.findall(r"FRAME ([\d.]+)", said)), peak_mib)


def visit(number: int, spot: maps.Spot, frames: int) -> str:
    """Console commands, of which a wait counts two to a frame. A teleport throws the player forward."""
    yaw = math.radians(spot.yaw_deg)
    x, y, z = spot.x - THROWN * math.cos(yaw), spot.y - THROWN * math.sin(yaw), spot.z - EYE_HEIGHT
    return (f"set r_norefresh 1; setviewpos {x} {y} {z} {spot.yaw_deg}; wait 200; set r_norefresh 0\n"
            f"wait {2 * maps.WARM_UP}; viewpos; set view {number}; wait {2 * frames}; set view 0\n")


def tour(renderer: str, job: Job) -> Cost:
    times_ms, peak_mib = [], 0.0
    game_file(job, "autoexec.cfg").write_text("".join(f"set {line}\n" for line in BARE_MAP))
    for name, spots in maps.TOUR.items():
        visits = "".join(visit(n, spot, workloads.FRAMES["maps"]) for n, spot in enumerate(spots, 1))
        game_file(job, "tour.cfg").write_text(
            f"set fixedtime 50; set r_norefresh 1; wait 100; noclip\n{visits}screenshot shot; wait 4; quit\n")
        said, mib = play(job, "ioq3_clock.c", {"cl_renderer": renderer}, "+devmap", name)
        eyes = [tuple(map(int, eye)) for eye in re.findall(r"\((-?\d+) (-?\d+) (-?\d+)\) : ", said)]
        if len(eyes) != len(spots) or any(math.dist(eye, spot[:3]) > 2 for eye, spot in zip(eyes, spots)):
            sys.exit(f"in {name}, ioquake3 looked from {eyes}, and not from {spots}")
        times_ms += [[float(ms) for ms in re.findall(rf"FRAME ([\d.]+) VIEW {n + 1}\b", said)]
                     for n in range(len(spots))]
        peak_mib = max(peak_mib, mib)
    return Cost(maps.figure(times_ms), peak_mib)
