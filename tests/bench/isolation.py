"""How long a small client waits beside another client's heavy frame, and what the heavy frame costs alone.

Run it with client/python on PYTHONPATH. The heavy client is a process of its own, which is killed after a few
seconds if its frame has not finished.
"""
import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import kiln
from kiln.c.library import locate

Records = list[Any]
CASES: dict[str, Callable[[kiln.Client, float], Records]] = {}
CORNERS = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], "f4")
SUN = kiln.Light("directional", direction=(-1, -2, -3), intensity=3)


def case(make: Callable[[kiln.Client, float], Records]) -> Callable[[kiln.Client, float], Records]:
    """Its second argument scales the work."""
    CASES[make.__name__] = make
    return make


def wall(client: kiln.Client, layers: int = 1, **material: Any) -> kiln.Entity:
    """Fills the view, from back to front."""
    positions = np.concatenate([CORNERS * 3 + (0, 0, z) for z in np.linspace(0, 0.5, layers)])
    indices = np.add.outer(4 * np.arange(layers), [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    mesh = client.mesh(positions, indices=indices, uv0=positions[:, :2])
    material.setdefault("base_color", (0.8, 0.5, 0.3))
    return kiln.Entity(mesh.model(client.material(**material)))


def view(client: kiln.Client, width: int = 1280, height: int = 720, quality: str = "fast",
         **fields: Any) -> kiln.View:
    target = client.target(width, height).set({"quality": quality})
    return kiln.View(target, kiln.look_at((0, 0, 3)), outputs="color", **fields)


def scattered(count: float, z: float) -> Any:
    return np.random.default_rng(1).uniform(-1, 1, (int(count), 3)) * (2, 1.2, 0.2) + (0, 0, z)


def shaded(client: kiln.Client, body: str) -> Records:
    shader = client.shader(surface=f"void surface(inout Surface s) {{\n{body}\n}}", label="heavy")
    noise = client.texture(np.random.default_rng(1).integers(0, 256, (60, 60, 4), "u1"), format="rgba8",
                           flags="no_mipmaps")
    return [wall(client, shader=shader, base_color_map=noise), SUN, view(client)]


@case
def endless_loop(client: kiln.Client, scale: float) -> Records:
    return shaded(client,
                  "for (float i = 0; i >= 0; i += kiln_time) s.emissive = sin(s.emissive + s.position);")


@case
def long_loop(client: kiln.Client, scale: float) -> Records:
    turns = int(20000 * scale)
    return shaded(client, f"for (int i = 0; i < {turns}; i++) s.emissive = sin(s.emissive + s.position);")


@case
def lights(client: kiln.Client, scale: float) -> Records:
    return [wall(client), kiln.Light("point", position=scattered(16384 * scale, 1), intensity=0.001),
            view(client)]


@case
def texture_reads(client: kiln.Client, scale: float) -> Records:
    reads = (f"s.emissive += texture(kiln_base_color_map, s.uv0 * {i}.1 + s.emissive.xy).rgb / 400;"
             for i in range(int(400 * scale)))
    return shaded(client, "\n".join(reads))


@case
def sprites(client: kiln.Client, scale: float) -> Records:
    return [kiln.Sprite(scattered(1000 * scale, 0), size=(9, 9), color=(1, 0.5, 0.2, 0.01)), view(client)]


@case
def shadowed_lights(client: kiln.Client, scale: float) -> Records:
    many = kiln.Light("point", position=scattered(200 * scale, 1), intensity=0.05, flags="shadows")
    return [wall(client), many, view(client)]


@case
def still_8k(client: kiln.Client, scale: float) -> Records:
    side = int(480 * scale ** 0.5)
    large = view(client, 16 * side, 9 * side, environment=client.environment())
    return [wall(client), SUN, large]


@case
def new_material(client: kiln.Client, scale: float) -> Records:
    kind = {"clearcoat": 1, "sheen_color": (1, 1, 1), "iridescence": 1, "anisotropy": 0.5}
    return [wall(client, 1, **kind), SUN, view(client, environment=client.environment())]


@case
def layers(client: kiln.Client, scale: float) -> Records:
    return [wall(client, int(1000 * scale)), SUN, view(client)]


@case
def blended_layers(client: kiln.Client, scale: float) -> Records:
    return [wall(client, int(1000 * scale), base_color=(1, 0.5, 0.2, 0.01)), SUN, view(client)]


@case
def moved_vertices(client: kiln.Client, scale: float) -> Records:
    shader = client.shader(vertex="void vertex(inout Vertex v) { v.position.xy *= 1000; }")
    layered = wall(client, int(1000 * scale), shader=shader)
    layered.transform = np.diag([1e-3, 1e-3, 1, 1])
    return [layered, SUN, view(client)]


@case
def text(client: kiln.Client, scale: float) -> Records:
    letters = "".join(map(chr, range(33, 127)))
    return [*(kiln.Text(letters, size_px=20 + i / 16, outline_px=2) for i in range(int(200 * scale))),
            view(client)]


@case
def large_texture(client: kiln.Client, scale: float) -> Records:
    side = int(16384 * scale ** 0.5)
    return [wall(client, base_color_map=client.texture(np.zeros((side, side, 4), "u1"))), SUN, view(client)]


@case
def quads(client: kiln.Client, scale: float) -> Records:
    return [kiln.Quad(np.zeros(int(2000 * scale)), 0, 1280, 720, color=(1, 0, 0, 0.01)), view(client)]


@case
def triangles(client: kiln.Client, scale: float) -> Records:
    specks = client.mesh(np.repeat(scattered(100_000, 0), 3, axis=0)).model()
    return [kiln.Entity(specks, kiln.transform(scattered(20_000 * scale, 0))), SUN, view(client)]


@case
def points(client: kiln.Client, scale: float) -> Records:
    cloud = client.mesh(scattered(1_000_000, 0), primitive="points").model()
    return [kiln.Entity(cloud, kiln.transform(scattered(40 * scale, 0) / 9)), SUN, view(client)]


@case
def best_quality(client: kiln.Client, scale: float) -> Records:
    size = int(1280 * scale ** 0.5), int(720 * scale ** 0.5)
    still = view(client, *size, quality="best", environment=client.environment())
    return [wall(client, 2), SUN, still]


@contextlib.contextmanager
def daemon(program: Path, *args: str) -> Iterator[str]:
    """With an empty shader cache."""
    with tempfile.TemporaryDirectory() as folder:
        endpoint = f"ipc://{folder}/socket"
        with subprocess.Popen([program, "--listen", endpoint, *args], stderr=subprocess.PIPE,
                              env={**os.environ, "MESA_SHADER_CACHE_DIR": folder}) as process:
            assert process.stderr and b"listening" in process.stderr.readline()
            try:
                yield endpoint
            finally:
                process.kill()


def draw_heavy(endpoint: str, name: str, stage: str) -> None:
    with kiln.connect(endpoint, stage=stage or None, flags="hidden" if stage else "") as client:
        try:
            client.render(CASES[name](client, 1))
            print("drawn")
        except kiln.Error as error:
            print(f"fails: {error}"[:70])


def seconds_until_idle(client: kiln.Client, most_s: float) -> float:
    start = time.monotonic()
    while (waited := time.monotonic() - start) < most_s:
        before = client.status()["cpu_s"]
        time.sleep(0.1)
        if client.status()["cpu_s"] - before < 0.01:
            break
    return waited


def beside(options: argparse.Namespace, name: str) -> str:
    with (daemon(options.kilnd, f"--smp={options.smp}") as endpoint,
          kiln.connect(endpoint, stage=options.stage or None) as client):
        small = [wall(client), SUN, view(client, 256, 256)]
        expected, waits, same = client.render(small).color.copy(), [], True
        with subprocess.Popen([sys.executable, __file__, name, f"--heavy={endpoint}",
                               f"--stage={options.stage}"],
                              stdout=subprocess.PIPE, text=True) as heavy:
            end = time.monotonic() + options.seconds
            while heavy.poll() is None and (start := time.monotonic()) < end:
                same &= np.array_equal(client.render(small).color, expected)
                waits.append(time.monotonic() - start)
                time.sleep(0.01)
            heavy.kill()
            said = heavy.communicate()[0].strip()
            outcome = said or f"killed; work stops in {seconds_until_idle(client, 4):.1f} s"
        return f"{name:16} {max(waits):6.2f} s {len(waits):7} {'same' if same else 'CHANGED':8} {outcome}"


def alone(options: argparse.Namespace, name: str) -> str:
    """The two builds take turns, since the machine's speed drifts."""
    scale = options.scale / (10 if name in ("lights", "long_loop") else 1)
    with (daemon(options.kilnd) as ours, kiln.connect(ours) as first,
          daemon(options.against) as theirs, kiln.connect(theirs) as second):
        frames = [(client, CASES[name](client, scale)) for client in (first, second)]
        pictures = [client.render(records).color.astype(int) for client, records in frames]
        times = np.array([[timeit.timeit(lambda: client.render(records), number=1) for client,
                           records in frames]
                          for _ in range(options.rounds)])
    mine, other = np.median(times, axis=0)
    return (f"{name:16} {mine:8.2f} s {other:6.2f} s {np.median(times[:, 0] / times[:, 1]):6.2f} "
            f"{abs(pictures[0] - pictures[1]).max():6}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--kilnd", type=Path, default=locate("bin", "kilnd"))
    parser.add_argument("--smp", type=int, default=1)
    parser.add_argument("--stage", default="", help="put both clients on this stage")
    parser.add_argument("--seconds", type=float, default=6, help="before the heavy client is killed")
    parser.add_argument("--against", type=Path, help="another kilnd: time each heavy frame alone on both")
    parser.add_argument("--scale", type=float, default=0.1, help="of the heavy frames, for --against")
    parser.add_argument("--rounds", type=int, default=7, help="for --against")
    parser.add_argument("--heavy", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.heavy:
        return draw_heavy(options.heavy, options.cases[0], options.stage)
    print("case             this build   other   ratio  most that a byte differs" if options.against else
          "case             longest   frames pixels   the heavy frame")
    for name in options.cases or CASES:
        if not options.against:
            print(beside(options, name), flush=True)
        elif name != "endless_loop":
            print(alone(options, name), flush=True)


if __name__ == "__main__":
    main()
