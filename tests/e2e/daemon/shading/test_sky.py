"""The environment as the background, and the sun that is taken out of it."""
import numpy as np
import pytest

from optics import FLAT, LAMBERT, OVERHEAD, Camera, assert_close, floor, wall
from shapes import look_at, rotate, scale, translate

LEVEL = Camera(64, 64, look_at((0, 2, 0), (0, 2, -1)), fov_y_deg=90)


def sunny(row, column, size=128):
    """A sky of 0.2 with a sun of one pixel; the direction toward that; and its irradiance."""
    sky = np.full((size, 2 * size, 3), 0.2)
    drop, turn = (row + 0.5) / size * np.pi, ((column + 0.5) / size - 1) * np.pi
    irradiance = np.array([3, 2.5, 2])
    sky[row, column] += irradiance / (np.sin(drop) * (np.pi / size) ** 2)
    return sky, np.array([np.sin(drop) * np.cos(turn), np.cos(drop), np.sin(drop) * np.sin(turn)]), irradiance


def test_the_backgrounds_gain_and_blur_leave_its_light_alone(client):
    stripes = np.ones((64, 128, 3)) * (np.arange(128) // 4 % 2)[:, None]
    fields = dict(entities=[floor(client, 20)], background="environment",
                  environment=client.environment(stripes))
    plain, bright, soft = (LEVEL.light(client, **fields, **more)
                           for more in ({}, dict(background_ev=2), dict(background_blur=0.8)))
    sky, ground = np.s_[8:28], np.s_[44:]
    assert_close(bright[sky], 4 * plain[sky], atol=1e-3)
    assert plain[sky].std() > 0.4
    assert_close(soft[sky], 0.5, 0.1)
    assert (bright[ground] == plain[ground]).all() and (soft[ground] == plain[ground]).all()


@pytest.mark.parametrize("half, density", [(4000, 0.01), (100, 0.01), (50, 0.2)])
def test_fog_leaves_no_line_at_the_horizon_and_the_zenith_clear(client, half, density):
    fields = dict(entities=[floor(client, half, shading="unlit", base_color=(0, 0, 1, 1))],
                  fog_density=density,
                  fog_color=(1, 0, 0), background="environment",
                  environment=client.environment(np.full((8, 16, 3), (0, 0, 1))))
    column = Camera(1, 400, LEVEL.pose, fov_y_deg=10).light(client, **fields)[:, 0]
    assert_close(column[200, 0], 1 - np.exp(-density * half), 0.02)
    assert abs(np.diff(column, axis=0)).max() < 0.05
    assert_close(Camera(1, 1, rotate(90, (1, 0, 0))).light(client, **fields), (0, 0, 1), atol=0.01)


@pytest.mark.parametrize("row, column, turn", [(3, 40, 0), (30, 200, 0), (40, 255, 70)])
def test_a_panoramas_sun_keeps_its_light_and_casts_a_shadow(client, row, column, turn):
    sky, toward, irradiance = sunny(row, column)
    toward = rotate(turn, (0, 1, 0))[:3, :3] @ toward
    roof = wall(client, translate(*toward / toward[1] * 20) @ FLAT @ scale(1), **LAMBERT)
    seen = Camera(33, 33, OVERHEAD, height_m=8).light(
        client, [floor(client, 4), roof], environment=client.environment(sky), environment_ev=1,
        environment_rotation_deg=turn, settings=dict(light_sun=True))
    assert_close(seen[2, 2], 2 * (0.2 + irradiance * toward[1] / np.pi), 0.02)
    assert_close(seen[16, 16], 2 * 0.2, 0.03)


def test_a_light_map_has_the_sun_in_it_already(client):
    baked = floor(client, 4, light_map=client.texture(np.full((1, 1, 3), 0.25)))
    seen = Camera(4, 4, OVERHEAD, height_m=2).light(client, [baked],
                                                    environment=client.environment(sunny(30, 9)[0]),
                                                    settings=dict(quality="good"))
    assert_close(seen, 0.25)


def test_an_overcast_sky_has_no_sun(client):
    overcast = client.environment(np.ones((64, 128, 3)) * np.linspace(3, 1, 64)[:, None, None])
    scene = [floor(client, 4), wall(client, translate(0, 1, 0) @ FLAT)]
    first, second = (LEVEL.light(client, scene, environment=overcast, settings=dict(light_sun=on))
                     for on in (False, True))
    assert first.any() and (first == second).all()
