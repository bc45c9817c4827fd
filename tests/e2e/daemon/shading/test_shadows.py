"""Shadows fall where a ray to the light meets a caster, and nowhere else."""
import numpy as np
import pytest

from optics import (FLAT, LAMBERT, OVERHEAD, Camera, arriving, assert_close, dot, floor, from_srgb,
                    matt_light, meet_plane, shrunk, thing, wall)
from scenes import both_paths
from shapes import look_at, quad, rotate, scale, sphere, translate
from wire import light

UP = (0, 1, 0)
ABOVE = Camera(96, 96, OVERHEAD, height_m=8)
SLANTED = Camera(128, 96, look_at((2, 5, 6)))
CARD = translate(0.2, 1.2, -0.1) @ rotate(25, (0.3, 1, 0.2)) @ FLAT @ scale(0.7)
SUN = dict(direction=(1, -1, 0.4), intensity=3)
LAMPS = dict(sun=SUN, noon=dict(direction=(0, -1, 0), intensity=3),
             point=dict(type="point", position=(-1, 2.5, 0.3), intensity=20),
             ranged=dict(type="point", position=(-1, 2.5, 0.3), intensity=20, range_m=9),
             spot=dict(type="spot", position=(-1, 3, 0.3), direction=(0.4, -1, 0), intensity=30,
                       outer_deg=55),
             wide_spot=dict(type="spot", position=(-1, 2.5, 0.3), direction=(0, -1, 0), intensity=20,
                            outer_deg=85))
SMALL_MAPS = dict(shadows_size=512)


def casting(lamp):
    return light(**lamp, flags="shadows")


def blocked(points, lamp, cards):
    """Whether a card, which is a wall's transform, lies between each point and the lamp."""
    rays = np.subtract(lamp["position"], points) if "position" in lamp else 1e4 * arriving(points, **lamp)[0]
    dark = np.zeros(points.shape[:-1], bool)
    for share, where in (meet_plane(points, rays, card) for card in cards):
        dark |= (share > 0) & (share < 1) & (np.abs(where).max(-1) < 1)
    return dark


def check_floor(client, camera, scene, lamp, cards, half=6, settings=SMALL_MAPS):
    """The floor must be fully lit or fully dark, but for 2 pixels around a shadow's edge."""
    result = camera.draw(client, [floor(client, half, id=99), *scene], [casting(lamp)], "hdr ids", settings)
    points = camera.at(camera.meet(FLAT)[0])
    dark, seen = blocked(points, lamp, cards), result.ids == 99
    lit = shrunk(~dark, 2) & seen
    assert_close(result.hdr[lit][:, :3], matt_light(points[lit], UP, [lamp]), rtol=0.01, atol=1e-3)
    if cards:
        assert_close(result.hdr[shrunk(dark, 2) & seen][:, :3], 0, atol=1e-3)
    return result


@both_paths
@pytest.mark.parametrize("lamp", LAMPS)
def test_a_shadow_lands_where_geometry_says(client, lamp, path):
    check_floor(client, SLANTED, [wall(client, CARD)], LAMPS[lamp], [CARD],
                settings=dict(SMALL_MAPS, geometry_path=path))


@pytest.mark.parametrize("lamp", ["sun", "point", "spot"])
@pytest.mark.parametrize("card", [CARD @ rotate(180, (1, 0, 0)), CARD @ scale(-1, 1, 1)],
                         ids=["facing away", "mirrored"])
def test_a_double_sided_card_casts_whichever_way_it_faces(client, card, lamp):
    check_floor(client, ABOVE, [wall(client, card, flags=["double_sided"])], LAMPS[lamp], [card])


def test_a_point_light_casts_on_every_side_and_across_the_seams(client):
    lamp = dict(type="point", position=(0, 0, 0), intensity=30)
    toward = [*np.eye(3), *-np.eye(3), (1, 1, 1), (-1, 1, -1), (1, -1, 0)]
    for direction in np.array(toward):
        aim = look_at((0, 0, 0), direction, up=(0.3, 1, 0.5))
        card, screen = aim @ translate(0, 0, -1) @ scale(0.25), aim @ translate(0, 0, -4) @ scale(3)
        camera = Camera(32, 32, aim @ translate(0, 0, -2), height_m=4)
        seen = camera.light(client, [wall(client, card), wall(client, screen, **LAMBERT)], [casting(lamp)],
                            settings=SMALL_MAPS)
        points = camera.at(camera.meet(screen)[0])
        dark = blocked(points, lamp, [card])
        assert_close(seen[shrunk(dark)], 0, atol=1e-3)
        assert_close(seen[shrunk(~dark)], matt_light(points, aim[:3, 2], [lamp])[shrunk(~dark)], rtol=0.01)


