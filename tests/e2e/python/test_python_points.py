"""Points with a size, wireframes and ambient light, against their formulas."""
import numpy as np
import pytest
from flat_scene import CORNERS, EXACT, SIDE, TRIANGLES, front_view, square

import kiln

COLUMNS, ROWS = np.meshgrid(np.arange(SIDE) + 0.5, np.arange(SIDE) + 0.5)
GRID = np.stack(np.meshgrid(np.arange(55), np.arange(55), 0), -1).reshape(-1, 3) / 54
SCATTERED = np.random.default_rng(1).random((3000, 3)) * (1, 1, 0)


def points(client, *positions, **material):
    return client.mesh(positions, primitive="points").model(client.material(**material))


def disc(column, row, diameter):
    return np.hypot(COLUMNS - column, ROWS - row) <= diameter / 2


def save_cloud(positions):
    head = f"ply\nformat ascii 1.0\nelement vertex {len(positions)}\n" + "".join(
        f"property float {axis}\n" for axis in "xyz") + "end_header"
    np.savetxt("cloud.ply", positions, "%g", header=head, comments="")
    return "cloud.ply"


@pytest.mark.parametrize("size, scale, distance, diameter", [
    (dict(point_size_px=7), 3, 2, 7), (dict(point_size_m=1), 1, 2, 10), (dict(point_size_m=1), 1, 4, 5),
    (dict(point_size_m=1), 0.5, 2, 5), (dict(point_size_m=1, point_size_px=7), 1, 4, 7)])
def test_a_point_is_a_disc_in_every_output(client, size, scale, distance, diameter):
    view = kiln.View(client.target(SIDE, SIDE), kiln.look_at((0, 0, distance)), intrinsics=(20, 20, 7.5, 7.5),
                     outputs="color depth ids normals")
    dot = kiln.Entity(points(client, (0, 0, 0), **size), kiln.transform(scale=scale), id=5)
    shot = client.render(dot, view)
    inside = disc(8, 8, diameter)
    assert np.array_equal(shot.ids, 5 * inside) and np.allclose(shot.depth, distance * inside)
    assert np.array_equal(shot.color[..., 0] > 128, inside) and np.allclose(shot.normals[inside], (0, 0, 1))


def test_the_smallest_points_still_show(client):
    tiny = points(client, *[(x + 0.01, x + 0.02, 0) for x in range(-6, 6)], point_size_m=1e-6)
    assert client.render(kiln.Entity(tiny, id=1), front_view(client, "ids")).ids.sum() == 12


def test_the_edge_of_a_disc_is_anti_aliased(client):
    view = front_view(client, "hdr")
    view.target = client.target(SIDE, SIDE).set({"aa.samples": 4})
    cover = client.render(kiln.Entity(points(client, (0, 0, 0), point_size_px=12)), view).hdr[..., 3]
    assert cover.sum() == pytest.approx(np.pi * 36, rel=0.02) and len(np.unique(cover)) > 2


@pytest.mark.parametrize("in_group", [False, True])
def test_a_disc_whose_centre_is_out_of_view_is_drawn_and_picked(client, in_group):
    dot = kiln.Entity(points(client, (-10, 9, 0), point_size_m=11), id=3)
    view = front_view(client, "ids", pick_at=(1, 1))
    shot = client.render(client.group(dot) if in_group else dot, view)
    assert np.array_equal(shot.ids, 3 * disc(-2, -1, 11)) and shot.pick.id == 3


@pytest.mark.parametrize("cloud", [GRID, SCATTERED, 1000 * SCATTERED], ids=["grid", "scattered", "large"])
def test_a_cloud_is_solid_unless_it_is_given_a_size(cloud):
    def cover(**size):
        side = cloud.max()
        return kiln.render(save_cloud(cloud), size=(240, 240), height_m=1.2 * side, outputs="ids",
                           camera=kiln.transform(np.multiply((0.5, 0.5, 1), side)), **size).ids
    solid = cover()
    assert solid[25:-25, 25:-25].mean() > 0.98 and not solid[:14].any()
    assert cover(point_size_px=1).sum() <= len(cloud)


def test_a_few_points_are_no_cloud():
    assert kiln.Asset(save_cloud(SCATTERED[:99])).materials[0].point_size_m == 0


def test_a_cloud_too_large_to_compare_whole_has_the_same_spacing(trimesh):
    cloud = trimesh.PointCloud(np.random.default_rng(2).random((250_000, 3)) * (1, 1, 0))
    assert kiln.Asset(cloud).materials[0].point_size_m == pytest.approx(2.6 / 500, rel=0.15)


