"""The daemon's resident memory against `limit.memory_mib`, while a client takes all that it is allowed.

Run it with client/python on PYTHONPATH.
"""
import argparse
import contextlib
import itertools
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from isolation import SUN, daemon, scattered, view, wall

import kiln
from kiln.c.library import locate

MIB = 1 << 20
MAPS = ("base_color_map metallic_roughness_map normal_map occlusion_map emissive_map clearcoat_map "
        "clearcoat_roughness_map sheen_color_map specular_map iridescence_map").split()


def growing_mesh(client: kiln.Client, primitive: str) -> Iterator[str]:
    """One mesh, a fifth larger each time."""
    target = view(client, 640, 480)
    for step in itertools.count():
        count = int(1e6 * 1.2 ** step) // 3 * 3
        positions = scattered(count, 0).astype("f4")
        if primitive == "triangles":
            positions = np.repeat(positions[::3], 3, axis=0) + positions / 200
        with client.mesh(positions, primitive=primitive) as mesh, mesh.model() as model:
            client.render(kiln.Entity(model), SUN, target)
        yield f"{count:,} vertices"


def textures(client: kiln.Client) -> Iterator[str]:
    target, pixels, walls = view(client, 64, 64), np.full((2048, 2048, 4), 200, "u1"), []
    for count in itertools.count(1):
        walls.append(wall(client, base_color_map=client.texture(pixels)))
        client.render(walls, SUN, target)
        yield f"{count} of 2048x2048"


def programs(client: kiln.Client, kinds: int, keeps: bool) -> Iterator[str]:
    target, texture = view(client, 16, 16), client.texture(np.full((2, 2, 4), 200, "u1"))
    mesh = client.mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], uv0=[(0, 0), (1, 0), (0, 1)])
    for kind in range(kinds):
        maps: dict[str, Any] = {name: texture for bit, name in enumerate(MAPS) if kind >> bit & 1}
        material = client.material(**maps)
        model = mesh.model(material)
        client.render(kiln.Entity(model), SUN, target)
        if not keeps:
            model.destroy()
            material.destroy()
        yield f"{kind + 1} kinds"


def measure(program: Path, limit_mib: int, fill: Callable[[kiln.Client], Iterator[str]]) -> str:
    limit = f"--set=limit.memory_mib={limit_mib}"
    with daemon(program, limit) as endpoint, kiln.connect(endpoint) as onlooker:
        with kiln.connect(endpoint) as client:
            client.render(wall(client), SUN, view(client, 16, 16))
            before, reached = client.status()["rss_bytes"], "nothing"
            with contextlib.suppress(kiln.Error):
                for reached in fill(client):
                    pass
        time.sleep(2)  # for the daemon to clear up
        status = onlooker.status()
        peak = status["peak_rss_bytes"] / MIB
        return (f"{limit_mib:5} {before / MIB:7.0f} {peak:6.0f} {status['rss_bytes'] / MIB:6.0f} "
                f"{peak / limit_mib:11.2f}  {reached}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*")
    parser.add_argument("--kilnd", type=Path, default=locate("bin", "kilnd"))
    parser.add_argument("--kinds", type=int, default=1000, help="of material")
    options = parser.parse_args()
    rows: dict[str, tuple[int, Callable[[kiln.Client], Iterator[str]]]] = {
        "points": (1024, lambda client: growing_mesh(client, "points")),
        "triangles": (1024, lambda client: growing_mesh(client, "triangles")),
        "textures": (1024, textures),
        "programs": (256, lambda client: programs(client, options.kinds, True)),
        "kinds": (16384, lambda client: programs(client, options.kinds, False)),
    }
    print("in MiB     limit  before   peak  after  peak/limit  the most that was drawn")
    for name in options.rows or rows:
        print(f"{name:10}", measure(options.kilnd, *rows[name]), flush=True)


if __name__ == "__main__":
    main()
