"""A kilnd of the test's own, which must stop cleanly: that is how a sanitizer's findings fail a test."""
import contextlib
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from wire import PATIENCE_S, Client


class Daemon:
    def __init__(self, program, socket_path, *args, env=None, through=()):
        self.endpoint = f"ipc://{socket_path}"
        self.process = subprocess.Popen([*through, program, "--listen", self.endpoint, *args], env=env,
                                        stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace")
        self.log = ""
        self.spoken = threading.Event()
        self.reader = threading.Thread(target=self.read_log, daemon=True)
        self.reader.start()
        self.spoken.wait(PATIENCE_S)
        if "listening on" not in self.log:
            self.process.kill()
            raise AssertionError(f"kilnd did not start (exit code {self.process.wait()}):\n{self.log}")

    def read_log(self):
        with self.process.stderr as lines:
            for line in lines:
                self.log += line
                if "listening on" in line:
                    self.spoken.set()
        self.spoken.set()

    def connect(self, **options):
        self.check_alive()
        return Client(self.endpoint, **options)

    def check_alive(self):
        assert self.process.poll() is None, f"kilnd has died ({self.process.returncode}):\n{self.log}"

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            self.reader.join()
        assert self.process.returncode == 0, f"kilnd exited with {self.process.returncode}:\n{self.log}"


def eventually(observe, expected):
    """For what the daemon does in its own time and announces to nobody, such as clearing up a session."""
    deadline = time.monotonic() + PATIENCE_S / 4
    while (seen := observe()) != expected and time.monotonic() < deadline:
        time.sleep(0.01)
    assert seen == expected


@contextlib.contextmanager
def socket_folder():
    """Not under pytest's own folders, whose long names could overflow a socket's address."""
    with tempfile.TemporaryDirectory(prefix="kiln-") as folder:
        yield Path(folder)


@contextlib.contextmanager
def running_daemon(build, *args, **options):
    """The build's kilnd, at a socket of its own, until the block ends."""
    with socket_folder() as folder:
        daemon = Daemon(build / "bin/kilnd", folder / "kilnd.sock", *args, **options)
        try:
            yield daemon
        finally:
            daemon.stop()


@contextlib.contextmanager
def frame_held_in_driver(client, folder, submit):
    """With the mock driver. The block runs while the frame is at its first fence, and afterwards its result
    is in the list."""
    (folder / "hold").touch()
    request, results = submit(), []
    eventually((folder / "held").exists, True)
    try:
        yield results
    finally:
        (folder / "held").unlink()
    results.append(client.wait(request))
