"""Installs the peers: Debian's packages on the system, and conda-forge's under $KILN_PEERS_DIR."""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Peer(NamedTuple):
    title: str
    debian: tuple[str, ...] = ()  # the first of the packages is the peer itself
    conda: tuple[str, ...] = ()


PEERS = {
    "f3d": Peer("F3D", debian=("f3d",)),
    "pyrender": Peer("pyrender", conda=("pyrender=0.1.45", "python=3.12", "pillow")),
    "vtk": Peer("VTK", conda=("vtk-base=9.7.0", "python=3.12", "numpy", "pillow")),
    "open3d": Peer("Open3D (Filament)", debian=("python3-open3d",)),
    "mujoco": Peer("MuJoCo", conda=("mujoco-python=3.12.0", "python=3.12", "pillow")),
    "ioq3": Peer("ioquake3", debian=("ioquake3", "openarena", "gcc", "libc6-dev")),
}
FOR_ALL = ("xvfb", "python3-pil", "libegl1", "libgl1", "libopengl0")


def _prefix(name: str) -> Path:
    return Path(os.environ.get("KILN_PEERS_DIR") or Path.home() / ".cache/kiln-peers", name)


def _ask_dpkg(package: str, field: str) -> str:
    return subprocess.run(["dpkg-query", "-W", "-f", f"${{{field}}}", package], capture_output=True,
                          text=True).stdout


def _from_debian(packages: list[str]) -> None:
    missing = [package for package in packages if _ask_dpkg(package, "db:Status-Status") != "installed"]
    if missing:
        print("installing", *missing, file=sys.stderr)
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        for words in (["update"], ["install", "--no-install-recommends", *missing]):
            subprocess.run([*apt, *words], stdout=sys.stderr, check=True)


def _from_conda(name: str) -> None:
    """The stamp is written last, so that a broken or outdated environment is made again."""
    stamp, wanted = _prefix(name) / ".specs", sorted(PEERS[name].conda)
    if stamp.exists() and sorted(stamp.read_text().split()) == wanted:
        return
    if not shutil.which("micromamba"):
        sys.exit(f"{PEERS[name].title} comes from conda-forge: put micromamba on the PATH, or choose others "
                 "with --program")
    print("installing", *wanted, "in", stamp.parent, file=sys.stderr)
    subprocess.run(["micromamba", "create", "-y", "-q", "-p", stamp.parent, "--override-channels",
                    "-c", "conda-forge", *wanted], stdout=sys.stderr, check=True)
    stamp.write_text(" ".join(wanted))


def install(names: list[str]) -> None:
    _from_debian([*FOR_ALL, *(package for name in names for package in PEERS[name].debian)])
    for name in names:
        if PEERS[name].conda:
            _from_conda(name)


def python(name: str) -> Path:
    return _prefix(name) / "bin/python" if PEERS[name].conda else Path("/usr/bin/python3")


def version(name: str) -> str:
    peer = PEERS[name]
    if peer.debian:
        return _ask_dpkg(peer.debian[0], "source:Upstream-Version").partition("+")[0]
    record = next(_prefix(name).glob(f"conda-meta/{peer.conda[0].partition('=')[0]}-[0-9]*.json"))
    return str(json.loads(record.read_text())["version"])
