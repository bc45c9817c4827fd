"""A program written against release 0.1's Python package. Run it in this folder."""
import numpy as np
from numpy.testing import assert_allclose

import kiln

LINEAR = {"tone.operator": "linear", "bloom.strength": 0}
SQUARE = [(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]

shot = kiln.render("tile.gltf", size=(32, 32), outputs="color depth ids", environment=None, settings=LINEAR,
                   camera=kiln.look_at((0, 0, 3)))
assert_allclose(shot.color[16, 16], (128, 0, 255, 255), atol=4)
assert_allclose(shot.depth[shot.ids == 1], 3, rtol=0.01)
assert kiln.compare(shot.color, shot.color).passed
assert kiln.Asset("tile.gltf").info.triangles == 2

with kiln.connect(stage="python") as game, kiln.connect(game.endpoint, stage="python") as editor:
    tile = game.mesh(SQUARE, [0, 1, 2, 0, 2, 3]).model(game.material((1, 1, 1), shading="unlit"))
    tiles = kiln.Entity(tile, kiln.transform([(x, 0, 0) for x in (-2, -1, 0)]), id=range(1, 4),
                        tint=[(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)])
    lens = dict(camera=kiln.look_at((0, 0, 5)), projection="orthographic", height_m=1)
    view = kiln.View(game.target(80, 16).set(LINEAR), outputs="color", **lens)
    flat = [kiln.Quad(48, 0, 16, 16, color=(1, 1, 0)),
            kiln.Text("A", x=64, font=game.load_font("block.ttf"), color=(0, 1, 1))]
    pending = game.submit(tiles, flat, view, time_s=0)
    assert_allclose(pending.result().color[8, 8::16, :3],
                    [*255 * np.eye(3), (255, 255, 0), (0, 255, 255)], atol=4)

    pick = editor.render(kiln.View(editor.target(80, 16), outputs="pick", pick_at=(24, 8), **lens)).pick
    assert (pick.session, pick.id) == (game.session, 2)
    editor.override(pick, base_color=(1, 0, 1))
    assert [game.wait_event(60).type for _ in range(2)] == ["picked", "overridden"]
    with game.frame() as frame:
        frame.add(tiles, view)
        assert_allclose(frame.render().color[8, 24, :3], (255, 0, 255), atol=4)

    try:
        view.target = game.target(0, 16)
    except kiln.InvalidError as error:
        assert error.code == "invalid"
    else:
        raise AssertionError("a target of no width was made")

    recording = kiln.Recording("game.kiln")
    *_, last = editor.replay(recording)
    assert (recording.info.client, len(recording.frames)) == ("game", 3)
    assert_allclose(last.color[8, 8, :3], (255, 0, 0), atol=4)
