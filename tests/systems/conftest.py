"""`./run test systems` runs the check_*.py files here."""
import shutil

import pytest

from checkout import output_of
from roots import Root, cached

BARE = "python3 python3-numpy python3-pip python3-venv libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri".split()


@pytest.fixture(scope="session")
def bare_debian():
    """Debian 13 with only Python, numpy and Mesa. Leave it so."""
    def make(folder):
        output_of("debootstrap", "--variant=minbase", "--include=" + ",".join(BARE), "trixie", folder,
                  timeout=None)

    return Root(cached("debian13-bare", make))


@pytest.fixture(scope="session")
def debian(bare_debian):
    """A copy to install things in."""
    def make(folder):
        output_of("cp", "-a", bare_debian.folder, folder, timeout=None)
        (folder / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\npath-exclude=/usr/share/doc/*\n")

    return Root(cached("debian13", make))


@pytest.fixture(scope="session")
def current_mesa():
    """The prefix of conda-forge's."""
    def make(folder):
        conda = shutil.which("micromamba") or shutil.which("conda")
        assert conda, "a current Mesa comes from conda-forge: install micromamba or conda"
        output_of(conda, "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", "mesalib",
                  timeout=None)

    return cached("mesa", make)