@pytest.mark.parametrize("size", [64, 1024])
@pytest.mark.parametrize("lamp", [
    SUN, dict(direction=(1, -0.05, 0.3), intensity=30), LAMPS["point"], LAMPS["spot"],
    dict(type="point", position=(0, 0.15, 0), intensity=30)],
    ids=["sun", "low sun", "point", "spot", "low point"])
def test_a_bare_floor_does_not_shade_itself(client, lamp, size):
    check_floor(client, SLANTED, [], lamp, [], settings=dict(shadows_size=size))


@pytest.mark.parametrize("lamp", ["sun", "point", "spot"])
def test_the_lit_side_of_a_ball_has_no_acne(client, lamp):
    camera, scene = Camera(96, 96, look_at((-1, 1, 3))), [thing(client, sphere(segments=64), **LAMBERT)]
    result = camera.draw(client, scene, [casting(LAMPS[lamp])], "hdr depth normals", SMALL_MAPS)
    points, normals = camera.at(result.depth), result.normals.astype(float)
    lit = dot(normals, arriving(points, **LAMPS[lamp])[0])[..., 0] > 0.1
    assert_close(result.hdr[lit][:, :3], matt_light(points, normals, [LAMPS[lamp]])[lit], rtol=0.01,
                 atol=1e-3)


@pytest.mark.parametrize("lamp, card", [
    (SUN, translate(-200, 200, -80) @ FLAT),
    (dict(type="point", position=(-20, 20, 0), intensity=2000), translate(-15, 15, 0) @ FLAT @ scale(0.4)),
    (dict(type="spot", position=(-20, 20, 0), direction=(1, -1, 0), intensity=2000, outer_deg=15),
     translate(-15, 15, 0) @ FLAT @ scale(0.4))], ids=["sun", "point", "spot"])
def test_a_caster_out_of_view_casts(client, lamp, card):
    result = check_floor(client, ABOVE, [wall(client, card)], lamp, [card], settings={})
    assert (result.ids == 99).all()


def test_cascades_keep_shadows_sharp_from_one_metre_to_a_hundred(client):
    camera = Camera(200, 200, look_at((0, 1, 0), (0, 0, -4)), fov_y_deg=60)
    lamp = dict(SUN, direction=(0, -1, 0))
    spans = [(1.3, 1.7), (2.3, 3.5), (5, 11), (20, 140)]
    cards = [translate(0.1 * near, 3, -(near + far) / 2) @ FLAT @ scale(0.3 * near, (far - near) / 2, 1)
             for near, far in spans]
    check_floor(client, camera, [wall(client, card) for card in cards], lamp, cards, half=150, settings={})


@pytest.mark.parametrize("lamp", ["sun", "point"])
@pytest.mark.parametrize("world", [scale(0.002), scale(1000), translate(20000, 0, -30000)],
                         ids=["small", "large", "far"])
def test_shadows_do_not_depend_on_the_size_or_place_of_the_world(client, world, lamp):
    moved, unit = dict(LAMPS[lamp]), world[0, 0]
    if lamp == "point":
        moved.update(position=(world @ (*moved["position"], 1))[:3], intensity=moved["intensity"] * unit ** 2)
    scene = [wall(client, world @ FLAT @ scale(6), id=99, **LAMBERT), wall(client, world @ CARD)]
    result = Camera(*SLANTED.size, world @ SLANTED.pose @ scale(1 / unit)).draw(
        client, scene, [casting(moved)], "hdr ids", SMALL_MAPS)
    points = SLANTED.at(SLANTED.meet(FLAT)[0])
    dark = blocked(points, LAMPS[lamp], [CARD])
    clear = (shrunk(dark, 2) | shrunk(~dark, 2)) & (result.ids == 99)
    expected = matt_light(points, UP, [LAMPS[lamp]]) * ~dark[..., None]
    assert_close(result.hdr[clear][:, :3], expected[clear], rtol=0.02, atol=1e-3)


@pytest.mark.parametrize("fields, casts", [
    (dict(alpha_mode="blend", base_color=(1, 1, 1, 0.5)), True), (dict(shading="unlit"), True),
    (dict(alpha_mode="blend", base_color=(1, 1, 1, 0.45)), False), (dict(transmission=1), False),
    (dict(casts=False), False)])
def test_what_casts(client, fields, casts):
    check_floor(client, ABOVE, [wall(client, CARD, **fields)], SUN, [CARD] * casts)


