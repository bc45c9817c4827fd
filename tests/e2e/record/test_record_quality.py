"""A replay keeps a recorded `quality`, and takes another, with the settings that adjust each."""
import numpy as np
import pytest
from checkout import ROOT
from cli_programs import picture
from kilnd import running_daemon

import kiln as api


def play(endpoint, steps, record=""):
    """Each step is some settings, of the daemon or of the target. Returns the picture."""
    with api.connect(endpoint, record=record) as client:
        target = client.target(24, 24)
        for owner, settings in steps:
            (client if owner == "daemon" else target).set(settings)
        model = client.mesh([(-1, -1, 0), (1, -0.7, 0), (0.2, 1, 0)]).model(client.material(shading="unlit"))
        view = api.View(target, api.look_at((0, 0, 3)), outputs="color")
        return client.render(api.Entity(model), view).color


def test_a_replay_keeps_the_adjusted_quality_that_its_daemon_started_with(build, kiln):
    with running_daemon(build, "--set", "quality=best", "--set", "aa.passes=2") as daemon:
        live = play(daemon.endpoint, [], "game.kiln")
    kiln("replay game.kiln -o out.png")
    assert len(np.unique(live[..., 0])) == 3 and (picture("out.png") == live).all()


def test_a_recording_from_before_there_was_a_quality_ignores_the_daemons(build, kiln):
    recording = ROOT / "tests/frozen/0.1/game.kiln"
    kiln(f"replay {recording} --frames 0 -o usual.png")
    with running_daemon(build, "--set", "quality=best") as daemon:
        kiln.given(KILN_ENDPOINT=daemon.endpoint)(f"replay {recording} --frames 0 -o other.png")
    assert (picture("usual.png") == picture("other.png")).all()


BEST, ONE_PASS = {"quality": "best"}, {"aa.passes": 1}


@pytest.mark.parametrize("steps, flags, is_smooth", [
    ([], "--quality best", True),
    ([("target", ONE_PASS)], "--quality best", True),
    ([], "--set aa.passes=1 --quality best", False),
    ([("daemon", BEST)], "", True),
    ([("daemon", BEST)], "--quality fast", False),
    ([("target", ONE_PASS), ("daemon", BEST)], "", False),
    ([("target", BEST), ("daemon", ONE_PASS)], "", True),
    ([("target", ONE_PASS), ("target", BEST), ("daemon", {"quality": "good"})], "", True),
    ([("target", {**BEST, "preemptible": True})], "", True),
])
def test_a_replay_has_the_passes_that_were_asked_for_last(build, kiln, steps, flags, is_smooth):
    with running_daemon(build) as daemon:
        live = play(daemon.endpoint, steps, "game.kiln")
    kiln(f"replay game.kiln -o out.png {flags}")
    assert (len(np.unique(picture("out.png")[..., 0])) > 4) == is_smooth
    assert flags or (picture("out.png") == live).all()
