"""The specification's vectors and invariants. Each holds for the daemon, and for the reference too."""
import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tonemap_reference import LOCAL_OPERATORS, OPERATORS, Reference
from tonemapping import Mapper, cutout, every_operator, grey, hostile, noise, opaque, room

P = opaque([[[0.01] * 3, [0.18] * 3, [0.9] * 3, [0.6, 0.3, 0.1], [40, 30, 10]]])
Q = opaque(2 ** (np.add.outer(2 * np.arange(37), np.arange(70)) / 16 - 7)[..., None] * [1, 0.8, 0.6])
Q[10:12, 50:53, :3] = 50, 40, 30

# D.g of P0, P1 and P2; D of P3; O.g of P4; D.r of P3 when dim; D.g of Q(0, 0), Q(49, 12) and Q(35, 36).
VECTORS = {name: np.array(numbers, float) for name, *numbers in map(str.split, """
linear          0.01000 0.18000 0.90000  0.60000 0.30000 0.10000  23.795  0.30000  0.00625 0.14768 0.64420
neutral         0.00063 0.14000 0.83059  0.56000 0.26000 0.06000  16.523  0.26562  0.00170 0.10768 0.60411
aces            0.00243 0.21311 0.73746  0.63718 0.38420 0.13560  6.7580  0.36640  0.00114 0.16549 0.64352
agx             0.00599 0.21450 0.56512  0.48300 0.30775 0.16563  2.2024  0.31881  0.00250 0.17960 0.48114
ward            0.00545 0.09802 0.49009  0.32673 0.16336 0.05445  15.336  0.00471  0.00811 0.19168 0.83613
schlick         0.00476 0.08021 0.31487  0.25120 0.12560 0.04187  1.1088  0.13396  0.00948 0.18838 0.52700
tumblin         0.00412 0.08787 0.48267  0.30448 0.15224 0.05075  15.749  0.07324  0.00918 0.19938 0.83627
drago           0.01181 0.14139 0.39988  0.39087 0.19544 0.06515  1.1088  0.23734  0.02199 0.27314 0.56934
reinhard        0.00403 0.06808 0.27001  0.21374 0.10687 0.03562  1.1088  0.11369  0.00803 0.16061 0.45935
pattanaik-time  0.00386 0.08259 0.41262  0.27621 0.13828 0.04633  12.454  0.07774  0.01117 0.18638 0.78964
pattanaik       0.01380 0.08758 0.40070  0.27658 0.13847 0.04639  2.4360  0.07784  0.03172 0.16225 0.42679
icam            0.01027 0.07870 0.35267  0.24167 0.12084 0.04028  2.3912  0.12781  0.04182 0.15176 0.40274
""".strip().splitlines())}

assert_close = functools.partial(assert_allclose, rtol=1e-3, atol=1e-4)
assert_glow_close = functools.partial(assert_allclose, rtol=1e-2)  # bloom may be float16


@pytest.fixture(params=["reference", "daemon"])
def mapper(request):
    """Makes a new target with the settings given."""
    if request.param == "reference":
        return Reference
    return functools.partial(Mapper, request.getfixturevalue("client"))


def reduction(stats):
    return stats.log_average, stats.min, stats.max, stats.mean


def added_glow(mapper, image, **settings):
    """B, wherever the sum is not clamped."""
    with_bloom, without = (mapper(**settings | extra).map(image) for extra in ({}, dict(bloom_strength=0)))
    return (with_bloom.display - without.display)[..., :3]


@every_operator
def test_operator_gives_its_vectors(mapper, operator):
    plain = mapper(tone_operator=operator, bloom_strength=0)
    dim = mapper(tone_operator=operator, bloom_strength=0, tone_exposure_ev=-1, tone_nits_per_unit=0.1)
    p, q = plain.map(P).display[0], plain.map(Q).display
    overflow = mapper(tone_operator=operator).overflow(P)
    assert_close([*p[:3, 1], *p[3, :3], overflow[0, 4, 1], dim.map(P).display[0, 3, 0],
                  *q[[0, 12, 36], [0, 49, 35], 1]], VECTORS[operator])


def test_reduction_gives_its_vectors(mapper):
    assert_allclose(reduction(mapper().map(P).stats), (0.44456, 0.01, 30.682, 6.4243), rtol=1e-3)
    assert_allclose(reduction(mapper().map(Q).stats), (0.13898, 0.0064694, 41.404, 0.38704), rtol=1e-3)


@pytest.mark.parametrize("before, after, seconds, expected", [
    (1, 1e-4, 2, (0.0068373, 0.069577, 0.052898, 0.0053818)),
    (1e-4, 1, 0.1, (0.71352, 0.48663, 0.7134, 0.42829))])
def test_adaptation_gives_its_vectors(mapper, before, after, seconds, expected):
    eye = mapper(tone_adapt=True)
    eye.map(grey(before), time=0)
    stats = eye.map(grey(after), time=seconds).stats
    assert_allclose((stats.cone, stats.rod, stats.adapted, stats.rod_pigment), expected, rtol=1e-3)


def test_glow_gives_its_vectors(mapper):
    # The last pixel is white, which would hide its glow. Its neighbour, in the same 4x4 block, takes over
    # its overflow, and that leaves the glow as it was.
    image = Q.copy()
    image[36, 68, :3] += Q[36, 69, :3] - 1
    image[36, 69, :3] = 0
    glow = added_glow(mapper, image, tone_operator="linear", bloom_radius=1)
    assert_glow_close(glow[[0, 12, 36], [0, 49, 69], 0], (0.00054854, 0.067316, 0.037055))


