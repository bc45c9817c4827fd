"""What is sent after a change, and the stage. test_blender.py runs these inside Blender."""
import os
import signal
import time

import bpy
import numpy as np
import pytest
from blender_scenes import (add, change, empty_scene, glowing, image, lamp, material, node, picture,
                            principled, shape, world)

import kiln
from kiln.c import functions
from kiln_blender import final, meshes, publish

PATIENCE_S = 60


@pytest.fixture
def sent(monkeypatch):
    """Gives the calls that have made or changed a resource since it was last asked."""
    calls = []

    def note(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *values: (calls.append(name), function(*values))[1])

    def take():
        taken, calls[:] = sorted(calls), []
        return taken

    for name in [name for name in vars(functions) if name.endswith(("_create", "_update", "_destroy"))]:
        note(functions, name)
    take.note = note
    return take


@pytest.fixture
def editor(monkeypatch):
    """Another client on the stage that the scene is published to."""
    scene = empty_scene()
    with kiln.connect(flags="private recover") as daemon:
        monkeypatch.setenv("KILN_ENDPOINT", daemon.endpoint)
        change(scene.kiln, publish=True, stage="studio", keep_overrides=True)
        publish.tick()
        yield kiln.connect(stage="studio")
        scene.kiln.publish = False
        publish.tick()


def settle():
    bpy.context.view_layer.update()
    assert publish.problem() == ""
    publish._State.publisher.client.sync()


def from_above(editor):
    settle()
    return editor.render(kiln.View(editor.target(16, 16), kiln.look_at((0, 10, 0), up=(0, 0, -1)),
                                   outputs="hdr pick", pick_at=(8, 8)))


def hear(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(publish.tick())


def textured(name="skin"):
    skin = material(name)
    paint = image(np.ones((4, 4, 4)))
    return principled(skin, Emission=node(skin, "TexImage", image=paint)[0]), paint


def test_a_later_render_sends_only_what_differs(sent):
    empty_scene()
    final.forget()
    skin, paint = textured()
    cube = shape("cube", skin)
    for x in range(3, 9):
        add("twin", cube.data.copy(), location=(x, 0, 0))
    assert picture()[24, 24, 0] == 1
    assert [call for call in sent() if call.startswith(("mesh", "model"))] == ["mesh_create", "model_create"]
    cube.location.y = 0.1
    picture()
    assert sent() == []
    paint.pixels = [0, 0, 1, 1] * 16
    assert picture()[24, 24].tolist() == [0, 0, 1, 1]
    assert sent() == ["material_update", "texture_create", "texture_destroy"]


def test_each_edit_reads_and_sends_only_what_it_changed(editor, sent):
    skin, paint = textured()
    cube, ball = shape("cube", skin), shape("ico_sphere", material(), location=(3, 0, 0))
    sun = lamp("SUN", (0, 0, 1))
    world()
    sent.note(meshes, "parts")
    settle()
    sent()
    for edit, expected in [
        (lambda: change(cube, location=(0, 0.5, 0)), []),
        (lambda: change(sun.data, energy=3), []),
        (lambda: (setattr(paint, "pixels", [1, 0, 0, 1] * 16), paint.update_tag()),
         ["material_update", "texture_create", "texture_destroy"]),
        (lambda: world(Strength=2), []),
        (lambda: principled(skin, Emission_Strength=4), ["material_update"]),
        (lambda: change(ball.data.vertices[0], co=(0, 0, -2)),
         ["mesh_create", "mesh_destroy", "model_create", "model_destroy", "parts"]),
        (lambda: bpy.data.objects.remove(ball), ["material_destroy", "mesh_destroy", "model_destroy"]),
    ]:
        before = publish._State.publisher.mirror.state
        edit()
        settle()
        assert sent() == expected and publish._State.publisher.mirror.state != before
    before = publish._State.publisher.mirror.state
    cube.select_set(True)
    settle()
    assert publish._State.publisher.mirror.state == before
    assert from_above(editor).hdr[8, 8, 0] > 4


def test_the_stage_follows_the_frame_and_has_the_camera(editor):
    cube = shape("cube")
    for frame in (1, 3):
        cube.location.z = frame
        cube.keyframe_insert("location", frame=frame)
    for frame in (1, 3):
        bpy.context.scene.frame_set(frame)
        assert from_above(editor).pick.position[1] == pytest.approx(frame + 1, abs=0.01)
    layer, *_ = editor.stage()["layers"]
    assert (layer["name"], layer["entities"][0]["model"]) == ("Blender", "Cube")
    assert layer["view"]["camera"][12:15] == [0, 10, 0]
    assert np.radians(layer["view"]["fov_y_deg"]) == pytest.approx(bpy.context.scene.camera.data.angle)


def test_a_pick_selects_and_an_override_is_kept(editor):
    def strength(thing):
        shader = thing.active_material.node_tree.nodes["Principled BSDF"]
        return shader.inputs["Emission Strength"].default_value

    cube, other = shape("cube", glowing((1, 0, 0))), shape("cube", glowing((0, 0, 1)), location=(3, 0, 0))
    pick = from_above(editor).pick
    hear(lambda: bpy.context.selected_objects == [cube])
    editor.override(pick, emissive=(0, 6, 3))
    hear(lambda: strength(cube) == 6)
    editor.override(pick)
    assert from_above(editor).hdr[8, 8].tolist() == [0, 6, 3, 1]
    assert strength(other) == 1


def test_a_render_outlives_its_daemon():
    empty_scene()
    shape("cube", glowing((1, 0, 0)))
    picture()
    os.kill(final._kept[0].client.status()["pid"], signal.SIGKILL)
    assert picture()[24, 24].tolist() == [1, 0, 0, 1]


def test_the_published_scene_outlives_its_daemon(editor):
    shape("cube", glowing((1, 0, 0)))
    settle()
    first = publish._State.publisher
    os.kill(editor.status()["pid"], signal.SIGKILL)
    with pytest.raises(kiln.DisconnectedError):
        editor.sync()
    with kiln.connect(stage="studio") as next_editor:
        hear(lambda: from_above(next_editor).hdr[8, 8].tolist() == [1, 0, 0, 1])
    assert publish._State.publisher is first
