"""Clips that move materials and hide nodes, on the wire."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from optics import NEAREST, facing
from rigs import animated
from scenes import BLUE, GREEN, RED, both_paths, paint
from shapes import quad, translate
from wire import KilnError, entity

FADE = dict(property="material", field="base_color", target=1, times=[0, 2], values=[1, 0, 0, 1, 0, 0, 1, 1])


def tile(client, material, *channels, **fields):
    return animated(client, [dict(mesh=client.mesh(**quad()), material=material)], channels,
                    **dict(clips=[{}, {}]) | fields)


def color(client, *things):
    return facing(4).light(client, things)[2, 2]


@both_paths
def test_each_entity_has_its_own_moment_in_every_part_with_the_material(client, path):
    mesh, shared = client.mesh(**quad(0.25)), paint(client, GREEN)
    parts = [dict(mesh=mesh, material=material, node=n)
             for n, material in enumerate((shared, paint(client, GREEN), shared), 1)]
    model = animated(client, parts, [FADE], clips=[{}],
                     nodes=[dict(translation=(0, y, 0)) for y in (0.75, 0.25, -0.25)])
    poses = [{}, *(dict(clip=1, time_s=time_s) for time_s in (0, 0.5, 3))]
    things = [entity(model, translate(n / 2 - 0.75, 0, 0), **pose) for n, pose in enumerate(poses)]
    moved = [(0, 1, 0), (1, 0, 0), (0.75, 0, 0.25), (0.5, 0, 0.5)]
    assert_array_equal(facing(4).light(client, things, settings=dict(geometry_path=path))[:3],
                       [moved, [(0, 1, 0)] * 4, moved])


def test_clips_blend_and_what_one_does_not_move_is_at_rest(client):
    model = tile(client, paint(client, GREEN), FADE,
                 FADE | dict(clip=2, field="base_color[0]", values=[1, 1]))
    assert_array_equal(color(client, entity(model, clip=1, blend=0.25)), (0.75, 0.25, 0))
    assert_array_equal(color(client, entity(model, clip=1, time_s=2, next_clip=2, blend=0.5)), 0.5)
    assert_array_equal(color(client, entity(model, clip=1, next_clip=2, blend=1)), (1, 1, 0))


def test_values_are_kept_in_range_and_an_entitys_own_material_stays_still(client):
    model = tile(client, paint(client, GREEN), FADE | dict(field="base_color[1]", values=[-3, 1]),
                 FADE | dict(field="emissive", values=[0.25] * 6),
                 FADE | dict(field="emissive_strength", values=[2, 0]))
    assert_array_equal(color(client, entity(model, clip=1)), (0.5, 0.5, 0.5))
    assert_array_equal(color(client, entity(model, clip=1, material=paint(client, BLUE))), (0, 0, 1))


def test_an_offset_keeps_the_maps_own_scale_and_a_scale_of_0_is_0(client):
    texels = np.random.default_rng(1).integers(1, 8, (8, 8, 3)) / 8
    material = client.material(shading="unlit", base_color_map=dict(
        texture=client.texture(texels), filter=NEAREST, transform=[1 / 8, 0, 0, 1 / 8, 0, 0]))
    model = tile(client, material, FADE | dict(field="base_color_map.offset", values=[0, 0, 0.5, 0.25]),
                 FADE | dict(clip=2, field="base_color_map.scale", values=[0] * 4))
    for pose, texel in ((dict(clip=1, time_s=1), texels[1, 2]), (dict(clip=2), texels[0, 0])):
        assert_allclose(facing(4).light(client, [entity(model, **pose)]), np.broadcast_to(texel, (4, 4, 3)))


def test_a_layer_on_a_stage_follows_a_redefined_material(daemon):
    with daemon.connect(stage="fading") as game, daemon.connect(stage="fading") as editor:
        def define(level, handle=None):
            texture = game.texture(np.full((1, 1, 3), level))
            material = game.material(handle, shading="unlit", base_color_map=texture)
            game.destroy(texture)
            return material

        material = define(1.0)
        color(game, entity(tile(game, material, FADE), clip=1, time_s=1))
        assert_array_equal(color(editor), (0.5, 0, 0.5))
        define(0.5, material)
        assert_array_equal(color(editor), (0.25, 0, 0.25))


@both_paths
def test_a_hidden_node_hides_all_below_it_even_if_skinned(client, path):
    skin = dict(bones0=np.zeros((4, 4)), weights0=np.tile([1, 0, 0, 0], (4, 1)))
    show = dict(property="visible", interpolation="step", target=1, times=[0, 1, 2], values=[0, 1, 1])
    model = animated(client, [dict(mesh=client.mesh(**quad(), **skin), node=2, first_bone=1)], [show],
                     [(0, np.eye(4))], nodes=[dict(flags=["hidden"]), dict(parent=1)], clips=[{}])
    poses = [{}, dict(clip=1, time_s=0.9), dict(clip=1, time_s=1),
             *(dict(clip=1, time_s=1, blend=blend) for blend in (0.4, 0.6))]
    assert [facing(4).draw(client, [entity(model, id=1, **pose)], outputs="ids",
                           settings=dict(geometry_path=path)).ids.max() for pose in poses] == [0, 0, 1, 1, 0]


@pytest.mark.parametrize("change, words", [
    (dict(field="colour"), 'field is "colour"; name numbers of a material'),
    *((dict(field=name), "field is") for name in ("", "base_color[4]", "base_color[", "normal_map", "flags")),
    (dict(target=2), "target is 2, but the model has 1 parts"),
    (dict(field="sheen_color", values=[1] * 5), "runs past"),
    (dict(property="visible"), "which needs the property material")])
def test_a_bad_channel_is_refused_by_name(client, change, words):
    with pytest.raises(KilnError, match=r"channels\[0\]\..*" + words):
        tile(client, paint(client, RED), FADE | change, nodes=[{}])


def test_a_part_needs_a_material_to_move(client):
    with pytest.raises(KilnError, match="a part with no material"):
        tile(client, 0, FADE)
