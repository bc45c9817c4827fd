"""What is read from Quake 3's maps, and what is refused. tests/e2e/python/test_quake3_looks.py draws them."""
import struct
from collections import Counter

import numpy as np
import pytest
from model_io import close, drawn, front_areas, png
from quake3_maps import LUMPS, RICH_SCRIPT, Map, rich_map, wall


def read(load, content, script=RICH_SCRIPT):
    load.save("maps/a.png", png([[(9, 9, 9)]]))
    load.save("scripts/a.shader", script)
    return load(content, name="maps/a.bsp")


@pytest.mark.parametrize("version", [46, 47])
def test_a_wall_faces_the_eye_on_our_axes(load, version):
    made = Map(version)
    made.surface("a", wall(64, side=10))
    upload = read(load, made.bytes())
    close(front_areas(upload.corners()).sum(0), [0, 0, -100])
    assert upload.warnings == []


def test_scripts_that_differ_only_in_numbers_share_a_shader_that_has_none_of_their_words(load):
    made = Map()
    for name in "one", "two", "three":
        made.surface(name)
    script = "".join(f"{name} {{ {{ map a\ntcMod scroll {speed} 0\nrgbGen wave {wave} 0 1 0 {speed} }} }}\n"
                     for name, speed,
                     wave in [("one", 0.125, "sin"), ("two", 7, "oops"), ("three", 7, "square")])
    upload = read(load, made.bytes(), script)
    assert (len(upload.all("material")), len(upload.all("shader"))) == (3, 2)
    assert "oops" not in str(upload.all("shader"))


@pytest.mark.parametrize("fields, place", [
    (dict(angle=90), (10, 20, 30)), (dict(angle=90, spawnflags=1, lip=30), (10, 120, 30)),
    (dict(classname="func_plat", targetname="lift", height=25), (10, 20, 5)),
    (dict(classname="func_train", target="stop", gametype="ffa ctf"), (1, 2, 3))])
def test_brush_entities_are_nodes_where_a_deathmatch_starts_them(load, fields, place):
    made = Map()
    made.door("a", wall(0), origin="10 20 30", **fields)
    made.entity(classname="path_corner", targetname="stop", origin="1 2 3")
    for unseen in dict(classname="trigger_hurt"), dict(notfree=1), dict(gametype="ctf"):
        made.door("a", wall(), **unseen)
    upload = read(load, made.bytes())
    assert [node["name"] for node in upload.model["nodes"]] == ["*1"]
    close(upload.corners().mean(0), np.roll(place, -1))


def arch(y, heights):
    """A patch's controls. Each row is an arch over x from 0 to 200, whose middle control is so high."""
    return [[(0, y + 50 * i, 0), (100, y + 50 * i, height), (200, y + 50 * i, 0)]
            for i, height in enumerate(heights)]


def test_a_patch_follows_its_curve_to_within_two_units(load):
    made = Map()
    made.patch("a", arch(0, [200] * 3))
    triangles = read(load, made.bytes()).corners().reshape(-1, 3, 3)
    for points, tolerance in (triangles.reshape(-1, 3), 1e-4), (triangles.mean(1), 2):
        t = points[:, 2] / 200
        close(points[:, 1], 2 * t * (1 - t) * 200, tolerance)


@pytest.mark.parametrize("turn", [lambda c: c, lambda c: c[:, ::-1], lambda c: c.transpose(1, 0, 2)])
def test_a_gentle_patch_meets_a_steep_one_with_no_crack(load, turn):
    made = Map()
    made.patch("a", np.array(arch(0, [900, 400, 10.3])) + 0.37)
    made.patch("a", turn(np.array(arch(100, [10.3] * 3)) + 0.37))
    triangles = np.concatenate([drawn(mesh) for mesh in read(load, made.bytes()).all("mesh")]).reshape(-1, 3,
                                                                                                       3)
    edges = Counter(frozenset((tuple(t[i]), tuple(t[i - 1]))) for t in triangles for i in range(3))
    seam = [uses for edge, uses in edges.items() if all(abs(end[0] - 100.37) < 1e-3 for end in edge)]
    assert len(seam) >= 8 and set(seam) == {2}


def test_what_the_game_lacks_is_named_and_the_rest_is_read(load):
    made = rich_map()
    made.surface("gone/wall", light=5)
    made.own_surfaces = None
    warnings = str(read(load, made.bytes(probes=bytes(16)), "sky { skyParms env/lost }").warnings)
    for words in "gone/wall", "light map 5", "light grid", "fogParms for mist", "env/lost_up":
        assert words in warnings


def spoilt(lump, offset, value):
    """The rich map, with one number changed."""
    data = bytearray(rich_map().bytes())
    start, = struct.unpack_from("<i", data, 8 + 8 * LUMPS.index(lump))
    struct.pack_into("<f" if isinstance(value, float) else "<i", data, start + offset, value)
    return bytes(data)


@pytest.mark.parametrize("lump, offset, value, cause", [
    ("nodes", 40, 0, "cycle"), ("nodes", 4, -99, "leaf 98"), ("nodes", 0, 99, "node 0 has plane 99"),
    ("leaves", 0, 99, "cluster 99"), ("leaves", 36, 99, "leaf 0 has 99 surfaces"),
    ("leaf_surfaces", 0, -1, "surface -1"), ("models", 28, 99, "model 0 has 99 surfaces"),
    ("surfaces", 0, 99, "shader 99"), ("surfaces", 8, 7, "unknown kind"), ("surfaces", 16, -4, "-4 vertices"),
    ("surfaces", 20, 2**31 - 1, "indices from"), ("surfaces", 4 * 104 + 96, 4, "patch of 4 by 3"),
    ("indices", 0, 4, "an index is 4"), ("vertices", 0, float("nan"), "finite"), ("fogs", 64, 1, "brush 1"),
    ("brushes", 4, 7, "7 sides"), ("sides", 0, -2, "plane -2"), ("pvs", 0, 1, "2 clusters"),
    ("pvs", 4, 99, "the visibility"), ("entities", 0, 0x20202020, "entities")])
def test_a_bad_number_is_refused_with_the_cause(load, lump, offset, value, cause):
    assert read(load, rich_map().bytes()).code == "ok"
    load.refuses(spoilt(lump, offset, value), cause, name="maps/a.bsp")


def test_a_lump_of_the_wrong_size_or_a_file_cut_off_is_refused(load):
    load.refuses(rich_map().bytes(vertices=bytes(45)), "the vertices take 45 bytes", name="a.bsp")
    whole = rich_map().bytes()
    paths = [load.save(f"{size}.bsp", whole[:size]) for size in range(8, len(whole) - 4, 997)]
    assert {upload.code for upload in load.many(paths)} == {"file"}
