"""MuJoCo's renderer on EGL, with no physics. It cannot load glTF, and its background is black."""
from pathlib import Path
from typing import Iterable

import mujoco
import numpy as np

from . import loop, workloads as w
from .loop import Array, Frame


def words(values: Iterable[float]) -> str:
    return " ".join(map(str, values))


def world(width: int, height: int, cubes: int) -> str:
    bodies = "".join(f'<body mocap="true"><geom type="box" size="{words([w.EDGE_M / 2] * 3)}" contype="0" '
                     f'conaffinity="0" rgba="{words(w.COLORS[i % len(w.COLORS)])} 1"/></body>'
                     for i in range(cubes))
    return f"""<mujoco><statistic extent="1"/>
      <visual><global offwidth="{width}" offheight="{height}"/><headlight active="0"/>
        <quality offsamples="0" numquads="1" shadowsize="0"/><map znear="{w.NEAR_M}" zfar="{w.FAR_M}"/>
      </visual>
      <worldbody><light directional="true" dir="{words(w.LIGHT)}" diffuse="1 1 1" castshadow="false"/>
        <camera pos="{words(w.SWARM_EYE)}" fovy="{w.FOV_Y_DEG}"/>{bodies}</worldbody></mujoco>"""


def swarm(_: Path, width: int, height: int, cubes: int = w.CUBES) -> Frame:
    model = mujoco.MjModel.from_xml_string(world(width, height, cubes))
    data, renderer = mujoco.MjData(model), mujoco.Renderer(model, height, width, max_geom=cubes + 16)
    motion = [(places[:cubes], np.stack([np.cos(a / 2), 0 * a, np.sin(a / 2), 0 * a], 1)[:cubes])
              for places, a in loop.swarm_motion()]

    def frame(number: int) -> Array:
        data.mocap_pos[:], data.mocap_quat[:] = motion[number % len(motion)]
        mujoco.mj_kinematics(model, data)
        mujoco.mj_camlight(model, data)
        renderer.update_scene(data, camera=0)
        return np.asarray(renderer.render())
    return frame


def empty(model: Path, width: int, height: int) -> Frame:
    return swarm(model, width, height, cubes=0)


if __name__ == "__main__":
    loop.main({"swarm": swarm, "empty": empty})
