"""F3D's command, with its own five lights. It has no frame loop to call."""
import processes
import suites
from processes import Cost

from . import workloads
from .job import NO_SHADER_CACHE, Job

# A file that F3D refuses, or crashes on, costs it only the time that it got through.
LOOP = 'for file; do f3d "$file" $FLAGS --output="$OUT/${file##*/}.png" || true; done'
FRONT = "--camera-azimuth-angle=30 --camera-elevation-angle=18"  # as in Kiln's suites


def cold(job: Job) -> Cost:
    return processes.output([
        "f3d", job.model, "--dry-run", "--resolution=" + workloads.commas(workloads.SIZES["cold"]),
        "--camera-position=" + workloads.commas(workloads.orbit(job.model)(0)), "--camera-focal-point=0,0,0",
        "--camera-view-up=0,1,0", f"--camera-view-angle={workloads.FOV_Y_DEG}",
        "--bg-color=" + workloads.commas(workloads.BACKGROUND), f"--output={job.image}"], job.on_screen())[0]


def first(job: Job) -> Cost:
    return processes.output([
        "f3d", job.model, "--dry-run", "--resolution=" + workloads.commas(workloads.SIZES["first"]),
        f"--output={job.image}"], job.on_screen() | NO_SHADER_CACHE)[0]


def suite(job: Job) -> Cost:
    flags = f"--dry-run --resolution={workloads.commas(workloads.SIZES['suite'])} {FRONT}"
    variables = job.on_screen() | {"FLAGS": flags, "OUT": str(job.folder)}
    cost = processes.output(["sh", "-c", LOOP, "sh", *suites.models(job.corpus / "gltf")], variables)[0]
    job.keep_one_of(job.folder.glob("*.png"))
    return cost
