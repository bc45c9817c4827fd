"""Windows on a Wayland desktop. check_debian.py runs these where GLFW would choose Wayland by itself."""
import os
import re
import subprocess

import numpy as np
import pytest
from Xlib import X
from Xlib.display import Display

from kilnd import eventually, running_daemon, socket_folder
from wire import KilnError


@pytest.fixture(scope="module")
def desktop():
    """The environment that Weston, with XWayland, gives its programs."""
    os.makedirs("/tmp/.X11-unix", exist_ok=True)
    with socket_folder() as folder:
        environment = os.environ | dict(XDG_RUNTIME_DIR=str(folder), XDG_SESSION_TYPE="wayland")
        log = folder / "log"
        log.touch()
        command = ["weston", "--backend=headless", "--renderer=pixman", "--xwayland", "--no-config",
                   "--socket=wayland-kiln", f"--log={log}"]
        with subprocess.Popen(command, env=environment) as weston:
            try:
                eventually(lambda: "listening on display" in log.read_text(), True)
                display = re.search(r"listening on display (:\d+)", log.read_text())[1]
                yield environment | dict(WAYLAND_DISPLAY="wayland-kiln", DISPLAY=display)
            finally:
                weston.terminate()


def open_window(client):
    return client.change("target", None, width=64, height=48, flags=["window"], label="Kiln on Weston")


def colors_shown(window):
    """In Kiln's windows at or under this one, as BGR."""
    if window.get_wm_class() != ("kiln", "Kiln") or window.get_attributes().map_state != X.IsViewable:
        return set().union(*map(colors_shown, window.query_tree().children))
    image = window.get_image(0, 0, 64, 48, X.ZPixmap, 0xffffffff)
    return set(map(tuple, np.frombuffer(image.data, np.uint8).reshape(-1, 4)[:, :3].tolist()))


@pytest.mark.parametrize("smp", "01")
def test_a_window_shows_its_frames(build, desktop, smp):
    with running_daemon(build, "--smp", smp, env=desktop) as daemon, daemon.connect() as client:
        target = open_window(client)
        root = Display(desktop["DISPLAY"]).screen().root
        for color in ((1, 0, 0), (0, 1, 1)):
            client.render(target, outputs="timings", background_color=color)
            eventually(lambda: colors_shown(root), {tuple(255 * value for value in color[::-1])})


def test_without_xwayland_a_window_fails_alone(build, desktop):
    environment = {name: value for name, value in desktop.items() if name != "DISPLAY"}
    with running_daemon(build, env=environment) as daemon, daemon.connect() as client:
        with pytest.raises(KilnError, match="XWayland"):
            open_window(client)
        assert client.render(client.target(2, 2), background_color=(1, 0, 0)).color[0, 0, 0] == 255
