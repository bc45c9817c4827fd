"""Viewports, masks, triangles and changes to entities, from Python."""
import numpy as np
import pytest
from flat_scene import CORNERS, EXACT, SIDE, TRIANGLES, UVS, at_pixel, front_view, square

import kiln

RED, GREEN, BLUE, WHITE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255] * 3, [0] * 3
CLAY = [200, 90, 30]
WHOLE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * SIDE


def middle(client, *records, **options):
    return client.render(records, front_view(client), **options).color[SIDE // 2, SIDE // 2, :3].tolist()


def unlit(client, *rgb, **fields):
    return client.material(rgb or None, shading="unlit", **fields)


def test_viewports_and_2d_cover_each_other_in_order_and_masks_choose_what_is_seen(client):
    target = client.target(SIDE, SIDE).set(EXACT)
    left, right = (kiln.View(target, kiln.look_at((0, 0, 10)), viewport=(x, 0, 8, SIDE), outputs="color ids",
                             **masks) for x, masks in ((0, dict(hide_mask=2)), (8, dict(show_mask=2))))
    red, green = (kiln.Entity(square(client, 99, base_color=rgb), kiln.transform((0, 0, z)), id=z)
                  for z, rgb in ((1, (1, 0, 0)), (2, (0, 1, 0))))
    result = client.render(red, kiln.VisibilityMask(kiln.DEFAULT_MASK | 2), green,
                           left, kiln.Quad(4, 0, 8, SIDE, color=(0, 0, 1)), right)
    assert result.color[0, ::4, :3].tolist() == [RED, BLUE, GREEN, GREEN]
    assert [view.ids.tolist() for view in result] == [[[number] * 8] * SIDE for number in (1, 2)]


def test_first_person_things_are_in_front_of_a_nearer_wall(client):
    wall = kiln.Entity(square(client, 8, base_color=(1, 0, 0)), kiln.transform((0, 0, 5)))
    assert middle(client, wall, kiln.Entity(square(client, 8), flags="first_person")) == WHITE
    corners = kiln.Vertices(CORNERS * 8, TRIANGLES)
    assert [middle(client, wall, corners, kiln.Triangles(unlit(client), flags=flags))
            for flags in ("first_person", None)] == [WHITE, RED]


def test_bytes_are_the_same_colour_in_the_world_and_in_2d(client):
    color = np.uint8(CLAY)
    assert middle(client, kiln.Vertices(CORNERS * 8, TRIANGLES, color=color),
                  kiln.Triangles(unlit(client))) == CLAY
    assert middle(client, kiln.Vertices(WHOLE, TRIANGLES, color=color), kiln.Triangles2D()) == CLAY


def test_vertices_change_in_place_and_a_batch_draws_ranges_of_them(client):
    vertices = kiln.Vertices((CORNERS * 8)[np.ravel(TRIANGLES)])
    halves = kiln.Triangles(first=[0, 3], count=3, id=[1, 2])
    vertices.position[:, 0] += 4
    ids = client.render(vertices, halves, front_view(client, "ids")).ids
    assert (ids[11, 15], ids[4, 8], np.count_nonzero(ids)) == (1, 2, 64)


def test_2d_triangles_take_a_texture_a_blend_and_a_scissor(client):
    texture = client.texture(np.uint8([[RED, GREEN]]))
    result = client.render(kiln.Vertices(WHOLE, TRIANGLES, uv=UVS),
                           kiln.Triangles2D(texture, blend="add", flags="nearest", clip=(4, 0, 8, SIDE)),
                           front_view(client, background_color=(0, 0, 1)))
    assert result.color[0, ::4, :3].tolist() == [BLUE, [255, 0, 255], [0, 255, 255], BLUE]


def test_no_vertices_or_no_indices_draw_nothing(client):
    for vertices in kiln.Vertices(np.zeros((0, 2))), kiln.Vertices(WHOLE[:3], []):
        assert middle(client, kiln.Vertices(WHOLE, TRIANGLES), vertices, kiln.Triangles2D()) == BLACK


@pytest.mark.parametrize("records, words", [
    (lambda: kiln.Vertices([1, 2, 3]), r"Vertices: the shape of position .* not \(3,\)"),
    (lambda: kiln.Vertices(WHOLE, [-1]), "Vertices: -1 is not from 0"),
    (lambda: kiln.Vertices(WHOLE, color=(200.0, 90, 30)), "Vertices: it has 200"),
    (lambda: kiln.Vertices(WHOLE, uv=UVS[:3]), "one length"),
    (lambda: kiln.Triangles(), "Triangles must follow Vertices whose positions have 3"),
    (lambda: [kiln.Vertices(CORNERS), kiln.Triangles2D()], "Triangles2D must follow Vertices .* have 2"),
    (lambda: kiln.EntityInputs(dict(params=range(17))), "ShaderInputs.params: up to 16"),
])
def test_mistakes_are_named(client, records, words):
    with pytest.raises(kiln.InvalidError, match=words):
        middle(client, records())


@pytest.mark.parametrize("params", [(0, 0, 0, 0, 1), [(0, 0, 0), (1, 0, 0)]], ids=["flat", "rows"])
def test_entities_sprites_and_triangles_give_their_material_a_time_and_parameters(client, params):
    source = "void surface(inout Surface s) { s.base_color = vec4(kiln_entity_params[1].xy, kiln_time, 1); }"
    material = unlit(client, shader=client.shader(surface=source))
    inputs = dict(start_s=4, params=params)
    for records in ([kiln.Entity(square(client, 8), material=material), kiln.EntityInputs(inputs)],
                    [kiln.SpriteMaterial(material, inputs=inputs), kiln.Sprite((0, 0, 0), (8, 8))],
                    [kiln.Vertices(CORNERS * 8, TRIANGLES), kiln.Triangles(material, inputs=inputs)],
                    [kiln.Vertices(WHOLE, TRIANGLES), kiln.Triangles2D(material=material, inputs=inputs)]):
        assert [middle(client, records, time_s=time_s) for time_s in (4, 5)] == [RED, [255, 0, 255]]


def test_an_empty_sprite_material_gives_plain_sprites_again(client):
    blue = kiln.Sprite((0, 0, 0), (8, 8), texture=client.texture(np.uint8([[BLUE]])))
    assert middle(client, kiln.SpriteMaterial(unlit(client, 1, 0, 0)), kiln.SpriteMaterial(), blue) == BLUE


def test_a_batch_of_part_changes_repaints_and_hides(client):
    mesh, white = client.mesh(CORNERS, TRIANGLES), unlit(client)
    entities = kiln.Entity(client.model([kiln.Part(mesh, white)]), at_pixel(range(3), 0))
    changes = (kiln.PartChange(0, [unlit(client, 1, 0, 0), unlit(client, 0, 1, 0)], entity=[1, 2]),
               kiln.PartChange(0, flags="hidden"))
    result = client.render(entities, changes, front_view(client))
    assert result.color[0, :3, :3].tolist() == [RED, GREEN, BLACK]


def test_a_portal_is_pointed_elsewhere(client):
    world = client.mesh(CORNERS * 8, TRIANGLES).model(client.material(alpha_mode="filter"))
    world.set_world(portals=kiln.Portal(transform=kiln.transform((100, 0, 0))))
    places = [kiln.Entity(square(client, 8, base_color=rgb), kiln.transform((x, 0, -1)))
              for x, rgb in ((100, (1, 0, 0)), (200, (0, 1, 0)))]
    view = kiln.View(client.target(SIDE, SIDE).set(EXACT), kiln.look_at((0, 0, 10)), outputs="color")
    seen = [client.render(places, kiln.Entity(world), change, view).color[8, 8, :3].tolist()
            for change in ([], kiln.PortalChange(0, kiln.transform((200, 0, 0))))]
    assert seen == [RED, GREEN]


def test_a_closed_cell_is_not_drawn(client):
    world = client.mesh(CORNERS * 4, TRIANGLES).model()
    world.set_world(surfaces=kiln.Surface(first_index=[0, 3], index_count=3), cell_surfaces=[0, 1],
                    splits=[{"plane": (0, 0, 1, 5), "front": -1, "back": -2}],
                    cells=kiln.Cell(surfaces=kiln.Span([0, 1], 1)))
    view = kiln.View(client.target(SIDE, SIDE), kiln.look_at((0, 0, 8)), fov_y_deg=90, outputs="ids")
    seen = [client.render(kiln.Entity(world, id=1), closed, view).ids
            for closed in ([], kiln.ClosedCells(2, 1))]
    assert [(ids[9, 9], ids[6, 6]) for ids in seen] == [(1, 1), (1, 0)]


def test_a_frame_can_leave_its_stage_alone(client):
    with kiln.connect(client.endpoint, stage="s") as game, kiln.connect(client.endpoint, stage="s") as editor:
        middle(game, kiln.Entity(square(game, 8)))
        middle(game, flags="keep_layer")
        with game.frame(flags="keep_layer") as frame:
            frame.submit()
        game.sync()
        assert middle(editor) == WHITE
        middle(game)
        assert middle(editor) == BLACK


def test_compiling_ahead_leaves_a_frame_nothing_to_compile(client):
    def scene(green):
        source = f"void surface(inout Surface s) {{ s.base_color.g = {green}; }}"
        return kiln.Entity(square(client, 8, shader=client.shader(surface=source))), front_view(client)

    cold, warm = scene(0.123), scene(0.456)
    pending = client.submit(cold)
    client.compile(warm)
    assert client.render(warm).timings.compiled == 0 < pending.result().timings.compiled
