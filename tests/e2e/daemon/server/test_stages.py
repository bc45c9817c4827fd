"""Sessions on one stage see, pick and restyle each other's things, and nothing else does."""
import contextlib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kilnd import eventually
from rigs import animated
from scenes import BLACK, BLUE, FLAT, GREEN, RED, SUN, both_paths, paint, plain_target
from shapes import look_at, quad, rotate, sphere, translate
from wire import FLAGS, GROUP, VISIBILITY_MASK, SPRITE, TRIANGLES, KilnError, entity, vertices, view

LEFT, RIGHT = (16, 8), (16, 24)  # pixels, as rows and columns


@pytest.fixture
def join(daemon, request):
    with contextlib.ExitStack() as stack:
        def joined(stage=request.node.name[-60:], **hello):
            client = daemon.connect(stage=stage, **hello)
            stack.callback(lambda: client.link.socket.closed or client.close())
            client.id = client.hello["session"]
            return client
        yield joined
    daemon.check_alive()


class Game:
    """Two red squares of one material, side by side, with ids 1 and 2."""

    def __init__(self, client):
        self.client, self.mesh = client, client.mesh(**quad(0.4))
        self.material = paint(client, RED, label="brick")
        self.model = client.model(self.mesh, self.material, label="tile")
        self.target = plain_target(client)
        self.draw()

    def draw(self, **fields):
        things = [entity(self.model, translate(x, 0, 0), id=n) for n, x in ((1, -0.5), (2, 0.5))]
        return self.client.render(self.target, things, **FLAT | fields).color


def look(client, *things, outputs="color", **fields):
    return client.render(plain_target(client), things, outputs=outputs, **FLAT | fields)


def test_a_view_draws_every_layer_of_its_stage_and_of_no_other(join, client):
    game, editor = Game(join()), join()
    own = entity(editor.model(editor.mesh(**quad(0.2)), paint(editor, GREEN)), translate(0.5, 0, 1))
    seen = look(editor, own).color
    assert_array_equal([seen[LEFT], seen[RIGHT]], [RED, GREEN])
    assert_array_equal(game.draw(), seen)
    for stranger in client, join("another"):
        assert not look(stranger).color[..., :3].any()
        listed = [layer["session"] for layer in stranger.call("stage")["layers"]]
        assert listed in ([], [stranger.hello["session"]])
        with pytest.raises(KilnError, match="not on this stage"):
            stranger.call("override", session=game.client.id, fields=["metallic"])


@pytest.mark.parametrize("flag", ["keep_layer", "compile_only"])
def test_a_frame_can_leave_its_layer_alone(join, flag):
    game, editor = Game(join()), join()
    before = look(editor).color
    thumbnail = look(game.client, more=FLAGS.one(value=flag))
    assert flag == "compile_only" or not thumbnail.color[..., :3].any()
    assert_array_equal(before[LEFT], RED)
    assert_array_equal(look(editor).color, before)


def test_a_layer_keeps_its_triangles_and_masks(join):
    game, editor = join(), join()
    material = paint(game, RED)
    look(game, more=VISIBILITY_MASK.one(value=2) + vertices(**quad()) + TRIANGLES.one(material=material))
    game.destroy(material)
    assert_array_equal([look(editor).color[LEFT], look(editor, show_mask=2).color[LEFT]], [BLACK, RED])


def test_a_hidden_layer_is_seen_by_its_owner_alone(join):
    game, editor = Game(join()), join(flags=["hidden"])
    gizmo = entity(editor.model(editor.mesh(**quad()), paint(editor, GREEN)), translate(0, 0, 1))
    assert_array_equal(look(editor, gizmo).color[LEFT], GREEN)
    assert_array_equal(game.draw()[LEFT], RED)
    assert len(game.client.call("stage")["layers"]) == 1


