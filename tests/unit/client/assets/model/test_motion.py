"""Skins, morphs and clips as they are read from glTF, FBX and Collada."""
import numpy as np
import pytest
from gltf_reference import Reference, animate, banner
from model_io import TRIANGLE, Gltf, close
from rigs import about, trs
from test_gltf_geometry import meshopt_view
from test_other_formats import COLLADA, FBX


def measures(upload):
    return [*upload.info["min"], *upload.info["max"], upload.info["reach_123"]]


def measured(points):
    points = np.reshape(points, (-1, 3))
    return [*points.min(0), *points.max(0), (points @ [1, 2, 3]).max()]


def at(load, source, time, *options, clip=1, **more):
    return measures(load(source, "-c", str(clip), "-t", str(time), *options, **more))


@pytest.mark.parametrize("how", ["STEP", "LINEAR", "CUBICSPLINE"])
def test_bounds_and_reach_follow_the_pose_that_is_set(load, how):
    path = load.save("banner.glb", banner(10, how).glb())
    for time in 0, 0.5, 1.3, 2:
        close(at(load, path, time), measured(Reference(path).triangles(0, time)), 1e-4)


def test_a_pose_with_a_clip_that_is_missing_is_refused(load):
    upload = load(Gltf().show(), "-c", "1")
    assert upload.code == "invalid" and "pose.clip is 1" in upload.message


def skinned(weights):
    g, sets = Gltf(), {}
    g.add("skins", joints=[g.add("nodes") for _ in weights])
    for first in range(0, len(weights), 4):
        sets[f"JOINTS_{first // 4}"] = g.accessor([range(first, first + 4)] * 3, "u1")
        sets[f"WEIGHTS_{first // 4}"] = [weights[first:first + 4]] * 3
    return g.show(sets, node={"skin": 0})


@pytest.mark.parametrize("weights, kept", [
    ([0, 1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 2], [6, 11, 1, 0]),
    ([1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8], [11, 10, 9, 8, 3, 2, 1, 0]),
    ([9, 1, 8, 2, 7, 3, 6, 4, 5, 12, 11, 10], [9, 10, 11, 0, 2, 4, 6, 8]),
])
def test_the_heaviest_eight_influences_are_kept_and_only_a_loss_is_a_warning(load, weights, kept):
    upload = load(skinned(weights))
    for kind, expected in ("bones", kept), ("weights", np.take(weights, kept)):
        close([value for half in "01" for value in upload.mesh.get(kind + half, [[]])[0]], expected)
    assert len(upload.warnings) == (np.count_nonzero(weights) > 8)


def test_morphs_stay_with_their_vertices_when_those_are_dropped_and_split(load):
    g = Gltf()
    points = np.array([[9, 9, 9], [0, 0, 0], [0, 1, 0], [1, 0, 0], [-1, 0, 0]])
    g.show({"POSITION": points, "NORMAL": [[0, 0, 1]] * 5, "TEXCOORD_0": np.abs(points[:, :2])},
           {"extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": 1}}}, [1, 3, 2, 1, 2, 4],
           targets=[{"NORMAL": g.accessor(points * 2)}, {"POSITION": g.accessor(points * 3)}])
    mesh = load(g).mesh
    assert len(mesh["positions"]) == 6
    close(mesh["morph_positions"], np.vstack([mesh["positions"] * 0, mesh["positions"] * 3]))
    close(mesh["morph_normals"], np.vstack([mesh["positions"] * 2, mesh["positions"] * 0]))


def test_nodes_share_a_morphed_mesh_unless_its_colours_are_baked(load):
    for attribute, meshes in ("POSITION", 1), ("COLOR_0", 2):
        g = Gltf()
        g.show({"COLOR_0": [[0, 0, 0, 0.5]] * 3}, targets=[{attribute: g.accessor([[1, 0, 0]] * 3)}])
        g.json["meshes"][0]["weights"] = [0.25]
        g.add("nodes", mesh=0, weights=[1])
        upload = load(g)
        assert len(upload.all("mesh")) == meshes
        assert [m["weight"] for m in upload.model["morphs"]] == [0.25, 1]
    close([mesh["colors"][0] for mesh in upload.all("mesh")], [[0.25, 0, 0, 0.5], [1, 0, 0, 0.5]])


