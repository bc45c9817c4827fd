"""What every Python test needs: the build under test, and the corpus if it is there."""
import os
import shutil
from pathlib import Path

import pytest

from checkout import ROOT

# Images are held to llvmpipe's, on a machine with a GPU too. KILN_DEVICE=gpu tries that instead.
os.environ.setdefault("KILN_DEVICE", "software")

pytest.register_assert_rewrite("cli_programs", "kilnd")


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("KILN_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def corpus():
    path = Path(os.environ.get("KILN_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not path.is_dir():
        pytest.skip(f"no corpus at {path}; set KILN_CORPUS")
    return path


@pytest.fixture(scope="session")
def screen():
    """An X server with nothing on it: see support/screen.py."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is missing")
    from screen import Screen
    running = Screen()
    yield running
    running.stop()
