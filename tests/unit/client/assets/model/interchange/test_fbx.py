"""FBX: its encodings, nodes, meshes, deformers and clips. test_fbx_materials.py has its materials."""
import numpy as np
import pytest
from fbx_files import AUTO, CONSTANT, CORNERS, CUBIC, LEGACY, USER, Fbx, fields, layer, record, rich_fbx
from model_io import close, drawn, front_areas, matrix, png
from rigs import about, trs
from test_motion import at, measured, measures

AXES = dict(zip("XYZ", np.eye(3)))
ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"]


def read(load, f, *options):
    return load(f.binary(), *options, name="model.fbx")


def posed(load, f, time, *options):
    return at(load, f.binary(), time, *options, name="model.fbx")


def moved(by, points=CORNERS):
    return points @ by[:3, :3].T + by[:3, 3]


def drawn_in_floats(upload):
    """The corners, with each node's matrix rounded as a renderer has it."""
    worlds = [np.eye(4, dtype="f4")]
    for node in upload.model["nodes"]:
        own = trs(node.get("translation", 0), node["rotation"], node["scale"])
        worlds.append(worlds[node.get("parent", 0)] @ np.float32(matrix(node["transform"]) @ own))
    return np.vstack([moved(np.float64(worlds[part["node"]]), drawn(upload.made[part["mesh"]]))
                      for part in upload.model["parts"]])


def euler(degrees, order="XYZ"):
    first, second, third = (trs(turn=about(AXES[axis], degrees["XYZ".index(axis)])) for axis in order)
    return third @ second @ first


def test_text_and_both_binary_layouts_give_one_model(load):
    f = rich_fbx()
    typed = b"\xef\xbb\xbf" + f.text().replace(b"\n", b"\r\n").replace(b", ", b",\xc2\xa0")
    first, *others = (load(content, name="a.fbx")
                      for content in (f.text(), typed, f.binary(), f.binary(7500)))
    assert 'the "thing"' in [node["name"] for node in first.model["nodes"]] and first.warnings == []
    for other in others:
        assert repr(other.calls) == repr(first.calls)


@pytest.mark.parametrize("order", ORDERS)
def test_a_transform_follows_the_formula_of_the_sdk(load, order):
    t, r_offset, r_pivot, s_offset, s_pivot, scale, geometric = np.random.default_rng(1).uniform(0.5, 2,
                                                                                                 (7, 3))
    turn, pre, post = (20, 50, -70), (10, 30, 80), (-40, 15, 25)
    f = Fbx()
    f.shown("child", f.shown(
        Lcl_Translation=t, Lcl_Rotation=turn, Lcl_Scaling=scale, RotationOrder=ORDERS.index(order),
        PreRotation=pre, PostRotation=post, RotationOffset=r_offset, RotationPivot=r_pivot,
        ScalingOffset=s_offset, ScalingPivot=s_pivot, GeometricTranslation=geometric, GeometricRotation=pre))
    world = (trs(t + r_offset + r_pivot) @ euler(pre) @ euler(turn, order) @ euler(post).T
             @ trs(s_offset + s_pivot - r_pivot, scale=scale) @ trs(-s_pivot))
    close(read(load, f).corners(), [*moved(world @ trs(geometric) @ euler(pre)), *moved(world)], 1e-4)


def test_an_inactive_rotation_space_has_no_order_and_no_pre_rotation(load):
    f = Fbx()
    f.shown(Lcl_Rotation=(20, 50, 70), RotationOrder=5, PreRotation=(90, 0, 0), RotationActive=0)
    close(read(load, f).corners(), moved(euler((20, 50, 70))))


def stretched_arm(inherit):
    f = Fbx()
    parent = f.model("parent", Lcl_Scaling=(1, 2, 3), Lcl_Rotation=(0, 0, 30))
    f.shown("child", parent, InheritType=inherit, Lcl_Translation=(1, 1, 1),
            Lcl_Rotation=(40, 0, 0), Lcl_Scaling=(2, 1, 1))
    return f, parent


@pytest.mark.parametrize("inherit", range(3), ids=["RrSs", "RSrs", "Rrs"])
def test_scale_is_inherited_in_three_ways_at_rest_in_a_clip_and_in_a_lent_one(load, inherit):
    def expected(scale):
        big, turn, own = trs(scale=scale), euler((40, 0, 0)), trs(scale=(2, 1, 1))
        return moved(euler((0, 0, 30)) @ trs(scale)
                     @ [turn @ big @ own, big @ turn @ own, turn @ own][inherit])
    f, parent = stretched_arm(inherit)
    close(read(load, f).corners(), expected((1, 2, 3)))
    f.curve(f.layer(), parent, "Lcl Scaling", "Y", [2, 6])
    close(posed(load, f, 0.5), measured(expected((1, 4, 3))), 0.01)
    lent = load.save("lent.fbx", f.binary())
    close(posed(load, stretched_arm(inherit)[0], 0.5, "-a", lent), measured(expected((1, 4, 3))), 0.01)


