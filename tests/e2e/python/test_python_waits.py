"""Ctrl-C, threads and forks. The daemon is stopped by a signal, so that a wait would last for ever."""
import concurrent.futures
import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from flat_scene import PATIENCE_S, drawn_id, eventually, front_view, frozen, is_running, save_box, square

import kiln


@pytest.fixture(scope="module")
def daemon():
    with kiln.connect(flags="private") as owner:
        yield owner.endpoint, owner.status()["pid"]


@pytest.fixture
def client(daemon):
    with kiln.connect(daemon[0]) as connected:
        yield connected


def is_polling(thread):
    """Only libkiln's wait has a thread of these tests in this Python function and asleep."""
    frame = sys._current_frames().get(thread.ident)
    stat = Path(f"/proc/self/task/{thread.native_id}/stat").read_text()
    return frame and frame.f_code.co_name == "interruptibly" and stat.rpartition(") ")[2][0] == "S"


@contextlib.contextmanager
def once_waiting(act):
    """That another thread can act also shows that the wait has released the GIL."""
    def wait_and_act():
        eventually(lambda: is_polling(threading.main_thread()))
        act()

    helper = threading.Thread(target=wait_and_act)
    helper.start()
    try:
        yield
    finally:
        helper.join()


@contextlib.contextmanager
def ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        with once_waiting(lambda: os.kill(os.getpid(), signal.SIGINT)), pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, previous)


WAITS = {
    "render": lambda client, frame: client.render(frame),
    "result": lambda client, frame: [client.submit(frame), client.submit(frame)][1].result(),
    "room for a frame": lambda client, frame: [client.submit(frame[0]) for _ in range(1000)],
    "sync": lambda client, frame: client.sync(),
    "status": lambda client, frame: client.status(),
    "event": lambda client, frame: client.wait_event(),
}


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_ends_a_wait_and_the_next_result_is_the_next_frames(client, daemon, wait):
    frame = kiln.Entity(square(client, 4), id=1), front_view(client, "ids")
    with frozen(daemon[1]), ctrl_c():
        WAITS[wait](client, frame)
    assert client.submit(kiln.Entity(square(client, 4), id=2), frame[1]).result().ids.max() == 2
    assert drawn_id(client, 3) == 3


@pytest.mark.parametrize("wait", [lambda client: client.texture(np.zeros((2048, 2048, 4), np.uint8)),
                                  lambda c: c.shader(screen="vec4 screen(vec2 uv) { return uv.xyxy; }")],
                         ids=["upload", "compiler"])
def test_ctrl_c_closes_a_client_whose_resource_is_half_made(client, daemon, wait):
    with frozen(daemon[1]), ctrl_c():
        wait(client)
    with pytest.raises(kiln.DisconnectedError, match="an interrupted wait has ended the session"):
        client.sync()


def test_ctrl_c_ends_the_wait_for_a_greeting(daemon):
    with frozen(daemon[1]), ctrl_c():
        kiln.connect(daemon[0], timeout_ms=1000 * PATIENCE_S * 100)


def test_a_result_that_ctrl_c_lost_says_so(client, daemon):
    view = front_view(client)
    with frozen(daemon[1]), ctrl_c():
        (pending := client.submit(view)).result()
    with pytest.raises(kiln.Error, match="an interruption lost this result"):
        pending.result()


def test_a_handler_that_raises_nothing_runs_and_the_wait_goes_on(client, daemon):
    refusals = []

    def handler(*_):
        with pytest.raises(kiln.Error) as refusal:
            client.sync()
        refusals.append(refusal.value.code)
        os.kill(daemon[1], signal.SIGCONT)

    frame = kiln.Entity(square(client, 4), id=5), front_view(client, "ids")
    previous = signal.signal(signal.SIGUSR1, handler)
    try:
        with frozen(daemon[1]), once_waiting(lambda: os.kill(os.getpid(), signal.SIGUSR1)):
            assert client.render(frame).ids.max() == 5
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert refusals == ["busy"]


def test_closing_ends_another_threads_wait_and_a_stuck_private_daemon():
    client = kiln.connect(flags="private")
    pid = client.status()["pid"]
    with frozen(pid):
        with once_waiting(client.close), pytest.raises(kiln.DisconnectedError, match="the client is closed"):
            client.sync()
        assert not is_running(pid)


def test_threads_that_share_a_client_each_get_their_own_pictures(client):
    model, view = square(client, 4), front_view(client, "ids")

    def draw(number):
        entity = kiln.Entity(model, id=number)
        return (client.render(entity, view) if number % 2 else client.submit(entity, view).result()).ids.max()

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert list(pool.map(draw, range(1, 121))) == list(range(1, 121))


def test_the_shared_client_replaces_a_daemon_that_has_died():
    first = kiln.shared().status()["pid"]
    os.kill(first, signal.SIGKILL)
    eventually(lambda: not is_running(first))
    assert drawn_id(kiln.shared(), 4) == 4 and kiln.shared().status()["pid"] != first


FORKING = """
import gc, multiprocessing, os, sys, kiln, numpy

def job(width):
    try:
        parent.sync()
    except kiln.DisconnectedError as error:
        assert "a forked process needs its own" in str(error)
    else:
        raise AssertionError("the parent's client was used")
    parent.close()
    shot = kiln.render("box.obj", size=(width, 16), outputs="depth", environment=None)
    return shot, kiln.shared().status()["pid"]

parent = kiln.shared()
before = kiln.render("box.obj", size=(16, 16), outputs="depth", environment=None)
with multiprocessing.get_context("fork").Pool(2) as pool:
    shots, daemons = zip(*pool.map(job, [16, 20, 24, 28], 1))
assert [shot.depth.shape[1] for shot in shots] == [16, 20, 24, 28] and before.depth.any()
assert numpy.array_equal(shots[0].depth, before.depth)
if not os.fork():
    sys.exit()  # which, unlike a pool's worker, frees all that it inherited
os.wait()
assert kiln.shared() is parent
print(parent.status()["pid"], *set(daemons))
"""


def test_a_pool_forked_after_rendering_works_spares_the_parent_and_leaves_no_daemon():
    save_box("box.obj")
    quietly = ["-W", "ignore:This process"]  # Python 3.12 warns of any fork beside a thread
    done = subprocess.run([sys.executable, *quietly, "-c", FORKING], capture_output=True, text=True,
                          timeout=PATIENCE_S)
    assert (done.returncode, done.stderr) == (0, "")
    daemons = done.stdout.split()
    assert 2 <= len(set(daemons)) == len(daemons) <= 3
    eventually(lambda: not any(map(is_running, daemons)))
