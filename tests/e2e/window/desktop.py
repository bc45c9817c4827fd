"""Kiln's own windowed programs, run as a user runs them: with a display, and no daemon."""
import contextlib
import json
import subprocess

import numpy as np

from kilnd import eventually
from wire import Client


class Desktop:
    def __init__(self, build, screen, folder, environment):
        self.build, self.screen, self.folder = build, screen, folder
        self.environment = environment | {"DISPLAY": screen.name}
        self.endpoint = f"ipc://{folder}/kiln/kilnd.sock"
        self.stack = contextlib.ExitStack()

    def start(self, program, *words, **variables):
        """What it says on stderr is in `process.log`."""
        log = self.folder / f"{len(list(self.folder.glob('*.log')))}.log"
        with log.open("w") as errors:
            process = self.stack.enter_context(subprocess.Popen(
                [self.build / program, *map(str, words)], env=self.environment | variables, cwd=self.folder,
                stderr=errors))
        self.stack.callback(process.kill)
        process.log = log
        return process

    def kiln(self, *words, code=0):
        done = subprocess.run([self.build / "bin/kiln", *map(str, words)], env=self.environment,
                              cwd=self.folder,
                              capture_output=True, text=True, timeout=300)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    def connect(self, **hello):
        return Client(self.endpoint, **hello)

    def frames(self, name):
        return sum(session["frames"] for session in self.status()["sessions"] if session["name"] == name)

    def status(self):
        with self.connect() as client:
            return client.status()

    def settings(self, label):
        return json.loads(self.kiln("get", "--json", "--target", label))

    def focus(self, window):
        self.screen.xdotool("windowfocus", "--sync", window.id)

    def point(self, window, x, y, *then):
        self.screen.xdotool("mousemove", "--window", window.id, int(x), int(y), *then)

    def drag(self, window, start, end, button=1):
        self.point(window, *start, "mousedown", button)
        self.point(window, *end, "mouseup", button)

    def where(self, window, channel):
        """The mask of pixels where red (0), green (1) or blue (2) is well above the other two."""
        pixels = self.screen.pixels(window).astype(int)
        return pixels[..., channel] > 1.5 * np.delete(pixels, channel, -1).max(-1) + 20


def until(condition):
    eventually(lambda: bool(condition()), True)
