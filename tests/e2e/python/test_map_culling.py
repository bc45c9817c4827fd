"""Culling by what a map's cells can see changes no pixel.

For every map, from many more places:

    KILN_MAP_VIEWS=100 python3 -m pytest tests/e2e/python/test_map_culling.py -s
"""
import os
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pytest

import kiln

VIEWS = int(os.environ.get("KILN_MAP_VIEWS", 0))
ARENAS = Path("/usr/share/games/openarena/baseoa/pak1-maps.pk3")


def arena_maps():
    names = zipfile.ZipFile(ARENAS).namelist() if VIEWS and ARENAS.exists() else ["maps/oa_dm1.bsp"]
    return [name for name in names if name.endswith(".bsp")]


def compare(client, path):
    """From each spawn point in turn, moved as far as a player's body reaches, and facing any way."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", kiln.LoadWarning)
        asset = kiln.Asset(path)
        world = kiln.Entity(client.load(asset))
    targets = [client.target(160, 120).set({"cull.pvs": pvs, "tone.operator": "linear", "bloom.strength": 0})
               for pvs in (True, False)]
    random, triangles, changed = np.random.default_rng(1), np.zeros(2), {}
    for number in range(VIEWS or 12):
        spawn = asset.cameras[number % len(asset.cameras)]
        eye = spawn.camera[:3, 3] + random.uniform(-6, 6, 3) * ("intermission" not in spawn.name)
        camera = kiln.look_at(eye, eye + random.normal(size=3) * (1, 0.4, 1))
        results = [client.render(world, kiln.View(target, camera, outputs="color", fov_y_deg=90, near_m=1),
                                 time_s=number) for target in targets]
        triangles += [result.timings.triangles for result in results]
        pixels = int((results[0].color != results[1].color).any(-1).sum())
        changed |= {number: pixels} if pixels else {}
    print(f"{Path(path).name}: {triangles[0] / triangles[1]:.0%} of the triangles, pixels changed: {changed}")
    assert not changed
    return triangles[0] / triangles[1]


@pytest.mark.parametrize("name", ["e0m1", "e1m2", "lq1m1", "lqdm2", "lqdm3", "start"] if VIEWS else ["lqdm3"])
def test_quake(client, corpus, name):
    assert compare(client, corpus / "classic" / "quake" / "maps" / f"{name}.bsp") < 0.9 or VIEWS


@pytest.mark.skipif(not ARENAS.exists(), reason="OpenArena is not installed")
@pytest.mark.parametrize("name", arena_maps())
def test_quake_3(client, name):
    assert compare(client, ARENAS / name) < 0.9 or VIEWS
