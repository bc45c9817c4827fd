"""`kiln compare`: NVIDIA's values, the gate, and every kind of image."""
import json

import numpy as np
import pytest
from cli_programs import picture, save_pfm
from PIL import Image


def flat(color, size=64):
    return np.full((size, size, len(color)), color, np.uint8)


def marked(image, where, color):
    image = image.copy()
    image[where] = color
    return image


BLACK, WHITE, GREY = flat((0, 0, 0)), flat((255, 255, 255)), flat((128, 128, 128))
SPOT = marked(BLACK, np.s_[30:33, 30:33], 255)


@pytest.fixture
def compare(early):
    def run(a, b, code, flags="", suffix="png"):
        for name, pixels in (("a", a), ("b", b)):
            if suffix == "png":
                Image.fromarray(pixels).save(f"{name}.png")
            else:
                (np.save if suffix == "npy" else save_pfm)(f"{name}.{suffix}", pixels)
        return json.loads(early(f"compare a.{suffix} b.{suffix} --json {flags}", code).stdout)
    return run


@pytest.mark.parametrize("a, b, mean, code", [
    (BLACK, WHITE, 0.967388, 1),
    (GREY, GREY + 1, 0.029868, 0),
    (flat((255, 0, 0)), flat((0, 255, 0)), 0.986665, 1),
    (BLACK, marked(BLACK, np.s_[32, 32], 255), 0.003493, 1),
    (marked(BLACK, np.s_[:, 32:], 255), marked(BLACK, np.s_[:, 33:], 255), 0.051732, 1),
])
def test_flip_gives_nvidias_values(compare, a, b, mean, code):
    assert compare(a, b, code)["flip_mean"] == pytest.approx(mean, abs=2e-5)


@pytest.mark.parametrize("x, y", [(32, 32), (63, 64), (70, 127), (129, 60)])
def test_an_error_is_the_same_wherever_it_lies(compare, x, y):
    black = np.zeros((150, 141, 3), np.uint8)
    found = compare(black, marked(black, np.s_[y, x], 255), 1)
    assert found["flip_mean"] * 150 * 141 / 64**2 == pytest.approx(0.003493, abs=2e-5)
    assert found["flip_max"] == pytest.approx(0.864906, abs=2e-5)


def test_identical_images_have_no_error(compare):
    found = compare(SPOT, SPOT, 0, "--mean 0 --bad-pixels 0 --shifted 0")
    assert (found["flip_mean"], found["flip_max"], found["bad_pixels"], found["psnr"]) == (0, 0, 0, 200)


def test_rounding_passes_and_psnr_follows_its_formula(compare):
    random = np.random.default_rng(1)
    a = random.integers(1, 255, (70, 90, 3), np.uint8)
    b = (a + random.integers(-1, 2, a.shape)).astype(np.uint8)
    psnr = 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))
    assert compare(a, b, 0)["psnr"] == pytest.approx(psnr, abs=1e-4)


def test_each_limit_catches_what_the_others_miss(compare):
    spot = compare(BLACK, SPOT, 1)
    assert spot["flip_mean"] < 0.029868 and "strongly wrong" in spot["reason"]
    compare(BLACK, SPOT, 0, f"--bad-pixels {spot['bad_pixels']}")
    compare(BLACK, SPOT, 1, f"--bad-pixels {spot['bad_pixels'] - 1}")
    brighter = marked(GREY, np.s_[20:36, 20:36], 133)
    assert "shifted" in compare(GREY, brighter, 1)["reason"]
    compare(GREY, brighter, 0, "--shifted 0.1")
    assert "mean" in compare(GREY, GREY + 1, 1, "--mean 0.02")["reason"]


def test_alpha_counts_but_the_colour_under_none_does_not(compare):
    for color in (0, 255):
        solid = flat((color, color, color, 255))
        compare(solid, marked(solid, np.s_[30:33, 30:33, 3], 0), 1)
    assert compare(flat((255, 0, 0, 0)), flat((0, 0, 255, 0)), 0)["flip_max"] == 0


def test_a_mask_hides_what_is_under_it_and_no_more(compare, early):
    Image.fromarray(SPOT).save("mask.png")
    found = compare(BLACK, SPOT, 0, "--mask mask.png")
    assert (found["flip_max"], found["pixels"]) == (0, 64 * 64 - 9)
    compare(BLACK, marked(SPOT, np.s_[30:33, 33], 255), 1, "--mask mask.png")
    Image.fromarray(WHITE).save("mask.png")
    early.refuses("compare a.png b.png --mask mask.png", "mask.png", "hides every pixel")
    Image.fromarray(SPOT[:40]).save("mask.png")
    early.refuses("compare a.png b.png --mask mask.png", "mask.png", "64x40")


def test_the_heat_map_is_bright_where_they_differ(compare):
    compare(BLACK, SPOT, 1, "-o heat.png")
    heat = picture("heat.png")[..., :3]
    assert heat[31, 31].min() > 150 and heat[:16].max() == 0


def test_hdr_is_judged_in_its_highlights_and_its_shadows(compare):
    light = np.ones((64, 64, 3), np.float32) * (0.01, 0.012, 0.008)
    light[:12] *= 1e4
    compare(light, light * 1.001, 0, suffix="pfm")
    for region in (np.s_[2:8, 20:26], np.s_[40:46, 20:26]):
        compare(light, marked(light, region, light[region] * 2), 1, suffix="pfm")
    for broken in (np.nan, np.inf):
        wrong = marked(light, np.s_[40:43, 20:23], broken)
        assert compare(light, wrong, 1, suffix="pfm")["flip_max"] == 1
        compare(wrong, wrong * 1.001, 0, suffix="pfm")


@pytest.mark.parametrize("metres", [0.01, 500])
def test_depth_is_judged_by_relative_distance(compare, metres):
    depth = np.full((64, 64), metres, np.float32)
    compare(depth, depth * 1.0005, 0, suffix="npy")
    for factor in (0, 1.02):
        moved = marked(depth, np.s_[5:8, 5:8], metres * factor)
        assert compare(depth, moved, 1, suffix="npy")["bad_pixels"] == 9
    compare(depth, moved, 0, "--color", suffix="npy")


@pytest.mark.parametrize("suffix, kind", [("png", np.uint16), ("npy", np.uint32), ("npy", np.float32)])
def test_ids_must_be_equal(compare, suffix, kind):
    ids = np.ones((16, 16), kind)
    assert compare(ids * 1000, marked(ids * 1000, np.s_[2, 3], 1001), 1, suffix=suffix)["bad_pixels"] == 1
    compare(ids, marked(ids, np.s_[:2, :3], 2), 0, "--bad-pixels 6", suffix=suffix)


def test_another_size_differs_and_bad_input_is_named(compare, early):
    smaller = compare(BLACK, flat((0, 0, 0), 32), 1)
    assert "64x64 and is now 32x32" in smaller["reason"]
    assert smaller["bad_pixels"] == smaller["pixels"] == 1024
    save_pfm("light.pfm", BLACK)
    early.refuses("compare a.png light.pfm", "light.pfm", "floats")
    early.refuses("compare a.png gone.png", "gone.png")
    early.refuses("compare a.png", "two images")
    early.refuses("compare a.png b.png -o ./a.png", "overwrite")
