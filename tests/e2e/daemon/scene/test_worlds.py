"""Worlds: cells hide what they say, and baked light, fog and portals follow their formulas."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scenes import FLAT, both_paths, plain_target
from shapes import grid, look_at, quad, rotate, scale, translate
from wire import (CLOSED_CELLS, JOINT, PORTAL, PORTAL_CHANGE, SPRITE, VISIBILITY_MASK, KilnError, columns,
                  entity, light)

SPLIT = np.dtype([("plane", "4f4"), ("front", "i4"), ("back", "i4")])


def u4(values):
    return np.array(values, "u4")


def f4(values):
    return np.array(values, "f4")


def moved(matrix, shape=None):
    shape = shape or quad()
    return dict(shape, positions=shape["positions"] @ matrix[:3, :3].T + matrix[:3, 3],
                normals=shape["normals"] @ matrix[:3, :3].T)


def glow(client, *rgb, **fields):
    return client.material(shading="unlit", base_color=(*rgb, 1), **fields)


def sheet(client, material, matrix=np.eye(4)):
    return dict(mesh=client.mesh(**moved(matrix)), material=material)


def strip(client, **changes):
    """Three white tiles along x, each in a cell of its own. The left cell sees only the middle one."""
    model = client.model(client.mesh(**moved(scale(3, 1, 1), grid(3, 1))), glow(client, 1, 1, 1))
    return client.world(model, **dict(
        surfaces=u4([(0, 0, 6), (0, 6, 6), (0, 12, 6)]), cell_surfaces=u4([0, 1, 2]), sights=u4([(1, 2)]),
        splits=np.array([((0, 0, -1, 20), 1, 0), ((1, 0, 0, 1), 2, -1), ((1, 0, 0, -1), -3, -2)], SPLIT),
        cells=u4([(0, 1, 0, 1), (1, 1, 0, 0), (2, 1, 0, 0)])) | changes)


@both_paths
@pytest.mark.parametrize("eye, pvs, tiles", [
    ((-2, 0, 10), True, 2), ((-2, 0, 10), False, 3), ((0, 0, 10), True, 3), ((-2, 0, 25), True, 3),
    ((-1.0001, 0, 10), True, 3)])
def test_a_cell_hides_what_it_cannot_see_unless_the_eye_is_in_solid_or_in_another_too(
        client, path, eye, pvs, tiles):
    target = plain_target(client, 64, geometry_path=path, cull_pvs=pvs)
    place = translate(5, 6, 7) @ rotate(40, (1, 2, 3))
    pebble = client.model(client.mesh(**quad(0.4)))
    things = [entity(strip(client), place, id=1), entity(pebble, place @ translate(2, 2, 0), id=2),
              entity(pebble, place @ translate(1, -2, 0), id=3)]
    result = client.render(target, things, outputs="color ids", camera=place @ look_at(eye))
    assert result.timings.triangles == 2 * 2 * (tiles + 1 + (tiles == 3))
    assert set(result.ids.ravel()) == ({0, 1, 2, 3} if tiles == 3 else {0, 1, 3})


@both_paths
def test_surfaces_out_of_view_are_left_out_and_one_in_no_cell_is_never_hidden(client, path):
    target = plain_target(client, geometry_path=path)
    world = strip(client, cell_surfaces=u4([0, 1, 1]))
    result = client.render(target, [entity(world)], camera=look_at((-2, 0, 5), (2.5, 0, 0)), fov_y_deg=5)
    assert result.timings.triangles <= 2 and result.color[..., :3].min() == 255


def test_surfaces_follow_an_edited_mesh_and_one_that_is_too_short_is_named(client):
    mesh = client.mesh(**moved(translate(50, 0, 0)))
    world = client.world(client.model(mesh, glow(client, 1, 1, 1)), surfaces=u4([(0, 0, 6)]))
    client.mesh_write(mesh, positions=quad()["positions"])
    target = plain_target(client)
    assert client.render(target, [entity(world)], **FLAT).color.min() == 255
    client.mesh_resize(mesh, 4, 3)
    with pytest.raises(KilnError, match="a surface has 6 indices from 0"):
        client.render(target, [entity(world)], **FLAT)


@pytest.mark.parametrize("changes, cause", [
    (dict(surfaces=u4([(1, 0, 6)])), r"surfaces\[0\].part is 1"),
    (dict(surfaces=u4([(0, 0, 6), (0, 6, 6), (0, 15, 6)])), "6 indices from 15"),
    (dict(surfaces=u4([(0, 1, 6)])), "whole triangles"),
    (dict(surfaces=b"12345"), "no multiple of 12"),
    (dict(splits=np.array([((1, 0, 0, 0), 1, 0), ((1, 0, 0, 0), 1, 0)], SPLIT)), "cycle"),
    (dict(splits=np.array([((1, 0, 0, 0), 1, 1), ((1, 0, 0, 0), 0, 0)], SPLIT)), "another leads there"),
    (dict(splits=np.array([((1, 0, 0, 0), -4, 0)], SPLIT)), "no such split or cell"),
    (dict(splits=np.array([((np.nan, 0, 0, 0), 0, 0)], SPLIT)), "not finite"),
    (dict(cell_surfaces=u4([0, 1, 3])), r"cell_surfaces\[2\] is 3"),
    (dict(cell_surfaces=u4([0, 1])), "cell 3 goes past the end of cell_surfaces"),
    (dict(sights=u4([(2, 3)])), r"sights\[0\]"),
    (dict(sights=u4([(1, 0xffffffff)])), r"sights\[0\]"),
    (dict(fogs=f4([0] * 10 + [1])), "max that is not above"),
    (dict(portals=np.array([(np.ones(16), 0)], PORTAL)), r"portals\[0\].transform"),
    (dict(probes=f4([1] * 27), grid_width=2, grid_height=1, grid_step=(1, 1, 1)), "do not fill a grid"),
    (dict(probes=f4([1] * 9), grid_width=1, grid_height=1), "grid_step has a 0"),
    (dict(sprites=b"1234"), "the stride is 0"),
])
def test_a_bad_world_is_refused_by_name(client, changes, cause):
    with pytest.raises(KilnError, match=cause):
        strip(client, **changes)


@both_paths
def test_a_light_map_keeps_its_range_replaces_the_environment_and_adds_to_lights(client, path):
    baked, base = np.array([6, 0.5, 0]), np.array([0.5, 0.25, 1])
    material = client.material(shading="matte", base_color=(*base, 1), light_map_gain=2,
                               light_map=dict(texture=client.texture(f4([[baked, (0, 0, 0)]])), uv_set=1))
    model = client.model(client.mesh(**quad(), uv1=np.tile([0.25, 0.5], (4, 1))), material)
    result = client.render(client.target(8, 8, geometry_path=path), [entity(model)],
                           [light(direction=(0, -3, -4), intensity=np.pi)], "hdr",
                           environment=client.environment(), **FLAT)
    assert_allclose(result.hdr[4, 4, :3], base * (2 * baked + 0.8), rtol=2e-3)


@both_paths
@pytest.mark.parametrize("x, ambient, directed",
                         [(0, 1, 0), (0.5, 1.5, 1), (3, 3, 4), (-9, 1, 0), (4, 2.5, 0)])
def test_other_entities_take_the_light_of_the_nearest_probes_that_are_not_solid(
        client, path, x, ambient, directed):
    probes = f4([(1, 1, 1, 0, 0, 0, 0, 3, 4), (3, 3, 3, 4, 4, 4, 0, 3, 4), (0,) * 9])
    world = client.world(client.model(parts=[sheet(client, 0, translate(0, 50, 0))]), probes=probes,
                         grid_width=3, grid_height=1, grid_step=(2, 1, 1))
    thing = client.model(client.mesh(**quad()), client.material(shading="matte"))
    result = client.render(client.target(8, 8, geometry_path=path),
                           [entity(thing, translate(x + 1.5, 0, -1)), entity(thing, translate(x, 0, 0)),
                            entity(world)],
                           outputs="hdr", **FLAT | dict(camera=translate(x, 0, 5)))
    assert_allclose(result.hdr[4, 4, :3], ambient + 0.8 * directed, rtol=2e-3)


@both_paths
@pytest.mark.parametrize("opaque_m, density", [(8, 0), (0, 0.3), (8, 0.3)])
@pytest.mark.parametrize("eye_z, metres", [(10, 3), (2, 1), (0.5, 0)])
def test_fog_grows_with_the_way_through_its_boxes(client, path, opaque_m, density, eye_z, metres):
    fogs = f4([(-9, -9, 1, 9, 9, 3, 0, 2, 0, opaque_m, density),
               (-9, -9, 4, 9, 9, 5, 0, 2, 0, opaque_m, density)])
    world = client.world(client.model(parts=[sheet(client, glow(client, 1, 0, 0))]), surfaces=u4([(0, 0, 6)]),
                         fogs=fogs)
    result = client.render(client.target(9, 9, geometry_path=path), [entity(world)], outputs="hdr",
                           camera=translate(0, 0, eye_z), fov_y_deg=5)
    legs = np.array([min(metres, 2), max(metres - 2, 0)])
    clear = np.prod((1 - legs / (opaque_m or np.inf)) * np.exp(-density * legs))
    assert_allclose(result.hdr[4, 4, :3], (clear, 2 * (1 - clear), 0), atol=3e-3)


def furniture(client):
    lit = client.material(shading="matte", base_color=(0.2, 0.9, 0.4, 1), flags=["double_sided"])
    return [sheet(client, glow(client, 1, 0, 0),
                  translate(0.7, 0.3, 3) @ rotate(180, (0, 1, 0)) @ scale(0.4)),
            sheet(client, lit, translate(-0.6, -0.4, 1) @ rotate(70, (1, 1, 0)) @ scale(0.3))]


@both_paths
@pytest.mark.parametrize("through", [None, translate(40, 0, 0) @ rotate(90, (0, 1, 0))],
                         ids=["mirror", "portal"])
def test_a_portal_shows_what_a_hole_into_a_copy_of_that_place_would(client, path, through):
    lights = [light(direction=(0, -1, 0), intensity=3)]
    flip = scale(1, 1, -1)
    there = np.eye(4) if through is None else through @ flip
    things = client.model(parts=furniture(client))
    decoy = client.model(parts=[sheet(client, glow(client, 0, 0, 1, flags=["double_sided"]),
                                      translate(0, 0, -0.5) @ scale(0.5))])
    glass = client.material(alpha_mode="filter", base_color=(0.5, 0.5, 0.5, 1))
    pane = [sheet(client, glass, scale(2))]
    world = client.world(client.model(parts=pane),
                         portals=np.array([(np.zeros(16) if through is None else columns(through), 0)],
                                          PORTAL))
    target = client.target(300, 200, geometry_path=path, aa_samples=1)
    view = dict(outputs="hdr", camera=look_at((1.5, 0.5, 9), (-2, 0, 0)))
    near = [entity(things)] if through is None else []
    seen = client.render(target, [entity(world), entity(things, there), entity(decoy, there)], lights, **view)
    copy = client.render(target, [entity(client.model(parts=pane)), entity(things, flip), *near], lights,
                         **view)
    seen, copy = (r.hdr[..., :3] * r.hdr[..., 3:] for r in (seen, copy))
    assert (copy[..., 0] == 0.5).sum() > 100
    assert (abs(seen - copy).max(2) > 0.01).sum() < 10


def test_a_worlds_sprites_go_where_its_entity_does(client):
    flare = SPRITE(position=(0.25, 0, 0), size=(0.1, 0), color=(0, 5, 0, 1), flags="additive")
    world = client.world(client.model(parts=[sheet(client, 0, translate(0, 50, 0))]), sprites=flare,
                         sprite_stride=flare.itemsize)
    target = plain_target(client)
    alone = SPRITE(position=(0.5, 0.5, 0), size=(0.2, 0), color=(0, 5, 0, 1), flags="additive")
    expected = client.render(target, more=SPRITE.pack(alone), **FLAT).color
    assert expected[..., 1].max() == 255
    assert_array_equal(client.render(target, [entity(world, translate(0, 0.5, 0) @ scale(2))], **FLAT).color,
                       expected)


def test_a_mirror_on_a_door_turns_with_it(client):
    pane = sheet(client, client.material(alpha_mode="filter"), scale(2)) | dict(node=1)
    world = client.world(client.model(parts=[pane], nodes=[{}]), portals=np.zeros(1, PORTAL))
    things, turn = entity(client.model(parts=furniture(client))), rotate(12, (0, 1, 0))
    target, view = plain_target(client, 64), dict(camera=look_at((0, 0, 9)))
    expected = client.render(target, [things, entity(world, turn)], **view).color
    door = JOINT.pack(JOINT(transform=turn, node=1))
    assert_array_equal(client.render(target, [things, entity(world)], more=door, **view).color, expected)


@pytest.mark.parametrize("size", [0.25, 4])
def test_a_portal_that_scales_shows_just_what_lies_beyond_it(client, size):
    through = translate(100, 0, 0) @ scale(size)
    world = client.world(client.model(parts=[sheet(client, client.material(alpha_mode="filter"))]),
                         portals=np.array([(columns(through), 0)], PORTAL))
    place = client.model(parts=[sheet(client, glow(client, 1, 0, 0), translate(0, 0, 0.5)),
                                sheet(client, glow(client, 0, 1, 0), translate(0, 0, -0.5))])
    result = client.render(plain_target(client), [entity(world), entity(place, through)],
                           camera=look_at((0, 0, 5)))
    assert_array_equal(result.color[16, 16], (0, 255, 0, 255))


def test_a_frame_can_point_a_portal_elsewhere(client):
    world = client.world(client.model(parts=[sheet(client, client.material(alpha_mode="filter"))]),
                         portals=np.array([(columns(translate(100, 0, 0)), 0)], PORTAL))
    places = [entity(client.model(parts=[sheet(client, glow(client, *rgb))]), translate(x, 0, -1))
              for x, rgb in ((100, (1, 0, 0)), (200, (0, 1, 0)))]

    def seen(more=b""):
        return client.render(plain_target(client), [entity(world), *places], camera=look_at((0, 0, 5)),
                             more=more).color[16, 16, :3]
    assert_array_equal([seen(PORTAL_CHANGE.one(entity=1, transform=translate(200, 0, 0))), seen()],
                       [(0, 255, 0), (255, 0, 0)])
    for fields, words in (dict(entity=1, portal=1), "portal is 1"), (dict(entity=2), "world|portal"):
        with pytest.raises(KilnError, match=words):
            seen(PORTAL_CHANGE.one(**fields))


@pytest.mark.parametrize("closed, tiles", [
    (CLOSED_CELLS.one(first=3, count=1), [1, 1, 0]),
    (CLOSED_CELLS.one(first=1, count=2 ** 32 - 1), [0, 1, 0]),
    (VISIBILITY_MASK.one(value=2) + CLOSED_CELLS.one(first=1, count=3), [1, 1, 1])],
    ids=["one", "all", "masked"])
def test_closed_cells_are_hidden_but_for_the_eyes_own(client, closed, tiles):
    ids = client.render(plain_target(client, 64), [entity(strip(client), id=1)], outputs="ids", more=closed,
                        camera=look_at((0, 0, 10)), fov_y_deg=90).ids
    assert_array_equal(ids[32, [25, 32, 38]], tiles)


@pytest.mark.parametrize("sights, listed", [(700_000, 1), (1, 700_000)])
def test_lists_that_all_cells_share_hide_nothing_once_they_would_take_too_long(client, sights, listed):
    count = 700_000
    world = strip(client, cells=np.tile(u4((0, listed, 0, sights)), count),
                  cell_surfaces=u4([0] * listed + [1, 2]), sights=np.tile(u4((1, count)), sights))
    result = client.render(plain_target(client), [entity(world)], camera=look_at((-2, 0, 10)))
    assert result.timings.triangles == 6
