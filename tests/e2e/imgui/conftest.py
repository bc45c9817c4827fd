import subprocess

import pytest


@pytest.fixture(scope="session", autouse=True)
def needs_imgui():
    if subprocess.run(["pkg-config", "--exists", "imgui = 1.86"]).returncode:
        pytest.skip("Dear ImGui 1.86 is missing")
