"""Starting and stopping kilnd, and what it does about whatever is at its socket's path."""
import signal
import subprocess

import pytest

from kilnd import Daemon
from scenes import Still
from wire import PATIENCE_S, Client, Closed


@pytest.fixture
def refused(kilnd):
    """Runs a daemon that must give up with this exit code, and returns what it said."""
    def run(code, endpoint, *args):
        process = subprocess.run([kilnd, "--listen", endpoint, *args], capture_output=True, text=True,
                                 timeout=PATIENCE_S)
        assert process.returncode == code and "listening on" not in process.stderr, process.stderr
        return process.stderr
    return run


def test_a_second_daemon_on_a_live_endpoint_is_refused(daemon, client, refused):
    assert daemon.endpoint.removeprefix("ipc://") in refused(2, daemon.endpoint)
    client.sync()
    with daemon.connect() as newcomer:
        assert newcomer.status()["pid"] == daemon.process.pid


def test_the_socket_of_a_killed_daemon_is_not_in_the_way(kilnd, socket_path, start_daemon):
    killed = Daemon(kilnd, socket_path).process
    killed.kill()
    killed.wait()
    assert socket_path.is_socket()
    daemon = start_daemon()
    with daemon.connect() as client:
        assert client.status()["pid"] == daemon.process.pid


def test_a_plain_file_at_the_path_is_left_alone(socket_path, refused):
    socket_path.write_text("my thesis")
    assert str(socket_path) in refused(2, f"ipc://{socket_path}")
    assert socket_path.read_text() == "my thesis"


def test_a_missing_folder_is_named(socket_path, refused):
    assert str(socket_path) in refused(2, f"ipc://{socket_path}/deeper/kilnd.sock")


@pytest.mark.parametrize("args, cause", [("--set tone.key=7", "tone.key"), ("--set tone.kye=1", "kye"),
                                         ("--set tone.key", "tone.key"), ("--smp 2", "smp"),
                                         ("--frobnicate", "frobnicate")])
def test_bad_usage_is_named_and_leaves_no_socket(socket_path, refused, args, cause):
    assert cause in refused(2, f"ipc://{socket_path}", *args.split())
    assert not socket_path.exists()


def test_one_daemon_serves_every_endpoint_given(socket_path, start_daemon):
    second = f"ipc://{socket_path}2"
    with start_daemon("--listen", second).connect(name="first"), Client(second) as client:
        assert [session["name"] for session in client.status()["sessions"]] == ["first"]


@pytest.mark.parametrize("how, smp", [(signal.SIGINT, "1"), (signal.SIGTERM, "1"), (signal.SIGTERM, "0")])
def test_a_signal_stops_it_cleanly_with_frames_in_flight(socket_path, start_daemon, how, smp):
    daemon = start_daemon("--smp", smp)
    with daemon.connect() as client:
        still = Still(client)
        for step in range(8):
            still.submit(step)
        daemon.stop(how)
        with pytest.raises(Closed):
            client.sync()
    assert not socket_path.exists()
