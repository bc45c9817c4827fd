"""KHR_animation_pointer, KHR_node_visibility and VRM. By the first one's specification, a file at a moment
looks like a still file that has that moment's values written into it."""
import copy
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gltf_pointers import HIDDEN, point, switch
from model_io import Gltf, png
from numpy.testing import assert_allclose, assert_array_equal
from flat_scene import CORNERS, TRIANGLES, UVS, front_view

import kiln

pytestmark = pytest.mark.filterwarnings("error")

PBR, KHR = "pbrMetallicRoughness/", "extensions/KHR_materials_"
LIGHT = "/extensions/KHR_lights_punctual/lights/0/"
TRANSFORM = "/extensions/KHR_texture_transform/"
FACTORS = {  # at rest, and at the end
    "alphaCutoff": (0.1, 1.4), "emissiveFactor": ([0.1, 0.2, 0], [0.5, 0, 1]),
    KHR + "emissive_strength/emissiveStrength": (2, 6),
    "normalTexture/scale": (0.2, 1), "occlusionTexture/strength": (1, 0),
    PBR + "baseColorFactor": ([1, 1, 1, 1], [0, 1, 0.5, 1]),
    PBR + "metallicFactor": (0.2, 1), PBR + "roughnessFactor": (0.4, 1),
    KHR + "anisotropy/anisotropyStrength": (0.5, 1), KHR + "anisotropy/anisotropyRotation": (0, 2),
    KHR + "clearcoat/clearcoatFactor": (0.5, 1), KHR + "clearcoat/clearcoatRoughnessFactor": (0.4, 1),
    KHR + "clearcoat/clearcoatNormalTexture/scale": (0.2, 1),
    KHR + "dispersion/dispersion": (1, 40), KHR + "ior/ior": (1.5, 2.5),
    KHR + "iridescence/iridescenceFactor": (0.5, 1), KHR + "iridescence/iridescenceIor": (1.3, 2),
    KHR + "iridescence/iridescenceThicknessMinimum": (100, 300),
    KHR + "iridescence/iridescenceThicknessMaximum": (400, 800),
    KHR + "sheen/sheenColorFactor": ([0.5] * 3, [1, 0, 0]), KHR + "sheen/sheenRoughnessFactor": (0.5, 1),
    KHR + "specular/specularFactor": (1, 0), KHR + "specular/specularColorFactor": ([1, 1, 1], [4, 0, 0]),
    KHR + "transmission/transmissionFactor": (0.5, 1), KHR + "volume/thicknessFactor": (0.5, 2),
    KHR + "volume/attenuationDistance": (0.5, 3), KHR + "volume/attenuationColor": ([0.5] * 3, [1, 0, 0])}
MAPS = ["normalTexture", "occlusionTexture", "emissiveTexture", PBR + "baseColorTexture",
        PBR + "metallicRoughnessTexture",
        *(f"{KHR}{name}Texture" for name in """anisotropy/anisotropy clearcoat/clearcoat
          clearcoat/clearcoatRoughness clearcoat/clearcoatNormal iridescence/iridescence
          iridescence/iridescenceThickness sheen/sheenColor sheen/sheenRoughness specular/specular
          specular/specularColor transmission/transmission volume/thickness""".split())]
SHAPES = {"offset": ([0.1, 0.2], [0.7, -0.4]), "rotation": (0.3, 2.3), "scale": ([-1, 0.8], [-2, 0.4])}
MOVES = FACTORS | {name + TRANSFORM + part: ends for name in MAPS for part, ends in SHAPES.items()}
TEXELS = png(np.random.default_rng(0).integers(135, 256, (4, 4, 4)))


def write(holder, path, value):
    *steps, last = path.strip("/").split("/")
    for step in steps:
        holder = holder[int(step)] if isinstance(holder, list) else holder.setdefault(step, {})
    holder[int(last) if isinstance(holder, list) else last] = np.asarray(value).tolist()


def square(g, material=None, attributes=None, **node):
    arrays = {"POSITION": CORNERS, "NORMAL": [(0, 0, 1)] * 4, "TEXCOORD_0": UVS, **(attributes or {})}
    mesh = g.mesh(arrays, material, np.ravel(TRIANGLES))
    return g.add("nodes", mesh=mesh, **node)


def unlit(*color, **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1][:4]},
            "extensions": {"KHR_materials_unlit": {}}, **more}


def save(g, name="a.glb"):
    Path(name).write_bytes(g.glb())
    return name


