"""The scenes that are compared with Cycles. Each is a glTF file with a camera, lit only by a panorama.

`python3 tests/compat/cycles/daylight.py CORPUS FOLDER` writes them.
"""
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

SUPPORT = Path(__file__).resolve().parents[2] / "support"
sys.path += [str(SUPPORT / folder) for folder in ("", "daemon", "models")]

from model_io import Gltf  # noqa: E402
from shapes import grid, look_at, rotate, scale, sphere, translate, unit  # noqa: E402

NAMES = "room", "chair", "thin-room"
PANORAMA = "hdr/noon_grass_1k.hdr"
ROOM = np.array([(-2.2, 0, -2.4), (2.2, 2.6, 2.4)])  # the corners of its inside
WINDOW = np.array([(0.75, -1.6), (2.2, 0.4)])  # (y, z) of its corners, in the wall at the least x


@dataclass
class Scene:
    name: str
    model: Path
    panorama: Path
    exposure_ev: float  # for looking at it


def material(name, colour, roughness, metallic=0, **more):
    factors = dict(baseColorFactor=[*colour, 1], roughnessFactor=roughness, metallicFactor=metallic)
    return dict(name=name, pbrMetallicRoughness=factors, doubleSided=True, **more)


def matt(*colour):
    """Lambertian in both renderers, so that they differ in how light travels and not in their BRDFs."""
    return material("matt", colour, 1, extensions={"KHR_materials_specular": {"specularFactor": 0}})


WHITE, TERRACOTTA, TEAL = matt(0.78, 0.77, 0.74), matt(0.62, 0.22, 0.12), matt(0.16, 0.38, 0.42)
OAK, WALNUT = matt(0.52, 0.36, 0.21), material("walnut", (0.2, 0.1, 0.05), 0.45)
LINEN, MUSTARD, NAVY = matt(0.62, 0.58, 0.5), matt(0.72, 0.47, 0.08), matt(0.07, 0.11, 0.24)
CHROME, GLAZE = material("chrome", (0.9, 0.9, 0.9), 0.04, 1), material("glaze", (0.55, 0.03, 0.03), 0.15)


def box(low, high, radius=0.0):
    """A mesh, with its edges rounded."""
    middle, half = np.add(high, low) / 2, np.subtract(high, low) / 2
    steps = np.array([0, 0.4, 0.75, 1]) * radius if radius else np.zeros(1)
    face = grid(2 * len(steps) - 1, 2 * len(steps) - 1)
    turns = [rotate(90 * k, (0, 1, 0)) for k in range(4)] + [rotate(a, (1, 0, 0)) for a in (90, -90)]
    positions, normals = [], []
    for turn in (np.round(t[:3, :3]) for t in turns):
        extent = np.abs(turn.T @ half)
        x, y = np.meshgrid(*(np.concatenate([steps - h, h - steps[::-1]]) for h in extent[:2]))
        flat = np.column_stack([x.ravel(), -y.ravel(), np.full(x.size, extent[2])]) @ turn.T
        core = np.clip(flat, radius - half, half - radius)
        normals.append(np.array([unit(v) if radius else turn[:, 2] for v in flat - core]))
        positions.append(middle + core + radius * normals[-1])
    return dict(positions=np.vstack(positions), normals=np.vstack(normals),
                indices=np.concatenate([face["indices"] + k * x.size for k in range(6)]))


class Model(Gltf):
    def __init__(self, eye, target, fov_deg):
        super().__init__()
        self.json["extensionsUsed"] = ["KHR_materials_specular"]
        lens = self.add("cameras", type="perspective",
                        perspective=dict(yfov=np.radians(fov_deg), znear=0.05, zfar=500))
        self.add("nodes", camera=lens, matrix=look_at(eye, target).T.ravel().tolist())

    def put(self, mesh, surface, at=np.eye(4)):
        """Leaves out triangles with no area, such as the rim of a box with no thickness."""
        triangles = mesh["indices"].reshape(-1, 3)
        a, b, c = mesh["positions"][triangles.T]
        triangles = triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12]
        self.show({"POSITION": mesh["positions"], "NORMAL": mesh["normals"]}, surface, triangles.ravel(),
                  node=dict(matrix=at.T.ravel().tolist()))
        self.json["accessors"][-3].update(min=mesh["positions"].astype("f4").min(0).tolist(),
                                          max=mesh["positions"].astype("f4").max(0).tolist())

    def box(self, low, high, surface, radius=0.0):
        self.put(box(low, high, radius), surface)

    def wall(self, low, high, surface):
        """If it has no thickness, it is one plane that faces the middle of the room."""
        mesh = box(low, high)
        if np.equal(low, high).any():
            inward = (mesh["normals"] * (ROOM.mean(0) - mesh["positions"])).sum(1) > 0
            mesh["indices"] = mesh["indices"][inward[mesh["indices"]]]
        self.put(mesh, surface)

    def ground(self, height, surface):
        self.put(grid(1, 1, 30), surface, translate(0, height, 0) @ rotate(-90, (1, 0, 0)))

    def save(self, path):
        self.json.update(scene=0, scenes=[{"nodes": list(range(len(self.json["nodes"])))}])
        path.write_bytes(self.glb())
        return path


