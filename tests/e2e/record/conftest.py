import contextlib

import pytest

from cli_programs import Program
from kilnd import running_daemon


@pytest.fixture(scope="session")
def start_daemon(build):
    with contextlib.ExitStack() as stack:
        yield lambda *args: stack.enter_context(running_daemon(build, *args))


@pytest.fixture(scope="session")
def usual(start_daemon):
    return start_daemon()


@pytest.fixture(autouse=True)
def work_in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def kiln(build, usual):
    return Program(build / "bin" / "kiln", KILN_ENDPOINT=usual.endpoint)


@pytest.fixture
def game(build, usual):
    """tests/e2e/record/game.c, which records to game.kiln."""
    return Program(build / "tests" / "bin" / "record-game", KILN_ENDPOINT=usual.endpoint,
                   KILN_RECORD="game.kiln")
