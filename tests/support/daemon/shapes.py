"""Matrices, and meshes as the arguments of Client.mesh."""
import numpy as np


def unit(vector):
    return np.asarray(vector, float) / np.linalg.norm(vector)


def translate(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def scale(*factors):
    """By one factor, or by three."""
    return np.diag([*np.broadcast_to(factors, 3), 1.0])


def rotate(degrees, axis):
    cross, angle = np.cross(np.eye(3), unit(axis)), np.radians(degrees)
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return matrix


def look_at(eye, target=(0, 0, 0), up=(0, 1, 0)):
    """A view's camera."""
    back = unit(np.subtract(eye, target))
    right = unit(np.cross(up, back))
    matrix = translate(*eye)
    matrix[:3, :3] = np.column_stack([right, np.cross(back, right), back])
    return matrix


def grid(columns, rows, half=1.0):
    """A square of cells in the plane z = 0, from -half to half, facing +Z, with uv (0, 0) at its top left."""
    u, v = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))
    corners = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    return dict(positions=half * np.column_stack([2 * u - 1, 1 - 2 * v, 0 * u]),
                normals=np.tile([0.0, 0, 1], (len(u), 1)), uv0=np.column_stack([u, v]),
                indices=(corners + [0, columns + 1, 1, 1, columns + 1, columns + 2]).ravel())


def quad(half=1.0):
    return grid(1, 1, half)


def sphere(radius=1.0, segments=32):
    """About the origin, with its poles on Y and the middle of its texture toward +Z."""
    mesh = grid(segments, segments // 2)
    longitude, polar = (mesh["uv0"][:, 0] - 0.5) * 2 * np.pi, mesh["uv0"][:, 1] * np.pi
    normals = np.column_stack([np.sin(polar) * np.sin(longitude), np.cos(polar),
                               np.sin(polar) * np.cos(longitude)])
    return dict(mesh, positions=radius * normals, normals=normals)


def speck(segments):
    """Many triangles that cover no sample, in bounds so wide that each must be looked at."""
    ball = sphere(1e-4, segments)
    return dict(positions=np.vstack([ball["positions"], [(-1, -1, 0), (1, 1, 0)]]), indices=ball["indices"])