def build_shell(model, t):
    """Floor, ceiling and walls of thickness t, with the window."""
    (x0, y0, z0), (x1, y1, z1) = ROOM
    (sill, far), (lintel, near) = WINDOW
    model.wall((x0 - t, y0 - t, z0 - t), (x1 + t, y0, z1 + t), OAK)
    model.wall((x0 - t, y1, z0 - t), (x1 + t, y1 + t, z1 + t), WHITE)
    model.wall((x0 - t, y0, z0 - t), (x1 + t, y1, z0), TEAL)
    model.wall((x0 - t, y0, z1), (x1 + t, y1, z1 + t), WHITE)
    model.wall((x1, y0, z0), (x1 + t, y1, z1), TERRACOTTA)
    for bottom, top, start, end in ((y0, y1, z0, far), (y0, y1, near, z1), (y0, sill, far, near),
                                    (lintel, y1, far, near)):
        model.wall((x0 - t, bottom, start), (x0, top, end), WHITE)
    for z in np.linspace(far + 0.02, near - 0.02, 4):
        model.box((x0 - 0.06, sill, z - 0.02), (x0 - 0.02, lintel, z + 0.02), WHITE)
    model.box((x0 - 0.055, 1.73, far), (x0 - 0.025, 1.77, near), WHITE)
    model.box((x0 - 0.07, sill - 0.03, far - 0.05), (x0 + 0.08, sill + 0.01, near + 0.05), WHITE, 0.01)
    model.box((x0, y0, z0), (x1, 0.1, z0 + 0.02), WHITE)


def add_legs(model, xs, zs, height):
    for x in xs:
        for z in zs:
            model.box((x - 0.025, 0, z - 0.025), (x + 0.025, height, z + 0.025), WALNUT, 0.01)


def add_sofa(model):
    add_legs(model, (-1.1, 0.8), (-2.25, -1.6), 0.15)
    model.box((-1.15, 0.14, -2.33), (0.85, 0.3, -1.52), LINEN, 0.03)
    for x in (-1.22, 0.74):
        model.box((x, 0.13, -2.35), (x + 0.18, 0.62, -1.5), LINEN, 0.06)
    for x, cushion, lean in ((-1.04, MUSTARD, 14), (-0.15, NAVY, -10)):
        model.box((x, 0.29, -2.2), (x + 0.89, 0.46, -1.47), LINEN, 0.06)
        model.box((x, 0.29, -2.34), (x + 0.89, 0.88, -2.1), LINEN, 0.08)
        model.put(box((-0.2, 0, -0.06), (0.2, 0.38, 0.06), 0.055), cushion,
                  translate(x + 0.45 - lean / 70, 0.45, -1.92) @ rotate(lean, (0, 1, 0))
                  @ rotate(-20, (1, 0, 0)))


def add_table(model):
    add_legs(model, (0.45, 1.35), (-0.75, -0.15), 0.42)
    model.box((0.35, 0.41, -0.85), (1.45, 0.45, -0.05), WALNUT, 0.015)
    model.put(sphere(0.17, 48), CHROME, translate(0.65, 0.62, -0.4))
    model.put(sphere(0.12, 48), GLAZE, translate(1.17, 0.59, -0.55) @ scale(1, 1.25, 1))
    model.box((1.135, 0.7, -0.585), (1.205, 0.86, -0.515), GLAZE, 0.03)


