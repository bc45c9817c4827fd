"""The licences of what the wheel bundles, from the Debian or Ubuntu packages that the files came from."""
import platform
import re
import shutil
import subprocess
from pathlib import Path

COMPILED_IN = ("libdraco.a", "cglm.h")
COMMON_LICENCES = Path("/usr/share/common-licenses")
PREFACE = """\
Kiln itself is under the MIT licence, in LICENSE. The files below are other people's work. Each line gives
a file, the package of {system} that it came from, and that package's source and version.
`apt-get source SOURCE=VERSION` fetches the source.
The libraries' names, symbols and search paths were changed with patchelf, and their code was not.

A package's terms are in bundled/PACKAGE. The licences that those refer to are in common-licenses/.

"""


def dpkg_query(*words: str) -> str:
    return subprocess.check_output(["dpkg-query", *words], text=True)


def origin(name: str) -> list[str]:
    """The package, its source and the source's version."""
    original = re.sub(r"-(kiln|[0-9a-f]{8})(?=\.)", "", name)
    owner = dpkg_query("--search", f"*/{original}").partition(": ")[0]
    return dpkg_query("--show", "--showformat=${Package} ${source:Package} ${source:Version}", owner).split()


def collect(bundled: list[Path], folder: Path) -> None:
    names = sorted(path.name for path in bundled)
    origins = {name: origin(name) for name in (*names, *COMPILED_IN)}
    shutil.copytree(COMMON_LICENCES, folder / COMMON_LICENCES.name)
    (folder / "bundled").mkdir()
    for package, _, _ in origins.values():
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / "bundled" / package)
    lines = (f"{name:<44} {package:<22} {source}={version}\n"
             for name, (package, source, version) in origins.items())
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    (folder / "BUNDLED.txt").write_text(PREFACE.format(system=system) + "".join(lines))