@pytest.mark.parametrize("name", ["casegen_rotation_order", "blender_331_static_blend_shape"])
def test_the_corpus_matches_its_reference_meshes(load, corpus, name):
    upload = load(next(corpus.glob(f"fbx/{name}_*.fbx")))
    lines = (corpus / f"fbx/{name}.obj").read_text().splitlines()
    reference = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
    close(np.multiply(measures(upload), 1 if "blender" in name else 100), measured(reference), 1e-3)


@pytest.mark.parametrize("creator, parent, child, parts", [
    ("", {"Visibility": 0}, {}, 0), ("", {}, {"Visibility": 0}, 1), ("", {"Show": 0}, {}, 1),
    ("", {"Visibility": 0}, {"Visibility Inheritance": 0}, 1),
    ("Blender (stable FBX IO) - 3.4.1", {"Visibility": 0}, {}, 1)])
def test_hidden_nodes_stay_but_show_nothing(load, creator, parent, child, parts):
    f = Fbx(creator)
    f.shown("child", f.shown("parent", **parent), **child)
    upload = read(load, f)
    assert len(upload.placed()) == parts
    assert [node["name"] for node in upload.model["nodes"]] == ["RootNode", "parent", "child"]


def test_hidden_layers_and_coarser_levels_are_left_out(load):
    f = Fbx()
    group = f.model("group", subtype="LodGroup")
    f.shown("fine", group)
    f.shown("coarse", group, Lcl_Translation=(9, 0, 0))
    f.connect(f.shown("guide"), f.add("CollectionExclusive", "", "DisplayLayer", None, props={"Show": 0}))
    close(read(load, f).corners(), CORNERS)


def test_a_clip_can_show_what_is_hidden_at_rest(load):
    f = Fbx()
    f.curve(f.layer(), f.shown(Visibility=0), "Visibility", "Visibility", [0, 1], times=(0, 0.5),
            flags=CONSTANT)
    close([measures(read(load, f)), posed(load, f, 0.4), posed(load, f, 0.6)],
          [[0] * 7, [0] * 7, measured(CORNERS)])


