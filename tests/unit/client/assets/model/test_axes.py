"""An asset that keeps its file's axes."""
import numpy as np
import pytest
import quake3_maps
import quake_files as quake
import quake_maps
import skeletal_files as skeletal
from model_io import close, matrix, png
from rigs import about, trs
from test_other_formats import COLLADA, FBX

HERO = skeletal.Character(parents=(-1, 0, 0), influences=2, vertices=6, frames=2)


@pytest.mark.parametrize("name, content", [("model.dae", COLLADA), ("model.fbx", FBX)], ids=["dae", "fbx"])
def test_z_stays_up_but_half_metres_still_become_metres(load, name, content):
    close(load(content, "-k", name=name).corners()[:3], [[0, 0, 0], [1, 0, 0], [0, 2, 3]])


@pytest.mark.parametrize("name, make", [
    ("a.md3", quake.rich_md3), ("a.mdl", quake.rich_mdl), ("a.iqm", lambda: skeletal.iqm(HERO)),
    ("a.md5mesh", lambda: skeletal.md5mesh(HERO)), ("a.mdr", lambda: skeletal.mdr(HERO)),
    ("a.bsp", quake_maps.rich_bsp), ("maps/a.bsp", lambda: quake3_maps.rich_map().bytes())])
def test_the_id_formats_differ_by_the_turn_alone(load, name, make):
    load.save("gfx/palette.lmp", quake.PALETTE.tobytes())
    load.save("maps/a.png", png([[1]]))
    turned, kept = load(make(), name=name), load(make(), "-k", name=name)
    close(quake.turned(kept.corners()), turned.corners(), 1e-4)
    assert len(kept.all("camera")) == len(turned.all("camera"))
    for ours, theirs in zip(turned.all("camera"), kept.all("camera")):
        close(matrix(theirs["camera"])[[1, 2, 0, 3]], matrix(ours["camera"]), 1e-4)


def urdf(place=(0, 0, 0), roll=0, pitch=0, yaw=0):
    return trs(place,
               about((0, 0, 1), yaw)) @ trs(turn=about((0, 1, 0), pitch)) @ trs(turn=about((1, 0, 0), roll))


# Each link of a UR5e, with its joint's origin and its mesh's, from the robot's URDF.
ROBOT = [("base", urdf(), urdf(yaw=180)), ("shoulder", urdf((0, 0, 0.1625)), urdf(yaw=180)),
         ("upperarm", urdf(roll=90), urdf((0, 0, 0.138), 90, 0, -90)),
         ("forearm", urdf((-0.425, 0, 0)), urdf((0, 0, 0.007), 90, 0, -90)),
         ("wrist1", urdf((-0.3922, 0, 0.1333)), urdf((0, 0, -0.127), 90)),
         ("wrist2", urdf((0, -0.0997, 0), 90), urdf((0, 0, -0.0997))),
         ("wrist3", urdf((0, 0.0996, 0), 90, 180, 180), urdf((0, 0, -0.0989), 90))]


def test_each_link_of_a_ros_robot_meets_the_next(load, corpus):
    frame, links = np.eye(4), []
    for (name, joint, origin), angle in zip(ROBOT, [0, 0, -70, 70, -85, -85, 0]):
        frame = frame @ joint @ urdf(yaw=angle)
        place = frame @ origin
        links.append(load(corpus / f"robot/{name}.dae", "-k").corners()[::37] @ place[:3, :3].T
                     + place[:3, 3])
    for link, following in zip(links, links[1:]):
        assert np.linalg.norm(link[:, None] - following, axis=2).min() < 0.005
