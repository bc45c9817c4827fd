import tempfile
from pathlib import Path

import pytest

import kiln

PACKAGE = Path(kiln.__file__).parent.parent


@pytest.fixture(scope="module", autouse=True)
def surroundings(build):
    """No test meets the user's own daemon, and the programs that tests start find the package."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(prefix="kiln-python-") as folder:
        patch.setenv("XDG_RUNTIME_DIR", folder)
        patch.setenv("KILN_BUILD", str(build))
        patch.setenv("PYTHONPATH", f"{PACKAGE}:{Path(__file__).parent}")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        for name in ("KILN_ENDPOINT", "KILN_RECORD", "DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def work_in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def client():
    with kiln.connect(kiln.shared().endpoint) as connected:
        yield connected
