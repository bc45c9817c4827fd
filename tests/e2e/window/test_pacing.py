"""Frames start no earlier than their deadlines. A slow machine passes too."""
import time


from windowing import open_window

NEVER = 1e-4  # frames a second


def assert_paced(client, target, fps):
    """A client that waits for each result is woken at the next deadline, and no earlier."""
    first_ms = client.render(target, outputs="timings").timings.front_start_ms
    for count in range(2, 10):
        client.render(target, outputs="timings")
        assert time.monotonic() * 1000 >= first_ms + count * 1000 / fps - 1e-3


def test_maxfps_wakes_a_waiting_client_at_the_deadline(client):
    assert_paced(client, client.target(4, 4, maxfps=72), 72)


def test_vsync_paces_a_window_at_the_monitors_rate_unless_maxfps_is_set(client):
    assert_paced(client, open_window(client, "paced"), 60)
    assert_paced(client, open_window(client, "slower", maxfps=40), 40)


def test_a_full_queue_is_paced_too_and_loses_nothing(client):
    target = client.target(4, 4, maxfps=300)
    frames = [client.wait(request).timings for request in [client.submit(target) for _ in range(30)]]
    for count, timings in enumerate(frames):
        assert timings.front_start_ms >= frames[0].front_start_ms + count * 1000 / 300 - 1e-3
        assert not timings.dropped


def test_images_are_not_kept_back_and_sync_follows_a_result_that_is(client):
    assert client.render(client.target(4, 4, maxfps=NEVER)).color.shape == (4, 4, 4)
    kept = client.submit(client.target(4, 4, maxfps=NEVER), outputs="timings")
    client.sync()
    assert kept in client.replies


def test_frames_that_wait_are_dropped_at_once_hold_up_nobody_and_follow_a_new_rate(daemon, client):
    with daemon.connect(name="slow", mode="latest") as slow:
        target = slow.target(4, 4, maxfps=NEVER)
        slow.render(target)
        *replaced, last = [slow.submit(target, background_color=(n / 255, 0, 0)) for n in range(20)]
        assert all(slow.wait(request).timings.dropped for request in replaced)
        client.render(client.target(4, 4))
        (row,) = (row for row in client.status()["sessions"] if row["name"] == "slow")
        assert (row["frames"], row["dropped"], row["queued"]) == (1, 19, 1)
        client.call("tune", client="slow", settings=dict(maxfps=0))
        assert slow.wait(last).color[0, 0, 0] == 19
