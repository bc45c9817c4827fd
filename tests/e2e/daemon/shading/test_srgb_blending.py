"""blend.srgb and encoded materials: the arithmetic of games from before HDR."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from scenes import FLAT, both_paths, plain_target
from shapes import quad, translate
from wire import KilnError, entity

UNDER, OVER = np.array((0.2, 0.4, 0.8, 1)), np.array((0.9, 0.5, 0.1, 0.6))
under, over, alpha = UNDER[:3], OVER[:3], OVER[3]
BLENDS = dict(opaque=over, blend=over * alpha + under * (1 - alpha), add=np.minimum(over * alpha + under, 1),
              filter=under * (over * alpha + 1 - alpha))


def decoded(rgba):
    return np.append(((rgba[:3] + 0.055) / 1.055) ** 2.4, rgba[3])


def sheet(client, rgba, z, encoded, **fields):
    material = client.material(shading="unlit", base_color=rgba if encoded else decoded(rgba),
                               flags=["srgb"] * encoded, **fields)
    return entity(client.model(client.mesh(**quad(0.5)), material), translate(0, 0, z))


@both_paths
@pytest.mark.parametrize("encoded", [False, True])
@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("alpha_mode", BLENDS)
def test_blends_work_on_srgb_values(client, path, encoded, samples, alpha_mode):
    target = plain_target(client, blend_srgb=True, aa_samples=samples, geometry_path=path)
    picture = client.render(target, [sheet(client, UNDER, 0, encoded),
                                     sheet(client, OVER, 1, encoded, alpha_mode=alpha_mode)],
                            background_color=(0.2, 0.6, 1), **FLAT).color
    assert_allclose(picture[16, 16], np.append(255 * BLENDS[alpha_mode], 255), atol=1.5)
    assert_allclose(picture[1, 1], (51, 153, 255, 255))


@pytest.mark.parametrize("srgb", [False, True])
def test_an_encoded_material_gives_the_light_that_its_values_stand_for(client, srgb):
    light = client.render(plain_target(client, blend_srgb=srgb), [sheet(client, UNDER, 0, True)],
                          outputs="hdr",
                          **FLAT).hdr
    half_a_level = 0.5 / 255
    assert all(decoded(UNDER - half_a_level) < light[16, 16]) and all(light[16, 16] < decoded(UNDER
                                                                                              + half_a_level))


def test_an_encoded_material_must_be_unlit(client):
    with pytest.raises(KilnError, match="unlit"):
        client.material(flags=["srgb"])


@pytest.mark.parametrize("flags, most", [([], 1), (["brightens"], 2)])
def test_a_filter_brightens_only_if_it_says_so(client, flags, most):
    gain = np.array((3, 1.5, 0.5, 1))
    material = client.material(shading="unlit", alpha_mode="filter", base_color=gain,
                               flags=["srgb", *flags])
    lens = entity(client.model(client.mesh(**quad(0.5)), material), translate(0, 0, 1))
    picture = client.render(plain_target(client, blend_srgb=True), [sheet(client, UNDER, 0, True), lens],
                            **FLAT).color
    assert_allclose(picture[16, 16], 255 * UNDER * np.minimum(gain, most), atol=1.5)
