"""Windows show their target's pictures, follow the user, and cost nobody else anything."""
import contextlib

import numpy as np
import pytest
from Xlib import Xatom

from kilnd import eventually
from scenes import Still
from screen import SIZE, Screen
from windowing import await_color, fields, fill, open_window, shown
from wire import KilnError, view

RED, GREEN = (255, 0, 0), (0, 255, 0)


@pytest.mark.parametrize("smp", [True, False])
def test_a_window_shows_the_very_picture_that_a_plain_target_returns(client, screen, smp):
    client.set(smp=smp)
    still = Still(client)
    expected = still.render().color[..., :3]
    still.target = open_window(client, f"still {smp}")
    assert f"still {smp}" not in screen.windows(), "it is hidden until it has a frame"
    result = client.wait(still.submit(outputs="ids"))
    assert vars(result.views[0]).keys() == {"ids"}
    window = screen.window(f"still {smp}")
    eventually(lambda: np.array_equal(screen.pixels(window), expected), True)
    assert (still.render().color[..., :3] == expected).all()
    client.set(smp=True)


def test_one_frame_fills_two_windows_and_a_plain_target(client, screen):
    first, second, plain = open_window(client, "first"), open_window(client, "second"), client.target(4, 4)
    views = [view(first, "", background_color=(1, 0, 0)), view(plain, background_color=(0, 0, 1)),
             view(second, "color", background_color=(0, 1, 0))]
    result = client.wait(client.submit_views(views))
    assert {n: tuple(got.color[0, 0, :3]) for n, got in result.views.items()} == {1: (0, 0, 255), 2: GREEN}
    await_color(screen, screen.window("second"), GREEN)
    client.destroy(second)
    await_color(screen, screen.window("first"), RED)  # uncovered, with no new frame


def test_the_target_follows_the_window_whoever_resizes_it(client, screen):
    target, window = shown(client, screen, "resized")
    screen.xdotool("windowsize", window.id, 100, 70)
    assert fields(client.event("resize"), "target", "width", "height", "scale") == (target, 100, 70, 1)
    assert fill(client, target, RED, "color").color.shape == (70, 100, 4)
    await_color(screen, window, RED)

    client.target(30, 20, handle=target)
    assert fields(client.event("resize"), "width", "height") == (30, 20)
    assert screen.pixels(window).shape == (20, 30, 3)


def test_title_and_fullscreen_can_be_changed_and_changed_back(client, screen):
    target, _ = shown(client, screen, "plain")
    client.change("window", target, title="Four \u00e0 pain", flags=["fullscreen"])
    assert fields(client.event("resize"), "width", "height") == SIZE
    screen.window("Four \u00e0 pain")
    client.change("window", target)
    assert fields(client.event("resize"), "width", "height") == (64, 48)
    screen.window("Four \u00e0 pain")


def test_a_window_goes_with_its_client(daemon, screen):
    with daemon.connect() as client:
        target, _ = shown(client, screen, "brief")
        client.submit(target, outputs="")
    eventually(lambda: "brief" in screen.windows(), False)


def test_mistakes_about_windows_are_refused(client):
    with pytest.raises(KilnError, match="both window and sampled"):
        client.change("target", None, width=8, height=8, flags=["window", "sampled"])
    with pytest.raises(KilnError, match="not a window"):
        client.change("window", client.target(8, 8), title="no")
    client.change("target", 100, width=8, height=8, flags=["window"])
    with pytest.raises(KilnError, match="made without"):
        client.change("target", 100, width=9, height=9, flags=["window", "own_settings"])


def test_without_a_display_a_window_is_refused_and_nothing_else_suffers(start_daemon):
    with start_daemon().connect() as client:
        with pytest.raises(KilnError, match="unsupported: .*no display.*DISPLAY"):
            client.change("target", 1, width=8, height=8, flags=["window"])
        assert tuple(fill(client, client.target(8, 8, handle=1), RED, "color").color[0, 0, :3]) == RED


def test_a_swap_that_blocks_delays_nothing_else(build, start_daemon, screen, folder):
    daemon = start_daemon(DISPLAY=screen.name, LD_PRELOAD=str(build / "tests/bin/window-mock.so"),
                          MOCK=str(folder))
    with daemon.connect() as owner, daemon.connect() as other:
        target, window = shown(owner, screen, "blocked", vsync=False)
        plain = other.target(8, 8)
        (folder / "block").touch()
        fill(owner, target, RED)
        eventually((folder / "blocked").exists, True)
        for green in range(20):
            fill(owner, target, (0, green, 0))
            assert fill(other, plain, (0, green, 0), "color").color[0, 0, 1] == green
        screen.xdotool("key", "k")
        assert owner.event("press")["key"] == "k"
        (folder / "block").unlink()
        await_color(screen, window, (0, 19, 0))

        (folder / "blocked").unlink()
        (folder / "block").touch()
        fill(owner, target, RED)
        eventually((folder / "blocked").exists, True)
        owner.destroy(target)
        eventually(lambda: "blocked" in screen.windows(), False)
        assert fill(other, plain, GREEN, "color").color[0, 0, 1] == 255
    daemon.stop()  # with the swap still blocked


def test_a_dense_display_scales_the_window_and_losing_it_costs_only_the_window(start_daemon, screen):
    own = Screen()
    try:
        own.root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi: 192\n")
        own.display.sync()
        with start_daemon(DISPLAY=own.name).connect() as client:
            target = open_window(client, "dense", 40, 30, vsync=False)
            assert fields(client.event("resize"), "width", "height", "scale") == (80, 60, 2)
            fill(client, target, RED)
            await_color(own, own.window("dense"), RED)
            own.process.terminate()
            while not any(event["type"] == "close" for event in client.events):
                fill(client, target, GREEN)
            own.process.wait()
            assert fill(client, target, RED, "color").color.shape == (60, 80, 4)
            with pytest.raises(KilnError, match="unsupported: .*display"):
                open_window(client, "another")
    finally:
        own.stop()


def test_after_a_window_is_killed_others_can_be_opened(start_daemon, screen):
    """As xkill does it, by cutting the daemon's connection."""
    def reopens():
        with contextlib.suppress(KilnError):
            fill(client, open_window(client, "phoenix"), GREEN)
            return True

    with start_daemon(DISPLAY=screen.name).connect() as client:
        target, window = shown(client, screen, "killed", vsync=False)
        client.submit(target, outputs="")
        window.kill_client()
        screen.display.flush()
        assert client.event("close")["target"] == target
        eventually(reopens, True)
        await_color(screen, screen.window("phoenix"), GREEN)
