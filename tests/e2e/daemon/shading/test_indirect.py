"""The environment's shadows, bounced light and the ground, against what geometry says."""
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from optics import FLAT, LAMBERT, OVERHEAD, Camera, assert_close, facing, floor, thing, wall
from scenes import both_paths
from shapes import look_at, rotate, scale, sphere, translate
from wire import entity, light

traced_qualities = pytest.mark.parametrize("quality", ["good", "best"])
BLACK = dict(LAMBERT, base_color=(0, 0, 0, 1), flags=["specular", "double_sided"])
CLOSE = Camera(129, 129, look_at((0, 1, 1.2)), fov_y_deg=40)
SIDELONG = Camera(65, 65, look_at((0, 1, 6)), fov_y_deg=40)


@pytest.fixture
def white(client):
    return client.environment(np.ones((8, 16, 3)))


def under_a_square(half, height):
    """The form factor from a point to a square that is centred above it."""
    slope = half / np.hypot(half, height)
    return 4 / np.pi * slope * np.arctan(slope)


def shell(client, radius, **material):
    """A sphere that faces inward."""
    ball = sphere(radius, 24)
    return thing(client, dict(ball, normals=-ball["normals"], indices=ball["indices"][::-1]), **material)


@pytest.mark.parametrize("quality", ["fast", "good", "best"])
def test_white_things_vanish_in_a_white_furnace(client, white, quality):
    def furnace(*scene):
        return SIDELONG.light(client, scene, environment=white, background="environment",
                              settings=dict(quality=quality))
    materials = [LAMBERT, dict(roughness=0.5), dict(metallic=1, roughness=0.1),
                 dict(metallic=1, roughness=0.8)]
    balls = [thing(client, sphere(0.4, 24), translate(n - 1.5, 0.6, 0), **each) for n,
             each in enumerate(materials)]
    assert_close(furnace(*balls), 1, 0.025)
    # Deep in a corner, light needs more bounces than it is given.
    cornered = furnace(floor(client, 2), wall(client, translate(0, 1, -0.6), **LAMBERT), *balls)
    assert abs((cornered - 1).sum()) <= 0.025 * (cornered != 1).sum()
    assert_close(cornered, 1, 0.1)


@both_paths
@traced_qualities
def test_a_roof_hides_its_share_of_the_sky(client, white, path, quality):
    scene = [floor(client, 2), wall(client, translate(0, 1.2, 0) @ FLAT, **BLACK)]
    seen = CLOSE.light(client, scene, environment=white,
                       settings=dict(quality=quality, geometry_path=path))
    assert_close(seen[64, 64], 1 - under_a_square(1, 1.2), atol=0.04)


@traced_qualities
@pytest.mark.parametrize("albedo", [0.3, 0.6])
def test_light_bounces_round_a_closed_room_and_the_sky_stays_out(client, quality, albedo):
    room = shell(client, 3, base_color=(albedo, albedo, albedo, 1), **LAMBERT)
    lamp = light("point", intensity=9 * np.pi)
    glare = client.environment(np.full((8, 16, 3), 10))
    seen = Camera(48, 48, look_at((1, 0, 1))).light(client, [room], [lamp], environment=glare,
                                                    settings=dict(quality=quality))
    assert_close(seen.mean(), albedo / (1 - albedo), 0.05)


@traced_qualities
def test_a_mirror_ball_shows_its_room_and_not_the_sky(client, quality):
    scene = [shell(client, 3, shading="unlit", base_color=(0.5, 0, 0, 1)),
             thing(client, sphere(0.3), metallic=1)]
    blue = client.environment(np.full((8, 16, 3), (0, 0, 5)))
    seen = Camera(33, 33, look_at((0, 0, 2))).light(client, scene, environment=blue,
                                                    settings=dict(quality=quality))
    assert_close(seen[14:19, 14:19], (0.5, 0, 0), atol=0.03)


