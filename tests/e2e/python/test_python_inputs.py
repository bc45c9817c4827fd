"""What goes straight in: trimesh's geometry, arrays as maps, OpenCV's cameras, and stacks of views."""
import pickle

import cv2
import numpy as np
import pytest
from flat_scene import CORNERS, EXACT, TRIANGLES, UVS, front_view, save_box, square
from PIL import Image

import kiln

RGB = np.uint8([[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (128, 128, 128)]])
NEAREST = "mag_nearest min_nearest"


def albedo(*geometry, camera=(0, 0, 5)):
    """Of the square about the origin. In a furnace, a rough surface adds a few hundredths to that."""
    return kiln.render(*geometry, size=(2, 2), height_m=1, camera=kiln.look_at(camera, (*camera[:2], 0)),
                       environment=None, ambient_light=(1, 1, 1), outputs="hdr",
                       settings={"aa.samples": 1}).hdr[..., :3]


def is_like(light, srgb):
    return np.allclose(light, ((np.asarray(srgb) / 255 + 0.055) / 1.055) ** 2.4, atol=0.04)


def test_vertex_and_face_colours_are_srgb(trimesh):
    assert is_like(albedo(trimesh.Trimesh(CORNERS, TRIANGLES, vertex_colors=[RGB[0, 0]] * 4)), RGB[0, 0])
    light = albedo(trimesh.Trimesh(CORNERS, TRIANGLES, face_colors=RGB[0]))
    assert is_like([light[1, 1], light[0, 0]], RGB[0])
    cloud = kiln.Asset(trimesh.PointCloud(CORNERS[[3, 2, 0, 1]] / 2, RGB.reshape(4, 3)))
    assert is_like(albedo(cloud), RGB)


@pytest.mark.parametrize("kind", ["simple", "pbr"])
def test_a_texture_is_upright_and_not_dimmed(trimesh, kind):
    image, materials = Image.fromarray(RGB), trimesh.visual.material
    material = (materials.SimpleMaterial(image) if kind == "simple" else
                materials.PBRMaterial(baseColorTexture=image, metallicFactor=0))
    visual = trimesh.visual.TextureVisuals(CORNERS[:, :2] + 0.5, material)
    assert is_like(albedo(trimesh.Trimesh(CORNERS, TRIANGLES, visual=visual)), RGB)


def test_each_face_may_have_a_material(trimesh):
    materials = trimesh.visual.material
    several = materials.MultiMaterial([materials.SimpleMaterial(diffuse=color) for color in np.eye(3)[:2]])
    visual = trimesh.visual.TextureVisuals(material=several, face_materials=[1, 0])
    light = albedo(trimesh.Trimesh(CORNERS, TRIANGLES, visual=visual))
    assert np.allclose([light[0, 0], light[1, 1]], np.eye(3)[:2], atol=0.04)


@pytest.mark.parametrize("name", ["TextureCoordinateTest", "NegativeScaleTest"])
def test_a_scene_looks_as_its_file_does(trimesh, corpus, name):
    path = min((corpus / "gltf" / name).glob("*.gl*"))
    direct, converted = (kiln.render(source, size=(96, 96)).color for source in (path, trimesh.load(path)))
    assert kiln.compare(direct, converted)


def test_colours_from_gltf_stay_linear(trimesh):
    trimesh.Trimesh(CORNERS, TRIANGLES, vertex_colors=[(51, 102, 204)] * 4).export("square.glb")
    assert np.allclose(albedo(trimesh.load("square.glb")), (0.2, 0.4, 0.8), atol=0.04)


def test_normals_are_flat_unless_the_mesh_has_some_or_is_smoothed(trimesh):
    def has_normals(mesh, **smooth):
        return kiln.Asset.from_trimesh(mesh, **smooth).meshes[0].normals is not None
    given = trimesh.Trimesh(CORNERS, TRIANGLES, vertex_normals=[(0, 0.6, 0.8)] * 4)
    assert np.allclose(kiln.Asset(given).meshes[0].normals, (0, 0.6, 0.8))
    assert not has_normals(given, smooth=False)
    assert not has_normals(trimesh.creation.box()) and has_normals(trimesh.creation.box(), smooth=True)


