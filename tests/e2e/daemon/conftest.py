"""Daemons and clients. Most tests share one daemon, which then compiles each shader once."""
import contextlib
import os

import pytest

from kilnd import Daemon, running_daemon, socket_folder


@pytest.fixture(scope="session")
def kilnd(build):
    return build / "bin" / "kilnd"


@pytest.fixture(scope="session")
def daemon(build):
    """Shared: a test that changes the daemon's own settings puts them back, or starts its own."""
    with running_daemon(build) as shared:
        yield shared


@pytest.fixture
def socket_path():
    with socket_folder() as folder:
        yield folder / "kilnd.sock"


@pytest.fixture
def start_daemon(kilnd, socket_path):
    """Starts a daemon at socket_path, for this test alone, with the arguments given."""
    with contextlib.ExitStack() as stack:
        def start(*args, **options):
            started = Daemon(kilnd, socket_path, *args, **options)
            stack.callback(started.stop)
            return started
        yield start


@pytest.fixture
def mock_driver(build, tmp_path):
    """The environment of a daemon whose driver obeys files in tmp_path: see server/mock_driver.c."""
    return os.environ | dict(LD_PRELOAD=build / "tests/bin/mock-driver.so", MOCK=tmp_path)


@pytest.fixture(scope="session")
def is_sanitized(build):
    return "KILN_SANITIZE:STRING=\n" not in (build / "CMakeCache.txt").read_text()


@pytest.fixture(scope="session")
def unsanitized(is_sanitized):
    if is_sanitized:
        pytest.skip("a sanitizer takes memory and loads libraries in its own way")


@pytest.fixture
def start_capped(unsanitized, start_daemon):
    """The same, where the kernel refuses it more than so many MiB of data."""
    return lambda mib, *args: start_daemon("--set=driver.threads=2", *args,
                                           through=["prlimit", f"--data={mib << 20}"])


@pytest.fixture
def client(daemon):
    """A new session on the shared daemon."""
    with daemon.connect() as session:
        yield session
    daemon.check_alive()
