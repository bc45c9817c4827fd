"""The daemon's pictures and statistics against the reference, on images that the vectors do not cover."""
import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shapes import quad, translate
from tonemap_reference import HALF_MAX, NUMBERS, OPERATORS, Reference, clean
from tonemapping import (Mapper, Pair, assert_bytes_agree, cutout, every_operator, grey, hostile, noise,
                         opaque, room)
from wire import entity, light

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"

SIZES = [(1, 1), (2, 1), (1, 7), (3, 5), (4, 4), (17, 16), (65, 3), (63, 65), (257, 131)]


def test_the_daemon_has_the_operators_of_the_specification(client):
    assert client.status()["operators"] == list(OPERATORS)


@every_operator
@pytest.mark.parametrize("picture", [noise, room, cutout, hostile])
def test_operator_and_bloom_match_the_reference_at_odd_sizes(client, operator, picture):
    pair = Pair(client, tone_operator=operator)
    for size in SIZES:
        pair.check(picture(*size))


def random_settings(rng):
    """Every number away from its default; those with a wide range are spread over all its decades."""
    def pick(least, most):
        wide = most - least > 50
        return np.exp(rng.uniform(np.log(least or 1), np.log(most))) if wide else rng.uniform(least, most)

    settings = {name.replace(".", "_"): float(np.float32(pick(*row[1:]))) for name, row in NUMBERS.items()}
    return dict(settings, tone_exposure_ev=settings["tone_exposure_ev"] / 4,
                tone_auto_exposure=bool(rng.integers(2)))


@every_operator
def test_operator_matches_the_reference_with_every_setting_changed(client, operator):
    pair = Pair(client, tone_operator=operator)
    for seed in range(8):
        pair.set(**random_settings(np.random.default_rng(seed)))
        pair.check((room, cutout)[seed % 2](97, 71, seed))


@every_operator
def test_operator_matches_the_reference_at_both_ends_of_every_range(client, operator):
    pair = Pair(client, tone_operator=operator, tone_auto_exposure=True)
    image = room(67, 65)
    for name, (default, least, most) in NUMBERS.items():
        for value in {least, most} - {default}:
            pair.set(**{name.replace(".", "_"): value})
            pair.check(image)
        pair.set(**{name.replace(".", "_"): default})


@pytest.mark.parametrize("width, height", [(1, 1), (5, 1), (1, 4099), (4099, 1), (255, 257), (1025, 513)])
def test_the_reduction_counts_each_pixel_once_right_to_the_corners(client, width, height):
    pair = Pair(client, tone_operator="reinhard", bloom_strength=0)
    for bright, dark in [(0, -1), (-1, 0)]:
        image = grey(0.01, width, height)
        image[dark, dark, :3], image[bright, bright, :3] = 1e-5, 60000
        pair.check(image)


def test_a_black_backdrop_does_not_drag_the_metering_down(client):
    image = grey(0, 31, 19)
    image[3:9, 4:8, :3] = 2
    stats = Mapper(client).map(image).stats
    assert_allclose((stats.log_average, stats.min, stats.mean), (2, 0, 2 * 24 / (31 * 19)), rtol=1e-3)


@every_operator
def test_the_picture_is_the_same_whatever_else_is_asked_for(client, operator):
    mapper, image = Mapper(client, tone_operator=operator), room(45, 31)
    alone = mapper.map(image, outputs="color").color
    assert_bytes_agree(alone, Reference(tone_operator=operator).map(image).color)
    assert_array_equal(alone, mapper.map(image, outputs="color hdr stats").color)


@pytest.mark.parametrize("gamma", [0.25, 0.8, 2.2, 4])
def test_gamma_bends_the_encoded_colour_and_not_alpha(client, gamma):
    image = opaque([np.linspace(0, 1, 256)])
    image[..., 3] = np.linspace(1, 0.1, 256)
    Pair(client, tone_operator="linear", output_gamma=gamma).check(image)


