"""What kiln.render makes of its keywords, and what can be done with its result."""
import os

import cv2
import numpy as np
import pytest
from flat_scene import save_box

import kiln

CAMERAS = kiln.transform([(0, 0, 2), (0, 0, 3), (0, 0, 4)])


def box(**fields):
    usual = dict(size=(5, 4), camera=CAMERAS[0], height_m=0.5)
    return kiln.render(save_box("box.obj"), **{**usual, **fields})


@pytest.mark.parametrize("field, value", [("wireframe", True), ("flags", "wireframe"), ("point_size_px", 3)])
@pytest.mark.parametrize("others", [[], ["box.obj"]])
def test_a_way_to_draw_that_cannot_reach_an_asset_is_refused(field, value, others):
    with pytest.raises(TypeError, match=f"give {field} to the Asset"):
        kiln.render(kiln.Asset(save_box("box.obj")), *others, **{field: value})


def test_an_asset_takes_wireframe(trimesh):
    asset = kiln.Asset.from_trimesh(trimesh.creation.box(), smooth=True, wireframe=True)
    assert "wireframe" in asset.materials[0].flags


def test_flags_go_to_the_view_and_to_the_asset():
    lit = dict(environment=None, ambient_light=(0.3,) * 3, outputs="hdr display ids", size=(16, 16))
    plain, raw, wires = (box(flags=flags, **lit) for flags in ("", "no_tone_map", "no_tone_map wireframe"))
    assert raw.ids.all() and 0 < wires.ids.sum() < 64
    assert np.allclose(raw.display, raw.hdr, atol=2e-3)
    assert not np.allclose(plain.display, plain.hdr, atol=2e-3)


def test_pixels_are_an_environment():
    pixels = np.full((8, 16, 3), (0.5, 1, 2), np.float32)
    with kiln.shared().environment(pixels) as made:
        for given in pixels, made:
            sky = box(environment=given, background="environment", camera=kiln.transform((0, 0, -2)),
                      outputs="hdr")
            assert np.allclose(sky.hdr[..., :3], (0.5, 1, 2), rtol=0.02)


def test_a_slice_of_a_stack_is_a_stack():
    shots = box(camera=CAMERAS, outputs="color depth ids")
    assert shots.rgb.shape == (3, 4, 5, 3) and shots[1:].rgb.shape == (2, 4, 5, 3)
    assert np.allclose(shots[::-2].depth[:, 0, 0], (3.5, 1.5)) and np.allclose(shots[1:][0].depth, 2.5)
    assert len(shots[1:]) == 2 and shots[1:].mask("box.obj").all()
    with pytest.raises(IndexError, match="no view 7; the result has 3"):
        shots[7]


def test_a_slice_of_a_frame_has_its_last_view(client):
    views = [kiln.View(client.target(side, side), outputs="color") for side in (1, 2, 3)]
    some = client.render(views)[:2]
    assert [len(some.color), *(len(each.color) for each in some)] == [2, 1, 2]


def test_a_stack_is_saved_as_npy():
    shots = box(camera=CAMERAS, outputs="color depth ids")
    for stack in *shots.images.values(), shots.rgb:
        stack.save("stack.npy")
        assert np.array_equal(np.load("stack.npy"), stack)
        with pytest.raises(kiln.InvalidError, match="only .npy holds a stack of 3"):
            stack.save("stack.exr")
    with pytest.raises(kiln.FileError):
        shots.depth.save("absent/stack.npy")
    assert not [name for name in os.listdir() if name.startswith(".kiln-")]


def test_opencv_can_draw_on_the_pictures():
    shot = box(outputs="color depth")
    for picture in shot.rgb, shot.color, shot.depth.preview():
        cv2.circle(picture, (1, 1), 1, (1, 2, 3), -1)
    assert shot.rgb[1, 1].tolist() == [1, 2, 3]


@pytest.mark.parametrize("by", ["entity", "node", "part"])
def test_meshes_of_trimesh_have_names_of_their_own(trimesh, by):
    first, second, named = (trimesh.creation.box() for _ in range(3))
    named.metadata["name"] = "lid"
    shot = kiln.render(first, kiln.Asset.from_trimesh(second), named, size=(2, 2), ids_by=by)
    assert shot.id_names == {1: "trimesh 1", 2: "trimesh 2", 3: "lid"}
    assert kiln.Asset(first).id_names(by) == {1: "trimesh"}


@pytest.mark.parametrize("call, complaint", [
    (lambda: box(ambient_light=(255, 128, 0)), "np.uint8"),
    (lambda: box().id_names, "give ids_by="),
    (lambda: box().mask("box.obj"), "give ids_by="),
    (lambda: box(outputs="ids").mask(1), "ids == id"),
    (lambda: box(flags="no_tonemap"), "did you mean 'no_tone_map'"),
    (lambda: box(camera=CAMERAS[:2], ids_by=["entity", "node"]), "share their ids_by"),
    (lambda: kiln.render(["a.obj", "b.obj"]), "separate arguments"),
    (lambda: kiln.render(np.eye(3)), "PointCloud")])
def test_a_slip_is_told_what_would_work(call, complaint):
    with pytest.raises(kiln.InvalidError, match=complaint):
        call()