def test_a_survey_keeps_its_precision(trimesh):
    place = np.array((5e6 + 0.3, 4e6 + 0.1, 0))
    cloud = trimesh.PointCloud(CORNERS[[3, 2, 0, 1]] / 2 + place, RGB.reshape(4, 3))
    assert is_like(albedo(cloud, camera=(*place[:2], 5)), RGB)


def test_paths_shared_meshes_empty_ones_and_holes_in_scans(trimesh):
    scene = trimesh.Scene({"box": trimesh.creation.box(), "none": trimesh.Trimesh(),
                           "path": trimesh.load_path([(0, 0, 0), (1, 0, 0), (1, 2, 0)]),
                           "scan": trimesh.PointCloud([(0, 0, -3), (np.nan, 0, 0)])})
    scene.graph.update("copy", geometry="box", matrix=kiln.transform((5, 0, 0)))
    asset = kiln.Asset(scene)
    assert sorted((part.name, part.primitives) for part in asset.parts) == [
        ("box", 12), ("box", 12), ("path", 2), ("scan", 1)]
    assert np.allclose([asset.info.min, asset.info.max], [(-0.5, -0.5, -3), (5.5, 2, 0.5)])
    with pytest.warns(kiln.LoadWarning, match="nothing to draw"):
        kiln.render(trimesh.Scene(), size=(2, 2))
    with pytest.raises(kiln.InvalidError, match="VoxelGrid cannot be drawn"):
        kiln.Asset(trimesh.voxel.VoxelGrid(np.ones((2, 2, 2), bool)))


@pytest.mark.parametrize("pixels, expected", [
    (RGB, RGB), (Image.fromarray(RGB).quantize(), RGB), (RGB[..., 0], RGB[..., (0, 0, 0)]),
    (((RGB / 255 + 0.055) / 1.055) ** 2.4, RGB)], ids=["bytes", "palette", "grey", "floats"])
def test_pixels_stand_for_a_texture(client, pixels, expected):
    wall = square(client, 2, base_color_map=dict(texture=pixels, filter=NEAREST))
    assert np.array_equal(client.render(kiln.Entity(wall), front_view(client, side=2)).rgb, expected)


def test_bytes_in_a_normal_map_are_data(client):
    material = client.material()
    material.update(normal_map=np.uint8([[(204, 128, 230)]]))
    wall = kiln.Entity(client.mesh(CORNERS * 16, TRIANGLES, uv0=UVS).model(material))
    assert np.allclose(client.render(wall, front_view(client, "normals")).normals, (0.6, 0, 0.8), atol=0.01)


def test_a_point_lands_where_opencv_projects_it(client):
    K = np.array([(90, 0, 30.2), (0, 70, 22.7), (0, 0, 1)])
    rvec, tvec = np.array([[0.4], [-2.2], [0.7]]), np.array([[0.1], [-0.2], [5.0]])
    places = np.random.default_rng(3).uniform(-0.8, 0.8, (6, 3))
    dot = client.mesh([(0, 0, 0)], primitive="points").model()
    dots = kiln.Entity(dot, kiln.transform(places), id=range(1, 7))
    camera = kiln.opencv_camera(rvec=rvec, tvec=tvec)
    shot = client.render(dots, kiln.View(client.target(64, 48), camera, intrinsics=K, outputs="ids depth"))
    columns, rows = np.rint(cv2.projectPoints(places, rvec, tvec, K, None)[0][:, 0].T).astype(int)
    rotation = cv2.Rodrigues(rvec)[0]
    assert shot.ids[rows, columns].tolist() == [1, 2, 3, 4, 5, 6]
    assert np.allclose(shot.depth[rows, columns], places @ rotation[2] + tvec[2])

    extrinsics = np.hstack([rotation, tvec])
    for same in (kiln.opencv_camera(rotation=rotation, tvec=tvec),
                 kiln.opencv_camera(rotation=rotation, tvec=[tvec.ravel()] * 3),
                 kiln.opencv_camera(rvec=rvec.T, tvec=tvec),
                 kiln.opencv_camera(world_to_camera=extrinsics),
                 kiln.opencv_camera(camera_to_world=np.linalg.inv([*extrinsics, (0, 0, 0, 1)])),
                 kiln.opencv_camera(rvec=[rvec.ravel()] * 3, tvec=[tvec.ravel()] * 3),
                 kiln.c.functions.opencv_camera(rotation.ravel(), tvec.ravel())):
        assert np.allclose(same, camera, atol=1e-6)


