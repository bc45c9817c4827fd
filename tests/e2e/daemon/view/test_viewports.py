"""Viewports: a target's views and 2D make one picture, in the order that they were added."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import overlays
from scenes import BLACK, BLUE, FLAT, GREEN, RED, SUN, Still, both_paths, paint, plain_target
from shapes import look_at, quad, translate
from wire import ENTITY, VIEW, KilnError, entity, view

EYES = [(0, 2, 5), (5, 2, 0), (0, 7, 1), (-3, -2, 4)]


def panel(target, rect, rgba=BLACK, outputs="color", **fields):
    return VIEW.one(target=target, outputs=outputs, viewport=rect,
                    **dict(FLAT, background_color=np.divide(rgba[:3], 255)) | fields)


def box(x, y, width, height, rgba):
    return overlays.quad(x=x, y=y, width=width, height=height, color=np.divide(rgba, 255))


def painted(side, *rects):
    picture = np.full((side, side, 4), BLACK, np.uint8)
    for (x, y, width, height), rgba in rects:
        picture[max(y, 0):y + height, max(x, 0):x + width] = rgba
    return picture


@both_paths
@pytest.mark.parametrize("settings", [{}, dict(aa_samples=1, tone_operator="reinhard", tone_adapt=True)])
def test_four_viewports_show_what_four_targets_would_and_adapt_apart(client, path, settings):
    settings = dict(settings, geometry_path=path)
    scene = Still(client)
    whole, parts = client.target(128, 96, **settings), [client.target(64, 48, **settings) for _ in EYES]
    corners = [(0, 0), (64, 0), (0, 48), (64, 48)]
    for step in range(3):
        eyes = np.roll(EYES, step, 0)
        frame = scene.entities(step), [SUN], step / 10
        tiled = client.wait(client.submit_views(
            [view(whole, "color depth ids", camera=look_at(eye), viewport=(*corner, 64, 48))
             for eye, corner in zip(eyes, corners)], *frame))
        apart = client.wait(client.submit_views(
            [view(part, "color depth ids", camera=look_at(eye)) for eye, part in zip(eyes, parts)], *frame))
        for n, (x, y) in enumerate(corners):
            assert apart.views[n].ids.any()
            assert_array_equal(tiled.views[n].color, tiled.color)
            assert_array_equal(tiled.color[y:y + 48, x:x + 64], apart.views[n].color)
            assert_array_equal(tiled.views[n].depth, apart.views[n].depth)
            assert_array_equal(tiled.views[n].ids, apart.views[n].ids)


def test_views_and_2d_cover_each_other_in_the_order_given(client):
    target = plain_target(client)
    rects = [((0, 0, 20, 20), RED), ((4, 4, 20, 20), GREEN), ((8, 8, 20, 20), BLUE), ((12, 12, 20, 4), RED),
             ((14, 0, 3, 30), GREEN)]
    records = [panel(target, rect, rgba) if n % 2 else box(*rect, rgba) for n,
               (rect, rgba) in enumerate(rects)]
    assert_array_equal(client.draw(*records).color, painted(32, *rects))


def test_a_view_that_fills_the_target_hides_what_came_before_and_not_what_follows(client):
    target = plain_target(client)
    picture = client.draw(panel(target, (0, 0, 8, 8), RED), box(8, 0, 8, 8, RED), panel(target, 0),
                          box(16, 0, 8, 8, GREEN), panel(target, (20, 4, 8, 8), BLUE)).color
    assert_array_equal(picture, painted(32, ((16, 0, 8, 8), GREEN), ((20, 4, 8, 8), BLUE)))


@pytest.mark.parametrize("rect", [(-8, -4, 16, 16), (24, 28, 16, 16), (-16, -16, 64, 64), (40, 0, 8, 8)])
def test_a_viewport_may_reach_past_its_target(client, rect):
    target = plain_target(client)
    square = entity(client.model(client.mesh(**quad(0.5)), paint(client, RED)))
    picture = client.draw(ENTITY.pack(square), panel(target, 0, show_mask=2),
                          panel(target, rect, GREEN)).color
    x, y, side, _ = rect
    assert_array_equal(picture,
                       painted(32, (rect, GREEN), ((x + side // 4, y + side // 4, *[side // 2] * 2), RED)))


@pytest.mark.parametrize("srgb", [False, True])
@pytest.mark.parametrize("under", [None, (0, 0, 200, 255), (0, 0, 200, 102)])
def test_a_transparent_viewport_goes_over_what_is_there(client, under, srgb):
    target = plain_target(client, blend_srgb=srgb)
    film = client.material(shading="unlit", base_color=(1, 0, 0, 0.5), alpha_mode="blend")
    picture = client.draw(ENTITY.pack(entity(client.model(client.mesh(**quad(0.5)), film))),
                          box(0, 0, 32, 32, under) if under else b"",
                          panel(target, (0, 0, 16, 16), background="transparent")).color
    alpha = under[3] / 255 if under else 0
    cover = 0.5 + 0.5 * alpha
    assert_allclose(picture[8, 8], (127.5 / cover, 0, 100 * alpha / cover, 255 * cover), atol=2)
    assert_allclose(picture[[1, 24], [1, 24]], [under or (0, 0, 0, 0)] * 2, atol=1)


def test_an_icon_without_a_tone_map_shows_its_colours_whatever_the_targets_exposure(client):
    target = client.target(32, 32, tone_exposure_ev=3, tone_operator="aces")
    grey = client.material(shading="unlit", base_color=(0.2159, 0.2159, 0.2159, 1))  # sRGB 128
    picture = client.draw(ENTITY.pack(entity(client.model(client.mesh(**quad()), grey))), panel(target, 0),
                          panel(target, (0, 0, 8, 8), flags="no_tone_map")).color
    assert_array_equal(picture[4, 4], (128, 128, 128, 255))
    assert picture[20, 20, 0] > 200


def test_a_pick_is_in_the_targets_pixels(client):
    model = client.model(client.mesh(**quad(0.4)))
    things = ENTITY.pack([entity(model, translate(x, 0, 0), id=n) for n, x in ((1, -0.5), (2, 0.5))])
    target = plain_target(client)
    assert [client.draw(things, panel(target, (16, 16, 16, 16), outputs="pick", pick_at=(x, 24))).pick.id
            for x in (4, 20, 28)] == [0, 1, 2]


def test_a_sampled_target_keeps_the_whole_picture(client):
    small, target = client.change("target", None, width=8, height=8, flags=["sampled"]), plain_target(client,
                                                                                                      8)
    client.draw(panel(small, 0, outputs=""), panel(small, (2, 2, 4, 3), RED, outputs=""),
                box(0, 0, 1, 1, GREEN))
    assert_array_equal(overlays.draw(client, target, overlays.quad(stretch=(1, 1), texture=small)).color,
                       painted(8, ((2, 2, 4, 3), RED), ((0, 0, 1, 1), GREEN)))


@pytest.mark.parametrize("rect, words",
                         [((4, 4, 0, 8), "viewport is 0 by 8"), ((0, 0, np.nan, 8), "viewport"),
                          ((0, 0, -4, 8), "viewport"), ((0, 0, 1e9, 8), "viewport")])
def test_a_bad_viewport_is_refused_by_name(client, rect, words):
    with pytest.raises(KilnError, match="view 0: " + words):
        client.draw(panel(plain_target(client), rect))
