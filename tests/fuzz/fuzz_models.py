"""Each model reader under libFuzzer, from seeds that the tests' builders make: see fuzzing.py."""
import pytest
import quake3_maps
import quake_files as quake
import quake_maps
import skeletal_files as skeletal
import test_3mf as threemf
import test_damage as damage
import test_obj_and_stl as plain
import test_other_formats as other
import test_ply_kinds as scans
import test_shared_geometry as shared
from collada_files import rich_collada
from fbx_files import LEGACY, rich_fbx
from fuzzing import fuzz
from mesh_files import binary_stl, ply, ply_vertices, polygons
from model_io import Loader, png

RUNS = 500
SCRIPT = """glow // a comment
{ cull none
  { animMap 5 a.png "a.png"
    blendFunc GL_ONE GL_ONE
    rgbGen const ( 1 0.5 0 ) } }
models/a { { map $lightmap } { clampMap a.png /* more */
    alphaFunc GE128
    tcMod scale 2 2 } }
"""
HERO = skeletal.Character(parents=(-1, 0, 0), influences=2, vertices=6, frames=2)
DART = [(0, 0, 0), (4, 0, 0), (1, 1, 0), (0, 4, 0), (0, 2, 0)] + shared.SURVEY, [range(5), range(4, -1, -1)]
SHAPES = {"obj": [polygons("a.obj", *DART)], "stl": [polygons("a.stl", *DART), shared.TWO_FACED["a.stl"]],
          "ply": [polygons("binary.ply", *DART), shared.TWO_FACED["a.ply"],
                  ply("ascii", ply_vertices(shared.CUBE), scans.STRIPS)]}
# What every target finds beside it.
GAME = {
    "a.png": png([[1, 2]]), "gfx/palette.lmp": quake.PALETTE.tobytes(), "scripts/a.shader": SCRIPT,
    "paint.mtl": damage.MTL,
    "painted.obj": other.OBJ, "painted.md3": quake.rich_md3(), "lower.md3": quake.rising(36),
    "c.bsp": quake3_maps.rich_map().bytes(), "scripts/b.shader": quake3_maps.RICH_SCRIPT,
    "b.bsp": quake_maps.bsp(), "hero/a.iqm": skeletal.iqm(HERO), "hero/a.md5mesh": skeletal.md5mesh(HERO),
}

# A target: the file that is fuzzed, the model that is then read (None for that same file), and its seeds.
TARGETS = {
    "gltf": ("a.gltf", None, lambda load: [damage.rich_gltf(load).gltf()]),
    "glb": ("a.glb", None, lambda load: [damage.rich_gltf(load).glb()]),
    "ply": ("a.ply", None, lambda _: [*SHAPES["ply"], ply("ascii", scans.SPLATS), *(
        seed for e in other.ENCODINGS for seed in (damage.SAMPLES[e + ".ply"], scans.textured(e)))]),
    "obj": ("a.obj", None, lambda _: [other.OBJ, plain.RICH_OBJ, "o a\nv 1 2 3\nvn 0 0 1", *SHAPES["obj"]]),
    "stl": ("a.stl", None,
            lambda _: [other.TEXT_STL, binary_stl(plain.MAGICS, [31, 0x8000]), *SHAPES["stl"]]),
    "3mf": ("a.3mf", None, lambda _: [threemf.PAINTED, threemf.ASSEMBLY, shared.TWO_FACED["a.3mf"]]),
    "dae": ("a.dae", None, lambda _: [other.COLLADA, rich_collada()]),
    "fbx": ("a.fbx", None, lambda _: [rich_fbx().text(), rich_fbx().binary(), LEGACY]),
    "mtl": ("paint.mtl", "painted.obj", lambda _: [damage.MTL]),
    "md3": ("a.md3", None, lambda _: [quake.rich_md3(), quake.md3(tags={"tag": [([0] * 3, [1] * 9)]})]),
    "skin": ("painted_default.skin", "painted.md3", lambda _: ['tag_head,\r\nbody,"a.tga"\ncape,nodraw\n']),
    "animation": ("animation.cfg", "lower.md3", lambda _: [quake.animation_cfg(LEGS_RUN=(30, -4, 2, 0))]),
    "shader": ("scripts/a.shader", "painted.md3", lambda _: [SCRIPT]),
    "archive": ("a.pk3", "z/z.md3", lambda _: [
        pack({"z/z.md3": quake.wearing("z/a"), "Z/a.png": GAME["a.png"]})
        for pack in (quake.pk3, quake.pak)]),
    "mdl": ("a.mdl", None, lambda _: [quake.rich_mdl(), quake.mdl(flags=1 << 14)]),
    "bsp": ("a.bsp", None, lambda _: [quake_maps.rich_bsp(kind) for kind in quake_maps.MAGICS]),
    "ibsp": ("a.bsp", None, lambda _: [quake3_maps.rich_map().bytes(pages=b""), GAME["c.bsp"]]),
    "map-shader": ("scripts/b.shader", "c.bsp", lambda _: [quake3_maps.RICH_SCRIPT]),
    "lit": ("b.lit", "b.bsp", lambda _: [quake_maps.lit(range(75))]),
    "iqm": ("a.iqm", None, lambda _: [skeletal.iqm(HERO, {"normals": None, "colors": HERO.uv.astype("f2")}),
                                      skeletal.iqm(HERO, version=1), skeletal.iqm(HERO, mesh=False)]),
    "iqm-moves": ("hero/b.iqm", "hero/a.iqm",
                  lambda _: [skeletal.iqm(HERO, mesh=False, joints=joints) for joints in (False, True)]),
    "md5mesh": ("a.md5mesh", None, lambda _: [skeletal.md5mesh(HERO)]),
    "md5anim": ("hero/a.md5anim", "hero/a.md5mesh", lambda _: [skeletal.md5anim(HERO)]),
    "mdr": ("a.mdr", None, lambda _: [skeletal.mdr(HERO, levels=2, tags=[(1, "tag_head")]),
                                      skeletal.mdr(HERO, compressed=True)]),
    "md4": ("a.md4", None, lambda _: [skeletal.mdr(HERO, "md4"), skeletal.mdr(HERO, "md4-early")]),
}


@pytest.mark.parametrize("target", TARGETS)
def test_any_file_is_read_or_refused_without_harm(build, tmp_path, target):
    name, model, make_seeds = TARGETS[target]
    game = Loader(build, tmp_path / "game")
    for path, content in GAME.items():
        game.save(path, content)
    seeds = make_seeds(game)
    for seed in seeds:
        game.save(name, seed)
        outcome = game(game.folder / (model or name), "-m", "quiet")
        assert outcome.code == "ok", "a seed must get past the reader's checks: " + outcome.message
    fuzz(build, "model", tmp_path, seeds, RUNS, "-malloc_limit_mb=8192", cwd=game.folder,
         KILN_FUZZ_INPUT=name,
         KILN_FUZZ_MODEL=model or name)
