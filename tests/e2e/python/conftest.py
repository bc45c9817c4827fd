import contextlib
import importlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import kiln

PACKAGE = Path(kiln.__file__).parent.parent
TRIMESH = "https://conda.anaconda.org/conda-forge/noarch/trimesh-5.1.1-pyh7b2049a_0.conda"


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


def fetch_trimesh():
    """Debian 12 has none. It is plain Python, so conda-forge's runs in ours."""
    folder = Path(os.environ.get("KILN_PEERS_DIR") or Path.home() / ".cache/kiln-peers", Path(TRIMESH).stem)
    if not folder.exists():
        if not shutil.which("micromamba"):
            pytest.skip("trimesh is missing, and so is micromamba, which would fetch it")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            subprocess.run(["micromamba", "create", "-qyp", f"{scratch}/new", TRIMESH], check=True)
            with contextlib.suppress(OSError):  # another worker was quicker
                next(Path(scratch).rglob("trimesh/__init__.py")).parent.parent.rename(folder)
    return folder


@pytest.fixture(scope="session")
def trimesh():
    if not importlib.util.find_spec("trimesh"):
        sys.path.append(str(fetch_trimesh()))
    return importlib.import_module("trimesh")