def test_a_channel_that_holds_still_keeps_one_key_or_none_and_the_clip_its_length(load):
    g = Gltf().show(node={"scale": [2, 2, 2]})
    animate(g, (0, "scale", [0, 1, 7], [[2, 2, 2]] * 3), (0, "translation", [0, 1], [[0, 0, 5]] * 2))
    model = load(g).model
    assert [channel["key_count"] for channel in model["channels"]] == [1]
    assert model["clips"][0]["duration_s"] == 7
    close(at(load, g, 3), measured(np.multiply(TRIANGLE, 2) + [0, 0, 5]))


def test_a_node_given_as_a_matrix_keeps_what_its_clip_leaves_alone(load):
    g = Gltf().show(node={"matrix": trs((7, 7, 7), about((0, 0, 1), 90), (2, 3, 1)).T.ravel().tolist()})
    animate(g, (0, "translation", [0, 1], [[0, 0, 0], [0, 0, 2]]))
    close(at(load, g, 0.5), measured([[0, 0, 1], [0, 2, 1], [-3, 0, 1]]))


def test_keys_may_be_compressed_by_meshopt(load):
    g = Gltf().show()
    packed = load.encode(np.float32([[0, 0, 0], [4, 0, 8]]).tobytes(), "ATTRIBUTES", "12")
    view = meshopt_view(g, packed, mode="ATTRIBUTES", count=2, byteStride=12)
    animate(g, (0, "translation", [0, 1], g.describe(2, 3, bufferView=view)))
    close(at(load, g, 0.25), measured(np.add(TRIANGLE, [1, 0, 2])))


@pytest.mark.parametrize("channel, causes", [
    ((0, "translation", [1, 0], TRIANGLE[:2]), ["accessors[1]", "times fall"]),
    ((0, "translation", [0, np.inf], TRIANGLE[:2]), ["accessors[1]", "not finite"]),
    ((0, "scale", [0], [[1, np.nan, 1]]), ["accessors[2]", "not finite"]),
    ((0, "translation", [0, 1], TRIANGLE, "CUBICSPLINE"), ["accessors[2].count", "needs 6"]),
    ((0, "rotation", [0, 1], TRIANGLE[:2]), ["accessors[2].type"]),
    ((0, "colour", [0], [0]), ["animations[0].channels[0].target.path"]),
    ((0, "scale", [0], [[1, 1, 1]], "SMOOTH"), ["animations[0].samplers[0].interpolation"]),
    ((4, "scale", [0], [[1, 1, 1]]), ["animations[0].channels[0].target.node"]),
])
def test_a_broken_animation_is_refused_with_the_place(load, channel, causes):
    g = Gltf().show()
    animate(g, channel)
    load.refuses(g, *causes)


def lender(*names):
    """No mesh, and a rest pose that its clip never leaves."""
    g = Gltf()
    animate(g, *[(g.add("nodes", name=name, translation=[0, 0, 3]), "translation", [0, 1], [[0, 0, 3]] * 2)
                 for name in names])
    return g.glb()


def test_clips_from_another_file_are_matched_by_name(load):
    g = Gltf().show(node={"name": "hip"})
    upload = load(g, "-a", load.save("lift.glb", lender("tail", "hip")), "-c", "1")
    close(measures(upload), measured(np.add(TRIANGLE, [0, 0, 3])))
    assert upload.model["clips"][0]["name"] == "lift" and "1 of the 2" in upload.warnings[0]
    refused = load(g, "-a", load.save("other.glb", lender("tail")))
    assert refused.code == "file" and "other.glb has clips, but none" in refused.message