def test_a_layer_outlasts_its_handles_and_a_bad_frame_and_goes_with_its_session(join):
    game, editor = Game(join()), join()
    game.client.destroy(game.model, game.material, game.mesh)
    with pytest.raises(KilnError):
        game.draw()
    assert_array_equal(look(editor).color[LEFT], RED)
    game.client.close()
    eventually(lambda: tuple(look(editor).color[LEFT]), BLACK)


def test_a_kept_layer_follows_edits_and_survives_those_that_break_it(join):
    game, editor = join(), join()
    mesh, red = game.mesh(**quad(0.4)), paint(game, RED)
    model = animated(game, [dict(mesh=mesh, material=red, node=1)], nodes=[{}], clips=[{}],
                     channels=[dict(target=1, times=[0], values=[0.5, 0, 0])])
    rider = entity(game.model(game.mesh(**quad(0.1)), paint(game, BLUE)), translate(0, 0, 1), parent=1,
                   joint=1)
    look(game, entity(model, clip=1), rider)
    assert_array_equal(look(editor).color[RIGHT], BLUE)
    game.mesh_write(mesh, positions=quad(0.4)["positions"] - (1, 0, 0))
    assert_array_equal(look(editor).color[LEFT], RED)
    game.mesh_resize(mesh, 3, 6)
    assert_array_equal(look(editor).color[LEFT], BLACK)
    game.model(game.mesh(**quad()), red, handle=model)
    assert_array_equal(look(editor).color[[16, 16], [8, 16]], [RED, BLUE])


def test_a_layer_keeps_its_owners_time_lights_and_sprites(join):
    game, editor = join(), join()
    clock = game.change("shader", None, surface="void surface(inout Surface s) { s.emissive.b = kiln_time; }")
    thing = entity(game.model(game.mesh(**quad()), game.material(shader=clock, base_color=(1, 0, 0, 1))))
    spark = SPRITE.pack(SPRITE(position=(0.5, 0, 1), size=(0.5, 0), color=(0, 1, 0, 1)))
    own = game.render(plain_target(game), [thing], [SUN], time=0.25, more=spark, **FLAT).color
    assert own[LEFT][[0, 2]].min() > 100 and own[RIGHT][1] > 200
    assert_array_equal(look(editor, time=0.9).color, own)


def test_the_list_gives_what_an_editor_needs_to_start(join):
    game, editor = Game(join(name="game")), join()
    game.draw(time=3, background_color=(0, 0, 1), fog_density=0.01)
    (layer,) = editor.call("stage")["layers"]
    assert (layer["session"], layer["name"], layer["time_s"]) == (game.client.id, "game", 3)
    assert [(e["id"], e["model"], e["materials"]) for e in layer["entities"]] == [
        (n, "tile", [game.material]) for n in (1, 2)]
    assert_allclose(layer["entities"][1]["bounds"], [(0.1, -0.4, 0), (0.9, 0.4, 0)], atol=1e-6)
    assert [(m["label"], m["base_color"]) for m in layer["materials"]] == [("brick", [1, 0, 0, 1])]
    assert layer["view"]["camera"][14] == 10 and layer["settings"]["tone.operator"] == "linear"
    assert_array_equal(look(editor, flags="stage_surroundings").color,
                       game.draw(background_color=(0, 0, 1), fog_density=0.01))


def test_the_list_has_the_entities_of_groups_after_the_frames_own(join):
    game = Game(join())
    group = game.client.group([entity(game.model, translate(0, n, 0), id=n) for n in (7, 8)])
    game.draw(more=GROUP.pack(GROUP(id=group)))
    (layer,) = join().call("stage")["layers"]
    assert layer["entity_count"] == 4 and [e["id"] for e in layer["entities"]] == [1, 2, 7, 8]
    assert_allclose(layer["entities"][3]["bounds"], [(-0.4, 7.6, 0), (0.4, 8.4, 0)], atol=1e-6)


def test_a_watcher_hears_of_changes_but_not_of_frames_that_show_nothing(join):
    watcher, viewer = join(flags=["watch"]), join()
    look(viewer)
    assert watcher.event("stage")["session"] == viewer.id
    look(viewer)
    game = Game(join())
    assert watcher.event("stage")["session"] == game.client.id
    game.client.close()
    assert watcher.event("stage")["session"] == game.client.id
    viewer.sync()  # events are read only while a reply is awaited
    assert not viewer.events


