"""Rectangles and images: where they go, how they mix, and which outputs have them."""
import numpy as np
import pytest

from optics import from_srgb
from overlays import QUAD, draw, draw_views, inked, quad, text
from scenes import speckles
from wire import KilnError, entity, pack_record, view
import shapes

RED, GREEN, BLUE, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)


def assert_near(got, expected, slack=1):
    assert np.abs(got.astype(float) - expected).max() <= slack


@pytest.fixture
def target(client):
    return client.target(40, 30)


def test_quads_are_drawn_in_order_from_the_top_left_in_the_colours_given(client, target):
    client.set(target, tone_exposure_ev=3, tone_operator="aces", output_gamma=2)
    result = draw(client, target, quad(x=2, y=3, width=10, height=5, color=(0.2, 0.4, 0.6, 1)),
                  quad(x=8, y=-4, width=99, height=9, color=GREEN))
    expected = np.zeros((30, 40, 3))
    expected[3:8, 2:12] = (51, 102, 153)
    expected[:5, 8:] = (0, 255, 0)
    assert (result.color[..., :3] == expected).all()
    assert (result.timings.draws, result.timings.triangles) == (1, 4)


@pytest.mark.parametrize("fields, box", [
    (dict(anchor=(1, 1), pivot=(1, 1), x=-2, y=-3), (28, 21, 38, 27)),
    (dict(anchor=(0.5, 0.5), pivot=(0.5, 0.5)), (15, 12, 25, 18)),
    (dict(stretch=(1, 0.5), width=-4, x=2), (2, 0, 38, 21)),
    (dict(stretch=(1, 1), clip=(5, 6, 7, 8)), (5, 6, 12, 14)),
    (dict(anchor=(1, 0), pivot=(1, 0), clip=(-4, 1, 99, 2)), (36, 1, 40, 3)),
    (dict(x=20, y=10, rotation_deg=90), (14, 10, 20, 20)),
])
def test_anchors_pivots_and_clips_place_a_quad(client, target, fields, box):
    picture = draw(client, target, quad(**dict(width=10, height=6, color=WHITE) | fields)).color
    assert inked(picture) == box
    assert (picture[box[1]:box[3], box[0]:box[2]] == 255).all()


@pytest.mark.parametrize("fields, area", [
    (dict(x=4.25, y=3.5, width=10.5, height=0.25), 10.5 * 0.25),
    (dict(width=24, height=24, radius_px=99), np.pi * 12 ** 2),
    (dict(width=24, height=24, radius_px=12, border_px=3), np.pi * (12 ** 2 - 9 ** 2)),
    (dict(width=30, height=20, border_px=2), 30 * 20 - 26 * 16),
    (dict(x=20, y=15, width=20, height=10, pivot=(0.5, 0.5), rotation_deg=33), 200),
    (dict(width=-5, height=10), 0),
    (dict(width=9, height=9, clip=(1, 1, 0, 5)), 0),
])
def test_a_shape_covers_its_area(client, target, fields, area):
    cover = draw(client, target, quad(color=WHITE, **fields)).color[..., 0] / 255
    assert cover.sum() == pytest.approx(area, rel=0.01)


def test_colours_mix_in_srgb_in_both_finished_outputs(client, target):
    veil = quad(width=20, height=30, color=(1, 0, 0.2, 0.4))
    result = draw(client, target, veil, outputs="color display", background_color=(0, 1, 0.6))
    mixed = np.array([0.4, 0.6, 0.44])
    assert_near(result.color[5, 5], [*mixed * 255, 255])
    assert result.display[5, 5] == pytest.approx([*from_srgb(mixed), 1], abs=1e-3)
    assert tuple(result.color[5, 25]) == (0, 255, 153, 255)


def test_over_a_transparent_background_alpha_stays_straight(client, target):
    result = draw(client, target, quad(width=20, height=9, color=(1, 0.4, 0, 0.2)),
                  quad(x=10, width=20, height=9, color=(0, 0, 1, 0.6)), outputs="color display",
                  background="transparent")
    alpha = 0.6 + 0.2 * 0.4
    both = np.array([0.08, 0.4 * 0.08, 0.6]) / alpha
    assert_near(result.color[4, [5, 15, 25, 35]],
                [(255, 102, 0, 51), (*both * 255, alpha * 255), (0, 0, 255, 153), (0, 0, 0, 0)])
    assert result.display[4, 15] == pytest.approx([*from_srgb(both), alpha], abs=1e-3)


