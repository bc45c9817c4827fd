"""An EXR's windows, primaries and layers."""
import shutil
import struct
import subprocess

import numpy as np
import pytest
from image_files import exr
from image_peers import pil_bytes
from image_tool import DATA, INVALID, LIMIT, SRGBA8, UNSUPPORTED, Refused, noise
from numpy.testing import assert_allclose, assert_array_equal
from test_image_refusals import assert_refused


def flat(values, **options):
    return exr({name: np.full((2, 3), value) for name, value in values.items()}, **options)


def layers(**levels):
    return flat({f"{name.replace('__', '.')}.{c}": level for name, level in levels.items() for c in "RGB"})


@pytest.mark.parametrize("has_alpha", [False, True])
@pytest.mark.parametrize("display", [(0, 0, 19, 15), (6, 5, 7, 6), (7, 2, 12, 5),
                                     (12, 0, 14, 15), (0, 0, 9, 1)])
def test_the_picture_is_the_display_window(tool, saved, display, has_alpha):
    plane = np.arange(1, 21).reshape(4, 5)
    frame = np.zeros((16, 20, 4))
    frame[..., 3] = not has_alpha
    frame[4:8, 5:10] = np.dstack([plane] * 3 + [plane > 0])
    planes = {"Y": plane, "A": plane > 0} if has_alpha else {"Y": plane}
    left, top, right, bottom = display
    got = tool.read(saved(exr(planes, (5 - 9, 4 - 9), display=np.subtract(display, 9))))
    assert_array_equal(got, frame[top:bottom + 1, left:right + 1])


def test_a_display_window_is_held_to_the_limits(tool, saved):
    assert_refused(tool, saved(flat({"Y": 1}, display=(-2 ** 31, 0, 2 ** 31 - 1, 0))), LIMIT, "too large")


# Each with the published matrix from it to Rec. 709.
@pytest.mark.parametrize("chromaticities, matrix", [
    ((0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767),
     [[2.52169, -1.13413, -0.38756], [-0.27648, 1.37272, -0.09624], [-0.01538, -0.15298, 1.16835]]),
    ((0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329),
     [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]),
    ((1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3),
     [[3.2410, -1.5374, -0.4986], [-0.9692, 1.8760, 0.0416], [0.0556, -0.2040, 1.0570]]),
    ((0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329), np.eye(3)),
    ((0,) * 8, np.eye(3)),
], ids=["ACES AP0", "Rec. 2020", "XYZ", "Rec. 709", "unknown"])
def test_colours_are_converted_and_data_is_not(tool, saved, chromaticities, matrix):
    path = saved(exr(dict(zip("RGB", np.eye(3)[:, None])),
                     extra=[("chromaticities", "chromaticities", struct.pack("<8f", *chromaticities))]))
    assert_allclose(tool.read(path)[0, :, :3].T, matrix, atol=2e-4)
    assert_array_equal(tool.read(path, DATA)[0, :, :3], np.eye(3))


@pytest.mark.parametrize("content", [
    layers(albedo=1, beauty=2), layers(AO=1, FinalImage=2), layers(C=2, Basecolor=1), layers(only=2),
    layers(View__Albedo=1, View__Combined=2, View__Combined_lamp=3),
    layers(Aside__Combined=1, Composite__Combined=2),
    flat({"Z": 1, "diffuse.red": 1, "rgba.red": 2}), flat({"R": 2, "beauty.R": 1}),
    flat({"N.X": 1, "N.Y": 1, "N.Z": 1, "shot.r": 2})], ids=range(9))
def test_the_finished_picture_is_taken(tool, saved, content):
    assert tool.read(saved(content))[0, 0, 0] == 2


def test_no_layer_is_guessed(tool, saved):
    assert_refused(tool, saved(layers(albedo=1, diffuse=2)), UNSUPPORTED, "a layer from albedo, diffuse$")


@pytest.mark.parametrize("layer, expected", [
    ("View.Normal", [4, 5, 6]), ("normal", [4, 5, 6]), ("rgba", [1, 2, 3]),
    ("Z", [7] * 3), ("Mist", [8] * 3)])
def test_a_layer_is_picked_by_name(tool, saved, layer, expected):
    names = ["R", "G", "B", "View.Normal.X", "View.Normal.Y", "View.Normal.Z", "Z", "View.Mist.Z"]
    assert tool.read(saved(flat(dict(zip(names, range(1, 9))))), 0, layer)[0, 0].tolist() == [*expected, 1]


@pytest.mark.parametrize("content, cause", [
    (layers(a__x=1, b__x=2), "use one of a.x, b.x$"), (layers(a=1), "use one of a$"),
    (pil_bytes(noise((1, 1), SRGBA8), "PNG", "RGB"), "only an EXR")], ids=range(3))
def test_a_name_must_give_one_layer(tool, saved, content, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        tool.read(saved(content), 0, "x")
    assert refusal.value.status == INVALID


@pytest.mark.skipif(not shutil.which("exrmultipart"), reason="needs Debian's openexr tools")
def test_parts_are_layers(tool, tmp_path):
    for name, level in (("a", 1), ("b", 2)):
        (tmp_path / f"{name}.exr").write_bytes(flat({"R": level}))
    subprocess.run("exrmultipart -combine -i a.exr:0::albedo b.exr:0::beauty -o both.exr".split(),
                   cwd=tmp_path, check=True, capture_output=True)
    assert [tool.read(tmp_path / "both.exr", 0, *layer)[0, 0, 0] for layer in ([], ["albedo"])] == [2, 1]
