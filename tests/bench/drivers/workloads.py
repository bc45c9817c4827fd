"""The numbers of the workloads, which are those of `kiln bench`'s scenes."""
import json
import math
from pathlib import Path
from typing import Callable

Vector = tuple[float, float, float]

SIZES = {"cold": (512, 512), "turntable": (1280, 720), "swarm": (640, 480), "crowd": (640, 480),
         "empty": (64, 64), "suite": (512, 512), "maps": (1280, 720), "maps-hdr": (1280, 720),
         "first": (512, 512), "crowd-no-op": (640, 480), "cameras-small": (64, 64),
         "cameras-medium": (128, 128), "cameras-large": (640, 480), "cameras-many": (64, 64)}
FRAMES = {"turntable": 36, "swarm": 30, "crowd": 100, "empty": 300, "maps": 15, "crowd-no-op": 100,
          "cameras-small": 3, "cameras-medium": 7, "cameras-large": 9, "cameras-many": 1}
# Times are for one view. A peer draws each view by itself, so 16 of many's 1,024 show what they all cost it.
PEER_CAMERAS = {"cameras-small": 16, "cameras-medium": 4, "cameras-large": 2, "cameras-many": 16}
FOV_Y_DEG, NEAR_M, FAR_M = 45.0, 0.1, 200.0
BACKGROUND = (0.2, 0.2, 0.2)
LIGHT = (-1 / 3, -2 / 3, -2 / 3)  # the way that it travels
CUBES, EDGE_M, SWARM_EYE = 10_000, 0.6, (0.0, 0.0, 130.0)
COLORS = [(0.2 + 0.8 * (k & 1), 0.2 + 0.8 * (k >> 1 & 1), 0.2 + 0.8 * (k >> 2) / 3) for k in range(16)]


def orbit(model: Path) -> Callable[[int], Vector]:
    """The eye in each frame, at 3 times the largest bound of any positions in a .glb."""
    with open(model, "rb") as file:
        gltf = json.loads(file.read(int.from_bytes(file.read(20)[12:16], "little")))
    positions = {part["attributes"]["POSITION"] for mesh in gltf["meshes"] for part in mesh["primitives"]}
    bounds = [gltf["accessors"][i][end] for i in positions for end in ("min", "max")]
    distance = 3 * max(abs(float(x)) for bound in bounds for x in bound)

    def eye(frame: int) -> Vector:
        angle = math.radians(10 * frame)
        return distance * math.sin(angle), 0.0, distance * math.cos(angle)
    return eye


def commas(values: tuple[float, ...]) -> str:
    return ",".join(map(str, values))
