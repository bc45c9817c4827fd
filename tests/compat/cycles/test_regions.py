"""Kiln against Cycles' mean luminance in each region. The means are stored, so this needs no Blender.

After changing a scene, make them again with `python3 tests/compat/cycles/regions.py CORPUS FOLDER --store`.
"""
import json

import pytest

import daylight
import regions


@pytest.fixture(scope="module", params=daylight.NAMES)
def errors(request, build, corpus, tmp_path_factory):
    """For each quality, how far each region is from Cycles', as a fraction of Cycles'."""
    folder, kiln = tmp_path_factory.mktemp(request.param), [build / "bin" / "kiln", "--private"]
    scene = daylight.write(request.param, corpus, folder)
    cycles = json.loads(regions.MEANS.read_text())[scene.name]
    images = {quality: regions.render_kiln(kiln, scene, quality, regions.SIZE, folder)
              for quality in regions.QUALITIES}
    return {quality: abs(regions.region_means(image) / cycles - 1) for quality, image in images.items()}


def test_best_is_within_15_percent_of_cycles_in_every_region(errors, request):
    if "thin-room" in request.node.name:
        request.applymarker(pytest.mark.xfail(strict=True, reason="walls of no thickness leak at the floor"))
    assert errors["best"].max() <= 0.15, errors["best"].round(2)


def test_good_is_nearer_to_cycles_than_fast(errors):
    assert errors["good"].mean() < errors["fast"].mean()
    assert errors["good"].max() < errors["fast"].max()
