"""Maps on the command line: where a picture of one starts, and how a broken one is refused."""
import json
import struct
from pathlib import Path

import numpy as np
import pytest
import quake_files as quake
from cli_programs import picture
from quake_maps import LUMPS, START, Tile, bsp, join, lumps

AWAY = [{**START, "origin": "32 -64 24"}]


def save_game(**options):
    files = {"gfx/palette.lmp": quake.PALETTE.tobytes(), "maps/a.bsp": bsp(entities=AWAY, **options)}
    Path("pak0.pak").write_bytes(quake.pak(files))
    return "pak0.pak/maps/a.bsp"


def test_render_stands_at_the_spawn_point_with_no_light_but_the_maps(kiln):
    assert kiln(f"render {save_game()} -o a.png --size 128x96").stderr == ""
    image = picture("a.png")[..., :3]
    assert np.abs(image[73:92, 64] - quake.PALETTE[40] * (100 / 255 * 264 / 128)).max() <= 1
    assert (image[:70] == 64).all()


def test_a_suite_looks_round_from_the_spawn_point_as_render_does(kiln):
    Path("suite/maps").mkdir(parents=True)
    Path("suite/maps/a.bsp").write_bytes(bsp(entities=AWAY))
    Path("suite/maps/palette.lmp").write_bytes(quake.PALETTE.tobytes())
    kiln("test suite --update")
    front, = Path("suite").rglob("*front*.png")
    height, width, _ = picture(front).shape
    kiln(f"render suite/maps/a.bsp -o a.png --size {width}x{height}")
    assert (picture(front) == picture("a.png")).all()


def test_info_lists_the_spawn_points(early):
    info = json.loads(early(f"info {save_game()} --json").stdout)
    assert info["is_world"] and info["cameras"] == [{"name": "info_player_start", "position": [-64, 46, 32]}]


def test_the_bench_flies_through_the_map_that_it_is_given(kiln, early):
    path = save_game(tiles=[Tile(), Tile(x=-64)])
    done = kiln(f"bench --model {path} --size 32x32 --frames 2 --rounds 1 --json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["scene"], line["step"], line["entities"], line["model"], line["identical"])
            for line in lines] == [
        ("world", step, entities, path, True)
        for step, entities in (("bare", 1), ("peopled", 33), ("hdr", 33))]
    early.refuses("bench world", "needs a map; add --model")


def changed(lump, offset, form, *values):
    parts = lumps()
    parts[lump] = bytearray(parts[lump])
    struct.pack_into("<" + form, parts[lump], offset, *values)
    return join(parts)


def misplaced(lump, offset, size):
    data = bytearray(bsp())
    struct.pack_into("<2i", data, 4 + 8 * LUMPS.index(lump), offset, size)
    return data


BROKEN = {
    "the tree has a cycle: node 1 leads back to node 0": bsp(children=((1, -1), (-2, 0))),
    "the tree has a cycle: node 1 leads back to node 1": bsp(children=((1, -1), (1, -3)), kind="bsp2"),
    "node 1 is a child of nodes 0 and 0": bsp(children=((1, 1), (-2, -3))),
    "leads to node 7, but there are only 2": bsp(children=((7, -1), (-2, -3))),
    "leads to leaf 8, but there are only 3": bsp(children=((1, -9), (-2, -3))),
    "the header": bsp()[:100],
    "left for the models": bsp()[:-1],
    "the offset of the faces is 99999": misplaced("faces", 99999, 20),
    "the count of the clip nodes is -8": misplaced("clip_nodes", 0, -8),
    "the planes take 21 bytes, which is not a multiple of 20": misplaced("planes", 0, 21),
    "there is no world": misplaced("models", 0, 0),
    "vertex 1 is not finite": changed("vertices", 12, "f", np.nan),
    "edge 1 uses vertex 4, but there are only 4": changed("edges", 4, "H", 4),
    "corner 0 uses edge 2147483648": changed("face_edges", 0, "i", -2 ** 31),
    "face 0 uses plane 2": changed("faces", 0, "H", 2),
    "face 0 uses corner 4": changed("faces", 4, "i", 1),
    "face 0 uses texture mapping 1": changed("faces", 10, "H", 1),
    "the light map of face 0, from byte 1, runs past": changed("faces", 16, "i", 1),
    "the limit is 512 along a side": changed("mappings", 0, "f", 1000),
    "texture mapping 0 uses texture 1": changed("mappings", 32, "i", 1),
    "the textures' offsets": changed("textures", 0, "i", 1000),
    'the texels of "floor"': changed("textures", 24, "I", 2),
    "mark 0 uses face 1": changed("marks", 0, "H", 1),
    "what leaf 1 sees, from byte 2, runs past": changed("leaves", 32, "i", 2),
    "leaf 1 uses mark 1": changed("leaves", 50, "H", 2),
    "model 0 uses leaf 3": changed("models", 52, "i", 3),
    "an entity uses model 1": bsp(entities=[{"model": "*1"}]),
    "broken at line 1: a quotation is not closed": join(lumps() | {"entities": b'{ "a" "b }\n'}),
    "broken at line 2: a key has no value": join(lumps() | {"entities": b'{\n"a" }'}),
    "a closing brace is missing": join(lumps() | {"entities": b'{ "a" "b"'}),
    "it is a map for Half-Life": b"\x1e" + bsp()[1:],
    "it does not start as a map": b"BS",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_map_is_refused_with_the_file_and_the_cause(early, cause):
    Path("bad.bsp").write_bytes(BROKEN[cause])
    early.refuses("info bad.bsp", "bad.bsp: ", cause)


def test_render_refuses_it_too(kiln):
    Path("bad.bsp").write_bytes(bsp(children=((0, -1), (-2, -3))))
    kiln.refuses("render bad.bsp -o a.png", "bad.bsp: the tree has a cycle")
