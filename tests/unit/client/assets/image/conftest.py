import pytest
from image_tool import ImageTool


@pytest.fixture(scope="session")
def tool(build):
    return ImageTool(build)


@pytest.fixture
def saved(tmp_path):
    """Puts bytes in a file whose name says nothing about their format."""
    def save(content):
        path = tmp_path / "pícture 1.dat"
        path.write_bytes(content)
        return path
    return save