@pytest.mark.parametrize("call, complaint", [
    (lambda: kiln.opencv_camera(rvec=(0, 0, 0)), "give rvec and tvec"),
    (lambda: kiln.opencv_camera(rvec=np.zeros((2, 3)), tvec=np.ones((4, 3))), r"\(2,\), and tvec as \(4,\)"),
    (lambda: kiln.opencv_camera(rvec=cv2.Rodrigues(np.ones(3))[0], tvec=np.ones((3, 3))), "as rotation="),
    (lambda: kiln.opencv_camera(rotation=(0, 0, 1), tvec=(0, 0, 1)), "as rvec"),
    (lambda: kiln.opencv_camera(rotation=2 * np.eye(3), tvec=(0, 0, 1)), "scales"),
    (lambda: kiln.opencv_camera(camera_to_world=np.diag((1, 1, -1, 1))), "mirrors"),
    (lambda: kiln.opencv_camera(world_to_camera=[(90, 0, 30, 5), (0, 90, 20, 5), (0, 0, 1, 5)]), "K @"),
    (lambda: kiln.opencv_camera(world_to_camera=kiln.transform((1, 2, 3)).T), "transposed"),
    (lambda: kiln.opencv_camera(camera_to_world=np.eye(3)), "4x4 or a 3x4"),
    (lambda: kiln.View(intrinsics=[(9, 0, 0), (0, 9, 0), (4, 4, 1)]), "camera matrix")])
def test_a_camera_that_cannot_be_meant_is_refused(call, complaint):
    with pytest.raises(kiln.InvalidError, match=complaint):
        call()


def test_more_views_than_a_frame_holds_come_back_stacked(client):
    distances = 1 + np.arange(1100)
    views = kiln.View(client.target(2, 3), kiln.transform(np.outer(distances, (0, 0, 1))), height_m=1,
                      outputs="depth")
    shots = client.render_views(kiln.Entity(square(client, 2)), views)
    assert shots.depth.shape == (1100, 3, 2) and np.allclose(shots.depth, distances[:, None, None])
    assert len(shots) == 1100 and np.allclose(shots[7].depth, 8) and shots[-1].depth.shape == (3, 2)
    assert np.array_equal(pickle.loads(pickle.dumps(shots)).depth, shots.depth)


def test_a_stack_of_cameras_gives_what_each_would_alone():
    cameras = [kiln.look_at(eye) for eye in ((3, 1, 2), (0, 0, 9), (-2, 2, 1))]
    asked = dict(size=(24, 16), outputs="color depth", ids_by="part", settings=EXACT)
    shots = kiln.render(save_box("box.obj"), camera=cameras, **asked)
    for name in "color", "rgb", "depth", "ids":
        alone = [getattr(kiln.render("box.obj", camera=camera, **asked), name) for camera in cameras]
        assert np.array_equal(getattr(shots, name), alone)
    assert list(shots[1].id_names) == [1]


def test_views_that_differ_cannot_be_stacked(client):
    with pytest.raises(kiln.InvalidError, match="view 1 gives .*same size and outputs"):
        client.render_views(front_view(client), front_view(client, side=4))
    with pytest.raises(kiln.InvalidError, match="no views"):
        client.render_views()
