"""Pictures of what the model builder mends: faces that are there twice, and a survey's coordinates."""
from pathlib import Path

import numpy as np
import pytest

CUBE = np.array([[x, y, z] for x in (-0.7, 0.7) for y in (-0.7, 0.7) for z in (-0.7, 0.7)])
QUADS = np.array([(2, 6, 8, 4), (5, 1, 3, 7), (6, 5, 7, 8), (1, 2, 4, 3), (4, 8, 7, 3), (1, 5, 6, 2)])


def lines(keyword, rows):
    return "".join(f"{keyword} {' '.join(map(str, row))}\n" for row in rows)


@pytest.mark.parametrize("camera, hidden", [("3,2,4", 2), ("0.1,0.2,0.3", 0)])
def test_a_cube_that_is_red_outside_and_blue_inside_shows_one_colour(kiln, camera, hidden):
    Path("a.mtl").write_text("newmtl out\nKd 0\nKe 1 0 0\nnewmtl in\nKd 0\nKe 0 0 1\n")
    Path("a.obj").write_text("mtllib a.mtl\n" + lines("v", CUBE) + "usemtl out\n" + lines("f", QUADS)
                             + "usemtl in\n" + lines("f", QUADS[:, ::-1]))
    kiln(f"render a.obj --size 64x64 --camera {camera} --look-at 0,0,0 -o out.npy")
    pixels = np.load("out.npy").astype(float)
    assert (pixels[..., 2 - hidden] > 2 * pixels[..., hidden]).sum() > 500
    assert not (pixels[..., hidden] > 2 * pixels[..., 2 - hidden]).any()


def test_a_model_at_survey_coordinates_has_the_depths_of_one_at_the_origin(kiln):
    def depths(place):
        Path("a.obj").write_text(lines("v", CUBE + place) + lines("f", QUADS))
        eye, target = (",".join(map(str, np.add(place, step))) for step in ([3, 2, 4], 0))
        kiln(f"render a.obj --size 64x64 --camera {eye} --look-at {target} --depth out.npy")
        return np.load("out.npy")

    near = depths([0, 0, 0])
    assert len(np.unique(near)) > 100
    np.testing.assert_allclose(depths([512345, 5412345, 310]), near, atol=1e-4)
