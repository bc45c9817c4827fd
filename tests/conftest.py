"""What every Python test needs: the build under test, and the corpus if it is there."""
import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("kilnd")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("KILN_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def corpus():
    path = Path(os.environ.get("KILN_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not path.is_dir():
        pytest.skip(f"no corpus at {path}; set KILN_CORPUS")
    return path
