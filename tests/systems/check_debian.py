"""Debian 13, which has newer libraries, GLFW 3.4 and Blender 4."""
import os
from pathlib import Path

import pytest

from checkout import ROOT


@pytest.fixture(scope="module")
def in_checkout(debian):
    """Runs a script in this checkout, which it cannot change, with a build folder of the root's own."""
    build = debian.folder / "root/build"
    build.mkdir(exist_ok=True)
    corpus = Path(os.environ.get("KILN_CORPUS", ROOT.parent / "shared/corpus"))
    read = {"/kiln": ROOT} | ({"/shared/corpus": corpus} if corpus.is_dir() else {})
    return lambda script: debian.run(f"cd /kiln; {script}", read, {"/kiln/build": build})


def test_it_builds_and_its_tests_pass(in_checkout):
    in_checkout("./run test unit python")


def test_windows_work_under_wayland(debian, in_checkout):
    debian.install("weston", "xwayland")
    in_checkout("python3 -m pytest -q tests/systems/inside_weston.py")
