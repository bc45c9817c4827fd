"""A posed model draws as a still one does whose vertices were put there by glTF's formulas."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rigs import about, animated, skin, trs
from scenes import BLUE, FLAT, GREEN, RED, SUN, both_paths, paint, plain_target
from shapes import grid, look_at, quad, rotate, scale, sphere, translate
from wire import JOINT, WEIGHT, KilnError, columns, entity, light

CAMERA = dict(camera=look_at((1, 1.5, 4)))
Z = (0, 0, 1)


def assert_alike(client, posed, still, path="auto", more=b""):
    """In depth and normals, but for a few pixels at edges."""
    target = client.target(64, 64, geometry_path=path)
    ours = client.render(target, posed, outputs="depth normals", more=more, **CAMERA)
    theirs = client.render(target, still, outputs="depth normals", **CAMERA)
    wrong = (abs(ours.depth - theirs.depth) > 2e-3) | (abs(ours.normals - theirs.normals).max(2) > 0.02)
    assert np.count_nonzero(theirs.depth) > 60
    assert np.count_nonzero(wrong) <= 3


def placed(client, channels, nodes=({},), clips=(dict(duration_s=2),)):
    """A lopsided thing on the last node, and the same on none."""
    shape = sphere(0.5, 8)
    mesh = client.mesh(**dict(shape, positions=shape["positions"] * (1, 0.6, 0.3) + (0.4, 0, 0)))
    return (animated(client, [dict(mesh=mesh, node=len(nodes))], channels, nodes=nodes, clips=clips),
            client.model(mesh))


def slide(**fields):
    return dict(dict(target=1, times=[0.5, 1.5], values=[[0, 0, 0], [1, 0.5, 0]]), **fields)


def hermite(a, out_a, in_b, b, t, span):
    return (np.multiply(a, 2 * t**3 - 3 * t**2 + 1) + np.multiply(out_a, span * (t**3 - 2 * t**2 + t))
            + np.multiply(b, 3 * t**2 - 2 * t**3) + np.multiply(in_b, span * (t**3 - t**2)))


CUBIC = [[9, 9, 9], [0, 0, 0], [2, 1, 0], [0, -1, 1], [1, 0, 0], [9, 9, 9]]
TURN = dict(property="rotation", target=1, times=[0, 2], values=[about(Z, 0), about(Z, 160)])


@pytest.mark.parametrize("channel, time, expected", [
    (slide(), 0.75, translate(0.25, 0.125, 0)),
    (slide(), 0.1, np.eye(4)),
    (slide(), 2, translate(1, 0.5, 0)),
    (slide(), 2.75, translate(0.25, 0.125, 0)),
    (slide(), -1.25, translate(0.25, 0.125, 0)),
    (slide(interpolation="step"), 1.49, np.eye(4)),
    (slide(interpolation="step"), 1.5, translate(1, 0.5, 0)),
    (slide(interpolation="cubic", times=[0, 2], values=CUBIC), 0.6, translate(*hermite(*CUBIC[1:5], 0.3, 2))),
    (slide(property="scale", values=[[1, 1, 1], [2, 3, 1]]), 1, scale(1.5, 2, 1)),
    (TURN, 0.5, rotate(40, Z)),
    (dict(TURN, values=[about(Z, 0), np.negative(about(Z, 160))]), 0.5, rotate(40, Z)),
    (dict(TURN, property="transform", values=[columns(np.eye(4)), columns(rotate(90, Z))]), 1,
     (np.eye(4) + rotate(90, Z)) / 2),
])
def test_a_channel_puts_its_node_where_the_formula_says(client, channel, time, expected):
    moving, still = placed(client, [channel])
    assert_alike(client, [entity(moving, clip=1, time_s=time)], [entity(still, expected)])


@pytest.mark.parametrize("clip, flags, x", [
    (dict(flags=["once"]), "", 1), ({}, "once", 1), (dict(loop_s=1), "", 0.75), ({}, "", 0)])
def test_past_its_end_a_clip_holds_or_starts_again_from_its_loop(client, clip, flags, x):
    moving, still = placed(client, [slide()], clips=[dict(clip, duration_s=2)])
    assert_alike(client, [entity(moving, clip=1, time_s=2.25, pose_flags=flags)],
                 [entity(still, translate(x, x / 2, 0))])


def test_a_blend_turns_along_the_arc_and_takes_what_a_clip_leaves_alone_from_rest(client):
    rest = dict(translation=(0, -1, 0), scale=(2, 2, 2))
    moving, still = placed(client, [dict(TURN, clip=2), slide()], [rest], [dict(duration_s=2)] * 2)
    assert_alike(client, [entity(moving, clip=1, time_s=2, next_clip=2, next_time_s=2, blend=0.25)],
                 [entity(still, trs((0.75, 0.125, 0), about(Z, 40), (2, 2, 2)))])


@pytest.mark.parametrize("mode, expected", [
    ("local", lambda parent, own, given: parent @ given),
    ("added", lambda parent, own, given: parent @ own @ given),
    ("model", lambda parent, own, given: given)])
def test_a_joint_from_the_client_moves_its_node_and_the_children(client, mode, expected):
    nodes = [dict(rotation=about(Z, 30)), dict(parent=1), dict(parent=2, translation=(0, 0.3, 0))]
    moving, still = placed(client, [slide(target=2)], nodes)
    given = translate(-0.5, 0, 0) @ rotate(50, (1, 1, 0))
    where = expected(rotate(30, Z), translate(0.5, 0.25, 0), given) @ translate(0, 0.3, 0)
    assert_alike(client, [entity(moving, clip=1, time_s=1), entity(still, translate(0, 99, 0))],
                 [entity(still, where)], more=JOINT.pack(JOINT(entity=1, node=2, mode=mode, transform=given)))


def test_riders_follow_the_joints_of_riders(client):
    moving, still = placed(client, [TURN], [dict(translation=(0.5, 0, 0))])
    first, second = translate(-1, 0, 0), scale(0.8)
    tag = [first @ trs((0.5, 0, 0), about(Z, 40))]
    tag.append(tag[0] @ second @ trs((0.5, 0, 0), about(Z, 80)))
    assert_alike(client, [entity(moving, first, clip=1, time_s=0.5),
                          entity(moving, second, clip=1, time_s=1, parent=1, joint=1),
                          entity(still, translate(0, 1, 0), parent=2, joint=1),
                          entity(still, translate(0, -1, 0), parent=1)],
                 [entity(still, m) for m in (*tag, tag[1] @ translate(0, 1, 0), first @ translate(0, -1, 0))])


@both_paths
@pytest.mark.parametrize("influences, joints, morphs, flip", [
    (1, 3, 0, 1), (2, 5, 0, 1), (4, 9, 0, -1), (8, 1500, 0, 1), (3, 4, 3, 1)])
def test_every_influence_and_morph_moves_a_vertex_and_its_normal(client, path, influences, joints, morphs,
                                                                 flip):
    rng = np.random.default_rng(influences)
    shape = sphere(0.8, 10)
    count = len(shape["positions"])
    poses = [dict(translation=rng.uniform(-0.15, 0.15, 3), rotation=about(rng.normal(size=3), 15),
                  scale=rng.uniform(0.8, 1.3, 3) * (flip, 1, 1)) for _ in range(joints)]
    binds = [translate(*rng.uniform(-0.1, 0.1, 3)) for _ in range(joints)]
    bones = rng.integers(joints, size=(count, 8))
    weights = rng.permuted(rng.uniform(0.2, 2, (count, 8)) * (np.arange(8) < influences), axis=1)
    offsets, amounts = rng.uniform(-0.2, 0.2, (2, morphs, count, 3)), rng.uniform(-1, 1, morphs)
    arrays = dict(bones0=bones[:, :4], weights0=weights[:, :4], bones1=bones[:, 4:], weights1=weights[:, 4:])
    if morphs:
        arrays.update(morph_positions=offsets[0], morph_normals=offsets[1])
    part = dict(mesh=client.mesh(**shape, **arrays), first_bone=2, first_morph=int(morphs > 0), node=1)
    model = animated(client, [part], nodes=poses, bones=[(0, np.eye(4)), *enumerate(binds, 1)],
                     morphs=[dict(weight=amount) for amount in amounts])

    matrices = [trs(*pose.values()) @ bind for pose, bind in zip(poses, binds)]
    positions, turns = skin(shape["positions"] + np.tensordot(amounts, offsets[0], 1), matrices, bones,
                            weights)
    normals = np.einsum("vkj,vk->vj", np.linalg.inv(turns),
                        shape["normals"] + np.tensordot(amounts, offsets[1], 1))
    indices = shape["indices"].reshape(-1, 3)[:, ::flip].ravel()
    still = client.model(client.mesh(positions, normals=normals, indices=indices))
    assert_alike(client, [entity(model, scale(1.2))], [entity(still, scale(1.2))], path)


@both_paths
def test_key_frames_blend_in_pairs_and_each_entity_has_its_own(client, path):
    shape = grid(3, 3, 0.4)
    frames = np.random.default_rng(0).uniform(-0.1, 0.1, (5, 16, 3))
    mesh = client.mesh(**shape, morph_positions=frames * 0)
    client.mesh_write(mesh, first_offset=16, morph_positions=frames[1:])
    model = animated(client, [dict(mesh=mesh, first_morph=1)], morphs=[{}] * 5, clips=[dict(duration_s=2)],
                     channels=[dict(property="key_frame", target=1, morph_count=5, times=[0, 1, 2],
                                    values=[4, 1, 3])])
    cases = [(dict(clip=1, time_s=0.25), 0.75 * frames[4] + 0.25 * frames[1]), ({}, 0),
             (dict(clip=1, time_s=2), frames[3] - 2 * frames[2])]
    assert_alike(client, [entity(model, translate(n - 1, 0, 0), **pose) for n, (pose, _) in enumerate(cases)],
                 [entity(client.model(client.mesh(**dict(shape, positions=shape["positions"] + moved))),
                         translate(n - 1, 0, 0)) for n, (_, moved) in enumerate(cases)],
                 path, WEIGHT.pack(WEIGHT(morph=3, weight=-2)))


def far_away(client, how):
    """A square that rests out of view, and that its clip brings to the origin."""
    shape = quad(0.5)
    shape["positions"] += (500, 0, 0)
    if how == "morph":
        return animated(client,
                        [dict(mesh=client.mesh(**shape, morph_positions=[[[250, 0, 0]] * 4]), first_morph=1)],
                        [dict(property="weights", target=1, morph_count=1, times=[0], values=[-2])],
                        morphs=[{}], clips=[{}])
    mesh = client.mesh(**shape, bones0=np.zeros((4, 4)), weights0=np.zeros((4, 4)))
    return animated(client, [dict(mesh=mesh, node=1, first_bone=int(how == "skin"))],
                    [dict(target=1, times=[0], values=[-500, 0, 0])], [(1, np.eye(4))], nodes=[{}],
                    clips=[{}])


@both_paths
@pytest.mark.parametrize("how", ["node", "skin", "morph"])
def test_culling_and_shadows_go_by_the_pose(client, path, how):
    target, model = client.target(48, 48, geometry_path=path), far_away(client, how)
    wall = entity(client.model(client.mesh(**quad(3))), translate(0, 0, -1))
    sun = light(direction=(-1, -1, -2), intensity=3, flags="shadows")
    assert client.render(target, [entity(model)], **CAMERA).timings.visible == 0
    ours, theirs = (client.render(target, [wall, thing], [sun], **CAMERA).color.astype(int)
                    for thing in (entity(model, clip=1), entity(client.model(client.mesh(**quad(0.5))))))
    assert np.count_nonzero(theirs[..., 0] == 0) > 20
    assert np.count_nonzero(abs(ours - theirs).max(2) > 8) <= 3


@pytest.mark.parametrize("size, bias, expected", [(1, 0, RED), (0.5, 0, GREEN), (0.2, 0, BLUE), (1, 1, GREEN),
                                                  (0.5, -1, RED)])
def test_the_level_of_detail_goes_by_size_on_screen_and_the_bias(client, size, bias, expected):
    mesh = client.mesh(**quad())  # 45 pixels from corner to corner
    model = client.model(parts=[dict(mesh=mesh, material=paint(client, color), min_px=least, max_px=most)
                                for color, least, most in [(RED, 40, 0), (GREEN, 12, 40), (BLUE, 0, 12)]])
    result = client.render(plain_target(client, lod_bias=bias), [entity(model, scale(size))], **FLAT)
    assert result.timings.visible == 1
    assert_array_equal(result.color[16, 16], expected)


def test_a_material_flips_through_its_pages_by_the_frames_time(client):
    colors = [RED, GREEN, BLUE]
    pages = [dict(base_color=client.texture(np.uint8([[color]])), duration_s=seconds)
             for color, seconds in zip(colors, (0, 0.3, 0.1))]
    model = client.model(client.mesh(**quad()), client.material(shading="unlit", pages=pages))
    client.destroy(*(page["base_color"] for page in pages))
    target = plain_target(client, 4)
    for time, page in [(None, 0), (0.09, 0), (0.1, 1), (0.39, 1), (0.4, 2), (0.5, 0), (100.15, 1),
                       (-0.05, 2)]:
        assert_allclose(client.render(target, [entity(model)], time=time, **FLAT).color[2, 2], colors[page])


@pytest.mark.parametrize("fields, more, cause", [
    (dict(clip=2), b"", "entity 1: pose.clip is 2, but the model has 1 clips"),
    (dict(clip=1, time_s=np.nan), b"", "finite"),
    (dict(clip=1, blend=2), b"", "blend"),
    (dict(parent=1), b"", "parent is 1"),
    (dict(joint=1), b"", "no parent"),
    ({}, JOINT.pack(JOINT(node=2)), "node is 2, but the model has 1 nodes"),
    ({}, JOINT.pack(JOINT(node=1, entity=2)), "entity is 2"),
    ({}, WEIGHT.pack(WEIGHT(morph=1)), "has 0 morphs")])
def test_a_pose_that_the_model_lacks_is_refused_by_name(client, fields, more, cause):
    with pytest.raises(KilnError, match=cause):
        client.render(client.target(8, 8), [entity(placed(client, [slide()])[0], **fields)], [SUN], more=more)


@pytest.mark.parametrize("change, cause", [
    (dict(nodes=[dict(parent=1)]), r"nodes\[0\].parent is 1"),
    (dict(bones=[(2, np.eye(4))]), r"bones\[0\].node is 2"),
    (dict(clips=[dict(loop_s=1)]), "after the clip's end"),
    (dict(channels=[slide(clip=2)]), r"channels\[0\].clip is 2"),
    (dict(channels=[slide(target=2)]), "target is 2"),
    (dict(channels=[slide(times=[1, 0])]), "times fall"),
    (dict(channels=[slide(values=[1, 2, 3])]), "runs past"),
    (dict(channels=[slide(values=[np.inf] * 6)]), "NaN or infinite"),
    (dict(channels=[slide(property="weights", morph_count=3)]), "has 2 morphs"),
    (dict(channels=[slide(property="key_frame", morph_count=2, values=[0, 2])]), "whole number under 2")])
def test_a_rig_that_contradicts_itself_is_refused_by_name(client, change, cause):
    with pytest.raises(KilnError, match=cause):
        animated(client, [], **dict(nodes=[{}], clips=[{}], morphs=[{}, {}]) | change)


def test_a_mesh_may_not_use_a_bone_past_its_models(client):
    mesh = client.mesh(**quad(), bones0=np.tile([0, 7, 0, 0], (4, 1)), weights0=np.tile([1, 0, 0, 0], (4, 1)))
    model = animated(client, [dict(mesh=mesh, first_bone=1)], bones=[(0, np.eye(4))])
    target = client.target(8, 8)
    assert client.render(target, [entity(model, id=1)], outputs="ids", **FLAT).ids.all()
    client.mesh_write(mesh, weights0=[[1, 1, 0, 0]])
    with pytest.raises(KilnError, match="uses bone 7"):
        client.render(target, [entity(model)])


def test_channels_that_share_their_keys_count_towards_the_limits(client):
    def model(keys):
        return client.change("model", None, [bytes(12 * keys)], keys=0, nodes=[{}],
                             clips=[dict(duration_s=1)],
                             channels=[dict(clip=1, target=1, key_count=keys)] * 3000)

    with pytest.raises(KilnError, match=r"limit: .*channels\[1342\].key_count brings"):
        model(100_000)
    with pytest.raises(KilnError, match="limit: .*9003000 nodes, bones, morphs, channels and parts"):
        client.render(client.target(8, 8), [entity(model(1), clip=1)] * 3000)
