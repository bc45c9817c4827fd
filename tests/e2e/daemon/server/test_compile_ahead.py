"""A frame that only compiles spares later frames all compiling, and changes nothing."""
import numpy as np

from scenes import SUN, Still, assert_same, both_paths, paint
from shapes import look_at, quad, sphere, translate
from wire import FLAGS, PORTAL, SPRITE, TRIANGLES, entity, light, vertices

COMPILE = FLAGS.one(value="compile_only")


@both_paths
def test_no_later_frame_compiles_wherever_its_camera_goes(start_daemon, path):
    with start_daemon().connect() as client:
        scene = Still(client, geometry_path=path)
        mirror = client.world(client.model(client.mesh(**quad(3)), client.material(alpha_mode="filter")),
                              portals=np.zeros(1, PORTAL))
        fine = client.model(client.mesh(**sphere(0.5, 64)), paint(client, (200, 90, 0, 255)))
        things = [*scene.entities(), entity(mirror, translate(0, 0, -8)), entity(fine, translate(30, 0, 0))]
        lights = [SUN, light("point", position=(30, 2, 0), intensity=9, range_m=4)]
        more = SPRITE.one(position=(0, 40, 0), size=(1, 0)) + vertices(**quad()) + TRIANGLES.one()
        away = look_at((0, -100, 0), (0, -200, 1))
        assert client.render(scene.target, things, lights, more=more + COMPILE,
                             camera=away).timings.compiled > 5
        for eye, at in [((0, 2, 5), (0, 0, 0)), ((30, 0, 2), (30, 0, 0)), ((30, 0, 30), (30, 0, 0)),
                        ((0, 38, 1), (0, 40, 0)), ((0, 0, -4), (0, 0, -8)), ((0, -100, 0), (0, -200, 1))]:
            assert client.render(scene.target, things, lights, more=more,
                                 camera=look_at(eye, at)).timings.compiled == 0, eye


def test_it_returns_no_image_and_leaves_the_eye_as_it_was(client):
    plain, compiled = (Still(client, tone_operator="pattanaik-time") for _ in range(2))
    for scene in plain, compiled:
        scene.render(0)
    glare = [light(direction=(0, 0, -1), intensity=1e4)]
    assert not client.render(compiled.target, compiled.entities(), glare, "color stats", time=50,
                             more=COMPILE).views
    assert_same(compiled.render(1), plain.render(1))