def test_morphs_from_another_file_are_matched_by_name(load):
    def face(*names):
        g = Gltf()
        g.show(targets=[{"POSITION": g.accessor([np.eye(3)["xyz".index(name)]] * 3)} for name in names])
        g.json["meshes"][0]["extras"] = {"targetNames": names}
        return g
    other = face("z", "x")
    animate(other, (0, "weights", [0, 1], [0, 0, 2, 4]))
    close(at(load, face("x", "y", "z"), 0.5, "-a", load.save("talk.glb", other.glb())),
          measured(np.add(TRIANGLE, [2, 0, 1])))


# Blender 3.4's bounds and greatest x + 2y + 3z, with Y up, after its own import of each file.
@pytest.mark.parametrize("name, time, expected", [
    ("FBX/huesitos.fbx", 0.2, [-2.3919, 0.0035, -4.4039, 4.2891, 5.3227, -2.0733, 1.8373]),
    ("FBX/huesitos.fbx", 0.44, [-3.2285, 0.0035, -4.2812, 3.4455, 4.4601, -2.038, 1.5314]),
    ("FBX/animation_with_skeleton.fbx", 11 / 24,
     [-36.4201, -1.9844, -0.9167, 34.7913, 4.3309, 0.9167, 36.5283]),
    ("Collada/box_nested_animation.dae", 0.5, [0.3476, -0.7132, -2.3554, 3.1995, 2.6921, 0.7093, 6.3227]),
])
def test_fbx_and_collada_are_posed_as_blender_poses_them(load, testmodels, name, time, expected):
    close(at(load, testmodels / name, time), expected, 1e-3)


def fbx_curve(target, channel, last, objects="", connections=""):
    """The triangle on node `two` alone, with one curve from 0 to `last` in a second."""
    return FBX.replace(' C: "OO",1,2\n', "").replace("}\nConnections: {\n", f"""{objects}
 AnimationStack: 10, "AnimStack::Take", "" {{
 }}
 AnimationLayer: 11, "AnimLayer::", "" {{
 }}
 AnimationCurveNode: 12, "AnimCurveNode::", "" {{
 }}
 AnimationCurve: 13, "AnimCurve::", "" {{
  KeyTime: *2 {{
   a: 0,46186158000
  }}
  KeyValueFloat: *2 {{
   a: 0,{last}
  }}
 }}
}}
Connections: {{
 C: "OO",11,10
 C: "OO",12,11
 C: "OP",12,{target}
 C: "OP",13,12,"d|{channel}"
{connections}""")


def from_z_up(points):
    return measured(np.array(points)[:, [0, 2, 1]] * [0.5, 0.5, -0.5])


@pytest.mark.parametrize("name, value, before, after", [
    ("PreRotation", "90,0,0", trs(turn=about((1, 0, 0), 90)), trs()),
    ("RotationPivot", "2,0,0", trs((2, 0, 0)), trs((-2, 0, 0))),
])
def test_an_fbx_joint_takes_its_pre_rotation_and_its_pivot_once(load, name, value, before, after):
    content = fbx_curve('3,"Lcl Rotation"', "Z", 120).replace(
        '   P: "Lcl T', f'   P: "{name}", "Vector3D", "Vector", "",{value}\n   P: "Lcl T')
    world = trs((0, 0, 2)) @ before @ trs(turn=about((0, 0, 1), 60)) @ after
    close(at(load, content, 0.5, name="model.fbx"),
          from_z_up(np.array([[0, 0, 0, 1], [2, 0, 0, 1], [0, 4, 6, 1]]) @ world.T), 1e-4)


