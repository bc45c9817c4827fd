"""Kiln as its users get it: cloned, built, installed and packed, and then the clone is deleted."""
import os
import shutil
from pathlib import Path

import pytest
from checkout import ROOT, output_of
from installing import Tree

# With ccache, and the flags of the build under test, nothing is compiled twice.
BUILD_FLAGS = ["-DKILN_WERROR=ON", "-DCMAKE_C_COMPILER_LAUNCHER=ccache",
               "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]


def clone(folder):
    """Of the working tree as it would be committed."""
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0",
           "-c", "commit.gpgsign=false", "-c", "core.compression=0", f"--git-dir={folder}/origin.git",
           f"--work-tree={ROOT}"]
    for words in (["init", "-q"], ["add", "--all"], ["commit", "-q", "--no-verify", "-m", "Kiln"]):
        output_of(*git, *words, cwd=ROOT)
    output_of("git", "clone", "-q", f"file://{folder}/origin.git", folder / "clone")
    return folder / "clone"


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A folder with prefix/, dist/, deb/, which is the .deb unpacked, and from-git/, where pip installed."""
    folder = tmp_path_factory.mktemp("made")
    source = clone(folder)
    variables = os.environ | {"CCACHE_BASEDIR": str(folder), "TMPDIR": str(folder),
                              "CMAKE_ARGS": " ".join(BUILD_FLAGS)}
    output_of("cmake", "-S", source, "-B", source / "build", "-GNinja", *BUILD_FLAGS, env=variables)
    output_of(source / "run", "package", env=variables, timeout=None)
    output_of(source / "build-wheel/tools/bin/pip", "install", "--no-build-isolation", "--no-deps",
              "--config-settings=build-dir=build", "--target", folder / "from-git", f"git+file://{source}",
              env=variables, timeout=None)
    output_of("cmake", "--install", source / "build", "--prefix", folder / "first place")
    (folder / "first place").rename(folder / "prefix")
    (source / "build/dist").rename(folder / "dist")
    shutil.rmtree(source)
    output_of("dpkg-deb", "--extract", *(folder / "dist").glob("*.deb"), folder / "deb")
    return folder


@pytest.fixture(params=["prefix", "deb/usr"])
def tree(made, request, tmp_path):
    return Tree(made / request.param, tmp_path)


@pytest.fixture
def packed(made, tmp_path):
    return Tree(made / "deb/usr", tmp_path)


@pytest.fixture
def dist(made):
    def find(pattern) -> Path:
        path, = (made / "dist").glob(pattern)
        return path
    return find
