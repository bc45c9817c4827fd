"""Each value of debug.view that shows geometry shows what the scene holds."""
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rigs import animated
from scenes import BLUE, FLAT, GREEN, RED, paint, plain_target, speckles
from shapes import quad, scale, sphere, translate
from wire import entity


def show(client, aid, things, **fields):
    return client.render(plain_target(client, debug_view=aid), things, **FLAT | fields)


def square(client, color=BLUE, half=0.5):
    return client.model(client.mesh(**quad(half)), paint(client, color))


def test_triangles_adds_the_edges_of_those_in_sight(client):
    hidden = entity(square(client, half=0.25), translate(0, 0, -1))
    green = show(client, "triangles", [entity(square(client)), hidden]).color[..., 1] > 200
    assert np.fliplr(green).diagonal()[9:23].all()
    assert green[10:22, 10:22].sum() == 12


def test_normals_are_the_bytes_of_a_normal_map_whatever_the_operator(client):
    target = client.target(32, 32, debug_view="normals", tone_operator="drago", tone_exposure_ev=3)
    result = client.render(target, [entity(client.model(client.mesh(**sphere())))], outputs="color normals",
                           **FLAT)
    inside = result.normals.any(2)
    assert_allclose(result.color[inside][:, :3], (result.normals[inside] + 1) * 127.5, atol=1.5)


def test_bounds_and_bones_follow_the_pose(client):
    mesh = client.mesh(**quad(0.25), bones0=np.ones((4, 4)), weights0=np.ones((4, 4)))
    model = animated(client, [dict(mesh=mesh, first_bone=1)], [dict(target=2, times=[0], values=[0.5, 0, 0])],
                     [(1, np.eye(4)), (2, np.eye(4))], nodes=[{}, dict(parent=1)], clips=[{}])
    for aid, expected in ("bones", (16, 23, 15, 16)), ("bounds", (20, 28, 11, 20)):
        rows, columns = np.nonzero(show(client, aid, [entity(model, clip=1)]).color[..., 1])
        assert_allclose((columns.min(), columns.max(), rows.min(), rows.max()), expected, atol=1)


def test_mips_go_from_blue_to_red_as_a_texture_shrinks(client):
    model = client.model(client.mesh(**quad()),
                         client.material(base_color_map=client.texture(speckles(64, 64))))
    colors = [show(client, "mips", [entity(model, scale(size))]).color[16, 16, :3]
              for size in (2, 0.4, 1 / 16)]
    assert [color.argmax() for color in colors] == [2, 1, 0]


def test_order_goes_from_blue_to_red_as_things_are_drawn(client):
    model = square(client, half=0.1)
    color = show(client, "order", [entity(model, translate(n / 4 - 7 / 8, 0, n)) for n in range(8)]).color
    assert [color[16, column, :3].argmax() for column in (30, 14, 2)] == [2, 1, 0]


def test_textures_are_laid_out_oldest_first_even_those_with_no_handle_left(client):
    textures = [client.texture(np.uint8([[color]])) for color in (RED, GREEN, BLUE)]
    client.material(base_color_map=textures[0])
    client.destroy(textures[0])
    color = show(client, "textures", [], projection="perspective").color
    assert_array_equal(color[[8, 8, 24], [8, 24, 8]], [RED, GREEN, BLUE])
