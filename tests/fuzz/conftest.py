import pytest
from kilnd import running_daemon


@pytest.fixture(scope="module")
def daemon(build):
    with running_daemon(build) as started:
        yield started
