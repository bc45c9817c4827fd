from pathlib import Path

import pytest
from model_io import Loader


@pytest.fixture
def load(build, tmp_path):
    return Loader(build, tmp_path)


@pytest.fixture(scope="session")
def testmodels():
    path = Path("/usr/share/assimp/models")
    if not path.is_dir():
        pytest.skip("Debian's assimp-testmodels is not installed")
    return path
