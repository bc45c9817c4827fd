"""The views of a frame share a point or spot light's shadow maps, and look as they would alone."""
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from optics import FLAT, floor, thing, wall
from scenes import both_paths
from shapes import look_at, quad, rotate, scale, sphere, translate
from wire import PORTAL, entity, light, view

pytestmark = both_paths

POINT = dict(type="point", position=(-1, 3, 0.3), intensity=20)
SPOT = dict(type="spot", position=(1, 3, 0), direction=(-0.3, -1, 0), intensity=30, outer_deg=50)
SUN = dict(direction=(1, -1, 0.4), intensity=1)
FRONT, SIDE, FAR = look_at((2, 5, 6)), look_at((-6, 4, 1)), look_at((8, 20, 24))
ALOFT = translate(0, 1.2, 0)


def casting(*lamps):
    return [light(**lamp, flags="shadows") for lamp in lamps]


@pytest.fixture
def seen_from(client, path):
    """Makes a view with a target of its own."""
    def make(camera, flags=(), **settings):
        target = client.change("target", None, width=64, height=48, flags=flags)
        client.set(target, **dict(geometry_path=path, shadows_size=128) | settings)
        return view(target, "color hdr", camera=camera)
    return make


@pytest.fixture
def yard(client):
    return [floor(client, 6), thing(client, sphere(0.6, 8), ALOFT)]


def draws_saved(client, views, scene, lights):
    """By one frame with all the views, over a frame for each. The pictures must be the same."""
    together = client.wait(client.submit_views(views, scene, lights))
    apart = [client.wait(client.submit_views([each], scene, lights)) for each in views]
    for number, alone in enumerate(apart):
        assert_array_equal(together.views[number].hdr, alone.hdr, f"view {number}")
        assert_array_equal(together.views[number].color, alone.color, f"view {number}")
    return sum(alone.timings.draws for alone in apart) - together.timings.draws


def shadow_draws(client, one_view, scene, *lamps):
    """What the lamps' shadows cost a view alone. They must show in it."""
    shadowed, plain = (client.wait(client.submit_views([one_view], scene, lights))
                       for lights in (casting(*lamps), [light(**lamp) for lamp in lamps]))
    assert (shadowed.hdr < plain.hdr / 2).any()
    return shadowed.timings.draws - plain.timings.draws


@pytest.mark.parametrize("lamps", [[POINT], [SPOT], [POINT, SPOT]], ids=["point", "spot", "both"])
def test_three_views_draw_a_lights_maps_once(client, seen_from, yard, lamps):
    views = [seen_from(FRONT), seen_from(SIDE, aa_samples=1), seen_from(FAR)]
    once = shadow_draws(client, views[0], yard, *lamps)
    assert draws_saved(client, views, yard, casting(*lamps)) == 2 * once


def test_each_view_has_its_own_cascades_beside_the_shared_maps(client, seen_from, yard):
    views = [seen_from(FAR), seen_from(look_at((0, 0.5, 3), (0, 0.5, 0))), seen_from(SIDE)]
    once = shadow_draws(client, views[2], yard, POINT)
    assert draws_saved(client, views, yard, casting(SUN, POINT)) == 2 * once


def test_a_view_without_shadows_does_not_stop_those_around_it_sharing(client, seen_from, yard):
    views = [seen_from(FRONT), seen_from(FRONT, shadows=False), seen_from(SIDE)]
    assert draws_saved(client, views, yard, casting(POINT)) == shadow_draws(client, views[0], yard, POINT)


def test_maps_of_another_size_are_not_shared(client, seen_from, yard):
    views = [seen_from(FRONT), seen_from(FRONT, shadows_size=64)]
    assert draws_saved(client, views, yard, casting(POINT)) == 0


def test_a_caster_has_each_views_own_level_of_detail(client, seen_from):
    """Only the spot light reaches the model with levels, so the point light is still shared."""
    levels = client.model(parts=[dict(mesh=client.mesh(**sphere(0.6, 8)), min_px=8),
                                 dict(mesh=client.mesh(**sphere(0.2, 4)), max_px=8)])
    scene = [floor(client, 6), entity(levels, ALOFT), thing(client, sphere(0.4, 8), translate(4, 0.5, -4))]
    near_lamp = dict(type="point", position=(4, 1.5, -4), intensity=5, range_m=2.5)
    views = [seen_from(FRONT), seen_from(FAR), seen_from(FRONT, lod_bias=3)]
    assert (draws_saved(client, views, scene, casting(SPOT, near_lamp))
            == 2 * shadow_draws(client, views[0], scene, near_lamp))


def test_a_caster_masked_by_a_sampled_target_has_the_picture_just_drawn(client, seen_from, yard):
    """The target is empty at first, so the card has no shadow until the second view has filled it."""
    def draw(frames):
        monitor = seen_from(SIDE, flags=["sampled"])
        card = wall(client, translate(-1, 2, 0) @ FLAT @ scale(0.5), alpha_mode="mask", alpha_cutoff=0.5,
                    base_color_map=monitor["target"].item())
        views = [seen_from(FRONT), monitor, seen_from(FRONT)]
        sent = [client.submit_views(views[each], [*yard, card], casting(POINT)) for each in frames]
        return [each.hdr for request in sent for each in client.wait(request).views.values()]

    together = draw([slice(3)])
    assert_array_equal(together, draw([slice(0, 1), slice(1, 2), slice(2, 3)]))
    assert (together[2] != together[0]).any()


def test_a_mirror_shares_maps_with_the_view_that_sees_it(client, seen_from, yard):
    pane = client.model(client.mesh(**quad(3)), client.material(alpha_mode="filter"))
    place = translate(0, 2, -2) @ rotate(10, (0, 1, 0))
    scene = [*yard, entity(client.world(pane, portals=np.zeros(1, PORTAL)), place)]
    views = [seen_from(FRONT), seen_from(SIDE)]
    once = shadow_draws(client, views[0], [*yard, entity(pane, place)], POINT)
    assert shadow_draws(client, views[0], scene, POINT) == once
    assert draws_saved(client, views, scene, casting(SUN, POINT)) == once


def test_lights_that_only_one_view_sees_leave_the_shared_one_alone(client, seen_from):
    """Two yards far apart, each with a lamp of its own, under one that reaches both."""
    places = (-20, 20)
    scene = [floor(client, 30), *(thing(client, sphere(0.6, 8), translate(x, 1.2, 0)) for x in places)]
    own = [dict(POINT, position=(x - 1, 3, 0), range_m=6) for x in places]
    high = dict(POINT, position=(0, 20, 0), intensity=900)
    left, right = (seen_from(look_at((x, 7, 3), (x, 0, 0))) for x in places)
    assert draws_saved(client, [left, right], scene, casting(*own)) == 0
    assert (draws_saved(client, [left, right, left], scene, casting(*own, high))
            == 2 * shadow_draws(client, left, scene, high) + shadow_draws(client, left, scene, own[0]))
