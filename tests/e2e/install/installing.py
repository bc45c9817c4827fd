"""Runs commands beside an installed Kiln, with nothing in their environment that leads to the checkout."""
import numpy as np
from checkout import output_of
from PIL import Image

PYTHON = "/usr/bin/python3"
RED_SQUARE = """ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
-1 -1 0 255 0 0
1 -1 0 255 0 0
1 1 0 255 0 0
-1 1 0 255 0 0
4 0 1 2 3
"""


def sources(folder):
    return {str(path.relative_to(folder.parent)) for path in folder.rglob("*")
            if path.is_file() and "__pycache__" not in path.parts}


class Tree:
    def __init__(self, prefix, folder):
        self.prefix, self.folder = prefix, folder
        self.kiln, self.kilnd = prefix / "bin/kiln", prefix / "bin/kilnd"
        self.example = prefix / "share/doc/kiln/client/examples/draw_model.c"
        self.with_path = {"PATH": f"{prefix}/bin:/usr/bin:/bin"}
        (folder / "square.ply").write_text(RED_SQUARE)

    def run(self, *command, **variables):
        bare = {"PATH": "/usr/bin:/bin", "XDG_RUNTIME_DIR": str(self.folder)}
        return output_of(*command, cwd=self.folder, env=bare | variables)

    def expect_square(self, name):
        pixels = np.asarray(Image.open(self.folder / name).convert("RGB"), int)
        middle, corner = pixels[pixels.shape[0] // 2, pixels.shape[1] // 2], pixels[0, 0]
        assert middle[0] > max(middle[1:]) + 50 and np.ptp(corner) < 20