@pytest.mark.parametrize("primitive", ["lines", "points"])
def test_lines_and_points_cast_nothing(client, primitive):
    positions = np.random.default_rng(1).uniform(-1, 1, (2000, 3))
    check_floor(client, ABOVE, [thing(client, dict(positions=positions, primitive=primitive), CARD)], SUN, [])


def test_a_mask_casts_its_cut_out(client):
    halves = dict(texture=client.texture(np.array([[(1.0, 1, 1, 0), (1, 1, 1, 1)]])), filter=["mag_nearest"])
    card = CARD @ scale(2)
    check_floor(client, ABOVE, [wall(client, card, alpha_mode="mask", base_color_map=halves)], SUN,
                [card @ translate(0.5, 0, 0) @ scale(0.5, 1, 1)])


def test_a_hole_that_a_shader_discards_lets_light_through(client):
    shader = client.change("shader", None,
                           surface="void surface(inout Surface s) { if (s.uv0.x < .5) discard; }")
    card = CARD @ scale(2)
    check_floor(client, ABOVE, [wall(client, card, shader=shader)], SUN,
                [card @ translate(0.5, 0, 0) @ scale(0.5, 1, 1)])


def test_a_shader_sees_no_lights_while_a_shadow_map_is_drawn(client):
    source = "void surface(inout Surface s) { if (kiln_light_count == 0) discard; }"
    scene = [wall(client, CARD, shader=client.change("shader", None, surface=source))]
    assert (check_floor(client, ABOVE, scene, SUN, []).ids == 1).any()


def test_a_shadow_follows_a_vertex_shader(client):
    shader = client.change("shader", None, vertex="void vertex(inout Vertex v) { v.position.x += 1.5; }")
    check_floor(client, ABOVE, [thing(client, dict(quad(), flags=["no_cull"]), CARD, shader=shader)], SUN,
                [CARD @ translate(1.5, 0, 0)])


def test_each_light_has_its_own_shadow_and_only_if_it_asks(client):
    lamps = [LAMPS["ranged"], SUN, LAMPS["spot"], dict(SUN, direction=(-1, -1, 0), color=(1, 0.5, 0.2)),
             dict(SUN, direction=(0, -1, -1), color=(0.2, 0.5, 1))]
    plain = dict(type="point", position=(0, 3, 0), intensity=5)
    result = ABOVE.draw(client, [floor(client, 6, id=99), wall(client, CARD)],
                        [light(**plain), *map(casting, lamps)], "hdr ids", SMALL_MAPS)
    points = ABOVE.at(ABOVE.meet(FLAT)[0])
    expected, clear = matt_light(points, UP, [plain]), result.ids == 99
    for lamp in lamps:
        dark = blocked(points, lamp, [CARD])
        expected = expected + matt_light(points, UP, [lamp]) * ~dark[..., None]
        clear &= shrunk(dark) | shrunk(~dark)
    assert_close(result.hdr[clear][:, :3], expected[clear], rtol=0.01)


@pytest.mark.parametrize("lamp, count, unshadowed", [("point", 20, 0), ("spot", 2048, 0),
                                                     ("wide_spot", 344, 3)])
def test_only_lights_past_2048_maps_shine_cast_nothing_and_are_counted(client, lamp, count, unshadowed):
    camera, lamp = Camera(32, 32, OVERHEAD, height_m=8), LAMPS[lamp]
    result = camera.draw(client, [floor(client, 6, id=99), wall(client, CARD)], [casting(lamp)] * count,
                         "hdr ids", dict(shadows_size=128))
    points = camera.at(camera.meet(FLAT)[0])
    dark = shrunk(blocked(points, lamp, [CARD])) & (result.ids == 99)
    assert result.timings.unshadowed == unshadowed
    assert_close(result.hdr[dark][:, :3], unshadowed * matt_light(points[dark], UP, [lamp]), rtol=0.01,
                 atol=1e-3)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("camera", [ABOVE, SLANTED], ids=["orthographic", "perspective"])
