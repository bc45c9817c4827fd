"""A game that compiles ahead and draws with viewports is recorded, replayed and tested like any other."""
import json
from pathlib import Path

import numpy as np

from kilnd import running_daemon
from recordings import info

import kiln as api


def play(endpoint, flags=None):
    """Returns its three pictures."""
    with api.connect(endpoint, record="game.kiln") as client:
        target = client.target(32, 24, flags=flags)
        camera = api.look_at((0, 0, 3))
        model = client.mesh([(-1, -1, 0), (1, -1, 0), (0, 1, 0)]).model(client.material(shading="unlit"))

        def frame(step):
            return (api.Entity(model, tint=(1, step / 2, 0)), api.View(target, camera, outputs="color"),
                    api.Vertices([(0, 0), (20 + step, 0), (0, 20)], color=(0, 0, 1)), api.Triangles2D(),
                    api.VisibilityMask(2), api.Entity(model, tint=(0, 1, 0)),
                    [api.View(target, camera, viewport=(x, 2, 8, 8), show_mask=2) for x in (2, 20)])

        pictures = []
        for step in range(3):
            client.compile(frame(step))
            pictures.append(client.render(frame(step))[0].color)
        client.compile(frame(0))
    return pictures


def test_a_replay_has_the_whole_pictures_and_no_frame_for_a_compile(kiln, usual):
    pictures = play(usual.endpoint)
    assert info(kiln).items() >= {"frames": 3, "refused": 0}.items()
    kiln("replay game.kiln -o %d.png")
    assert np.array_equal([api.read_image(f"{step}.png") for step in range(3)], pictures)
    assert not np.array_equal(pictures[0], pictures[2])
    assert json.loads(kiln("replay game.kiln --json").stdout)["frames"] == 3

    Path("suite.json").write_text('{"cases": [{"recording": "game.kiln"}]}')
    kiln("test suite.json --update")
    kiln("test suite.json")
    baselines = [api.read_image(path) for path in sorted(Path().rglob("frame-?.png"))]
    assert np.array_equal(baselines, pictures)


def test_a_replay_compiles_ahead_too_and_reads_a_window_back_once(build, screen):
    with running_daemon(build, env=screen.environment) as daemon:
        pictures = play(daemon.endpoint, "window")
    with running_daemon(build) as daemon, api.connect(daemon.endpoint) as client:
        results = list(client.replay("game.kiln", outputs=None))
    assert [result.timings.compiled for result in results] == [0, 0, 0]
    assert np.array_equal([result.color for result in results], pictures)
    assert not results[0][1].images