def draw(g, **fields):
    fields = dict(camera=kiln.look_at((0.6, 0.4, 1.2)), fov_y_deg=50) | fields
    return kiln.render(save(g), size=(24, 24), outputs="hdr", **fields).hdr


def assert_plays(g, moves, **fields):
    """`moves` has each pointer's values at the two ends. It is looked at in the middle."""
    still = copy.deepcopy(g)
    for pointer, ends in moves.items():
        write(still.json, pointer, np.mean(ends, axis=0))
    rest = draw(g, **fields)
    point(g, *moves.items())
    expected = draw(still, **fields)
    assert abs(expected - rest).max() > 0.003
    assert_allclose(draw(g, time_s=1, **fields), expected, rtol=0.002, atol=1e-4)
    assert_allclose(draw(g, **fields), rest, rtol=0.002, atol=1e-4)


def layered(**changes):
    """A square with every layer and every map, so that all share one program."""
    g, material = Gltf(), {"alphaMode": "MASK"}
    texture = g.texture(TEXELS)
    for path, (rest, _) in MOVES.items():
        write(material, path, changes.get(path, rest))
    for name in MAPS:
        write(material, name + "/index", texture)
    square(g, material, {"TANGENT": [(1, 0, 0, 1)] * 4})
    return g


SUN = dict(extras=kiln.Light(direction=(0.3, 0.1, -1), intensity=3))


@pytest.mark.parametrize("path", MOVES)
def test_each_number_of_a_material_moves(path):
    assert_plays(layered(), {"/materials/0/" + path: MOVES[path]}, **SUN)


def test_they_all_move_at_once():
    assert_plays(layered(), {"/materials/0/" + path: ends for path, ends in MOVES.items()}, **SUN)


@pytest.mark.parametrize("path, group", [
    ("emissiveFactor", "emissiveTexture"), (KHR + "emissive_strength/emissiveStrength", "emissiveTexture"),
    ("normalTexture/scale", "normalTexture"), ("alphaCutoff", PBR + "baseColorTexture"),
    (KHR + "clearcoat/clearcoatFactor", KHR + "clearcoat/clearcoatTexture"),
    (KHR + "anisotropy/anisotropyStrength", KHR + "anisotropy/anisotropyTexture")])
def test_what_is_zero_at_rest_keeps_its_map(path, group):
    g, end = Gltf(), FACTORS[path][1]
    material = {"alphaMode": "MASK", "emissiveFactor": [0.5] * 3}
    write(material, PBR + "roughnessFactor", 0.5)
    write(material, group + "/index", g.texture(TEXELS))
    write(material, path, np.multiply(end, 0))
    square(g, material, {"TEXCOORD_0": np.roll(UVS, 1, axis=0)})
    assert_plays(g, {"/materials/0/" + path: (np.multiply(end, 0), end)}, **SUN)


def test_an_unlit_material_takes_only_its_colour():
    g = Gltf()
    square(g, unlit(1, 0, 0))
    assert_plays(g, {"/materials/0/emissiveFactor": ([0] * 3, [1] * 3),
                     "/materials/0/" + PBR + "baseColorFactor": ([1, 0, 0, 1], [0, 0, 1, 1])})


@pytest.mark.parametrize("path, ends", [
    ("translation", ([0, 0, 0], [0.5, 0, 0])), ("scale", ([1, 1, 1], [0, 1, 1])),
    ("rotation", ([0, 0, 0, 1], [0, 0, 0.6, 0.8])), ("weights/1", (0, 1))])
def test_nodes_move(path, ends):
    g = Gltf()
    square(g, unlit(1, 0, 0), weights=[0.5, 0])
    g.json["meshes"][0]["primitives"][0]["targets"] = [
        {"POSITION": g.accessor(CORNERS * axis)} for axis in ((-1, 0, 0), (0, -1, 0))]
    assert_plays(g, {"/nodes/0/" + path: ends})


def test_all_of_a_nodes_weights_move():
    g = Gltf().show(targets=[{"POSITION": 0}] * 2)
    point(g, ("/nodes/0/weights", [0, 0, 1, 3]))
    asset = kiln.Asset(save(g))
    asset.set_pose(kiln.Pose(clip=1, time_s=1))
    assert_allclose(asset.info.max, (3, 3, 0))


