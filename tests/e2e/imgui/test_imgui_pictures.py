"""Kiln draws what Dear ImGui asks for, as ImGui's own back ends do: with sRGB values mixed as they are."""
import subprocess

import numpy as np
import pytest

from kilnd import running_daemon


def read_rgba(path):
    return np.fromfile(path, np.uint8, offset=8).reshape(*np.fromfile(path, np.uint32, 2), 4)


@pytest.fixture(scope="module")
def daemon(build):
    with running_daemon(build) as running:
        yield running


@pytest.fixture
def draw(build, daemon, tmp_path):
    def run(scene, scale=1):
        printed = subprocess.check_output([build / "tests/bin/imgui-picture", scene, str(scale)], text=True,
                                          cwd=tmp_path, env={"KILN_ENDPOINT": daemon.endpoint})
        triangles = np.array(printed.split(), float).reshape(-1, 19)
        return read_rgba(tmp_path / "picture.rgba")[..., :3], triangles, read_rgba(tmp_path / "fonts.rgba")
    return run


def bilinear(image, uv):
    at = uv * image.shape[::-1] - 0.5
    (x, y), (right, down) = np.floor(at).astype(int).T, (at % 1).T
    return sum(image[np.clip(y + j, 0, len(image) - 1), np.clip(x + i, 0, image.shape[1] - 1)] * across * tall
               for i, across in enumerate((1 - right, right)) for j, tall in enumerate((1 - down, down)))


def rasterise(triangles, fonts, scale, nudge):
    """`nudge` decides who gets a pixel whose centre is on an edge."""
    picture = np.zeros((280 * scale, 320 * scale, 3))
    for clip, corners in zip(triangles[:, :4] * scale, triangles[:, 4:].reshape(-1, 3, 5)):
        places = corners[:, :2] * scale
        low = np.maximum(np.floor(places.min(0)), np.floor(clip[:2])).astype(int)
        high = np.minimum(np.ceil(places.max(0)), np.floor(clip[2:])).astype(int)
        basis = np.c_[places, np.ones(3)]
        if (high <= low).any() or abs(np.linalg.det(basis)) < 1e-9:
            continue
        x, y = np.mgrid[low[0]:high[0], low[1]:high[1]].reshape(2, -1)
        weights = np.c_[x + 0.5 + nudge[0], y + 0.5 + nudge[1], np.ones(len(x))] @ np.linalg.inv(basis)
        inside = (weights > 0).all(1)
        x, y, weights = x[inside], y[inside], weights[inside]
        color = weights @ corners[:, 4].astype("<u4").view(np.uint8).reshape(3, 4)
        alpha = (color[:, 3] / 255 * bilinear(fonts[..., 3] / 255, weights @ corners[:, 2:4]))[:, None]
        picture[y, x] = color[:, :3] * alpha + picture[y, x] * (1 - alpha)
    return picture


@pytest.mark.parametrize("scale", [1, 2])
def test_the_colour_picker_is_its_triangles_mixed_in_srgb(draw, scale):
    picture, triangles, fonts = draw("picker", scale)
    error = np.min([abs(picture - rasterise(triangles, fonts, scale, (1e-5, nudge))).max(-1)
                    for nudge in (1e-7, -1e-7)], axis=0)
    assert len(triangles) > 300 and error.max() < 2  # each of up to four layers rounds by half a step
    assert (picture == (200, 90, 30)).all(-1).sum() > 500 * scale**2  # the chosen colour


def test_fonts_get_more_pixels_and_keep_their_size_on_a_dense_display(draw):
    (plain, _, plain_fonts), (dense, _, dense_fonts) = draw("picker"), draw("picker", 2)
    assert dense_fonts[..., 3].sum() > 1.5 * plain_fonts[..., 3].sum()
    titles = [np.argwhere(picture[12 * scale:28 * scale, 30 * scale:100 * scale, 0] > 200) / scale
              for picture, scale in ((plain, 1), (dense, 2))]
    for end in np.min, np.max:
        assert end(titles[1], axis=0) == pytest.approx(end(titles[0], axis=0), abs=1)


def test_every_colour_comes_back_exactly_from_a_list_too_long_for_16_bits(draw):
    picture, _, _ = draw("swatches")
    y, x = np.mgrid[:256, :256]
    assert np.array_equal(picture[:256, :256], np.dstack([x, y, 255 - x]))
    assert not picture[256:].any()


def test_images_keep_their_edges_or_tile_and_a_callback_can_draw_between_them(draw):
    picture, _, _ = draw("images")
    texels = [[200, 90, 30], [10, 20, 250]]
    assert picture[5, [0, 39]].tolist() == texels
    assert picture[25, :8].tolist() == texels * 4
    assert picture[110, 10].tolist() == [0, 255, 0]
