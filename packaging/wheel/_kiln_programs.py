"""The commands that pip installs. Each replaces itself with the real program.

This is outside the package, whose import takes longer than most commands do.
"""
import os
import signal
import sys


def _execute(name: str) -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "kiln", "bin", name), [name, *sys.argv[1:]])


def kiln() -> None:
    _execute("kiln")


def kilnd() -> None:
    _execute("kilnd")