def test_an_fbx_blend_shape_starts_at_nothing_and_follows_its_curve(load):
    content = fbx_curve('21,"DeformPercent"', "DeformPercent", 100, """
 Deformer: 20, "Deformer::", "BlendShape" {
 }
 Deformer: 21, "SubDeformer::wide", "BlendShapeChannel" {
 }
 Geometry: 22, "Geometry::wide", "Shape" {
  Indexes: *1 {
   a: 1
  }
  Vertices: *3 {
   a: 8,0,0
  }
  Normals: *3 {
   a: 0,0,0
  }
 }""", ' C: "OO",20,1\n C: "OO",21,20\n C: "OO",22,21\n')
    close(measures(load(content, name="model.fbx")), from_z_up([[0, 0, 2], [2, 0, 2], [0, 4, 8]]))
    close(at(load, content, 0.25, name="model.fbx"), from_z_up([[0, 0, 2], [4, 0, 2], [0, 4, 8]]))


def collada_source(name, kind, values, *params, stride=1):
    array = "Name_array" if kind == "name" else "float_array"
    count = len(values.split())
    return (f'<source id="{name}"><{array} id="{name}s" count="{count}">{values}</{array}><technique_common>'
            f'<accessor source="#{name}s" count="{count // stride}" stride="{stride}">'
            + "".join(f'<param name="{param}" type="{kind}"/>' for param in params)
            + "</accessor></technique_common></source>")


def collada_move(target, times, values):
    name = target.split("/")[0] + "-"
    return (f'<animation id="{name}n">{collada_source(name + "t", "float", times, "TIME")}'
            f'{collada_source(name + "o", "float", values, *"XYZ", stride=3)}<sampler id="{name}m">'
            f'<input semantic="INPUT" source="#{name}t"/>'
            f'<input semantic="OUTPUT" source="#{name}o"/></sampler>'
            f'<channel source="#{name}m" target="{target}"/></animation>')


def test_a_collada_file_without_clips_plays_all_its_animations_together(load):
    moves = collada_move("one/t", "0 1", "0 0 0 -8 0 0") + collada_move("two/t", "0 2", "0 0 0 0 0 8")
    library = f"<library_animations>{moves}</library_animations>"
    content = (COLLADA.replace("<library_visual", library + "<library_visual")
               .replace("<translate>0 0 2</translate>", "")
               .replace("<instance_geometry", '<translate sid="t">0 0 0</translate><instance_geometry'))
    upload = load(content, "-c", "1", "-t", "0.5", name="model.dae")
    assert [clip["duration_s"] for clip in upload.model["clips"]] == [2]
    close(measures(upload), from_z_up([[-4, 0, 0], [-4, 4, 6], [2, 0, 2], [0, 4, 8]]))


def test_a_collada_skin_has_its_bind_shape_and_leaves_unweighted_vertices_with_their_node(load):
    def rows(matrix):
        return " ".join(map(str, matrix.ravel()))
    libraries = f"""<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>{rows(trs((1, 0, 0)))}</bind_shape_matrix>{collada_source("j", "name", "arm", "JOINT")}
{collada_source("b", "float4x4", rows(trs((0, -3, 0))), "TRANSFORM", stride=16)}
{collada_source("w", "float", "1", "WEIGHT")}
<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
<vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/>
<input semantic="WEIGHT" source="#w" offset="1"/><vcount>0 1 1</vcount><v>0 0 0 0</v></vertex_weights>
</skin></controller></library_controllers>
<library_animations>{collada_move("arm/move", "0 2", "0 3 0 0 3 8")}</library_animations>
<library_visual_scenes><visual_scene id="s"><node id="one"><translate>-5 0 0</translate>
<instance_controller url="#c"><skeleton>#arm</skeleton></instance_controller></node>
<node id="arm" sid="arm" type="JOINT"><translate sid="move">0 3 0</translate></node>"""
    content = COLLADA.split("<library_visual")[0] + libraries + COLLADA[COLLADA.index("</visual_scene>"):]
    close(at(load, content, 0.5, name="model.dae"), from_z_up([[-5, 0, 0], [3, 0, 2], [1, 4, 8]]))
