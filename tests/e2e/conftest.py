"""Daemons and clients. Most tests share one daemon, which then compiles each shader once."""
import contextlib
import tempfile
from pathlib import Path

import pytest

from kilnd import Daemon


@contextlib.contextmanager
def socket_folder():
    """Not under pytest's own folders, whose long names could overflow a socket's address."""
    with tempfile.TemporaryDirectory(prefix="kiln-") as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def kilnd(build):
    return build / "bin" / "kilnd"


@pytest.fixture(scope="session")
def daemon(kilnd):
    """Shared: a test that changes the daemon's own settings puts them back, or starts its own."""
    with socket_folder() as folder:
        shared = Daemon(kilnd, folder / "kilnd.sock")
        yield shared
        shared.stop()


@pytest.fixture
def socket_path():
    with socket_folder() as folder:
        yield folder / "kilnd.sock"


@pytest.fixture
def start_daemon(kilnd, socket_path):
    """Starts a daemon at socket_path, for this test alone, with the arguments given."""
    with contextlib.ExitStack() as stack:
        def start(*args):
            started = Daemon(kilnd, socket_path, *args)
            stack.callback(started.stop)
            return started
        yield start


@pytest.fixture
def client(daemon):
    """A new session on the shared daemon."""
    with daemon.connect() as session:
        yield session
    daemon.check_alive()
