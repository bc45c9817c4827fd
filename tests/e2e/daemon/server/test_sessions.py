"""Sessions: how they begin and end, what credit holds them to, and how they share a daemon."""
import contextlib
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from checkout import ROOT
from kilnd import eventually
from scenes import FLAT, Still, assert_same, paint, plain_target, speckles
from shapes import quad
from wire import PATIENCE_S, Closed, Connection, KilnError, entity, frame, read, view

DEATH_NOTICED_S = 10


@contextlib.contextmanager
def busy_client(daemon, name):
    command = [sys.executable, ROOT / "tests/support/daemon/busy_client.py", daemon.endpoint, name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "drawing\n"
            yield process
        finally:
            process.kill()


def others(client):
    return [session["name"] for session in client.status()["sessions"] if session["name"] != "paused"]


def holdings(client):
    status = client.status()
    return others(client), status["resource_bytes"], status["gl_objects"]


def settled_holdings(client):
    eventually(lambda: others(client), [])
    client.render(client.target(1, 1))  # whatever was freed before this frame has left the device too
    return holdings(client)


@pytest.fixture(scope="module", autouse=True)
def paused(daemon):
    """Stopped with frames in flight, for as long as this file runs: no test here may be held up by it."""
    with busy_client(daemon, "paused") as process:
        process.send_signal(signal.SIGSTOP)
        yield process, time.monotonic()


@pytest.fixture
def stranger(daemon):
    with contextlib.closing(Connection(daemon.endpoint)) as link:
        yield link


def test_hello_announces_the_version_the_credit_and_the_limits(client):
    hello = client.hello
    assert hello["protocol"] == 1 and hello["version"] == client.status()["version"]
    assert hello["credit"]["frames"] >= 2 and hello["credit"]["requests"] > hello["credit"]["frames"]
    side = hello["limits"]["side"]
    client.texture(speckles(side, 1))
    with pytest.raises(KilnError, match=str(side)):
        client.texture(speckles(side + 1, 1))


@pytest.mark.parametrize("message, body", [("status", b""), ("frame", b""), ("material", b'{"handle": 1}'),
                                           ("settings", b'{"tone.key": 0.5}')])
def test_nothing_is_accepted_before_hello(client, stranger, message, body):
    before = client.settings()
    stranger.send(stranger.header(message, 1), body)
    with pytest.raises(KilnError, match="hello"):
        read(stranger.receive())
    assert client.settings() == before


def test_a_newer_client_is_told_which_version_to_speak(stranger):
    stranger.send(stranger.header("hello", 1, version=99), b"")
    assert read(stranger.receive())["protocol"] == 1
    stranger.send(stranger.header("sync", 2, version=99), b"")
    with pytest.raises(KilnError, match="version"):
        read(stranger.receive())


def test_status_tells_of_the_other_sessions(daemon, client):
    with daemon.connect(name="caf\u00e9 \"1\"", mode="latest") as other:
        other.texture(speckles(64, 64))
        target = other.target(4, 4)
        for _ in range(3):
            other.render(target)
        (row,) = (row for row in client.status()["sessions"] if row["id"] == other.hello["session"])
    assert (row["name"], row["mode"], row["frames"], row["resources"]) == ("caf\u00e9 \"1\"", "latest", 3, 2)
    assert row["resource_bytes"] >= 64 * 64 * 4


def test_sync_is_answered_after_every_earlier_request(client):
    still = Still(client)
    requests = [still.submit(), client.post("environment", dict(handle=100)), still.submit(outputs="")]
    client.sync()
    assert set(requests) <= client.replies.keys()


def test_goodbye_with_frames_in_flight_leaves_nothing_behind(daemon, client):
    before = settled_holdings(client)
    with daemon.connect() as leaver:
        still = Still(leaver)
        assert holdings(client) != before
        for step in range(8):
            still.submit(step)
    eventually(lambda: holdings(client), before)


def test_a_client_killed_in_mid_frame_leaves_nothing_behind(daemon, client):
    still = Still(client)
    picture = still.render()
    before = settled_holdings(client)
    with busy_client(daemon, "doomed"):
        names, resource_bytes, gl_objects = holdings(client)
        assert names == ["doomed"] and resource_bytes > before[1] and gl_objects > before[2]
    eventually(lambda: holdings(client), before)
    assert_same(still.render(), picture)


def test_an_idle_client_that_vanishes_is_found_by_a_ping(daemon, client):
    before = settled_holdings(client)
    vanishing = daemon.connect()
    Still(vanishing).render()
    vanishing.link.close()
    eventually(lambda: holdings(client), before)


def overspend(session, kind):
    """Sends all that the credit allows, and one request more, and takes no reply meanwhile."""
    credit, link = session.hello["credit"], session.link
    if kind == "bytes":
        requests = [("sync", b"", bytes(credit["bytes"])), ("sync", b"")]
    elif kind == "frames":
        requests = [("frame", frame([view(session.target(4, 4))]))] * (credit["frames"] + 1)
    else:
        requests = [("sync", b"")] * (credit["requests"] + 1)
    for number, (message, *parts) in enumerate(requests):
        link.send(link.header(message, 100 + number), *parts)


@pytest.mark.parametrize("kind", ["requests", "frames", "bytes"])
def test_overspending_ends_that_session_and_no_other(daemon, client, kind):
    before = settled_holdings(client)
    with daemon.connect() as spender:
        spender.texture(speckles(8, 8))
        overspend(spender, kind)
        while (reply := spender.link.receive()).type != "closed":
            pass
        with pytest.raises(Closed, match="protocol: .*credit"):
            read(reply)
        eventually(lambda: holdings(client), before)


def test_spending_all_the_credit_is_allowed_again_and_again(client):
    credit, target = client.hello["credit"], client.target(4, 4)
    for _ in range(3):
        requests = [client.submit(target) for _ in range(credit["frames"])]
        requests += [client.post("sync") for _ in range(credit["requests"] - credit["frames"])]
        assert len(client.costs) == credit["requests"]
        for request in requests:
            client.wait(request)


def test_many_clients_at_once_get_their_own_pixels(daemon):
    def run(number):
        rgba = [255 * (number >> bit & 1) for bit in range(3)] + [255]
        with daemon.connect() as client:
            model = client.model(client.mesh(**quad()), paint(client, rgba))
            target = plain_target(client, 5 + number)
            frames = [client.submit(target, [entity(model, id=100 * number + step)], [], "color ids", **FLAT)
                      for step in range(10)]
            for step, result in enumerate(map(client.wait, frames)):
                assert result.color.shape == (5 + number, 5 + number, 4)
                assert (result.color == rgba).all() and (result.ids == 100 * number + step).all()

    with ThreadPoolExecutor(24) as pool:
        list(pool.map(run, range(24)))


def test_sessions_with_frames_waiting_take_turns(daemon, client):
    with contextlib.ExitStack() as stack:
        rivals = [stack.enter_context(daemon.connect()) for _ in range(4)]
        targets = [rival.target(400, 400, tone_operator="icam") for rival in rivals]
        depth = client.hello["credit"]["frames"]
        frames = [[rival.submit(target) for _ in range(depth)] for rival, target in zip(rivals, targets)]
        starts = [[rival.wait(request).timings.back_start_ms for request in requests]
                  for rival, requests in zip(rivals, frames)]
    # Served in the order of arrival, the last client would begin only once all the others had finished.
    assert starts[-1][0] < starts[-2][-1]


def test_memory_is_flat_over_ten_thousand_frames(unsanitized, start_daemon):
    with start_daemon().connect() as client:
        square, target = quad(), plain_target(client, 8)
        mesh = client.mesh(**square)
        body = frame([view(target, **FLAT)], [entity(client.model(mesh, paint(client, (9, 9, 9, 255))))] * 3)

        def rss_after(frames):
            for _ in range(frames // 100):
                client.mesh_write(mesh, positions=square["positions"])
                client.destroy(client.texture(speckles(32, 32)))
                for request in [client.post("frame", body, reply_bytes=8 * 8 * 4) for _ in range(100)]:
                    client.wait(request)
            return client.status()["rss_bytes"]

        warm = rss_after(1000)
        assert rss_after(10000) - warm < 512 << 10


def test_a_paused_client_keeps_its_session_and_carries_on(client, paused):
    process, since = paused
    time.sleep(max(0, since + DEATH_NOTICED_S + 1 - time.monotonic()))  # the promise is that nothing happens
    assert "paused" in [session["name"] for session in client.status()["sessions"]]
    drawn = client.status()["frames"]
    process.send_signal(signal.SIGCONT)
    eventually(lambda: client.status()["frames"] > drawn + 8, True)
    process.stdin.close()
    assert process.wait(PATIENCE_S) == 0