def add_wall_pieces(model):
    """A picture, and shelves of books."""
    model.box((-0.75, 1.25, -2.4), (0.45, 2.05, -2.37), WALNUT)
    model.box((-0.72, 1.28, -2.39), (0.42, 2.02, -2.365), WHITE)
    model.box((-0.6, 1.4, -2.38), (0.3, 1.58, -2.36), NAVY)
    model.put(sphere(0.14), MUSTARD, translate(0.02, 1.78, -2.365) @ scale(1, 1, 0.05))
    for row, y in enumerate((0.7, 1.2, 1.7)):
        model.box((1.2, y - 0.03, -2.4), (2.05, y, -2.15), OAK)
        for k in range(row * 2, 8 + row):
            x, cover = 1.25 + 0.07 * k, (WHITE, TERRACOTTA, NAVY, MUSTARD, LINEN)[k * (row + 1) % 5]
            model.box((x, y, -2.38), (x + 0.06, y + 0.2 + 0.02 * (k * 3 % 5), -2.2), cover)


def room(wall_m):
    model = Model((1.25, 1.3, 2.2), (-0.3, 0.98, -1.6), 50)
    model.ground(-0.1, matt(0.16, 0.22, 0.08))
    build_shell(model, wall_m)
    model.box((-0.9, 0, -1.3), (1.6, 0.015, 0.5), matt(0.55, 0.53, 0.5), 0.005)
    for add in (add_sofa, add_table, add_wall_pieces):
        add(model)
    return model


def chair():
    model = Model((1.35, 0.85, 1.95), (0, 0.36, 0), 30)
    model.ground(0, matt(0.42, 0.37, 0.3))
    add_legs(model, (-0.33, 0.33), (-0.3, 0.3), 0.56)
    for x in (-0.33, 0.33):
        model.box((x - 0.04, 0.55, -0.36), (x + 0.04, 0.58, 0.37), WALNUT, 0.014)
        model.box((x - 0.015, 0.25, -0.3), (x + 0.015, 0.31, 0.3), WALNUT, 0.005)
    for z in (-0.3, 0.3):
        model.box((-0.33, 0.25, z - 0.015), (0.33, 0.31, z + 0.015), WALNUT, 0.005)
    model.box((-0.3, 0.3, -0.28), (0.3, 0.43, 0.35), MUSTARD, 0.05)
    model.put(box((-0.3, 0, -0.06), (0.3, 0.47, 0.06), 0.05), MUSTARD,
              translate(0, 0.39, -0.22) @ rotate(-14, (1, 0, 0)))
    model.put(box((-0.18, 0, -0.045), (0.18, 0.25, 0.045), 0.04), TEAL,
              translate(0, 0.43, -0.07) @ rotate(-24, (1, 0, 0)))
    return model


def with_sun_at(panorama, toward):
    """Noon's sun is too high to come in at a window. This moves its light to a disc 1 degree wide."""
    rows, columns = panorama.shape[:2]
    polar, longitude = np.meshgrid((np.arange(rows) + 0.5) / rows * np.pi,
                                   ((np.arange(columns) + 0.5) / columns - 0.5) * 2 * np.pi, indexing="ij")
    area = np.sin(polar)
    directions = np.dstack([area * np.cos(longitude), np.cos(polar), area * np.sin(longitude)])
    disc = directions @ unit(toward) > np.cos(np.radians(0.5))
    sky = np.minimum(panorama, 8)
    sky[disc] += ((panorama - sky) * area[..., None]).sum((0, 1)) / area[disc].sum()
    return sky


def write(name, corpus, folder):
    model, noon = folder / f"{name}.glb", corpus / PANORAMA
    if name == "chair":
        return Scene(name, chair().save(model), noon, -0.5)
    if name == "thin-room":  # its sun is behind it
        wall_m, sun, exposure_ev = 0, (1, 0.9, 0.3), 4.7
    else:
        wall_m, sun, exposure_ev = 0.2, (-1, 0.8, -0.25), 3.2
    panorama = folder / f"{name}.hdr"
    cv2.imwrite(str(panorama), with_sun_at(cv2.imread(str(noon), cv2.IMREAD_UNCHANGED), sun))
    return Scene(name, room(wall_m).save(model), panorama, exposure_ev)


if __name__ == "__main__":
    for name in NAMES:
        write(name, Path(sys.argv[1]), Path(sys.argv[2]))
