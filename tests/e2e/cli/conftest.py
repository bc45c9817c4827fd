import tempfile

import pytest

from cli_programs import Program
from kilnd import running_daemon


@pytest.fixture(scope="session")
def runtime_folder():
    """Stands for XDG_RUNTIME_DIR, so that no test meets the user's own daemon."""
    with tempfile.TemporaryDirectory(prefix="kiln-cli-") as name:
        yield name


@pytest.fixture(scope="session")
def server(build):
    with running_daemon(build) as started:
        yield started


@pytest.fixture(autouse=True)
def work_in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def alone(build, runtime_folder):
    """`kiln` with no daemon running."""
    return Program(build / "bin" / "kiln", XDG_RUNTIME_DIR=runtime_folder)


@pytest.fixture
def kiln(alone, server):
    """`kiln` with a daemon that is warm."""
    return alone.given(KILN_ENDPOINT=server.endpoint)


@pytest.fixture
def early(alone):
    """`kiln` where no daemon can start, so that exit code 2 shows a refusal to have come before any work."""
    return alone.given(KILND="no-such-daemon")
