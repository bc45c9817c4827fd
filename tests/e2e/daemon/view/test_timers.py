"""`debug.timers` gives the device's time to the passes that ran, and changes no pixel."""
import os

import pytest

from kilnd import running_daemon
from scenes import Still, assert_same
from shapes import look_at
from wire import light, view

PARTS = "shadows_ms", "scene_ms", "post_ms"
CAMERA = look_at((0, 2, 5))
CASTING = [light(direction=(-1, -2, -3), intensity=3, flags="shadows")]


@pytest.fixture(scope="module", params=["clock", "queries"])
def client(request, build, daemon):
    """Under another name, Mesa's software driver is taken for a GPU."""
    if request.param == "clock":
        with daemon.connect() as session:
            yield session
        return
    renamed = os.environ | {"force_gl_renderer": "GPU", "LSAN_OPTIONS": "detect_leaks=0"}  # Mesa leaks then
    with running_daemon(build, env=renamed) as gpu, gpu.connect() as session:
        yield session


def draw(still, outputs="color depth"):
    return still.client.render(still.target, still.entities(), CASTING, outputs, camera=CAMERA)


def parts_of(result):
    return [part for part in PARTS if getattr(result.timings, part)]


def test_only_frames_that_ask_are_timed_and_they_look_the_same(client):
    still = Still(client, shadows_size=64)
    before = draw(still)
    client.set(still.target, debug_timers=True)
    timed = draw(still)
    client.set(still.target, debug_timers=False)
    after = draw(still)
    assert [(each.timings.timed, parts_of(each)) for each in (before, timed, after)] == [
        (0, []), (1, list(PARTS)), (0, [])]
    assert_same(timed, before)


def test_the_parts_fit_in_their_own_frame(client):
    still = Still(client, debug_timers=True)
    for request in [still.submit(step) for step in range(4)]:
        timings = client.wait(request).timings
        parts_ms = sum(getattr(timings, part) for part in PARTS)
        assert 0 < parts_ms <= timings.done_ms - timings.back_start_ms


def test_depth_and_ids_count_as_the_scene(client):
    assert "scene_ms" in parts_of(draw(Still(client, debug_timers=True, shadows=False), "depth ids"))


def test_a_view_of_another_target_is_left_out(client):
    shadowed, timed = Still(client, shadows_size=64), Still(client, debug_timers=True, shadows=False)
    views = [view(each.target, "color", camera=CAMERA) for each in (timed, shadowed, timed)]
    result = client.wait(client.submit_views(views, timed.entities(), CASTING))
    assert parts_of(result) == ["scene_ms", "post_ms"]