@both_paths
@pytest.mark.parametrize("lens", [{}, dict(projection="orthographic", height_m=3)])
def test_a_pick_gives_the_owner_the_id_and_the_point_that_the_pixel_shows(join, path, lens):
    game, editor = join(), join()
    ball = game.model(game.mesh(**sphere(1, 24)), material := game.material(roughness=0.25))
    look(game, entity(ball, translate(0.2, 0, 0), id=7, tint=(0.5, 1, 1, 1)))
    target, camera = editor.target(40, 30, geometry_path=path), look_at((1, 2, 4))
    views = [view(target, outputs, camera=camera, pick_at=at, **lens)
             for outputs, at in [("depth normals pick", (24.7, 12.2)), ("pick", (0, 0)), ("pick", (-3, 15))]]
    result = editor.wait(editor.submit_views(views))
    pick = result.pick
    assert (pick.session, pick.id, pick.material, pick.roughness) == (game.id, 7, material, 0.25)
    assert_allclose(pick.base_color, (0.5, 1, 1, 1))
    assert_allclose(pick.depth, result.depth[12, 24], rtol=1e-4)
    assert_allclose(pick.normal, result.normals[12, 24], atol=1e-3)
    assert_allclose(pick.position - (0.2, 0, 0), pick.normal, atol=0.03)
    assert result.views[1].pick.session == result.views[2].pick.session == 0
    heard = game.event("picked")
    assert (heard["session"], heard["id"], heard["material"]) == (editor.id, 7, material)
    assert_allclose(heard["point"], pick.position, atol=1e-5)


def test_a_pick_goes_through_the_holes_of_a_mask(client):
    holes = client.material(alpha_mode="mask",
                            base_color_map=client.texture(np.uint8([[(0,) * 4, (255,) * 4]])))
    mesh = client.mesh(**quad())
    things = entity(client.model(mesh, holes), translate(0, 0, 1), id=1), entity(client.model(mesh), id=2)
    assert [look(client, *things, outputs="pick", pick_at=(x, 16)).pick.id for x in (8, 24)] == [2, 1]


def test_an_override_shows_in_the_owners_picture_and_goes_with_its_author(join):
    game, editor = Game(join()), join()
    game.client.destroy(game.material)  # as a loaded model's materials are
    what = dict(session=game.client.id, material=game.material, fields=["base_color"])
    editor.call("override", **what, base_color=(0, 0, 1, 1))
    editor.call("override", **what, id=2, base_color=(0, 1, 0, 1))
    assert_array_equal(game.draw()[[16, 16], [8, 24]], [BLUE, GREEN])
    heard = [game.client.event("overridden") for _ in range(2)][1]
    assert (heard["session"], heard["id"], heard["base_color"]) == (editor.id, 2, [0, 1, 0, 1])

    editor.call("override", session=game.client.id, material=game.material, id=2)
    assert_array_equal(game.draw()[RIGHT], BLUE)
    editor.close()
    assert ["fields" in game.client.event("overridden") for _ in range(2)] == [False, False]
    assert_array_equal(game.draw()[RIGHT], RED)


def test_overrides_of_one_thing_add_up_and_replace_each_other_without_end(client):
    shader = client.change("shader", None, params=[dict(name="blue"), dict(name="green")],
                           surface="void surface(inout Surface s) { s.emissive += vec3(0, green, blue); }")
    thing = entity(client.model(client.mesh(**quad()), client.material(shader=shader)), rotate(0, (0, 0, 1)))
    client.call("override", fields=["emissive", "param"], emissive=(1, 0, 0), param="green",
                param_value=(1, 0, 0, 0))
    for n in range(1100):
        client.call("override", fields=["param"], param="blue", param_value=(n % 2, 0, 0, 0))
    assert_array_equal(look(client, thing).color[LEFT], (255,) * 4)


