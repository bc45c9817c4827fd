"""A program written against release 0.2's Python package, which uses what 0.1 lacked. Run it in this folder.

flag.gltf is a red square and a blue one, each 1 m wide, which meet at the origin."""
import os
import signal

import numpy as np
from numpy.testing import assert_allclose

import kiln

LINEAR = {"tone.operator": "linear", "bloom.strength": 0}
SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
FACES = [(0, 1, 2), (0, 2, 3)]
HALF = 0.2159  # the light that sRGB encodes as 128
RED, GREEN, BLUE = 255 * np.eye(3)
FRONT = dict(camera=kiln.look_at((0, 0, 5)), height_m=2)


def flag(**fields):
    return kiln.render("flag.gltf", size=(32, 32), environment=None, settings=LINEAR, **fields)


# With a focal length of 32 pixels, a square at a depth of z is 32 / z pixels wide.
cameras = kiln.opencv_camera(rvec=[(np.pi, 0, 0)] * 2, tvec=[(0, 0, 2), (0, 0, 4)])
shots = flag(camera=cameras, intrinsics=[(32, 0, 15.5), (0, 32, 15.5), (0, 0, 1)], outputs="color depth",
             ids_by="material")
assert_allclose(shots.depth[:, 16, 12], (2, 4), rtol=0.01)
assert_allclose(shots[1].rgb[16, (12, 20)], (RED, BLUE), atol=4)
assert shots[0].id_names == {1: "red", 2: "blue"}
assert [shots[i].mask("blue").sum() for i in range(2)] == [16 * 16, 8 * 8]

assert_allclose(flag(**FRONT, morph="droop", quality="best").rgb[28, 8], RED, atol=4)
wires = flag(**FRONT, wireframe=True, outputs="ids").ids
assert wires.any() and not wires[12, 4]

scene = kiln.Scene("flag.gltf")
scene.set_motion(clip_name="hoist", time_s=1)
assert_allclose([scene.info.max[1], *scene.ground()], (1, 0, 1, 0, 0.5), atol=0.01)
assert scene.morph_names == ["droop"] and scene.id_names("node") == {1: "left", 2: "right"}

with kiln.connect(flags="private recover") as client, client.game(mounts=["."]) as game:
    square, white = client.mesh(SQUARE, FACES), client.material(shading="unlit")
    tile = square.model(client.material(shading="matte"))
    point = client.mesh([(0, 0, 0)], primitive="points")
    dot = point.model(client.material(shading="unlit", point_size_px=12))
    target = client.target(96, 16, flags="own_settings").set(LINEAR)
    lens = dict(camera=kiln.look_at((0, 0, 5)), height_m=1)
    records = [
        kiln.Entity(tile, kiln.transform((-2.5, 0, 0))),
        kiln.Entity(tile, kiln.transform((-1.5, 0, 0))),
        kiln.PartChange(0, game.load_shader("paint").material),
        kiln.EntityInputs(game.inputs(color=(1, 0.6, 0.2, 1))),
        kiln.Entity(dot, kiln.transform((-0.5, 0, 0)), id=9),
        kiln.Vertices(SQUARE + (0.5, 0, 0), FACES, color=(0, 1, 0)), kiln.Triangles(white),
        kiln.View(target, **lens, ambient_light=(HALF, 1, 0), outputs="color ids"),
        kiln.Vertices(SQUARE[:, :2] * 16 + (72, 8), FACES, color=(0, 0, 1)), kiln.Triangles2D(),
        kiln.VisibilityMask(2), kiln.Entity(tile, material=white, tint=(1, 0, 0, 1)),
        kiln.View(target, **lens, viewport=(80, 0, 16, 16), show_mask=2)]

    def check_tiles():
        seen = client.render(records)[0]
        assert_allclose(seen.rgb[8, 8::16],
                        [(128, 255, 0), (255, 153, 51), (255, 255, 255), GREEN, BLUE, RED], atol=4)
        assert_allclose((seen.ids == 9).sum(), np.pi * 6 ** 2, rtol=0.1)

    check_tiles()
    os.kill(client.status()["pid"], signal.SIGKILL)
    check_tiles()
    assert client.wait_event(60).type == "reconnected"

    # The light comes at 45 degrees, so a square that is 1 m above the ground has its shadow 1 m to the side.
    sun = kiln.Light("directional", direction=(1, 0, -1), intensity=3, flags="shadows")
    above = kiln.View(target, **lens, ground=(0, 0, 1, 1), background_color=(1, 1, 1), outputs="color")
    shadow, clear = client.render(kiln.Entity(tile), sun, above).rgb[8, (64, 32)]
    assert shadow.max() < 128 and clear.min() > 250

    assert target.set({"quality": "best"}).settings()["aa.passes"] == 16
