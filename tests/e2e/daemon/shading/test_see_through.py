"""Blended triangles and glass cover each other by depth, and masks keep their cover at a distance."""
import numpy as np
import pytest

from optics import Camera, assert_close, facing, thing, wall
from rigs import animated
from scenes import both_paths
from shapes import look_at, quad, rotate, scale, sphere, translate
from wire import JOINT, entity


def cards(depths, colors):
    """Squares in one mesh."""
    square = quad()
    return dict(positions=np.vstack([square["positions"] + (0, 0, z) for z in depths]),
                indices=np.hstack([square["indices"] + 4 * n for n in range(len(depths))]),
                colors=np.repeat(colors, 4, 0))


def composited(far_to_near):
    light = np.zeros(3)
    for color in far_to_near:
        light = color[:3] * color[3] + light * (1 - color[3])
    return light


@both_paths
@pytest.mark.parametrize("turn", [0, 180])
@pytest.mark.parametrize("vertex", ["", "void vertex(inout Vertex v) { v.position.xy *= 2.0; }"])
def test_the_cards_of_one_blended_mesh_go_from_far_to_near(client, path, turn, vertex):
    rng = np.random.default_rng(1)
    depths, colors = rng.permutation(7) / 4, rng.uniform(0.3, 0.9, (7, 4))
    shader = client.change("shader", None, vertex=vertex) if vertex else 0
    mesh = thing(client, cards(depths, colors), rotate(turn, (0, 1, 0)), shading="unlit", alpha_mode="blend",
                 flags=["double_sided"], shader=shader)
    seen = facing(4).draw(client, [mesh], settings=dict(geometry_path=path)).hdr
    assert_close(seen[..., :3] * seen[..., 3:], composited(colors[np.argsort(-depths if turn else depths)]),
                 0.005)


def test_cards_are_ordered_as_their_bones_have_moved_them(client):
    colors = np.array([(1, 0, 0, 1), (0, 1, 0, 1)])
    mesh = client.mesh(**cards([0, 0.5], colors), bones0=np.repeat([(0, 0, 0, 0), (1, 0, 0, 0)], 4, 0),
                       weights0=np.tile([1, 0, 0, 0], (8, 1)))
    part = dict(mesh=mesh, material=client.material(shading="unlit", alpha_mode="blend"), first_bone=1)
    model = animated(client, [part], [], [(1, np.eye(4)), (2, np.eye(4))], nodes=[{}, {}], clips=[])
    assert_close(facing(4).light(client, [entity(model)]), (0, 1, 0))
    assert_close(facing(4).light(client, [entity(model)],
                                 more=JOINT.one(node=1, transform=translate(0, 0, 1))),
                 (1, 0, 0))


@both_paths
def test_one_glass_shows_another(client, path):
    scene = [wall(client, translate(0, 0, -1), shading="unlit"),
             wall(client, translate(0, 0, 1), transmission=1),
             wall(client, transmission=1, base_color=(1, 0, 0, 1))]
    assert_close(facing(4).light(client, scene, settings=dict(geometry_path=path)), (0.96 ** 2, 0, 0), 0.01)


@pytest.mark.parametrize("offset", [-0.2, 0, 0.2])
@pytest.mark.parametrize("inner, light", [
    (dict(transmission=1, base_color=(1, 0, 0, 1)), (0.96, 0, 0)),
    (dict(shading="unlit", alpha_mode="blend", base_color=(0, 0, 1, 0.5)), (0.5, 0.5, 1))],
                         ids=["glass", "blended"])
def test_what_is_inside_glass_shows_through_it(client, offset, inner, light):
    scene = [wall(client, translate(0, 0, -2), shading="unlit"), thing(client, sphere(1), transmission=1),
             thing(client, sphere(0.5), translate(0, 0, offset), **inner)]
    assert_close(facing(33).light(client, scene)[16, 16], 0.96 * np.array(light), 0.02, 0.005)


def test_clear_glass_is_clear_on_a_transparent_background_and_not_in_front_of_a_wall(client):
    scene = [wall(client, translate(-1, 0, -1), shading="unlit"), wall(client, transmission=1)]
    white = client.environment(np.ones((8, 16, 3)))
    seen = facing(8).draw(client, scene, background="transparent", environment=white).hdr
    assert_close(seen[4, 1], 1, 0.01)
    assert_close(seen[4, 6], (1, 1, 1, 0.04), 0.1)


@both_paths
@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("distance", [3, 10, 40, 300])
def test_a_wire_fence_keeps_its_cover_at_any_distance(client, path, samples, distance):
    wires = np.full((64, 64, 4), 255, np.uint8)
    wires[6:, 6:, 3] = 0
    fence = dict(quad(), uv0=quad()["uv0"] * distance * 2.1)
    mesh = thing(client, fence, scale(distance), shading="unlit", alpha_mode="mask", alpha_cutoff=0.5,
                 base_color_map=client.texture(wires))
    seen = Camera(128, 128, look_at((0, 0, distance))).draw(client, [mesh], settings=dict(geometry_path=path,
                                                                                          aa_samples=samples))
    assert_close(seen.hdr[..., 3].mean(), 1 - (58 / 64) ** 2, 0.1)