def test_a_bare_cloud_darkens_with_depth():
    ramp = kiln.render(save_cloud(SCATTERED[:, (0, 1, 0)]), size=(40, 40), height_m=1, outputs="hdr",
                       camera=kiln.transform((0.5, 0.5, 3))).hdr[..., 0]
    assert (np.diff(np.median(ramp, 0)[4::8]) > 0).all()


def test_a_size_that_is_given_for_a_file_is_in_metres_whatever_its_nodes(trimesh):
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.PointCloud([(0, 0, 0)]), transform=kiln.transform(scale=0.001))
    shot = kiln.render(scene, size=(SIDE, SIDE), height_m=SIDE, camera=kiln.transform((0, 0, 9)),
                       outputs="ids", point_size_m=7)
    assert np.array_equal(shot.ids, disc(8, 8, 7))


@pytest.mark.parametrize("size", [dict(point_size_px=256), dict(point_size_m=-1), dict(point_size_m=np.nan)])
def test_a_size_out_of_range_is_refused(size):
    with pytest.raises(kiln.InvalidError, match=next(iter(size))):
        kiln.Asset(save_cloud(GRID), **size)


def test_a_wireframe_has_only_edges_and_shows_over_its_own_surface(client):
    wires = kiln.Entity(square(client, 11, flags="wireframe", base_color=(1, 0, 0)), id=2)
    view = front_view(client, "color ids", pick_at=(5, 5))
    shot = client.render(wires, kiln.Entity(square(client, 11), id=1), view)
    inside = (abs(COLUMNS - 8) <= 5.5) & (abs(ROWS - 8) <= 5.5)
    edges = inside & ((abs(COLUMNS - 8) == 5.5) | (abs(ROWS - 8) == 5.5) | (COLUMNS + ROWS == 16))
    corners = (abs(COLUMNS - 8) == 5.5) & (abs(ROWS - 8) == 5.5)  # which GL leaves to the driver
    assert np.array_equal((shot.ids == 2) & ~corners, edges & ~corners) and shot.pick.id == 1
    assert np.array_equal((shot.rgb == (255, 0, 0)).all(-1), shot.ids == 2)


def test_a_wireframe_casts_no_shadow(client):
    floor = kiln.Entity(client.mesh(CORNERS * 16, TRIANGLES).model(client.material(shading="matte")))
    wires = kiln.Entity(square(client, 6, flags="wireframe"), kiln.transform((0, 0, 2)), id=1)
    sun = kiln.Light(direction=(1, 0, -1), intensity=np.pi * np.sqrt(2), flags="shadows")
    shot = client.render(floor, wires, sun, front_view(client, "hdr ids"))
    assert np.allclose(shot.hdr[..., 0][shot.ids == 0], 1, atol=0.01)


@pytest.mark.parametrize("material, expected", [
    (dict(shading="matte", base_color=(0.5, 1, 0.25)), (0.1, 0.4, 0.5)),
    (dict(metallic=1, roughness=0.5), (0.2, 0.4, 2)), (dict(roughness=0.3), (0.2, 0.4, 2)),
    (dict(shading="unlit"), (1, 1, 1))])
def test_ambient_light_is_reflected_as_in_a_furnace(client, material, expected):
    wall = kiln.Entity(client.mesh(CORNERS * 16, TRIANGLES).model(client.material(**material)))
    light = client.render(wall, front_view(client, "hdr", ambient_light=(0.2, 0.4, 2))).hdr
    assert np.allclose(light[..., :3], expected, rtol=0.01)


def test_ambient_light_adds_to_a_panorama_and_is_shadowed_and_bounced_like_one(client):
    grey = client.material((0.5, 0.5, 0.5), shading="matte", flags="double_sided")
    plate = client.mesh(CORNERS, TRIANGLES).model(grey)
    corner = [kiln.Entity(plate, kiln.transform(scale=16)),
              kiln.Entity(plate, kiln.transform((2, 0, 4), (0, 1, 0, 1), 8))]
    target = client.target(SIDE, SIDE).set({**EXACT, "quality": "good"})

    def light(panorama, ambient):
        sky = client.environment(np.full((4, 8, 3), panorama)) if panorama else None
        view = front_view(client, "hdr", environment=sky, ambient_light=(ambient,) * 3)
        view.target = target
        return client.render(corner, view).hdr[..., 0]
    expected = light(1.0, 0)
    assert expected.min() < 0.45
    assert np.allclose(light(0, 1), expected, rtol=0.03)
    assert np.allclose(light(0.25, 0.75), expected, rtol=0.03)
    assert np.allclose(light(0, 2), 2 * expected, rtol=0.03)
