"""The protocol's example, which has only pyzmq and the manual to go on."""
import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from kilnd import running_daemon

SCRIPT = Path(__file__).with_name("triangle.py")


def test_it_is_short_and_needs_only_pyzmq():
    source = SCRIPT.read_text()
    imported = {getattr(node, "module", node.names[0].name) for node in ast.walk(ast.parse(source))
                if isinstance(node, (ast.Import, ast.ImportFrom))}
    assert imported - sys.stdlib_module_names == {"zmq"}
    assert len(source.splitlines()) < 80


def test_it_draws_its_triangle(build, tmp_path):
    with running_daemon(build, "--set", "tone.operator=linear", "--set", "bloom.strength=0") as daemon:
        subprocess.run([sys.executable, SCRIPT, daemon.endpoint, tmp_path / "out.ppm"], check=True)
    picture = np.asarray(Image.open(tmp_path / "out.ppm")).astype(int)

    # Where each pixel's centre meets the plane 3 m away, with a field of view of 45 degrees.
    across = (np.arange(256) - 127.5) / 128 * 3 * np.tan(np.radians(22.5))
    x, y = np.meshgrid(across, -across)
    inside = np.minimum(y + 1, 1 - y - 2 * np.abs(x))
    orange = [255, 255 * (1.055 * 0.3 ** (1 / 2.4) - 0.055), 0]
    assert np.abs(picture[inside > 0.002] - orange).max() <= 1
    assert not picture[inside < -0.002].any()