def test_glow_over_a_transparent_backdrop_gives_its_vectors(mapper):
    image = np.zeros((8, 8, 4), "f4")
    image[0, 0], image[3, 3] = (0.1, 0.1, 0.1, 1), (9, 5, 0.5, 0.5)
    result = mapper(tone_operator="linear").map(image)
    assert_allclose(reduction(result.stats), (0.38088, 0.1, 5.5255, 1.9085), rtol=1e-3)
    assert_glow_close(result.display[3, 3], (1, 1, 0.49738, 0.50264))
    assert_glow_close(result.display[7, 7], (1, 0.5, 0, 0.0052734))


@every_operator
def test_without_overflow_bloom_changes_no_bit(mapper, operator):
    image = opaque(np.random.default_rng(1).uniform(0.1, 0.3, (19, 23, 3)))
    image[5:9, 3:12, 3] = 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8
    blooming = mapper(tone_operator=operator, bloom_strength=1)
    assert not blooming.overflow(image).any()
    on, off = blooming.map(image), mapper(tone_operator=operator, bloom_strength=0).map(image)
    assert_array_equal(on.display, off.display)
    assert_array_equal(on.color, off.color)


@every_operator
def test_bloom_never_darkens_an_opaque_pixel_or_changes_its_alpha(mapper, operator):
    image = cutout(61, 43)
    solid = image[..., 3] == 1
    on, off = (mapper(tone_operator=operator, bloom_strength=s).map(image).display[solid] for s in (0.5, 0))
    assert (on >= off).all() and (on > off).any()
    assert (on[:, 3] == 1).all()


@every_operator
def test_bloom_adds_no_more_light_than_overflowed(mapper, operator):
    image = room(61, 43)
    glow = added_glow(mapper, image, tone_operator=operator, bloom_strength=0.01)
    most = 0.01 * mapper(tone_operator=operator).overflow(image)
    assert glow.any()
    assert (glow.max((0, 1)) <= most.max((0, 1))).all() and (glow.sum((0, 1)) <= most.sum((0, 1))).all()


@every_operator
def test_bloom_keeps_all_the_light_that_stays_clear_of_the_border(mapper, operator):
    image = grey(0.01, 131, 129)
    image[61, 66, :3] = 900, 700, 500
    settings = dict(tone_operator=operator, bloom_radius=0.125)
    glow, overflow = added_glow(mapper, image, **settings), mapper(**settings).overflow(image)
    glow[61, 66] = glow[61, 65]  # clamped away at the lamp itself, where its neighbour's is nearly the same
    assert overflow.any()
    assert_glow_close(glow.sum((0, 1)), 0.15 * overflow.sum((0, 1)))


RAMP = opaque([np.geomspace(1e-5, 6e4, 500)])


@every_operator
def test_a_grey_overflows_only_once_it_is_nearly_white(mapper, operator):
    plain = mapper(tone_operator=operator, bloom_strength=0)
    overflows = mapper(tone_operator=operator).overflow(RAMP).any(-1)
    assert overflows.any()
    assert plain.map(RAMP).display[overflows].min() >= 0.95 - 1e-3


@every_operator
def test_any_input_gives_finite_output(mapper, operator):
    target = mapper(tone_operator=operator, tone_auto_exposure=True)
    flat = [grey(level) for level in (0, 1e-30, 1e-6, 65504, np.inf, np.nan, -1)]
    for image in [hostile(33, 17), np.zeros((3, 3, 4), "f4"), np.full((3, 3, 4), np.nan, "f4"), *flat]:
        for stops in (-16, 0, 16):
            target.set(tone_exposure_ev=stops)
            result = target.map(image)
            assert ((result.display >= 0) & (result.display <= 1)).all()
            assert np.isfinite(list(vars(result.stats).values())).all()


@pytest.mark.parametrize("operator", [name for name in OPERATORS if name not in LOCAL_OPERATORS])
def test_a_grey_ramp_never_falls_under_a_global_operator(mapper, operator):
    display = mapper(tone_operator=operator, bloom_strength=0).map(RAMP).display[0, :, :3]
    assert np.diff(display, axis=0).min() >= -1e-6  # float32's rounding
    assert display[0].max() < 0.01 and display[-1].min() > 0.95


@every_operator
@pytest.mark.parametrize("before, after", [(1, 1e-3), (1e-3, 1)])
def test_one_step_of_a_second_equals_sixty_short_ones(mapper, operator, before, after):
    def adapted(steps):
        eye = mapper(tone_operator=operator, tone_adapt=True, tone_auto_exposure=True)
        eye.map(grey(before), time=0)
        return [eye.map(grey(after), time=(step + 1) / steps) for step in range(steps)][-1]

    leap, walk = adapted(1), adapted(60)
    assert vars(walk.stats) == pytest.approx(vars(leap.stats), rel=1e-3)
    assert_close(walk.display, leap.display)


def test_pattanaik_with_no_locality_is_pattanaik_time(mapper):
    local = mapper(tone_operator="pattanaik", tone_pattanaik_locality=0, tone_adapt=True)
    plain = mapper(tone_operator="pattanaik-time")
    for time, image in enumerate([room(45, 31), noise(45, 31) * np.float32([1e-3, 1e-3, 1e-3, 1])]):
        assert_close(local.map(image, time=time).display, plain.map(image, time=time).display)
