"""A flat world whose pictures are known exactly: an orthographic camera, a pixel to a metre."""
import contextlib
import os
import signal
import time
from pathlib import Path

import numpy as np

import kiln

PATIENCE_S = 60
SIDE = 16
CORNERS = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2
TRIANGLES = [(0, 1, 2), (0, 2, 3)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
EXACT = {"tone.operator": "linear", "bloom.strength": 0}


def square(client, side=1, **material):
    return client.mesh(CORNERS * side, TRIANGLES, uv0=UVS).model(client.material(shading="unlit", **material))


def front_view(client, outputs="color", side=SIDE, **fields):
    """From z = 10."""
    return kiln.View(client.target(side, side).set(EXACT), kiln.look_at((0, 0, 10)),
                     outputs=outputs, projection="orthographic", height_m=side, **fields)


def at_pixel(column, row, side=SIDE):
    """The transform of a unit square that covers just that pixel."""
    column, row = np.broadcast_arrays(column, row)
    return kiln.transform(np.stack([column + 0.5 - side / 2, side / 2 - row - 0.5, 0 * row], axis=-1))


def drawn_id(client, number):
    """Draws a square with this id, and says what came back."""
    return int(client.render(kiln.Entity(square(client, 4), id=number), front_view(client, "ids")).ids.max())


def save_box(path, size=(1, 1, 1), centre=(0, 0, 0), texture=None):
    path = Path(path)
    points = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * size / 2 + centre
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    head = []
    if texture:
        path.with_suffix(".mtl").write_text(f"newmtl skin\nmap_Kd {texture}\n")
        head = [f"mtllib {path.stem}.mtl", "usemtl skin"]
    lines = [*head, *(f"v {x} {y} {z}" for x, y, z in points), *(f"f {face}" for face in faces)]
    path.write_text("\n".join(lines) + "\n")
    return path


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def frozen(pid):
    """A daemon of the test's own, which answers nothing until the block ends."""
    os.kill(pid, signal.SIGSTOP)
    try:
        os.waitpid(pid, os.WUNTRACED)
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)
