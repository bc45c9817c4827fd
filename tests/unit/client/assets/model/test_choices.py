"""An asset lists its scenes and variants, and takes back each name that it lists."""
from model_io import Gltf
from quake_files import md3, mdl, surface


def test_a_gltf_lists_its_scenes_and_variants(load):
    gltf = Gltf().show()
    gltf.json.update(scene=2, scenes=[{"name": "day", "nodes": [0]}, {}, {"name": "day", "nodes": [0]}],
                     extensions={"KHR_materials_variants": {"variants": [{"name": "red"}, {}]}})
    assert load(gltf).choices == {"scenes": ["day", "", "day"], "variants": ["red", ""], "scene": 2}
    assert [load(gltf, "-s", name, "-v1").choices["scene"] for name in ("day", "1", "2")] == [0, 1, 2]


def test_a_file_with_no_choices_lists_none(load):
    for name, content in ("a.glb", Gltf().show()), ("a.md3", md3(surface())):
        assert load(content, name=name).choices == {"scenes": [], "variants": [], "scene": 0}


def test_skins_are_variants(load):
    for name in "a_red", "A_Blue", "a.md3_green", "a.md3_RED", "a_1", "a", "a_", "ab_other":
        load.save(f"{name}.skin", "body,none")
    for name, content, variants in (
            ("a.md3", md3(surface(shaders=["x", "y", "z"])), ["green", "RED", "1", "Blue", "0", "2"]),
            ("a.mdl", mdl(skins=[range(8)] * 2), ["0", "1"])):
        assert load(content, name=name).choices["variants"] == variants
        for variant in variants:
            assert load(content, "-v", variant, name=name).choices["variants"] == variants
