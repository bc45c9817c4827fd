"""A picture that is larger than the device allows is what a larger device draws."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from scenes import Still
from shapes import look_at, quad, rotate, translate
from wire import KilnError, entity, light

SIZE = 1100, 530


@pytest.fixture
def small_device(start_daemon, mock_driver, tmp_path):
    (tmp_path / "small").touch()
    with start_daemon(env=mock_driver).connect() as client:
        assert client.status()["device"]["max_side"] == 512
        yield client


def draw(client, outputs, **settings):
    floor = entity(client.model(client.mesh(**quad(30))), translate(0, -0.5, 0) @ rotate(-90, (1, 0, 0)),
                   id=50)
    lights = [light(direction=(-1, -2, -1), intensity=3, flags="shadows"),
              light("point", position=(2, 1, 2), range_m=4, intensity=9)]
    return client.render(client.target(*SIZE, bloom_radius=0.07, **settings),
                         [*Still(client).entities(), floor], lights,
                         outputs, camera=look_at((0, 2, 5)))


def test_tiles_meet_without_a_seam(client, small_device):
    whole, tiled = (draw(each, "color depth ids normals") for each in (client, small_device))
    assert tiled.color.shape[1::-1] == SIZE and len(np.unique(whole.ids)) > 8
    differs = (tiled.ids != whole.ids) | (np.abs(tiled.color.astype(int) - whole.color).max(-1) > 2)
    assert differs.mean() < 0.001 and max(differs.mean(0).max(), differs.mean(1).max()) < 0.03
    assert_allclose(tiled.depth[~differs], whole.depth[~differs], rtol=1e-3)


def test_all_tiles_have_the_exposure_of_the_whole(client, small_device):
    whole, tiled = (draw(each, "color stats", tone_operator="reinhard") for each in (client, small_device))
    assert tiled.stats.log_average == pytest.approx(whole.stats.log_average, rel=0.03)
    assert np.abs(tiled.color.astype(int) - whole.color).mean() < 1


def test_what_cannot_be_divided_is_refused_by_name(small_device):
    effect = small_device.change("shader", None, screen="vec4 screen(vec2 uv) { return uv.xyxy; }")
    with pytest.raises(KilnError, match="1100x530, and with an effect it can be at most 512"):
        small_device.render(small_device.target(*SIZE), effect=effect)
    with pytest.raises(KilnError, match="limit.side on this device is 512"):
        small_device.change("target", None, width=513, height=1, flags=["sampled"])
