"""The drawing and model tests on a current Mesa, and some of them on another kind of driver."""
import json
import os
import subprocess
import sys

import pytest

from checkout import ROOT
from roots import CACHE


@pytest.fixture
def run_tests(build, current_mesa, tmp_path):
    vendor = dict(file_format_version="1.0.0", ICD=dict(library_path=f"{current_mesa}/lib/libEGL_mesa.so.0"))
    (tmp_path / "mesa.json").write_text(json.dumps(vendor))

    def run(driver, *tests, **variables):
        # Two versions of Mesa that share a cache can kill each other.
        environment = os.environ | dict(__EGL_VENDOR_LIBRARY_FILENAMES=tmp_path / "mesa.json",
                                        MESA_SHADER_CACHE_DIR=CACHE / "mesa-shaders", **variables)
        used = subprocess.check_output([build / "bin/kiln", "doctor"], env=environment, text=True)
        version, = (path.stem.split("-")[1] for path in current_mesa.glob("lib/libgallium-*.so"))
        assert f": {driver}" in used and f"Mesa {version}" in used
        command = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "--dist", "loadfile", *tests]
        assert subprocess.run(command, cwd=ROOT, env=environment).returncode == 0
    return run


def test_llvmpipe(run_tests):
    # X and its windows would bring the system's Mesa to this one's cache.
    run_tests("llvmpipe", "tests/e2e/daemon", "--ignore=tests/e2e/daemon/server", "tests/e2e/python",
              "tests/compat", "-k", "not example_of_a_window")


def test_zink(run_tests, current_mesa):
    lavapipe, = current_mesa.glob("share/vulkan/icd.d/lvp_icd.*.json")
    run_tests("zink", "tests/e2e/daemon/view", GALLIUM_DRIVER="zink", LIBGL_ALWAYS_SOFTWARE="1",
              VK_ICD_FILENAMES=lavapipe)
