import pytest
from kilnd import Daemon, socket_folder


@pytest.fixture(scope="module")
def daemon(build):
    with socket_folder() as folder:
        running = Daemon(build / "bin/kilnd", folder / "kilnd.sock")
        yield running
        running.stop()
