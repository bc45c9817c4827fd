"""Quality and the ground in `kiln.render`, and waiting for a slow frame."""
import numpy as np
import pytest
from cli_programs import Program, box, picture, save_gltf
from kilnd import eventually

import kiln


def test_render_gives_the_bytes_of_the_command(build):
    save_gltf("box.gltf", box(centre=(1e5, 2e5, 0)))
    Program(build / "bin/kiln", KILN_ENDPOINT=kiln.shared().endpoint)(
        "render box.gltf -o box.png --size 64x48 --quality best --set aa.passes=2 --ground "
        "--background env --background-ev -1 --background-blur 0.5")
    fields = dict(size=(64, 48), background="environment", background_ev=-1, background_blur=0.5)
    for shot in (kiln.render("box.gltf", quality="best", settings={"aa.passes": 2}, ground=True, **fields),
                 kiln.render("box.gltf", settings={"aa.passes": 2, "quality": "best"},
                             ground=(0, 1, 0, 0.5 - 2e5), **fields)):
        assert (shot.color == picture("box.png")).all()


def test_a_scenes_ground_touches_its_lowest_corner():
    save_gltf("box.gltf", box((2, 4, 6)))
    with kiln.Scene("box.gltf") as scene:
        assert scene.ground() == pytest.approx((0, 1, 0, 2))
        assert scene.ground((3, 0, 4)) == pytest.approx((0.6, 0, 0.8, 0.6 * 1 + 0.8 * 3))


def test_a_stage_lists_and_lends_its_ground_and_background():
    endpoint, camera = kiln.shared().endpoint, kiln.look_at((1, 2, 3))
    look = dict(ground=[0, 1, 0, 0.5], background_ev=-1, background_blur=0.5)
    with kiln.connect(endpoint, stage="yard") as game, kiln.connect(endpoint, stage="yard") as editor:
        model = game.mesh(box().astype(np.float32)).model(game.material())
        own = game.render(kiln.Entity(model), kiln.View(
            game.target(32, 32), camera, outputs="color", environment=game.environment(),
            background="environment", **look))
        assert look.items() <= editor.stage()["layers"][0]["view"].items()
        view = kiln.View(editor.target(32, 32), camera, outputs="color", flags="stage_surroundings")
        assert (editor.render(view).color == own.color).all()


def test_a_preemptible_frame_gives_way_only_to_other_work(client):
    model = client.mesh(box().astype(np.float32)).model(client.material())
    sky = client.environment()

    def frame(side, settings):
        target = client.target(side, side).set(settings)
        view = kiln.View(target, kiln.look_at((1, 1, 2)), environment=sky, outputs="color")
        return kiln.Entity(model), view

    slow, quick = frame(1024, {"quality": "best", "aa.passes": 256, "preemptible": True}), frame(8, {})
    pending = client.submit(slow)
    eventually(lambda: (client.status()["drawing"] or {}).get("session"), client.session)
    assert not pending.done()
    assert client.submit(quick).result().color.any() and pending.done()
    with pytest.raises(kiln.Error, match="gave way") as refusal:
        pending.result()
    assert refusal.value.code == "busy"

    alone = client.submit(frame(8, {"quality": "best", "preemptible": True}))
    eventually(alone.done, True)
    assert alone.result().color.any() and client.status()["drawing"] is None