@both_paths
def test_a_highlight_outlines_one_entity_for_one_view_even_behind_another(join, path):
    game, editor = Game(join()), join(flags=["hidden"])
    cover = entity(editor.model(editor.mesh(**quad()), paint(editor, BLUE)), translate(0, 0, 1), id=1)
    color = editor.render(plain_target(editor, geometry_path=path), [cover], highlight_session=game.client.id,
                          highlight_id=1, **FLAT).color
    rows, columns = np.nonzero((color != BLUE).any(2))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (8, 23, 0, 15)
    assert_array_equal(color[LEFT], BLUE)
    assert set(map(tuple, game.draw().reshape(-1, 4))) == {RED, BLACK}


def test_a_group_loses_only_what_an_edit_breaks_and_only_until_it_is_mended(join):
    game, editor = Game(join()), join()
    owner = game.client
    other = owner.model(owner.mesh(**quad(0.4)), game.material)
    group = owner.group([entity(game.model, translate(-0.5, 0, 0)), entity(other, translate(0.5, 0, 0))])
    frame = dict(more=GROUP.pack(GROUP(id=group)), **FLAT)
    owner.render(game.target, **frame)
    owner.mesh_resize(game.mesh, 3, 6)
    assert_array_equal(look(editor).color[[16, 16], [8, 24]], [BLACK, RED])
    with pytest.raises(KilnError, match="out of range"):
        owner.render(game.target, **frame)
    owner.mesh_resize(game.mesh, 4, 6)
    owner.mesh_write(game.mesh, **quad(0.4))
    assert_array_equal(look(editor).color[[16, 16], [8, 24]], [RED, RED])


def test_a_layer_too_heavy_to_pose_after_an_edit_comes_back_when_that_is_undone(join):
    game, editor = Game(join()), join()
    owner, parts = game.client, [dict(mesh=game.mesh, material=game.material)]
    still = entity(owner.model(parts=parts), translate(0.5, 0, 0))
    riders = [entity(game.model, translate(-0.5, 0, 0), parent=1)] * 3000
    owner.render(game.target, [entity(owner.model()), *riders, still], **FLAT)
    owner.change("model", game.model, parts=parts, nodes=[{}] * 3000)
    assert_array_equal(look(editor).color[[16, 16], [8, 24]], [BLACK, RED])
    owner.model(parts=parts, handle=game.model)
    assert_array_equal(look(editor).color[[16, 16], [8, 24]], [RED, RED])


def test_an_override_past_the_limit_changes_nothing(client):
    thing = entity(client.model(client.mesh(**quad()), paint(client, RED)), id=1)
    client.call("override", id=1, fields=["base_color", "metallic"], base_color=(0, 0, 1, 1))
    for n in range(1023):
        client.call("override", id=2 + n, fields=["metallic"])
    with pytest.raises(KilnError, match="1024 overrides"):
        client.call("override", id=1, fields=["base_color"], base_color=(0, 1, 0, 1))
    assert_array_equal(look(client, thing).color[LEFT], BLUE)
    client.call("override", id=1, fields=["base_color", "metallic"], base_color=(0, 1, 0, 1))
    assert_array_equal(look(client, thing).color[LEFT], GREEN)


def test_entities_that_an_override_alters_alike_still_share_a_draw(client):
    models = [client.model(client.mesh(**quad(0.4)), paint(client, color)) for color in (RED, GREEN)]
    client.call("override", fields=["metallic"])
    client.call("override", id=1, fields=["base_color"], base_color=(0, 0, 1, 1))
    target = plain_target(client, geometry_path="gpu")
    for first in 0, 1:
        things = [entity(models[(first + n) % 2], translate(0.5 - n % 2, 0, 0)) for n in range(8)]
        result = client.render(target, [entity(models[0], translate(0.5, 0, 1), id=1), *things], **FLAT)
        assert_array_equal(result.color[[16, 16], [8, 24]], [(GREEN, RED)[first], BLUE])
        assert result.timings.draws <= 4
