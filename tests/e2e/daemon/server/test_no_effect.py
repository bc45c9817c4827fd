"""A field that is given takes effect or is refused, unless it belongs to something that is switched off."""
import numpy as np
import pytest

from optics import assert_close, facing, thing, wall
from rigs import animated
from scenes import SUN, assert_same, plain_target
from shapes import quad, scale, translate
from wire import LINE, SPRITE, KilnError, entity, light

BYTES = (200, 30, 30, 255)
PINHOLE = (20, 20, 15.5, 15.5)


@pytest.mark.parametrize("lens, side_px", [
    (dict(height_m=8), 8), (dict(intrinsics=PINHOLE), 10),
    (dict(fov_y_deg=45, height_m=8, intrinsics=PINHOLE), 20),
    (dict(projection="orthographic", fov_y_deg=45, height_m=8, intrinsics=PINHOLE), 8),
    (dict(projection="intrinsics", fov_y_deg=45, height_m=8, intrinsics=PINHOLE), 10)])
def test_the_lens_is_the_one_that_is_named_or_else_the_one_that_is_given(client, lens, side_px):
    ids = client.render(plain_target(client), [wall(client)], outputs="ids", camera=translate(0, 0, 4),
                        **lens).ids
    assert ids.sum() == side_px ** 2


def test_a_replay_has_the_projection_that_was_recorded(daemon):
    with daemon.connect(flags=["replay"]) as client:
        result = client.render(plain_target(client), [wall(client)], outputs="ids", camera=translate(0, 0, 4),
                               height_m=8)
    assert result.ids.sum() == 20 ** 2


def test_the_default_near_plane_spares_a_tiny_scene(client):
    ids = client.render(plain_target(client), [wall(client, scale(1e-5))], outputs="ids", intrinsics=PINHOLE,
                        camera=translate(0, 0, 4e-5)).ids
    assert ids.sum() == 100


def test_an_unlit_material_adds_its_emissive(client):
    scene = [wall(client, shading="unlit", base_color=(3, 0, 0, 1), emissive=(1, 2, 4),
                  emissive_map=client.texture(np.full((1, 1, 3), 0.5)))]
    assert_close(facing(2).light(client, scene), (3.5, 1, 2))


def test_a_film_with_no_thickness_has_that_of_gltf(client):
    def lit(**film):
        return facing(4).light(client, [wall(client, roughness=0.5, base_color=(0, 0, 0, 1), **film)], [SUN])
    assert_close(lit(iridescence=1), lit(iridescence=1, iridescence_thickness_nm=(100, 400)))
    assert_close(lit(iridescence=1, flags=["literal"]), lit())
    assert not np.allclose(lit(iridescence=1), lit(), rtol=0.05)


def test_a_clip_with_no_duration_lasts_until_its_last_key(client):
    model = animated(client, [dict(mesh=client.mesh(**quad()), node=1)], nodes=[{}], clips=[{}],
                     channels=[dict(target=1, times=(0, 2), values=[(0, 0, 0), (0, 0, 2)])])
    for time_s in (0.5, 2.5):
        depth = facing(2).draw(client, [entity(model, clip=1, time_s=time_s)], outputs="depth").depth
        assert_close(depth, 4.5)


@pytest.mark.parametrize("material, lamp, view", [
    (dict(clearcoat_roughness=0.5, alpha_cutoff=0.3, shininess=9, thickness=1, specular=0.2), {}, {}),
    ({}, dict(position=(1, 2, 3), range_m=1, inner_deg=5, outer_deg=10), {}),
    ({}, {}, dict(shadow_plane=(0, 0, 1, -1), fog_color=(1, 0, 0), fog_start_m=1, environment_ev=3))])
def test_what_is_switched_off_may_keep_its_parameters(client, material, lamp, view):
    def drawn(material={}, lamp={}, view={}):
        return facing(4).draw(client, [wall(client, roughness=0.5, **material)],
                              [light(direction=(0, -1, -1), intensity=2, **lamp)], **view)
    assert_same(drawn(material, lamp, view), drawn())


def frame_of(client, entities=(), lights=(), **fields):
    return client.render(plain_target(client), entities, lights, **fields)


def model_of(client, mesh={}, part={}, **lists):
    return animated(client, [dict(mesh=client.mesh(**quad(), **mesh), **part)], **lists)


SKIN = dict(bones0=np.zeros((4, 4)), weights0=np.ones((4, 4)))
MORPH = dict(morph_positions=np.ones((1, 4, 3)))
MISUSES = {
    r"base_color\[0\] is 200; use 0 to 1": lambda c: c.material(base_color=BYTES),
    r"base_color\[1\] is 1.5": lambda c: c.material(shading="phong", base_color=(1, 1.5, 1, 1)),
    r"base_color\[3\] is 255": lambda c: c.material(shading="unlit", base_color=BYTES),
    r"override: base_color\[3\]": lambda c: c.call("override", fields=["base_color"], base_color=BYTES),
    r"entity 1: tint\[3\] is 255": lambda c: frame_of(c, [entity(model_of(c), np.eye(4), tint=BYTES)]),
    r"sprite 0: color\[3\] is 255": lambda c: frame_of(c, more=SPRITE.pack(SPRITE(color=BYTES))),
    r"line 0: color\[3\] is 255": lambda c: frame_of(c, more=LINE.pack(LINE(color=BYTES))),
    r"colors\[0\] has 255": lambda c: model_of(c, dict(colors=[BYTES] * 4)),
    "height_m and intrinsics": lambda c: frame_of(c, height_m=2, intrinsics=PINHOLE),
    "position .* point or spot": lambda c: frame_of(c, lights=[light(position=(0, 2, 0), intensity=9)]),
    "first_bone": lambda c: model_of(c, SKIN, bones=[(0, np.eye(4))]),
    "first_morph": lambda c: model_of(c, MORPH, morphs=[{}]),
    "max_px is 10": lambda c: model_of(c, part=dict(min_px=20, max_px=10)),
    "morph_count is 0": lambda c: model_of(c, MORPH, dict(first_morph=1), morphs=[{}], clips=[{}],
                                           channels=[dict(property="weights", target=1, times=0, values=1)]),
    "opaque_m or density": lambda c: c.world(model_of(c), fogs=np.float32([0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0])),
    "components is 0": lambda c: c.change("shader", None, params=[dict(name="glow", value=(4, 1, 0, 0))],
                                          surface="void surface(inout Surface s) { s.emissive += glow; }"),
    "flags has one": lambda c: c.change("target", c.target(4, 4), width=8, height=8, flags=["sampled"]),
}


@pytest.mark.parametrize("message", MISUSES)
def test_what_cannot_have_been_meant_is_refused_but_can_be_replayed(daemon, client, message):
    with pytest.raises(KilnError, match=f"^invalid: .*{message}"):
        MISUSES[message](client)
    with daemon.connect(flags=["replay"]) as replay:
        MISUSES[message](replay)


def test_a_tint_may_pass_1_as_in_a_flash(client):
    scene = thing(client, quad(), shading="unlit", base_color=(0.25, 0.25, 0.25, 1))
    scene["tint"] = 3
    assert_close(facing(2).light(client, [scene]), 0.75)
