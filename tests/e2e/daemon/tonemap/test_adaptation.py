"""The eye of a target: it follows the client's time, and resets when the specification says so."""
import numpy as np
import pytest

from tonemap_reference import Reference
from tonemapping import Pair, assert_bytes_agree, every_operator, grey, room

DAY, NIGHT, BLACK = grey(10), grey(0.01), grey(0)


def lit(stops, seed=0):
    return room(33, 21, seed) * np.float32([2.0 ** stops] * 3 + [1])


@pytest.fixture
def eye(client):
    """Used to the day, at 10 s."""
    pair = Pair(client, tone_operator="reinhard", tone_adapt=True)
    pair.check(DAY, time=10)
    return pair


def level(result):
    return pytest.approx(result.stats.adapted, rel=1e-3)


@every_operator
def test_a_walk_through_light_and_dark_matches_the_reference(client, operator):
    rng = np.random.default_rng(7)
    pair = Pair(client, tone_operator=operator, tone_adapt=True, tone_auto_exposure=True)
    for step, time in enumerate(np.cumsum(rng.choice([0, 1 / 60, 0.1, 0.5, 3, 100], 16))):
        pair.check(lit(rng.uniform(-9, 9), step), time=time)


@pytest.mark.parametrize("times_ms", [(0, 0, 0, 0), (900, 30, 5, 2000), (0, 1e6, 1e6, 0)])
def test_time_constants_are_those_set(eye, times_ms):
    names = ["cone_light", "rod_light", "cone_dark", "rod_dark"]
    eye.set(tone_nits_per_unit=1, **{f"tone_adapt_{name}_ms": ms for name, ms in zip(names, times_ms)})
    for step, image in enumerate([NIGHT, NIGHT, DAY, NIGHT, DAY, DAY]):
        eye.check(image, time=10 + 0.05 * step)


def test_the_eye_lags_behind_the_light(eye):
    assert 1 < eye.check(NIGHT, time=10.1).stats.adapted < 9


@pytest.mark.parametrize("when", [dict(time=10.1, reset=True), dict(time=None), dict(time=9.9)], ids=str)
def test_a_request_no_time_or_an_earlier_time_resets(eye, when):
    assert level(eye.check(NIGHT, **when)) == 0.01


def test_the_eye_goes_on_from_an_earlier_time(eye):
    eye.check(NIGHT, time=-5)
    assert 1 < eye.check(DAY, time=-4.95).stats.adapted < 9


def test_the_frame_after_one_with_no_time_resets(eye):
    eye.check(DAY)
    assert level(eye.check(NIGHT, time=10.1)) == 0.01


def test_every_frame_resets_while_adaptation_is_off(eye):
    eye.set(tone_adapt=False)
    assert level(eye.check(NIGHT, time=10.1)) == 0.01
    assert level(eye.check(DAY, time=10.2)) == 10


def test_pattanaik_time_adapts_even_while_adaptation_is_off(eye):
    eye.set(tone_adapt=False, tone_operator="pattanaik-time")
    assert eye.check(NIGHT, time=10.1).stats.adapted > 1


def test_no_time_passing_changes_nothing(eye):
    assert level(eye.check(NIGHT, time=10)) == 10


def test_a_black_frame_only_advances_the_time(eye):
    assert level(eye.check(BLACK, time=500)) == 10
    assert eye.check(NIGHT, time=500.1).stats.adapted > 1


def test_a_reset_on_a_black_frame_assumes_mid_grey_and_resets_again(eye):
    assert level(eye.check(BLACK, time=11, reset=True)) == 0.18
    assert level(eye.check(BLACK, time=11.01)) == 0.18
    assert level(eye.check(NIGHT, time=11.02)) == 0.01


def test_a_clock_that_has_run_for_decades_keeps_its_milliseconds(eye):
    eye.check(DAY, time=1.7e9)
    assert 9 < eye.check(NIGHT, time=1.7e9 + 0.016).stats.adapted < 9.9


def test_resizing_a_target_keeps_its_eye(eye):
    assert eye.check(grey(0.01, 40, 9), time=10.1).stats.adapted > 1


def test_two_targets_adapt_apart(client):
    first, second = (Pair(client, tone_operator="drago", tone_adapt=True) for _ in range(2))
    for step in range(6):
        first.check(lit(8 - 3 * step), time=step / 10)
        second.check(lit(3 * step - 8), time=50 + step / 30)


def test_a_new_target_inherits_no_eye_from_a_destroyed_one(client, eye):
    client.destroy(eye.daemon.target)
    assert level(Pair(client, tone_adapt=True).check(NIGHT, time=10.1)) == 0.01


def test_frames_in_flight_adapt_in_order_whatever_they_return(client):
    settings = dict(tone_operator="reinhard", tone_adapt=True)
    images = [lit(stops) for stops in (6, -6, -6, 4, -2, -2, 7, 0, 0)]
    reference, target = Reference(**settings), client.target(33, 21, **settings)
    expected = [reference.map(image, time=step / 20) for step, image in enumerate(images)]
    textures = [client.texture(image) for image in images]
    frames = [client.submit(target, outputs=("", "timings", "color")[step % 3], time=step / 20, image=texture)
              for step, texture in enumerate(textures)]
    for request, wanted in list(zip(frames, expected))[2::3]:
        assert_bytes_agree(client.wait(request).color, wanted.color)
