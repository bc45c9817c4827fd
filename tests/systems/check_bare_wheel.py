"""The wheel, where there is nothing but Python, numpy and Mesa."""
import os

from checkout import ROOT, output_of
from roots import NOBODY

USE = """
test "$(id -u)" != 0 && test ! -e /etc/fonts && test ! -e /usr/share/fonts
python3 -m venv --system-site-packages env
. env/bin/activate
pip install --quiet --no-index dist/*.whl
python support/wheel_user.py
"""


def test_a_user_who_is_not_root_installs_it_renders_and_runs_a_suite(bare_debian, tmp_path):
    dist = tmp_path / "dist"
    output_of(ROOT / "packaging/wheel/make", dist, timeout=None,
              env=os.environ | {f"CMAKE_{language}_COMPILER_LAUNCHER": "ccache" for language in ("C", "CXX")})
    bare_debian.run(USE, read={"/tmp/dist": dist, "/tmp/support": ROOT / "tests/support"}, user=NOBODY)