def test_a_plain_background_comes_back_exactly_at_every_level(client):
    target = client.target(3, 2, tone_operator="reinhard", tone_exposure_ev=3)
    colours = [(level, 255 - level, level * 7 % 256) for level in range(256)]
    frames = [client.submit(target, background_color=np.divide(colour, 255)) for colour in colours]
    for colour, request in zip(colours, frames):
        assert (client.wait(request).color == (*colour, 255)).all(), colour


@pytest.mark.parametrize("operator", ["neutral", "reinhard", "icam"])
def test_a_plain_background_takes_no_part_in_exposure(client, operator):
    mapper, image = Mapper(client, tone_operator=operator, tone_auto_exposure=True), cutout(61, 43)
    image[..., :3] = noise(61, 43)[..., :3].clip(0.1, 0.3)
    bare = mapper.map(image)
    solid, empty = image[..., 3] == 1, bare.display[..., 3] == 0
    assert solid.any() and empty.any()
    for colour in [(0, 0, 0), (255, 255, 255), (10, 128, 250)]:
        backed = mapper.map(image, background="color", background_color=np.divide(colour, 255))
        assert backed.stats == bare.stats
        assert_array_equal(backed.color[solid], bare.color[solid])
        assert (backed.color[empty] == (*colour, 255)).all() and (backed.color[..., 3] == 255).all()


@pytest.mark.parametrize("picture", [cutout, hostile])
def test_the_hdr_output_is_the_clean_input_before_exposure(client, picture):
    image = picture(37, 21)
    hdr = Mapper(client, tone_operator="drago", tone_exposure_ev=3).map(image, outputs="hdr").hdr
    assert_allclose(hdr, np.dstack(clean(image)), rtol=1e-3, atol=1e-7)


@every_operator
def test_a_scene_is_mapped_just_as_its_own_hdr_output_would_be(client, operator):
    pixels = client.texture(room(16, 16))
    model = client.model(client.mesh(**quad()), client.material(base_color=(0, 0, 0, 1), emissive=(1, 1, 1),
                                                                emissive_map=pixels))
    target, entities = client.target(75, 53, tone_operator=operator), [entity(model, translate(0.5, 0, -3))]
    result = client.render(target, entities, outputs="color hdr", background="transparent")
    assert 0 < result.hdr[..., 3].mean() < 1 and result.hdr.max() > 10
    assert_bytes_agree(result.color, Reference(tone_operator=operator).map(result.hdr).color)


@pytest.mark.parametrize("emissive, lux", [(1e9, 0), (3e38, 0), (0, 1e12), (0, 3e38)])
def test_a_scene_brighter_than_half_floats_is_white_not_black(client, emissive, lux):
    model = client.model(client.mesh(**quad(9)), client.material(emissive=[emissive] * 3, roughness=0.3))
    result = client.render(client.target(9, 7), [entity(model, translate(0, 0, -2))], [light(intensity=lux)],
                           outputs="color hdr stats")
    assert (result.color == 255).all()
    assert_allclose(result.hdr[..., :3], HALF_MAX, rtol=1e-3)
    assert result.stats.log_average == pytest.approx(HALF_MAX, rel=1e-3)


@pytest.mark.parametrize("name", ["BrightRingsNanInf.exr", "CandleGlass.exr", "Desk.exr", "noon_grass_1k.hdr",
                                  "dikhololo_night_1k.hdr", "studio_small_03_1k.hdr", "venice_sunset_1k.hdr"])
def test_photographs_match_the_reference_under_every_operator(client, corpus, name):
    cv2 = pytest.importorskip("cv2")
    image = opaque(cv2.imread(str(corpus / "hdr" / name), cv2.IMREAD_UNCHANGED)[..., 2::-1])
    # One pixel in 25 keeps the reference quick. The brightest is among them.
    y, x = np.unravel_index(image.sum(-1).argmax(), image.shape[:2])
    pair = Pair(client)
    for operator in OPERATORS:
        pair.set(tone_operator=operator)
        pair.check(image[y % 5::5, x % 5::5])