def test_ambient_occlusion_darkens_a_crease_and_nothing_else(client, white):
    grey = dict(LAMBERT, base_color=(0.2, 0.2, 0.2, 1))
    scene = [floor(client, 2, **grey), wall(client, scale(2), **grey)]
    column = Camera(129, 129, look_at((0, 2, 2))).light(client, scene, environment=white,
                                                        settings=dict(light_occlusion=True))[:, 64, 0]
    assert_close(column[[20, 108]], 0.2, 0.01)
    assert 0.1 < column[62:67].mean() < 0.18


def test_passes_average_each_pixel_over_its_area(client):
    corner = 0.3
    tile = wall(client, translate(corner - 2, 0, 0) @ scale(2), shading="unlit")
    alpha = facing(2).draw(client, [tile], settings=dict(aa_passes=64)).hdr[..., 3]
    assert_close(alpha, [1, corner], atol=1 / 64)


def test_a_fine_mesh_can_have_the_most_passes(client):
    ball = thing(client, sphere(0.9, 64), shading="unlit")
    seen = facing(32).draw(client, [ball], settings=dict(aa_passes=256, geometry_path="cpu")).hdr
    assert_close(seen[..., 3].mean(), np.pi * 0.9 ** 2 / 4, 0.005)


def test_a_shadow_blurs_with_its_distance_from_the_caster(client):
    def penumbra_m(height):
        roof = wall(client, translate(-1, height, 0) @ FLAT, **BLACK)
        camera = Camera(200, 8, translate(0, 0.05, 0) @ FLAT, height_m=0.016)
        row = camera.light(client, [floor(client, 1), roof],
                           [light(direction=(0, -1, 0), intensity=np.pi, flags="shadows")],
                           settings=dict(shadows_softness_deg=1, shadows_size=64, aa_passes=16))[...,
                                                                                                 0].mean(0)
        return ((row > 0.02) & (row < 0.98)).sum() * 0.002
    width_per_metre = 2 * np.tan(np.radians(0.5))
    assert_close([penumbra_m(0.8), penumbra_m(1.6)], width_per_metre * np.array([0.8, 1.6]), 0.3)


@both_paths
@pytest.mark.parametrize("quality", ["fast", "best"])
def test_the_ground_catches_the_skys_shadow_and_is_otherwise_unseen(client, white, path, quality):
    roof = wall(client, translate(0, 1.2, 0) @ FLAT, **BLACK)
    fields = dict(entities=[roof], outputs="color ids depth", environment=white, background="transparent",
                  settings=dict(quality=quality, geometry_path=path))
    assert_close(CLOSE.draw(client, ground=(0, 1, 0, 0), **fields).color[64, 64] / 255,
                 (0, 0, 0, under_a_square(1, 1.2)), atol=0.04)
    with_ground, without = (SIDELONG.draw(client, ground=(0, up, 0, 0), **fields) for up in (1, 0))
    assert with_ground.color[32].any() and not with_ground.color[:10].any()
    assert_array_equal(with_ground.ids, without.ids)
    assert_array_equal(with_ground.depth, without.depth)
    below = Camera(33, 33, look_at((0, -1, 6)))
    assert not below.draw(client, ground=(0, 1, 0, 0), **fields).color[16, 16].any()


def test_a_flat_thing_that_carries_a_small_one_still_casts_its_shadow_on_the_ground(client, white):
    scene = [wall(client, translate(0, 1.2, 0) @ FLAT), thing(client, sphere(0.05, 8), translate(0, 1.25, 0))]
    seen = CLOSE.draw(client, scene, environment=white, background="transparent", ground=(0, 1, 0, 0)).hdr
    assert_close(seen[64, 64, 3], under_a_square(1, 1.2), atol=0.04)


def test_the_ground_catches_the_shadow_of_a_light(client):
    suns = [light(direction=(-1, -1, 0), intensity=3, flags="shadows"),
            light(direction=(1, -1, 0), intensity=1)]
    seen = Camera(33, 33, OVERHEAD, height_m=4).draw(client, [wall(client, translate(0.5, 0.5, 0) @ FLAT)],
                                                     suns,
                                                     ground=(0, 2, 0, 0), background="transparent").hdr
    assert_close(seen[16, [11, 2], 3], [3 / 4, 0], atol=0.02)


