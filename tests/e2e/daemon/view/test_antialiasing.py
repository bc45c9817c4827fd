"""An edge's pixels should show the share of each that is covered, however bright it is."""
import numpy as np
import pytest

from optics import assert_close, facing, thing, wall
from scenes import both_paths
from shapes import quad, rotate, scale, translate

SMOOTH = dict(aa_samples=4)
CAMERA = facing(64)
HALF_PLANE = rotate(7, (0, 0, 1)) @ scale(4) @ translate(0, -1, 0)
PASS_THROUGH = "vec4 screen(vec2 uv) { return kiln_color(uv); }"


def coverage():
    """Of HALF_PLANE, from a 16 x 16 grid in each pixel."""
    inside = facing(64 * 16).meet(HALF_PLANE)[1][..., 1] < 1
    return inside.reshape(64, 16, 64, 16).mean((1, 3))


COVERAGE = coverage()


def glowing(client, level, transform=HALF_PLANE, **material):
    return wall(client, transform, shading="unlit", base_color=(level, level, level, 1), **material)


def check_smooth(shares):
    edge = (COVERAGE > 0) & (COVERAGE < 1)
    assert_close(shares, COVERAGE, atol=0.25)
    assert np.abs(shares - COVERAGE)[edge].mean() < 0.1  # with one sample it is 0.22
    assert set(np.round(shares.ravel() * 4)) == {0, 1, 2, 3, 4}


def test_it_is_off_until_it_is_set(client):
    assert set(CAMERA.draw(client, [glowing(client, 1)], outputs="color").color[..., 0].ravel()) == {0, 255}


@pytest.mark.parametrize("operator", ["linear", "neutral", "aces", "agx"])
@pytest.mark.parametrize("behind", ["background", "black wall"])
@pytest.mark.parametrize("level", [1, 1000])
def test_a_bright_edge_is_as_smooth_as_any_other(client, level, behind, operator):
    scene = [glowing(client, level)] + [glowing(client, 0, translate(0, 0, -1))] * (behind == "black wall")
    settings = dict(SMOOTH, tone_operator=operator)
    display = CAMERA.draw(client, scene, outputs="display", settings=settings).display
    check_smooth(display[..., 1] / display[-1, 0, 1])


@pytest.mark.parametrize("behind", ["background", "black wall"])
def test_a_bright_edge_stays_smooth_through_an_effect(client, behind):
    scene = [glowing(client, 1000)] + [glowing(client, 0, translate(0, 0, -1))] * (behind == "black wall")
    display = CAMERA.draw(client, scene, outputs="display", settings=dict(SMOOTH, tone_operator="neutral"),
                          effect=client.change("shader", None, screen=PASS_THROUGH)).display[..., 1]
    level = display[-1, 0]
    assert (display[(COVERAGE > 0) & (COVERAGE < 0.5)] < 0.95 * level).all()
    assert (display[COVERAGE > 0.25] > 0.1 * level).all()


@both_paths
def test_hdr_and_the_statistics_keep_the_energy(client, path):
    scene = [glowing(client, 1000), glowing(client, 1, translate(0, 0, -1))]
    result = CAMERA.draw(client, scene, outputs="hdr stats", settings=dict(SMOOTH, geometry_path=path))
    check_smooth((result.hdr[..., 1] - 1) / 999)
    assert_close([result.hdr[..., 1].mean(), result.stats.mean], 1 + 999 * COVERAGE.mean(), rtol=0.005)


def test_the_edge_of_a_mask_is_smooth(client):
    mesh = dict(quad(4), colors=[(1, 1, 1, alpha) for alpha in (0, 0, 1, 1)])
    scene = [thing(client, mesh, rotate(7, (0, 0, 1)), shading="unlit", alpha_mode="mask")]
    check_smooth(CAMERA.draw(client, scene, settings=SMOOTH).hdr[..., 3])


@both_paths
def test_slivers_that_cover_no_pixels_middle_still_show(client, path):
    pixel = 2 / 64
    slivers = [glowing(client, 1, translate(8 * pixel * i, 0, 0) @ scale(0.4 * pixel, 1, 1))
               for i in range(-3, 4)]
    alpha = CAMERA.draw(client, slivers, settings=dict(SMOOTH, geometry_path=path)).hdr[..., 3]
    assert_close(alpha.sum(1), 7 * 0.8, rtol=0.3)


@pytest.mark.parametrize("samples", [2, 16])
def test_other_counts_are_rounded_to_what_the_device_has(client, samples):
    check_smooth(CAMERA.draw(client, [glowing(client, 1)], settings=dict(aa_samples=samples)).hdr[..., 3])
