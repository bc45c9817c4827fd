"""Masks choose what a view sees, and a first-person entity stays in front of it all."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scenes import FLAT, GREEN, RED, both_paths, paint, plain_target
from shapes import look_at, quad, scale, translate
from wire import (ENTITY, GROUP, LIGHT, LINE, PORTAL, SPRITE, TRIANGLES, VISIBILITY_MASK, entity, light,
                  vertices, view)


def masked(mask, *records):
    return VISIBILITY_MASK.one(value=mask) + b"".join(records)


def red_square(client, **fields):
    return entity(client.model(client.mesh(**quad(0.5)), paint(client, RED)), **fields)


KINDS = dict(
    entity=lambda c: ENTITY.pack(red_square(c)),
    group=lambda c: GROUP.one(id=c.group([red_square(c)])),
    sprite=lambda c: SPRITE.one(size=(1, 0), color=(1, 0, 0, 1)),
    line=lambda c: LINE.one(start=(-1, 0, 0), end=(1, 0, 0), color=(1, 0, 0, 1), width_px=8),
    triangles=lambda c: vertices(**quad(0.5)) + TRIANGLES.one(material=paint(c, RED)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_view_sees_what_shares_a_bit_with_its_mask_and_none_with_its_hide_mask(client, kind):
    thing = KINDS[kind](client)
    masks = [(0, 0), (1, 0), (2, 0), (4, 0), (6, 0), (2, 4), (2, 1), (0xFFFFFFFF, 0)]
    views = [view(plain_target(client), show_mask=mask, hide_mask=hide, **FLAT) for mask, hide in masks]
    for own in 0, 1, 2, 6, 1 << 31:
        result = client.wait(client.submit_views(views, more=masked(own, thing)))
        assert [bool(result.views[n].color[16, 16, 0]) for n in range(len(masks))] == \
            [bool((own or 1) & (mask or 1) and not (own or 1) & hide) for mask, hide in masks]


@pytest.mark.parametrize("kind", ["directional", "point", "spot"])
def test_what_a_view_does_not_see_neither_lights_nor_shadows_it(client, kind):
    floor, roof = (entity(client.model(client.mesh(**quad(half))), translate(x, 0, z))
                   for half, x, z in ((1, 0, 0), (0.2, 0.5, 1)))
    lamp, other = (light(kind, position=(1, 0, 2), direction=(-1, 0, -2), intensity=5, outer_deg=60,
                         color=color, flags="shadows") for color in ((1, 0, 0), (0, 1, 0)))
    views = [view(plain_target(client), show_mask=mask, **FLAT) for mask in (1, 3)]
    both = client.wait(client.submit_views(views, [floor], [lamp], more=masked(2, ENTITY.pack(roof),
                                                                               LIGHT.pack(other))))
    assert_array_equal(both.views[0].color,
                       client.render(plain_target(client), [floor], [lamp], **FLAT).color)
    assert_array_equal(both.views[1].color,
                       client.render(plain_target(client), [floor, roof], [lamp, other], **FLAT).color)
    assert both.views[0].color[16, 16, 0] > 50 > both.views[1].color[16, 16, 0]


def test_a_player_sees_their_body_in_a_mirror_alone_and_their_weapon_only_outside_it(client):
    mirror = client.world(client.model(client.mesh(**quad(3)), client.material(alpha_mode="filter")),
                          portals=np.zeros(1, PORTAL))
    body, weapon = (ENTITY.pack(entity(client.model(client.mesh(**quad(0.5)),
                                                    paint(client, rgba, flags=["double_sided"])),
                                       translate(x, 0, 2))) for rgba, x in ((RED, -1), (GREEN, 1)))

    def areas(**masks):
        picture = client.render(plain_target(client, 64, aa_samples=1), [entity(mirror)],
                                camera=look_at((0, 0, 6)),
                                fov_y_deg=90, more=masked(3, body) + masked(5, weapon), **masks).color
        return [(picture == rgba).all(2).sum() for rgba in (RED, GREEN)]
    direct, reflected = 8 * 8, 4 * 4  # at 4 m and at 8 m, with a focal length of 32 pixels
    assert areas(hide_mask=2, portal_hide_mask=4) == [reflected, direct]


@both_paths
@pytest.mark.parametrize("alpha_mode", ["opaque", "blend"])
def test_a_first_person_entity_is_in_front_of_a_wall_that_it_is_behind(client, path, alpha_mode):
    square = client.mesh(**quad())
    wall = entity(client.model(square, paint(client, GREEN)), translate(0, 0, -0.3), id=1)
    far, near = (entity(client.model(square, paint(client, rgba, alpha_mode=alpha_mode)),
                        translate(0, 0, -z) @ scale(size), id=n, flags="first_person")
                 for n, rgba, z, size in ((2, RED, 1, 0.5), (3, (0, 0, 255, 255), 0.5, 0.1)))
    result = client.render(plain_target(client, geometry_path=path), [near, wall, far],
                           outputs="color ids depth", fov_y_deg=90)
    at = [16, 16, 16], [16, 21, 29]
    assert_array_equal(result.color[at], [(0, 0, 255, 255), RED, GREEN])
    if alpha_mode == "opaque":
        assert_array_equal(result.ids[at], [3, 2, 1])
        assert_allclose(result.depth[at], [0.5, 1, 0.3], rtol=1e-4)
