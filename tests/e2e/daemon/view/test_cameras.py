"""Where things land in the picture, and how far away they are said to be."""
import cv2
import numpy as np
import pytest

from optics import Camera, assert_close, shrunk, thing, wall
from scenes import both_paths
from shapes import grid, look_at, rotate, scale, translate

POSE = look_at((1.5, 2, 4), (0.2, -0.1, 0), up=(0.2, 1, 0))
INTRINSICS = (150.0, 131.0, 41.3, 57.8)
SLANT = rotate(50, (-1, 0.6, 0.1))


def lenses(unit=1):
    return dict(perspective=dict(fov_y_deg=60), default={}, orthographic=dict(height_m=3 * unit),
                intrinsics=dict(intrinsics=(70.0, 61.0, 20.3, 30.8)))


@pytest.mark.parametrize("samples", [1, 4])
@both_paths
def test_points_land_where_opencv_projects_them(client, path, samples):
    """A wall is coloured by its own coordinates, so each pixel names the point that it shows."""
    mesh = grid(3, 3, 0.5)
    mesh["colors"] = np.column_stack([mesh["positions"] + 0.5, np.ones(16)])
    place = SLANT @ scale(2)
    result = Camera(128, 96, POSE, intrinsics=INTRINSICS).draw(
        client, [thing(client, mesh, place, shading="unlit")], outputs="hdr ids",
        settings=dict(geometry_path=path, aa_samples=samples))
    inside = shrunk(result.ids == 1)
    assert inside.sum() > 2000
    points = (result.hdr[inside][:, :3].astype(float) - 0.5) @ place[:3, :3].T

    to_camera = np.linalg.inv(POSE @ scale(1, -1, -1))
    fx, fy, cx, cy = INTRINSICS
    projected, _ = cv2.projectPoints(points, cv2.Rodrigues(to_camera[:3, :3])[0], to_camera[:3, 3],
                                     np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), None)
    assert_close(projected[:, 0], np.argwhere(inside)[:, ::-1], rtol=0, atol=0.05)


@both_paths
@pytest.mark.parametrize("lens", lenses())
def test_edges_cover_the_pixels_whose_middles_they_enclose(client, lens, path):
    camera = Camera(64, 48, POSE, **lenses()[lens])
    ids = camera.draw(client, [wall(client, SLANT)], outputs="ids", settings=dict(geometry_path=path)).ids
    from_middle = np.abs(camera.meet(SLANT)[1]).max(-1)
    clear = np.abs(from_middle - 1) > 0.001  # a fiftieth of a pixel
    assert 200 < ids.sum() < 2500
    assert np.array_equal(ids[clear], from_middle[clear] < 1)


@both_paths
@pytest.mark.parametrize("lens", lenses())
@pytest.mark.parametrize("unit, origin", [(1, 0), (0.001, 0), (1000, 0), (1, 30000)],
                         ids=["metres", "millimetres", "kilometres", "far from the origin"])
def test_depth_is_within_a_ten_thousandth(client, unit, origin, lens, path):
    away = translate(origin, -origin / 3, origin / 2)
    pose = POSE.copy()
    pose[:3, 3] *= unit
    camera, place = Camera(64, 48, away @ pose, **lenses(unit)[lens]), away @ SLANT @ scale(2 * unit)
    depth = camera.draw(client, [thing(client, grid(5, 3), place)], outputs="depth",
                        settings=dict(geometry_path=path)).depth
    expected, where = camera.meet(place)
    from_middle = np.abs(where).max(-1)
    assert_close(depth[from_middle < 0.99], expected[from_middle < 0.99], rtol=1e-4, atol=0)
    assert not depth[from_middle > 1.01].any()


@both_paths
@pytest.mark.parametrize("half", [20, 1000])
def test_depth_of_a_floor_that_runs_from_behind_the_eye_to_the_horizon(client, half, path):
    camera = Camera(160, 120, look_at((0, 1.5, 0), (1, 1, -4)), fov_y_deg=60)
    place = rotate(-90, (1, 0, 0)) @ scale(half)
    depth = camera.draw(client, [wall(client, place)], outputs="depth",
                        settings=dict(geometry_path=path)).depth
    expected, where = camera.meet(place)
    inside = (expected > 0) & (np.abs(where).max(-1) < 0.9)
    assert_close(depth[inside], expected[inside], rtol=1e-4, atol=0)


@both_paths
@pytest.mark.parametrize("lens", lenses())
def test_near_and_far_cut_the_scene(client, lens, path):
    camera, place = Camera(64, 48, POSE, **lenses()[lens]), rotate(30, (0, -1, 0)) @ scale(30)
    depth = camera.draw(client, [wall(client, place)], outputs="depth", near_m=4.2, far_m=5.5,
                        settings=dict(geometry_path=path)).depth
    expected = camera.meet(place)[0]
    kept, cut = (expected > 4.21) & (expected < 5.49), (expected < 4.19) | (expected > 5.51)
    assert expected.min() < 4 and expected.max() > 6
    assert_close(depth[kept], expected[kept], rtol=1e-4)
    assert not depth[cut].any()


@pytest.mark.parametrize("order", [1, -1])
def test_walls_a_metre_apart_at_ten_kilometres_do_not_fight(client, order):
    walls = [wall(client, translate(0, 0, -distance) @ rotate(20, (0, 1, 0)) @ scale(7000), id=distance)
             for distance in (10000, 10001)]
    assert (Camera(32, 32).draw(client, walls[::order], outputs="ids").ids == 10000).all()


def test_the_scale_of_a_pose_is_ignored(client):
    scene = [wall(client, SLANT)]
    plain, scaled = (Camera(32, 32, pose).draw(client, scene, outputs="depth").depth
                     for pose in (POSE, POSE @ scale(3, 0.5, 7)))
    assert plain.any()
    assert_close(scaled, plain, rtol=1e-5)
