"""A model millions of metres from the origin is drawn as it is at the origin."""
from pathlib import Path

import numpy as np
import pytest
from cli_programs import box, save_gltf
from sample_suites import failures, save_suite

import kiln as package

FAR = np.array((512345.67, 310.89, -5412346.21))
PLACES = np.array([(0, 0, 0), (0.7, 0.3, -0.1)])
EYE = np.array((0.13, 0.21, 3.37))
Z_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]


def save_obj(path, at):
    corners = np.concatenate([box((0.5,) * 3, at + place) for place in PLACES])
    Path(path).write_text("".join(f"v {x:.4f} {y:.4f} {z:.4f}\n" for x, y, z in corners)
                          + "".join(f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, len(corners), 3)))


def saver_of(nodes_at, roots):
    def save(path, at):
        save_gltf(path, box((0.5,) * 3), nodes=nodes_at(at), scenes=[{"nodes": roots}])
    return save


SAVERS = {
    "vertices.obj": save_obj,
    "siblings.gltf": saver_of(lambda at: [{"mesh": 0, "translation": [*to]} for to in at + PLACES], [0, 1]),
    "children.gltf": saver_of(lambda at: [{"translation": [*at], "children": [1, 2]},
                                          *({"mesh": 0, "translation": [*place]} for place in PLACES)], [0]),
    "turned.gltf": saver_of(lambda at: [{"matrix": Z_UP, "children": [1, 2]}, *(
        {"mesh": 0, "matrix": [*np.eye(4).flat[:12], x, -z, y, 1]} for x, y, z in at + PLACES)], [0]),
}


def commas(point):
    return ",".join(map(repr, point.tolist()))


@pytest.mark.parametrize("name", SAVERS)
def test_depth_and_ids_are_right_in_the_files_own_coordinates(kiln, name):
    for where, at in (("near", 0 * FAR), ("far", FAR)):
        SAVERS[name](f"{where}-{name}", at)
        save_obj(f"{where}-other.obj", at + (-1.2, 0, 0))
        line = f"render {where}-{name} {where}-other.obj --size 64x48"
        kiln(f"{line} --ids {where}-framed.npy")
        kiln(f"{line} --ids {where}-ids.npy --depth {where}-depth.npy --camera {commas(at + EYE)} "
             f"--look-at {commas(at + EYE * (1, 1, 0))}")
    depth = np.load("far-depth.npy")
    assert depth[24, 32] == pytest.approx(EYE[2] - 0.25, abs=1e-3)
    assert depth == pytest.approx(np.load("near-depth.npy"), abs=1e-3)
    for output in ("ids", "framed"):
        assert np.array_equal(np.load(f"far-{output}.npy"), np.load(f"near-{output}.npy"))
    with package.connect(kiln.variables["KILN_ENDPOINT"]) as client:
        shot = package.render(f"far-{name}", "far-other.obj", size=(64, 48), outputs="depth", client=client,
                              camera=package.look_at(FAR + EYE, FAR + EYE * (1, 1, 0)))
    assert shot.depth == pytest.approx(depth, abs=1e-4)


def test_a_suite_sees_such_a_model_move_by_a_centimetre(kiln):
    save_obj("a.obj", FAR)
    save_suite("a.obj")
    kiln("test suite.json --update")
    kiln("test suite.json")
    for shift in (0.01, 100):
        save_obj("a.obj", FAR + (0, 0, shift))
        kiln("test suite.json", 1)
        said = failures()["a.obj"].split("the bounds moved by ")[1]
        assert float(said.split()[0]) == pytest.approx(shift, rel=0.01)


def test_a_stray_point_at_zero_and_things_drawn_beside_it_change_nothing(kiln):
    save_obj("a.obj", FAR)
    Path("a.obj").write_text(Path("a.obj").read_text() + "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n")
    eye, corner = FAR + EYE, np.round(FAR + (-1, 0, 0))
    with package.connect(kiln.variables["KILN_ENDPOINT"]) as client:
        sign = client.mesh([(-1, -9, 0), (0, -9, 0), (0, 9, 0)]).model(client.material())
        extras = [package.Light(intensity=1), package.Entity(sign, package.transform(corner), id=7)]
        shot = package.render("a.obj", size=(64, 48), outputs="depth ids", pick_at=(32, 24), extras=extras,
                              camera=package.look_at(eye, eye - (0, 0, 1)), client=client)
    assert shot.depth[24, 32] == pytest.approx(EYE[2] - 0.25, abs=1e-3)
    assert shot.depth[shot.ids == 7].mean() == pytest.approx((eye - corner)[2], abs=1e-3)
    assert shot.pick.position == pytest.approx(eye - (0, 0, EYE[2] - 0.25), abs=0.5)
    save_obj("b.obj", FAR)
    assert "bounds 512345.4," in kiln("info b.obj").stdout
