"""Many lights: listing each only where it reaches must drop none of its light."""
import numpy as np
import pytest

from optics import LAMBERT, Camera, assert_close, facing, floor, matt_light, thing, wall
from shapes import look_at, scale, sphere, translate
from wire import KilnError, light

POSE = look_at((1, 2, 9), (0, 0, 0), up=(0.1, 1, 0))
CAMERAS = dict(perspective=Camera(150, 85, POSE, fov_y_deg=60), wide=Camera(150, 85, POSE, fov_y_deg=140),
               orthographic=Camera(150, 85, POSE @ translate(0, 0, 10), height_m=8),
               off_centre=Camera(85, 150, POSE, intrinsics=(90, 120, -10, 40)))


def scattered(count, seed):
    """Points and spots of every size, in front of the eye, around it and behind it."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        lamp = dict(type="point", position=random.uniform((-10, 0.1, -14), (10, 2, 12)),
                    color=random.uniform(0.1, 1, 3), intensity=1, range_m=np.exp(random.uniform(-0.7, 2)))
        if random.random() < 0.5:
            outer = random.uniform(8, 90)
            lamp.update(type="spot", direction=random.normal((0, -1, 0)), outer_deg=outer,
                        inner_deg=outer * random.uniform(0, 0.8))
        yield lamp


def check_sum(client, camera, lamps):
    balls = [thing(client, sphere(), translate(x, 0.5, z), **LAMBERT) for x, z in [(2, 6), (-2, 2), (3, -5)]]
    result = camera.draw(client, [floor(client, 15), *balls], [light(**lamp) for lamp in lamps],
                         "hdr depth normals")
    covered = result.depth > 0
    expected = matt_light(camera.at(result.depth)[covered], result.normals[covered].astype(float), lamps)
    assert (expected > 0.01).mean() > 0.2
    assert_close(result.hdr[covered][:, :3], expected, rtol=0.01, atol=5e-4)


@pytest.mark.parametrize("camera", CAMERAS)
def test_hundreds_of_ranged_lights_give_the_sum_of_them_all(client, camera):
    check_sum(client, CAMERAS[camera], list(scattered(400, seed=1)))


@pytest.mark.parametrize("suns", [0, 1, 2, 5])
def test_suns_and_lights_without_a_range_mix_with_ranged_ones(client, suns):
    lamps = [*scattered(30, seed=suns), dict(type="point", position=(0, 4, 0), intensity=9),
             dict(type="spot", position=(0, 4, 5), direction=(0, -1, 0), intensity=9)]
    for i in range(suns):
        lamps.insert(7 * i + 3, dict(direction=(i - 2, -1, 1), intensity=0.1 + 0.1 * i))
    check_sum(client, CAMERAS["perspective"], lamps)


def test_lights_move_from_frame_to_frame(client):
    camera, scene = facing(40), [wall(client, **LAMBERT)]
    target, points = client.target(*camera.size), camera.at(np.full((40, 40), 5))
    lamps = [dict(type="point", position=(x, -x, 0.2), intensity=1, range_m=0.5)
             for x in np.linspace(-1, 1, 6)]
    frames = [client.submit(target, scene, [light(**lamp)], "hdr", **camera.fields) for lamp in lamps]
    for lamp, frame in zip(lamps, frames):
        assert_close(client.wait(frame).hdr[..., :3], matt_light(points, (0, 0, 1), [lamp]), atol=1e-3)


@pytest.mark.parametrize("unit", [0.001, 1000])
def test_the_size_of_the_world_does_not_matter(client, unit):
    camera = Camera(48, 48, translate(0, 0, 2.4 * unit))
    lamps = [dict(type="point", position=np.array([x, y, 0.1]) * unit, intensity=unit ** 2,
                  range_m=0.3 * unit)
             for x, y in np.random.default_rng(2).uniform(-1, 1, (40, 2))]
    seen = camera.light(client, [wall(client, scale(2 * unit), **LAMBERT)], [light(**lamp) for lamp in lamps])
    assert_close(seen, matt_light(camera.at(camera.meet(np.eye(4))[0]), (0, 0, 1), lamps), atol=2e-3)


def test_a_frame_has_up_to_16384_lights(client):
    camera, scene = facing(4), [wall(client, **LAMBERT)]
    lamp = dict(type="point", position=(0, 0, 1), intensity=1e-3, range_m=3)
    assert_close(camera.light(client, scene, np.repeat(light(**lamp), 16384)),
                 16384 * matt_light(camera.at(np.full((4, 4), 5)), (0, 0, 1), [lamp]), rtol=0.005)
    with pytest.raises(KilnError, match="16,?384") as refusal:
        camera.light(client, scene, np.repeat(light(**lamp), 16385))
    assert refusal.value.code == "limit"
