"""The robot of `kiln bench cameras`, for a peer that cannot read COLLADA.

Run with Kiln's Python package as `python3 -m drivers.robot FOLDER OUT.npz`, it saves the links' triangles."""
import math
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .workloads import Vector

QUARTER, HALF = math.pi / 2, math.pi
NONE = (0.0, 0.0, 0.0)


class Link(NamedTuple):
    """Origins are as in URDF: a position, and then roll, pitch and yaw."""
    name: str
    joint: tuple[Vector, Vector]
    mesh: tuple[Vector, Vector]
    rest_rad: float = 0


LINKS = [Link("base", (NONE, NONE), (NONE, (0, 0, HALF))),
         Link("shoulder", ((0, 0, 0.1625), NONE), (NONE, (0, 0, HALF))),
         Link("upperarm", (NONE, (QUARTER, 0, 0)), ((0, 0, 0.138), (QUARTER, 0, -QUARTER)), -1.2),
         Link("forearm", ((-0.425, 0, 0), NONE), ((0, 0, 0.007), (QUARTER, 0, -QUARTER)), 1.2),
         Link("wrist1", ((-0.3922, 0, 0.1333), NONE), ((0, 0, -0.127), (QUARTER, 0, 0)), -1.5),
         Link("wrist2", ((0, -0.0997, 0), (QUARTER, 0, 0)), ((0, 0, -0.0997), NONE), -1.5),
         Link("wrist3", ((0, 0.0996, 0), (QUARTER, HALF, HALF)), ((0, 0, -0.0989), (QUARTER, 0, 0)))]


def angles(frame: int) -> list[float]:
    return [link.rest_rad + 0.5 * math.sin(frame + 2 * i) for i, link in enumerate(LINKS) if i]


def export(folder: Path, path: Path) -> None:
    """Under "LINK PART FIELD", in the files' own axes."""
    import kiln
    arrays: dict[str, Any] = {}
    for link in LINKS:
        with kiln.Asset(folder / f"{link.name}.dae", flags="keep_axes") as asset:
            for i, (part, mesh, material) in enumerate(zip(asset.parts, asset.meshes, asset.materials)):
                if part.primitive != "triangles":
                    continue
                to_model = np.asarray(asset.nodes[part.node - 1].to_model if part.node else np.eye(4))
                fields = {"positions": np.asarray(mesh.positions) @ to_model[:3, :3].T + to_model[:3, 3],
                          "normals": np.asarray(mesh.normals) @ np.linalg.inv(to_model[:3, :3]),
                          "indices": np.array(mesh.indices), "color": np.array(material.base_color)}
                arrays |= {f"{link.name} {i} {field}": values for field, values in fields.items()}
    np.savez(path, **arrays)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