@pytest.mark.parametrize("ground", ["floor", "color", "transparent"])
def test_a_planar_shadow_darkens_once_where_casters_overlap(client, ground, camera, samples):
    cards = [CARD, translate(-0.3, 0.6, 0) @ CARD, CARD @ scale(-0.5, 0.5, 1)]
    plane = translate(0, -0.25, 0) @ FLAT
    scene = [wall(client, card, shading="unlit", base_color=(1, 0, 0, 1)) for card in cards]
    if ground == "floor":
        scene.append(wall(client, plane @ scale(50), id=0, casts=False, shading="unlit",
                          base_color=(*from_srgb(np.full(3, 0.8)), 1)))
    result = camera.draw(client, scene, [light("point", intensity=1), light(**SUN), light(intensity=1)],
                         "display ids", dict(aa_samples=samples), shadow_plane=(0, 2, 0, 0.5),
                         shadow_plane_opacity=0.6, background_color=(0.8, 0.8, 0.8),
                         background="transparent" if ground == "transparent" else "color")
    dark, bare = blocked(camera.at(camera.meet(plane)[0]), SUN, cards), shrunk(result.ids == 0)
    if ground == "transparent":
        assert_close(result.display[shrunk(dark) & bare], (0, 0, 0, 0.6), atol=1e-3)
        assert not result.display[shrunk(~dark) & bare][:, 3].any()
    else:
        assert_close(result.display[shrunk(dark) & bare][:, :3], 0.4 * from_srgb(0.8), rtol=0.005)
        assert_close(result.display[shrunk(~dark) & bare][:, :3], from_srgb(0.8), rtol=0.005)
    assert_close(result.display[shrunk(result.ids == 1)], (1, 0, 0, 1))


def test_many_maps_get_smaller_rather_than_fill_the_memory(start_daemon):
    with start_daemon("--set=limit.client_memory_mib=1200").connect() as client:
        camera, lamp = Camera(32, 32, OVERHEAD, height_m=8), LAMPS["point"]
        result = camera.draw(client, [floor(client, 6, id=99), wall(client, CARD)], [casting(lamp)] * 60,
                             "hdr ids")
    dark = shrunk(blocked(camera.at(camera.meet(FLAT)[0]), lamp, [CARD])) & (result.ids == 99)
    assert_close(result.hdr[dark][:, :3], 0, atol=1e-3)


@pytest.mark.parametrize("normal", [1, -1], ids=["up", "down"])
@pytest.mark.parametrize("lamps, toward", [
    ([], dict(direction=(0, -1, 0))), ([LAMPS["point"]], dict(direction=(0, -1, 0))), ([SUN], SUN),
    ([dict(SUN, intensity=0)], None), ([dict(SUN, direction=(1, 1, 0))], None)],
    ids=["no light", "no sun", "sun", "faded sun", "sun below"])
def test_a_planar_shadow_is_of_what_is_above_it_from_the_sun_or_from_overhead(client, lamps, toward, normal):
    scene = [wall(client, FLAT @ scale(50), id=99, shading="unlit"), wall(client, CARD),
             wall(client, translate(-2, -3, 1) @ CARD)]
    result = SLANTED.draw(client, scene, [light(**lamp) for lamp in lamps], "hdr ids",
                          shadow_plane=(0, normal, 0, 0), shadow_plane_opacity=0.75)
    dark = blocked(SLANTED.at(SLANTED.meet(FLAT)[0]), toward or SUN, [CARD] if toward else [])
    assert_close(result.hdr[shrunk(~dark) & (result.ids == 99)][:, :3], 1)
    if toward:
        assert_close(result.hdr[shrunk(dark) & (result.ids == 99)][:, :3], 0.25)


def test_the_setting_turns_off_both_kinds(client):
    result = ABOVE.draw(client, [floor(client, 6, id=99, casts=False), wall(client, CARD)], [casting(SUN)],
                        "hdr ids", dict(shadows=False), shadow_plane=(0, 1, 0, 0), shadow_plane_opacity=1)
    assert_close(result.hdr[result.ids == 99][:, :3], matt_light(np.zeros(3), UP, [SUN]))


@pytest.mark.parametrize("half", [10, 200, 4000])
@pytest.mark.parametrize("quality", ["fast", "good"])
def test_a_thin_post_casts_its_shadow_on_a_ground_of_any_size(client, half, quality):
    camera = Camera(320, 240, look_at((0, 1.6, 3), (0, 0.8, 0)))
    post = wall(client, translate(0, 0.5, 0) @ scale(0.04, 0.5, 1))
    sun = light(direction=(0, -1, 1), intensity=np.pi * np.sqrt(2), flags="shadows")
    seen = camera.draw(client, [floor(client, half, id=2), post], [sun], "hdr ids",
                       settings=dict(shadows_softness_deg=int(quality == "good")))
    x, z = np.moveaxis(camera.at(camera.meet(FLAT)[0])[..., ::2], -1, 0)
    on_ground, light_there = seen.ids == 2, seen.hdr[..., 0]
    assert light_there[on_ground & (abs(x) < 0.02) & (z > 0.1) & (z < 0.4)].mean() < 0.1
    assert_close(light_there[on_ground & (abs(x) > 0.15)], 1, 0.01)
