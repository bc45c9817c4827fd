"""Colours as people hold them, and fields that would do nothing alone."""
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from flat_scene import CORNERS, EXACT, SIDE, TRIANGLES, front_view, square

import kiln

RUST = (200, 30, 90)
PINHOLE = (40, 40, 7.5, 7.5)


def middle(client, *records, **fields):
    return client.render(*records, front_view(client, **fields)).color[SIDE // 2, SIDE // 2]


def painted(client, colors):
    mesh = client.mesh(CORNERS * 4, TRIANGLES, colors=np.tile(colors, (4, 1)))
    return kiln.Entity(mesh.model(client.material(shading="unlit")))


@pytest.mark.parametrize("color", [np.uint8(RUST), np.uint8((*RUST, 255)), np.uint16(RUST) * 257],
                         ids=["RGB", "RGBA", "uint16"])
def test_a_colour_of_bytes_comes_back_as_those_bytes(client, color):
    white = client.texture(np.ones((1, 1, 3)))
    for record in [painted(client, color), kiln.Entity(square(client, 4, base_color=color)),
                   kiln.Entity(square(client, 4), tint=color), kiln.Quad(0, 0, SIDE, SIDE, color=color),
                   kiln.Entity(square(client, 4, base_color=(0, 0, 0), emissive=color[:3])),
                   kiln.Sprite(size=(4, 4), texture=white, color=color),
                   kiln.Line((-4, 0, 0), (4, 0, 0), color=color, width_px=4)]:
        assert_allclose(middle(client, record), (*RUST, 255), atol=1)
    assert_array_equal(middle(client, background_color=color[:3]), (*RUST, 255))


def test_an_alpha_of_bytes_is_linear_and_an_update_takes_bytes_too():
    patch = kiln.MeshPatch(colors=np.uint8([(128, 0, 255, 51)]))
    assert_allclose(patch.colors, [(0.2159, 0, 1, 0.2)], atol=1e-4)


@pytest.mark.parametrize("make", [
    lambda: kiln.MaterialDesc((*RUST, 255)), lambda: kiln.MaterialDesc(RUST, shading="unlit"),
    lambda: kiln.MaterialDesc(specular_color=RUST), lambda: kiln.Entity(tint=RUST),
    lambda: kiln.Light(color=RUST), lambda: kiln.View(fog_color=RUST), lambda: kiln.Line(color=RUST),
    lambda: kiln.Sprite(color=(*RUST, 255)), lambda: kiln.MeshDesc(colors=[RUST] * 3),
    lambda: kiln.MeshDesc(colors=np.float32([(*RUST, 255)] * 3))])
def test_other_numbers_up_to_255_are_refused(make):
    with pytest.raises(kiln.InvalidError, match=r"(color|tint)s?: it has 2\d\d.*np.uint8"):
        make()


def test_light_may_be_far_above_1_and_a_reflectance_may_not(client):
    assert kiln.Sprite(color=(80, 40, 1)).color[0] == 80
    assert kiln.MaterialDesc(emissive=(80, 40, 1)).emissive[0] == 80
    with pytest.raises(kiln.InvalidError, match=r"base_color\[0\] is 1.5; use 0 to 1"):
        client.material((1.5, 1, 1))


@pytest.mark.parametrize("struct, given, implied", [
    (kiln.View, dict(height_m=2), dict(projection="orthographic")),
    (kiln.View, dict(intrinsics=PINHOLE, projection=None), dict(projection="intrinsics")),
    (kiln.Light, dict(position=(1, 2, 3)), dict(type="point")),
    (kiln.Light, dict(position=(1, 2, 3), outer_deg=20), dict(type="spot")),
    (kiln.Light, dict(type="point", outer_deg=20), dict(type="point")),
    (kiln.Sprite, dict(end=(1, 0, 0), flags="additive"), dict(flags={"additive", "beam"})),
    (kiln.MaterialDesc, dict(base_color=(1, 1, 1, 0.5)), dict(alpha_mode="blend")),
    (kiln.MaterialDesc, dict(base_color=(1, 1, 1, 0.5), alpha_mode="opaque"), dict(alpha_mode="opaque")),
    (kiln.MaterialDesc, dict(alpha_cutoff=0.3), dict(alpha_mode="mask")),
    (kiln.MaterialDesc, dict(shininess=9), dict(shading="phong")),
    (kiln.MaterialDesc, dict(specular=0), dict(flags={"specular"}, specular=0)),
    (kiln.MaterialDesc, dict(specular_color=(1, 0, 0)), dict(flags={"specular"}, specular=1)),
    (kiln.MaterialDesc, dict(emissive_map=1), dict(emissive=(1, 1, 1))),
    (kiln.MaterialDesc, dict(emissive_map=1, emissive=(0, 0, 0)), dict(emissive=(0, 0, 0))),
    (kiln.MaterialDesc, dict(pages=[dict(emissive=1)]), dict(emissive=(1, 1, 1))),
    (kiln.MaterialDesc, dict(metallic_roughness_map=1), dict(metallic=1, roughness=1)),
    (kiln.MaterialDesc, dict(metallic_roughness_map=1, roughness=1), dict(metallic=0)),
    (kiln.MaterialDesc, dict(clearcoat_map=1, transmission_map=1), dict(clearcoat=1, transmission=1))])
def test_a_field_implies_those_that_are_left_out(struct, given, implied):
    made = struct(**given)
    for each in (made, pickle.loads(pickle.dumps(made))):
        assert all(np.array_equal(getattr(each, name), value) for name, value in implied.items())


@pytest.mark.parametrize("struct, fields, switch", [
    (kiln.View, dict(shadow_plane=(0, 1, 0, 0)), "shadow_plane_opacity"),
    (kiln.View, dict(fog_color=(1, 0, 0)), "fog_density"), (kiln.View, dict(environment_ev=2), "environment"),
    (kiln.View, dict(fov_y_deg=60, intrinsics=PINHOLE), "projection"),
    (kiln.Light, dict(direction=(0, -1, 0)), "intensity"),
    (kiln.Light, dict(position=(0, 1, 0), direction=(0, -1, 0), intensity=1), "type"),
    (kiln.Sprite, dict(position=(0, 1, 0)), "size"), (kiln.Quad, dict(height=4, width=4), "color"),
    (kiln.Text, dict(outline_color=(1, 0, 0), string=" "), "outline_px")])
def test_a_frame_refuses_a_field_whose_switch_is_left_out_rather_than_off(client, struct, fields, switch):
    view = front_view(client)
    record = struct(**fields, **dict(target=view.target) if struct is kiln.View else {})
    with pytest.raises(kiln.InvalidError, match=f"{next(iter(fields))} .*{switch}"):
        client.render(record, view)
    setattr(record, switch, np.zeros_like(np.asarray(record)[switch]))
    assert not client.render(record, view).color[..., :3].any()


@pytest.mark.parametrize("field, switch", [
    ("normal_scale", "normal_map"), ("clearcoat_roughness", "clearcoat"),
    ("sheen_roughness", "sheen_color"), ("thickness", "transmission"),
    ("anisotropy_rotation_rad", "anisotropy"), ("light_map_gain", "light_map")])
def test_a_material_does_likewise(client, field, switch):
    material = client.material(**{field: 0.5, switch: None})
    for define in (client.material, material.update):
        with pytest.raises(kiln.InvalidError, match=f"{field} has no effect without {switch}"):
            define(**{field: 0.5})


def test_a_time_needs_a_clip():
    with pytest.raises(kiln.InvalidError, match="time_s has no effect without clip"):
        kiln.Entity(pose=kiln.Pose(time_s=1))


def test_a_view_can_go_back_to_perspective_and_keep_its_height(client):
    view, thing = front_view(client, "ids"), kiln.Entity(square(client, 4), id=1)
    assert client.render(thing, view).ids.sum() == 16
    view.projection = "perspective"
    assert client.render(thing, view).ids.sum() == 64


def test_a_lens_that_chose_itself_is_the_same_in_a_replay(client):
    with kiln.connect(client.endpoint, record="lens.kiln") as game:
        view = kiln.View(game.target(SIDE, SIDE), kiln.look_at((0, 0, 10)), outputs="ids")
        view.height_m = SIDE
        assert game.render(kiln.Entity(square(game, 4), id=1), view).ids.sum() == 16
    assert next(client.replay("lens.kiln", "ids")).ids.sum() == 16


def test_a_target_with_its_own_settings_keeps_them_in_a_replay():
    with kiln.connect(flags="private", daemon_args="--set=output.gamma=2", record="own.kiln") as client:
        view = front_view(client)
        view.target = client.target(SIDE, SIDE, flags="own_settings").set(EXACT)
        drawn = client.render(kiln.Entity(square(client, SIDE, base_color=np.uint8(RUST))), view).color
        client.stop_recording()
        assert_allclose(drawn[0, 0], (*RUST, 255), atol=1)
        assert_array_equal(next(client.replay("own.kiln")).color, drawn)