def test_layers_reach_corners_by_every_mapping(load):
    f, square = Fbx(), [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
    normals = np.float64([[0, 0.6, 0.8], [0, 0, 1]])
    f.mesh(f.model(), layer("Normal", "ByPolygon", Normals=normals),
           layer("Color", "ByVertice", Colors=[[1., 0, 0, 1], [0, 0.5, 0, 1]], ColorIndex=[0, 1, 1, 0]),
           points=square, faces=[(0, 1, 2), (0, 2, 3)])
    mesh = read(load, f).mesh
    close(drawn(mesh, "normals"), normals.repeat(3, 0))
    close(drawn(mesh, "colors")[:, 1], np.multiply([0, 1, 1, 0, 1, 0], ((0.5 + 0.055) / 1.055) ** 2.4))


def test_a_concave_face_keeps_its_notch(load):
    f = Fbx()
    f.mesh(f.model(), points=[[2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0], [2, 0, 0]],
           faces=[range(6)])
    close(np.abs(front_areas(read(load, f).corners())).sum(0), [0, 0, 3])


def test_instances_share_a_mesh_unless_their_materials_differ(load):
    f = Fbx()
    models = [f.model(name) for name in "abc"]
    mesh, red = f.mesh(models[0]), f.material(models[0], "red")
    f.connect(red, models[1])
    f.material(models[2], "blue")
    for model in models[1:]:
        f.connect(mesh, model)
    upload = read(load, f)
    assert [upload.made[part["material"]]["label"] for part in upload.model["parts"]] == ["red", "red",
                                                                                          "blue"]
    assert len(upload.all("mesh")) == 2


def test_survey_coordinates_keep_their_millimetres_in_vertices_and_in_nodes(load):
    f, far = Fbx(UnitScaleFactor=1), np.array([50000030, 540000070, 10000.])
    f.mesh(f.model(), points=CORNERS + far)
    f.shown(Lcl_Translation=far + 11)
    close(drawn_in_floats(read(load, f)), np.vstack([CORNERS + far, CORNERS + far + 11]) / 100, 1e-4)


def test_a_skin_is_bound_where_its_clusters_say_and_loose_points_stay(load):
    f = Fbx()
    mesh = f.mesh(f.model(Lcl_Translation=(-5, 0, 0), GeometricScaling=(2, 2, 2)))
    joint = f.model("joint", subtype="LimbNode", Lcl_Translation=(0, 3, 0), Lcl_Rotation=(0, 0, 90))
    f.cluster(f.add("Deformer", "", "Skin", mesh), joint, [1, 2], [1, 1], trs((0, -1, 0)))
    close(measures(read(load, f)), measured([[-5, 0, 0], [1, 7, 0], [-7, 3, 12]]))


@pytest.mark.parametrize("percent, offset",
                         [(0, (0, 0)), (20, (4, 0)), (70, (4, 3)), (100, (0, 6)), (-20, (-4, 0))])
def test_a_blend_shape_passes_through_its_in_between(load, percent, offset):
    def made(saved):
        f = Fbx()
        return f, f.shapes(f.mesh(f.model()), saved, [40, 100], [[8, 0, 0], [0, 6, 0]])
    expected = measured(np.add(CORNERS, [[0, 0, 0], [*offset, 0], [0, 0, 0]]))
    close(measures(read(load, made(percent)[0])), expected)
    f, channel = made(0)
    f.curve(f.layer(), channel, "DeformPercent", "DeformPercent", [-100, 200])
    close(posed(load, f, (percent + 100) / 300), expected, 0.05)


def after(kind):
    return record("Post-Extrapolation", children=fields(Type=ord(kind)))


@pytest.mark.parametrize("options, more, time, expected", [
    (dict(flags=CUBIC | USER, slopes=(8, -4)), [], 0.25, 4 * 0.15625 + 8 * 0.140625 + 4 * 0.046875),
    (dict(flags=CUBIC | AUTO | 0x4000), [], 0.25, 4 * 0.15625),
    (dict(flags=CONSTANT), [], 0.99, 0), (dict(flags=CONSTANT | 0x100), [], 0.01, 4),
    ({}, [], 1.25, 4), ({}, [after("K")], 1.25, 5), ({}, [after("R")], 1.25, 1), ({}, [after("M")], 1.25, 3),
    ({}, [after("A")], 2.25, 9)],
    ids=["hermite", "flat ends", "hold", "jump", "end", "slope", "repeat", "mirror", "accumulate"])
def test_curves_are_followed_between_and_beyond_their_keys(load, options, more, time, expected):
    f = Fbx()
    f.curve(f.layer(f.clip(stop=3)), f.shown(), "Lcl Translation", "X", [0, 4], *more, **options)
    close(posed(load, f, time)[0], expected, 2e-3)


def test_two_keys_can_turn_a_node_round_twice(load):
    f = Fbx()
    f.curve(f.layer(), f.shown(), "Lcl Rotation", "Y", [0, 720])
    close(posed(load, f, 0.3), measured(moved(euler((0, 216, 0)))), 1e-3)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("by_channel", [0, 1])
def test_a_layer_adds_its_share_of_a_rotation(load, order, by_channel):
    f = Fbx()
    thing, clip = f.shown(Lcl_Rotation=(10, 0, 25), RotationOrder=ORDERS.index(order)), f.clip()
    f.curve(f.layer(clip), thing, "Lcl Rotation", "Y", [40, 40])
    f.curve(f.layer(clip, Weight=50, RotationAccumulationMode=by_channel), thing, "Lcl Rotation", "Z",
            [60, 60])
    f.curve(f.layer(clip, Mute=1), thing, "Lcl Rotation", "X", [60, 60])
    turn = euler((10, 40, 55), order) if by_channel else euler((10, 40, 25), order) @ euler((0, 0, 30))
    close(posed(load, f, 0.5), measured(moved(turn)), 1e-4)


def test_a_clip_is_its_stacks_span_and_an_empty_stack_is_none(load):
    f = Fbx()
    f.layer(f.clip("Take 001"))
    f.curve(f.layer(f.clip("walk", 2, 3)), f.shown(), "Lcl Translation", "X", [0, 8], times=(0, 4))
    assert read(load, f).model["clips"] == [{"name": "walk", "duration_s": 1}]
    close(posed(load, f, 0.5)[0], 5)


def test_version_6_has_its_meshes_shapes_textures_and_takes(load):
    load.save("a.png", png([[1, 2]]))
    upload = load(LEGACY, name="a.fbx")
    rest = np.add(CORNERS, [[1, 0, 0], [3, 0, 0], [1, 0, 0]])
    close(measures(upload), measured(rest))
    assert upload.material["base_color_map"]["texture"]["width"] == 2
    for time, height in (0.25, 5), (1.5, 16):
        close(at(load, LEGACY, time, name="a.fbx"), measured(rest + [0, height, 0]), 0.01)


def test_refusals_name_their_cause(load):
    def refuses(content, *words, **more):
        load.refuses(content, *words, name="a.fbx", **more)
    f = rich_fbx()
    load.refuses_cuts(f.binary(), "a.fbx", range(12, len(f.binary()) - 30, 97))
    refuses(f.text()[:-200], "cut off")
    refuses(f.binary(5800), "FBX 5.8", "FBX Converter", code="unsupported")
    refuses(f.binary().replace(b"\0", b" "), "saved as text")
    refuses(f.text().replace(b"a: 0,1,2", b"a: 0,one,2"), "line ", '"one,2')
    refuses("A: {\n" * 100, "nested more than 64", code="limit")
    f.mesh(f.model("torn"), faces=[(0, 1, 7)])
    refuses(f.binary(), '"torn" uses vertex 7')
    f = Fbx()
    f.connect(top := f.model("top"), f.model("below", top))
    refuses(f.binary(), '"top" is in a cycle')
