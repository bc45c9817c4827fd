"""Choosing a device, and what is said of a GPU that cannot be used. The GPUs are mock_driver.c's."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

# Root may open any file, unless it gives that up.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture
def machine(unsanitized, mock_driver):
    """An environment in which llvmpipe is the only device, and the choice is the daemon's."""
    mesa = os.environ.get("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json")
    if list(Path("/dev/dri").glob("renderD*")):
        pytest.skip("this machine has a real GPU")
    return mock_driver | dict(KILN_DEVICE="", __EGL_VENDOR_LIBRARY_FILENAMES=mesa)


@pytest.fixture
def doctor(build, machine, socket_path):
    def run(code=0, **variables):
        done = subprocess.run([*WITHOUT_PRIVILEGE, build / "bin/kiln", "doctor"], text=True,
                              capture_output=True,
                              env=machine | dict(KILN_ENDPOINT=f"ipc://{socket_path}") | variables)
        assert done.returncode == code, done.stderr
        return done
    return run


def add_node(folder, path, mode=0o600):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).touch(mode)


def nvidia_without_vendor_file(folder, build):
    add_node(folder, "dev/nvidia0")
    shutil.copy(build / "tests/bin/mock-driver.so", folder / "libEGL_nvidia.so.0")  # any library will do


@pytest.mark.parametrize("prepare, cause", [
    (lambda folder, _: add_node(folder, "gpu"), "device 1 has no driver that starts"),
    (lambda folder, _: add_node(folder, "dev/dri/renderD128", 0), "renderD128 cannot be opened (Permission"),
    (lambda folder, _: add_node(folder, "dev/dri/renderD128"), "none of EGL's drivers offers it"),
    (lambda folder, _: add_node(folder, "dev/nvidia0"), "NVIDIA_DRIVER_CAPABILITIES=graphics"),
    (nvidia_without_vendor_file, "libEGL_nvidia.so.0 is installed, but"),
])
def test_a_gpu_that_cannot_be_used_is_named_with_its_cause(build, doctor, tmp_path, prepare, cause):
    prepare(tmp_path, build)
    automatic = doctor(LD_LIBRARY_PATH=tmp_path)
    assert re.search(r"llvmpipe.*\[used]", automatic.stdout)
    assert cause in automatic.stderr and cause in automatic.stdout.partition("A GPU cannot be used")[2]
    assert cause in doctor(3, LD_LIBRARY_PATH=tmp_path, KILN_DEVICE="gpu").stderr
    assert doctor(LD_LIBRARY_PATH=tmp_path, KILN_DEVICE="software").stderr == ""


def test_a_machine_with_no_gpu_hears_nothing_of_one_unless_it_asks(doctor):
    quiet = doctor()
    assert quiet.stderr == "" and "GPU" not in quiet.stdout
    assert "this machine has none" in doctor(3, KILN_DEVICE="GPU").stderr


def test_a_driver_that_is_not_llvmpipe_counts_as_a_gpu(doctor):
    assert "FakeGPU  [used]" in doctor(KILN_DEVICE="gpu", force_gl_renderer="FakeGPU").stdout


def test_the_flag_wins_over_the_variable(start_daemon, machine):
    with start_daemon("--device=software", env=machine | dict(KILN_DEVICE="gpu")).connect() as client:
        assert client.status()["device"]["software"]


def test_an_unknown_kind_is_refused_with_the_known_ones(doctor):
    assert 'device is "cuda"; use auto, gpu, software' in doctor(2, KILN_DEVICE="cuda").stderr


def test_a_missing_vendor_file_is_named(doctor, tmp_path):
    said = doctor(3, __EGL_VENDOR_LIBRARY_FILENAMES=tmp_path / "missing.json").stderr
    assert "libEGL_mesa.so.0 is installed, but $__EGL_VENDOR_LIBRARY_FILENAMES leads to no" in said


def test_the_vendor_file_that_is_advised_is_a_cure(build, machine, doctor, tmp_path):
    nvidia_without_vendor_file(tmp_path, build)
    del machine["__EGL_VENDOR_LIBRARY_FILENAMES"]
    text, path = re.search(r"write (\{.*}) to (\S+)", doctor(LD_LIBRARY_PATH=tmp_path).stdout).groups()
    assert Path(path).parent.is_dir() and json.loads(text)["ICD"]["library_path"] == "libEGL_nvidia.so.0"
    (tmp_path / "vendor.json").write_text(text.replace("nvidia", "mesa"))
    assert "llvmpipe" in doctor(__EGL_VENDOR_LIBRARY_FILENAMES=tmp_path / "vendor.json").stdout
