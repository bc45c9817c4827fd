import contextlib
import os

import pytest

from kilnd import Daemon, eventually, running_daemon, socket_folder
from desktop import Desktop


@pytest.fixture
def folder():
    with socket_folder() as path:
        yield path


@pytest.fixture
def bare_environment(folder):
    """No display, no home, and a default endpoint of the test's own."""
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "HOME", "KILN_ENDPOINT", "KILND")}
    return dict(kept, XDG_RUNTIME_DIR=str(folder))


@pytest.fixture
def start_daemon(build, folder, bare_environment):
    with contextlib.ExitStack() as stack:
        def start(*args, **variables):
            started = Daemon(build / "bin/kilnd", folder / "kilnd.sock", *args,
                             env=bare_environment | variables)
            stack.callback(started.stop)
            return started
        yield start


@pytest.fixture(scope="module")
def daemon(build, screen):
    with running_daemon(build, env=screen.environment) as shared:
        yield shared


@pytest.fixture
def client(daemon):
    with daemon.connect() as session:
        yield session
    daemon.check_alive()


@pytest.fixture
def desktop(build, screen, folder, bare_environment):
    made = Desktop(build, screen, folder, bare_environment)
    with made.stack:
        yield made
    eventually(lambda: (screen.windows(), list(folder.glob("kiln/*"))), ({}, []))


@pytest.fixture
def own_daemon(desktop, start_daemon):
    """The desktop's programs use it."""
    started = start_daemon(DISPLAY=desktop.screen.name)
    desktop.endpoint = desktop.environment["KILN_ENDPOINT"] = started.endpoint