def test_the_scenes_own_outputs_and_its_meter_never_see_them(client, target):
    wall = [entity(client.model(client.mesh(**shapes.quad()), client.material(emissive=(3, 2, 1))),
                   shapes.translate(0, 0, -9), id=7)]
    outputs = "color hdr depth ids normals stats"
    plain = draw(client, target, outputs=outputs, entities=wall)
    covered = draw(client, target, quad(stretch=(1, 1), color=BLUE), outputs=outputs, entities=wall)
    assert plain.ids.any() and (covered.color == (0, 0, 255, 255)).all()
    for name in ("hdr", "depth", "ids", "normals"):
        assert (getattr(plain, name) == getattr(covered, name)).all()
    assert plain.stats == covered.stats


def test_an_image_at_its_own_size_keeps_its_pixels(client, target):
    pixels = speckles(9, 7, 1)
    picture = draw(client, target, quad(x=3, y=2, width=9, height=7, texture=client.texture(pixels))).color
    assert_near(picture[2:9, 3:12], pixels)


def test_part_of_a_sheet_can_be_enlarged_flipped_and_tinted_without_its_neighbours(client, target):
    pixels = speckles(8, 8, 1)
    pixels[4:, 4:] = (200, 100, 40, 255)
    sheet = client.texture(pixels)
    picture = draw(client, target,
                   quad(width=12, height=12, texture=sheet, uv=(0.5, 0, 0, 0.5), flags="nearest"),
                   quad(x=20, width=15, height=15, texture=sheet, uv=(0.5, 0.5, 1, 1),
                        color=(0.6, 1, 0, 1))).color
    assert_near(picture[:12, :12], pixels[:4, 3::-1].repeat(3, 0).repeat(3, 1))
    assert_near(picture[:15, 20:35], (120, 100, 0, 255))


def test_a_shrunken_image_is_averaged_in_linear_light(client, target):
    checks = np.uint8(255) * (np.indices((64, 64)).sum(axis=0) % 2).astype(np.uint8)
    image = client.texture(np.dstack([checks] * 3 + [np.full_like(checks, 255)]))
    assert_near(draw(client, target, quad(width=7, height=7, texture=image)).color[:7, :7, :3], 188, slack=2)


def test_only_a_change_of_image_costs_a_draw(client, target):
    first, second = (quad(width=4, height=4, texture=client.texture(speckles(4, 4, seed))) for seed in (1, 2))
    plain = quad(width=2, height=2, color=RED) + text("a")
    assert draw(client, target, plain, first, plain, first, second, plain).timings.draws == 2


def test_a_quad_can_be_for_one_target_and_can_show_a_sampled_one(client, target):
    small = client.change("target", None, width=4, height=4, flags=["sampled"])
    result = draw_views(client, [view(small), view(target)], quad(stretch=(1, 1), color=GREEN, target=small),
                        quad(x=9, width=8, height=8, texture=small, target=target),
                        quad(width=1, height=1, color=RED))
    assert [tuple(result.views[1].color[y, x, :3]) for x, y in ((0, 0), (2, 2), (9, 0), (16, 7))] == \
        [(255, 0, 0), (0, 0, 0), (255, 0, 0), (0, 255, 0)]


def test_they_last_for_one_frame(client, target):
    draw(client, target, quad(stretch=(1, 1), color=RED))
    assert not draw(client, target).color[..., :3].any()


def test_bad_quads_are_refused_by_name_and_cost_nothing_else(client, target):
    good = quad(width=1, height=1, color=RED)
    for bad, words in [(quad(x=np.nan), "quad 1: x is NaN"),
                       (quad(color=(2, 0, 0, 1)), r"quad 1: color\[0\] is 2"),
                       (quad(texture=99), "quad 1: texture is 99"),
                       (quad(texture=target), "without the flag sampled"),
                       (pack_record(QUAD.number, 4, bytes(4 << 18)), "limit is 262144 quads")]:
        with pytest.raises(KilnError, match=words):
            draw(client, target, good, bad)
    assert inked(draw(client, target, good).color) == (0, 0, 1, 1)