def lamps(g, *nodes):
    g.json["extensions"] = {"KHR_lights_punctual": {"lights": [
        {"type": "spot", "intensity": 2, "range": 9, "spot": dict(innerConeAngle=0.1, outerConeAngle=0.5)}]}}
    return [g.add("nodes", translation=[0, 0, 1], extensions={"KHR_lights_punctual": {"light": 0}, **more})
            for more in nodes]


@pytest.mark.parametrize("path, ends", [
    ("color", ([0, 0, 0], [1, 0, 0.5])), ("intensity", (0, 9)), ("range", (1, 1.4)),
    ("spot/innerConeAngle", (0.3, 0.5)), ("spot/outerConeAngle", (0.5, 1))])
def test_a_light_changes_on_every_node_that_has_it(path, ends):
    g = Gltf()
    square(g, {})
    lamps(g, {}, {})
    assert_plays(g, {LIGHT + path: ends}, environment=None)
    assert kiln.Asset("a.glb").morphs == []


@pytest.mark.parametrize("kind, name, ends, field, expected", [
    ("perspective", "yfov", (0.5, 1.5), "fov_y_deg", np.degrees([0.5, 1, 1.5])),
    ("perspective", "znear", (1, 3), "near_m", [1, 2, 3]),
    ("perspective", "zfar", (10, 30), "far_m", [10, 20, 30]),
    ("orthographic", "ymag", (1, 3), "height_m", [2, 4, 6]),
    ("orthographic", "xmag", (1, 3), "height_m", [2] * 3),
    ("orthographic", "znear", (1, 3), "near_m", [1, 2, 3])])
def test_a_files_camera_follows_its_lens_unless_one_is_given(kind, name, ends, field, expected):
    g = Gltf().show()
    lens = dict(yfov=1, xmag=1, ymag=1, znear=0.1, zfar=50)
    g.add("nodes", camera=g.add("cameras", type=kind, **{kind: lens}))
    point(g, (f"/cameras/0/{kind}/{name}", ends))
    with kiln.Scene(save(g)) as scene:
        scene.set_motion(frames=3, fps=1)
        scene.aim(width=8, height=8, file_camera="0")
        assert_allclose([getattr(scene.seek(frame), field) for frame in range(3)], expected, rtol=1e-6)
        scene.aim(width=8, height=8, file_camera="0", given={field: 7})
        assert getattr(scene.seek(1), field) == 7


def test_a_client_that_only_loads_gives_each_entity_its_own_moment(client):
    g = Gltf()
    square(g, unlit(1, 1, 1), scale=[2, 2, 2])
    square(g, unlit(0, 1, 0), translation=[0, 4, 0], scale=[2, 2, 2], extensions=HIDDEN)
    point(g, ("/materials/0/" + PBR + "baseColorFactor", ([1, 0, 0, 1], [0, 0, 1, 1])), switch(g, 1, 0, 200))
    model = client.load(save(g))
    poses = [{}, dict(clip=1, time_s=0.5), dict(clip=1, time_s=2)]
    seen = client.render([kiln.Entity(model, kiln.transform((x, 0, 0)), pose=pose)
                          for x, pose in zip((-4, 0, 4), poses)], front_view(client, "hdr")).hdr
    assert_array_equal(seen[8, 4:13:4, :3], [(1, 1, 1), (0.75, 0, 0.25), (0, 0, 1)])
    assert_array_equal(seen[4, 4:13:4, 1], [0, 0, 1])


def test_a_pointer_that_cannot_be_followed_is_named():
    g = Gltf().show(material={})
    point(g, ("/materials/0/doubleSided", (0, 1)), ("/nodes/0/extras/mood", (0, 1)))
    assert [text.partition(": ")[2] for text in kiln.Asset(save(g)).warnings] == [
        "an animation of /materials/0/doubleSided is left out: Kiln cannot move that"]
    point(g, ("/materials/7/alphaCutoff", (0, 1)))
    with pytest.raises(kiln.Error, match=r"animations\[1\].*/materials/7/alphaCutoff.* 1 materials"):
        kiln.Asset(save(g))


# ---- KHR_node_visibility ----

def test_a_hidden_node_is_as_if_its_meshes_and_lights_were_not_there():
    g = Gltf()
    square(g, {})
    without = copy.deepcopy(g)
    child = square(g, {}, extensions={"KHR_node_visibility": {"visible": True}})
    square(g, {}, translation=[9, 0, 1], extensions=HIDDEN, children=[child, *lamps(g, {})],
           camera=g.add("cameras", type="perspective", perspective=dict(yfov=1, znear=1)))
    pictures = [kiln.render(save(each), size=(24, 24), environment=None).color for each in (without, g)]
    assert_array_equal(*pictures)
    assert len(kiln.Asset("a.glb").cameras) == 1


