"""Other systems, as folders that last from one run to the next. Making and entering one takes root."""
import os
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("KILN_SYSTEMS", Path.home() / ".cache/kiln-systems"))
NOBODY = 65534


def cached(name, make):
    """The folder of that name. If no run has finished it yet, `make(folder)` makes it from nothing."""
    folder, finished = CACHE / name, CACHE / f"{name}.finished"
    if not (folder.exists() and finished.exists()):
        CACHE.mkdir(parents=True, exist_ok=True)
        finished.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        finished.touch()
    return folder.resolve()


class Root:
    def __init__(self, folder):
        self.folder = folder

    def run(self, script, read=None, write=None, user=0, **variables):
        """Runs a shell script, with an empty /tmp and none of our environment. `read` and `write` map paths
        inside to the folders of ours that it finds there. No process of its own outlives it."""
        command = ["bwrap", "--bind", self.folder, "/", "--dev", "/dev", "--proc", "/proc",
                   "--ro-bind", "/sys", "/sys", "--perms", "1777", "--tmpfs", "/tmp",
                   "--perms", "1777", "--tmpfs", "/dev/shm", "--unshare-pid", "--unshare-ipc",
                   "--die-with-parent", "--chdir", "/tmp",
                   "--ro-bind", "/etc/resolv.conf", "/etc/resolv.conf"]
        for flag, folders in (("--ro-bind", read), ("--bind", write)):
            for inside, outside in (folders or {}).items():
                command += [flag, outside, inside]
        command += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "bash", "-ec", script]
        environment = dict(PATH="/usr/sbin:/usr/bin", HOME="/tmp" if user else "/root", LANG="C.UTF-8",
                           DEBIAN_FRONTEND="noninteractive", **variables)
        code = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL).returncode
        assert code == 0, f"{script}\nexited with {code} in {self.folder}"

    def install(self, *packages):
        names = " ".join(packages)
        self.run(f"dpkg -s {names} &>/dev/null || "
                 f"{{ apt-get -qq update; apt-get -qq install --no-install-recommends {names} >/dev/null; }}")
