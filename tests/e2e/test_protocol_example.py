import re
import subprocess
import sys
from pathlib import Path

from PIL import Image


def test_the_protocols_example_draws_its_triangle(daemon, tmp_path):
    page = Path(__file__).resolve().parents[2] / "docs" / "protocol.md"
    script = re.search("```python\n(.*?)```", page.read_text(), re.S)[1]
    subprocess.run([sys.executable, "-c", script, daemon.endpoint, tmp_path / "out.ppm"],
                   check=True, timeout=60)
    picture = Image.open(tmp_path / "out.ppm")
    red, green, blue = picture.getpixel((128, 128))
    assert red > 230 and 100 < green < 170 and blue < 60
    assert picture.getpixel((30, 30)) == (0, 0, 0)