def test_bounds_and_lights_follow_what_a_clip_shows():
    g = Gltf()
    square(g, {})
    far = square(g, {}, translation=[9, 0, 0])
    parent = g.add("nodes", extensions=HIDDEN, children=[far, *lamps(g, {}, HIDDEN)])
    point(g, switch(g, parent, 0, 1), switch(g, 0, 1, 0))
    asset = kiln.Asset(save(g))
    for pose, span, intensity in ((None, (-0.5, 0.5), 0), (kiln.Pose(clip=1, time_s=2), (8.5, 9.5), 2)) * 2:
        asset.set_pose(pose)
        assert (asset.info.min[0], asset.info.max[0]) == span
        assert [light.intensity for light in asset.lights] == [intensity]


def blinking():
    """Nothing shows until the clip's second second."""
    g = Gltf()
    square(g, unlit(1, 0, 0), translation=[9, 0, 0], extensions=HIDDEN)
    point(g, switch(g, 0, 0, 1), ("/materials/0/" + PBR + "baseColorFactor", ([1, 0, 0, 1], [0, 1, 0, 1])))
    g.json["animations"][0]["samplers"][0]["input"] = g.accessor([0, 1])
    return g


def test_a_sequence_is_framed_by_the_frames_that_show_something():
    with kiln.Scene(save(blinking())) as scene:
        scene.set_motion(frames=3, fps=1)
        assert (scene.info.min[0], scene.info.max[0]) == (8.5, 9.5)
        assert np.isfinite(scene.aim(width=8, height=8).camera).all()
    assert not kiln.render("a.glb", size=(8, 8), outputs="ids").ids.any()
    assert kiln.render("a.glb", size=(8, 8), outputs="ids", time_s=1.5).ids[4, 4] == 1


@pytest.mark.parametrize("sampler, values", [(0, [1, 1]), (1, [[1, 0, 0, 1], [0, 0.3, 0, 1]])])
def test_kiln_test_notices_a_change_in_such_a_clip(build, sampler, values):
    def run(*flags):
        return subprocess.run([build / "bin/kiln", "test", "suite.json", *flags], capture_output=True,
                              text=True, env={"KILN_ENDPOINT": kiln.shared().endpoint})

    g = blinking()
    square(g, {})
    Path("suite.json").write_text(json.dumps({"defaults": {"size": [32, 32]}, "cases": [save(g)]}))
    assert [run("--update").returncode, run().returncode] == [0, 0]
    g.json["animations"][0]["samplers"][sampler]["output"] = g.accessor(values)
    save(g)
    changed = run()
    assert changed.returncode == 1 and "moves differently" in changed.stdout + changed.stderr


# ---- VRM ----

@pytest.mark.parametrize("version, front", [("VRM", -1), ("VRMC_vrm", 1)])
def test_an_avatar_faces_the_front_in_flat_colours_and_in_its_own_order(version, front):
    """Its toon materials have no KHR_materials_unlit, and the farther one is to be drawn last."""
    g, red = Gltf(), {"COLOR_0": [(1, 0, 0)] * 4}
    for depth, color, offset in ((1, (0, 0, 1, 1), -2), (0, (0, 1, 0, 0.5), -1)):
        toon = {"VRMC_materials_mtoon": {"renderQueueOffsetNumber": offset}} if version != "VRM" else {}
        square(g, unlit(*color, alphaMode="BLEND", extensions=toon), red, translation=[0, 0, depth * front],
               scale=[1, 1, front])
    shaders = [{"shader": "VRM/MToon", "renderQueue": queue} for queue in (2998, 2999)]
    g.json["extensions"] = {version: {"materialProperties": shaders} if version == "VRM" else {}}
    g.json["extensionsUsed"] = g.json["extensionsRequired"] = [
        version, "VRMC_materials_mtoon", "VRMC_springBone", "VRMC_node_constraint"]
    seen = kiln.render(save(g, "a.VRM"), size=(8, 8), outputs="hdr", camera=kiln.look_at((0, 0, 5)),
                       height_m=0.5)
    assert_allclose(seen.hdr[4, 4], (0, 0.5, 0.5, 1), atol=1e-3)