class Yard:
    """A floor under a roof, with a ball that can move."""

    def __init__(self, client, white):
        self.client, self.white, self.target = client, white, client.target(48, 48, quality="good")
        self.floor, self.roof = floor(client, 2), wall(client, translate(0, 1.2, 0) @ FLAT, **BLACK)
        self.ball = client.model(client.mesh(**sphere(0.1, 8)))

    def draw(self, time, roofed=True):
        things = [self.floor, *[self.roof] * roofed, entity(self.ball, translate(1.5, 0.1, (time or 0) / 10))]
        return self.client.render(self.target, things, outputs="hdr", time=time, environment=self.white,
                                  **SIDELONG.fields)


def test_probes_are_kept_while_small_things_move_and_follow_a_change_within_a_second(client, white):
    yard = Yard(client, white)
    first, _, *later = [yard.draw(time) for time in (0, 1, 2, 3, 4)]
    assert [each.timings.draws < first.timings.draws / 10 for each in later] == [True] * 3
    assert_close(later[-1].hdr[24, 24], first.hdr[24, 24], 0.01)
    assert_close(yard.draw(5, roofed=False).hdr[24, 24], 1, 0.02)


def test_probes_follow_a_change_at_once_while_time_stands_still(client, white):
    yard = Yard(client, white)
    yard.draw(0), yard.draw(0.5)
    assert_close(yard.draw(0.5, roofed=False).hdr[24, 24], 1, 0.02)


def test_a_room_that_turns_keeps_the_sky_out(client, white):
    room, target = shell(client, 3, **LAMBERT), client.target(16, 16, quality="good")
    for time in 0, 1.5:
        room["transform"] = rotate(5 * time, (0, 1, 0)).T.ravel()
        assert client.render(target, [room], outputs="hdr", time=time, environment=white).hdr[...,
                                                                                              :3].max() < 0.01


def test_light_still_bounces_among_more_surfaces_than_there_is_room_for(client):
    grey = dict(LAMBERT, base_color=(0.6, 0.6, 0.6, 1), flags=["specular", "double_sided"])
    outer = [thing(client, sphere(3.4 + n / 100, 12), **grey) for n in range(16)]
    seen = Camera(24, 24, look_at((1, 0, 1))).light(client, [shell(client, 3, **grey), *outer],
                                                    [light("point", intensity=9 * np.pi, flags="shadows")],
                                                    settings=dict(quality="good"))
    assert_close(seen.mean(), 0.6 / (1 - 0.6), 0.1)


def test_frames_without_a_time_do_not_depend_on_those_before(client, white):
    used, fresh = Yard(client, white), Yard(client, white)
    used.draw(None, roofed=False)
    assert_array_equal(used.draw(None).hdr, fresh.draw(None).hdr)
    assert_array_equal(used.draw(None).hdr, fresh.draw(None).hdr)


def test_best_gives_the_same_bytes_with_any_threads(start_daemon):
    def picture(*settings):
        daemon = start_daemon(*settings)
        with daemon.connect() as client:
            scene = [floor(client, 2), wall(client, rotate(30, (0, 1, 0)), base_color=(1, 0.2, 0.1, 1)),
                     thing(client, sphere(0.4), translate(0, 0.4, 1))]
            seen = SIDELONG.light(client, scene, environment=client.environment(),
                                  settings=dict(quality="best"))
        daemon.stop()
        return seen
    assert_array_equal(picture("--set=smp=0", "--set=driver.threads=0"), picture("--set=driver.threads=3"))


def test_quality_sets_its_settings_and_those_beside_it_adjust_them(client):
    target = client.target(4, 4, aa_passes=3, quality="best")
    assert [client.settings(target)[name] for name in ("aa.passes", "light.indirect")] == [3, "traced"]
    client.set(target, quality="fast")
    assert client.settings(target) == client.settings(client.target(4, 4))
