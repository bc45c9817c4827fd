"""The cameras workloads in MuJoCo. It draws a view twice: once for colour and depth, and once for ids."""
import math
from functools import partial
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from . import loop, robot, workloads as w
from .loop import Array, Frame

THINGS, THING_RADIUS_M, THINGS_SPREAD_M = 5, 0.08, 1.4
RING_COLUMNS, RING_ROWS, RING_HALF_DEPTH = 50, 20, 0.33
SCATTER = np.array([0.7548776662466927, 0.5698402909980532])
ID_FLAGS = [int(mujoco.mjtRndFlag.mjRND_SEGMENT), int(mujoco.mjtRndFlag.mjRND_IDCOLOR)]
UNTOUCHABLE = {"contype": 0, "conaffinity": 0}


def add_robot(spec: Any, meshes: Path) -> None:
    arrays, body = np.load(meshes), spec.worldbody
    for link in robot.LINKS:
        body = body.add_body(pos=link.joint[0], euler=link.joint[1])
        if link is not robot.LINKS[0]:
            body.add_joint(axis=(0, 0, 1))
        for part in sorted({key.rpartition(" ")[0] for key in arrays if key.startswith(link.name)}):
            spec.add_mesh(name=part, uservert=arrays[f"{part} positions"].ravel(),
                          usernormal=arrays[f"{part} normals"].ravel(),
                          userface=arrays[f"{part} indices"].ravel(),
                          inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL)
            body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=part, rgba=arrays[f"{part} color"],
                          pos=link.mesh[0], euler=link.mesh[1], **UNTOUCHABLE)


def add_ring(spec: Any) -> None:
    v, u = np.meshgrid(np.linspace(0, 1, RING_ROWS + 1), np.linspace(0, 1, RING_COLUMNS + 1), indexing="ij")
    along, around = math.tau * u, math.tau * v
    thickness = 0.29 + 0.04 * np.cos(3 * around + 6 * along)
    reach = 0.67 + thickness * np.cos(around)
    points = np.dstack([reach * np.cos(along), reach * np.sin(along), thickness * np.sin(around)])
    row = RING_COLUMNS + 1
    cells = np.arange(u.size).reshape(u.shape)[:-1, :-1, None] + [0, 1, row, row, 1, row + 1]
    spec.add_mesh(name="ring", uservert=THING_RADIUS_M * points.ravel(), userface=cells.ravel(),
                  usertexcoord=np.dstack([u, v]).ravel(), smoothnormal=True)


def add_things(spec: Any) -> None:
    add_ring(spec)
    for i in range(THINGS):
        name = f"thing {i}"
        texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=256, height=256)
        texture.data = chequered(w.COLORS[1 + i]).tobytes()
        spec.add_material(name=name).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        spec.worldbody.add_body(mocap=True).add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname="ring",
                                                     material=name, **UNTOUCHABLE)


def chequered(color: w.Vector) -> Array:
    grey = (np.indices((256, 256)) // 32).sum(0) % 2
    return np.asarray(np.where(grey[..., None], 200, 255 * np.array(color)), np.uint8)


def build(meshes: Path, width: int, height: int, cameras: int) -> Any:
    spec = mujoco.MjSpec.from_string(f"""<mujoco><compiler angle="radian" eulerseq="XYZ"/>
      <statistic extent="1"/>
      <visual><global offwidth="{width}" offheight="{height}"/><headlight active="0"/>
        <quality offsamples="0" numquads="1" shadowsize="0"/><map znear="{w.NEAR_M}" zfar="{w.FAR_M}"/>
      </visual>
      <worldbody><body name="focus" pos="-0.1 0 0.25"/>
        <geom type="box" size="1 1 0.02" pos="0 0 -0.02" rgba="0.6 0.45 0.3 1"/></worldbody></mujoco>""")
    spec.worldbody.add_light(type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, dir=w.LIGHT, diffuse=(1, 1, 1),
                             castshadow=False)
    for angle in np.linspace(0, math.tau, cameras, endpoint=False):
        spec.worldbody.add_camera(pos=(1.5 * math.cos(angle), 1.5 * math.sin(angle), 1), fovy=w.FOV_Y_DEG,
                                  mode=mujoco.mjtCamLight.mjCAMLIGHT_TARGETBODY, targetbody="focus")
    add_robot(spec, meshes)
    add_things(spec)
    return spec.compile()


def sample(cameras: int, meshes: Path, width: int, height: int) -> Frame:
    model = build(meshes, width, height, cameras)
    data, gl = mujoco.MjData(model), mujoco.GLContext(width, height)
    gl.make_current()
    scene, context = mujoco.MjvScene(model, model.ngeom), mujoco.MjrContext(model, 100)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    option, camera, area = mujoco.MjvOption(), mujoco.MjvCamera(), mujoco.MjrRect(0, 0, width, height)
    camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
    colors, ids = np.empty((2, cameras, height, width, 3), np.uint8)
    depths = np.empty((cameras, height, width), np.float32)

    def frame(number: int) -> Array:
        gl.make_current()
        places = (0.5 + np.outer(1 + THINGS * number + np.arange(THINGS), SCATTER)) % 1
        data.qpos[:] = robot.angles(number)
        data.mocap_pos[:, :2] = THINGS_SPREAD_M * (places - 0.5)
        data.mocap_pos[:, 2] = THING_RADIUS_M * RING_HALF_DEPTH
        mujoco.mj_kinematics(model, data)
        mujoco.mj_camlight(model, data)
        for i in range(cameras):
            camera.fixedcamid = i
            mujoco.mjv_updateScene(model, data, option, None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
            for as_ids, color, depth in (False, colors[i], depths[i]), (True, ids[i], None):
                scene.flags[ID_FLAGS] = as_ids
                mujoco.mjr_render(area, scene, context)
                mujoco.mjr_readPixels(color, depth, area, context)
        return np.asarray(colors[0, ::-1])
    return frame


if __name__ == "__main__":
    loop.main({workload: partial(sample, cameras) for workload, cameras in w.PEER_CAMERAS.items()})
