"""A frame that is refused only after its views have been recorded changes nothing."""
import pytest
from numpy.testing import assert_array_equal

from kilnd import running_daemon
from overlays import RED_BAR, lagometer_bars
from scenes import FLAT, GREEN, RED, paint, plain_target
from shapes import quad
from tonemapping import Pair, grey
from wire import KilnError, entity, view


@pytest.fixture(scope="module")
def daemon(build):
    with running_daemon(build, "--set=limit.client_memory_mib=64") as small:
        yield small


def refuse(client, first_view, *args, **fields):
    """Its second view needs too much memory, which is known only once both have their passes."""
    views = [first_view, view(client.target(2048, 2048), **FLAT)]
    with pytest.raises(KilnError, match="the frame needs .* limit.client_memory_mib"):
        client.wait(client.submit_views(views, *args, **fields))


def square(client, color):
    return entity(client.model(client.mesh(**quad()), paint(client, color)))


@pytest.mark.parametrize("time, flags", [(500, ""), (10.05, ""), (None, ""), (10.05, "reset_adaptation")])
def test_the_eye_adapts_as_if_the_frame_had_not_been_sent(client, time, flags):
    eye = Pair(client, tone_operator="reinhard", tone_adapt=True)
    eye.check(grey(10), time=10)
    refuse(client, view(eye.daemon.target, image=client.texture(grey(1000)), flags=flags), time=time)
    eye.check(grey(0.01), time=10.1)


def test_the_stage_keeps_the_last_accepted_layer_and_its_time(daemon):
    with daemon.connect(stage="yard") as game, daemon.connect(stage="yard", flags=["watch"]) as editor:
        target = plain_target(game)
        game.render(target, [square(game, RED)], time=1, **FLAT)
        before = editor.call("stage")
        editor.events.clear()
        refuse(game, view(target, **FLAT), [square(game, GREEN)] * 2, time=2)
        assert editor.call("stage") == before and before["layers"][0]["time_s"] == 1
        assert not editor.events
        assert_array_equal(editor.render(plain_target(editor), **FLAT).color[16, 16], RED)


def test_a_first_frame_that_is_refused_gives_its_client_no_layer(daemon):
    with daemon.connect(stage="field") as game:
        refuse(game, view(plain_target(game), **FLAT), [square(game, GREEN)])
        assert game.call("stage")["layers"] == []


def test_the_gauges_count_only_accepted_frames(client):
    """A new mesh on the gpu path is uploaded even so, which takes the refused frame through the back end."""
    target = client.target(280, 120, geometry_path="gpu")
    client.render(target)
    refuse(client, view(target, **FLAT), [square(client, GREEN)])
    client.set(target, overlay_lagometer=True)
    picture = client.render(target).color
    newest = tuple(picture[-15, -16, :3])
    assert lagometer_bars(picture) == [newest] != [RED_BAR]
