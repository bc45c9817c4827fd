"""Builds Collada files."""
import numpy as np
from model_io import png

CORNERS = [[0, 0, 0], [2, 0, 0], [0, 4, 6]]
VERTEX = '<input semantic="VERTEX" source="#g-v" offset="0"/>'
TRIANGLE = f'<triangles material="skin">{VERTEX}<p>0 1 2</p></triangles>'
SHOW = ('<instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="skin" '
        'target="#paint"><bind_vertex_input semantic="UV" input_semantic="TEXCOORD" input_set="7"/>'
        '</instance_material></technique_common></bind_material></instance_geometry>')


def words(values):
    return " ".join(map(str, np.ravel(values)))


def source(name, rows):
    rows = np.reshape(rows, (len(rows), -1))
    array = "Name_array" if rows.dtype.kind == "U" else "float_array"
    return (f'<source id="{name}"><{array} id="{name}-a" count="{rows.size}">{words(rows)}</{array}>'
            f'<technique_common><accessor source="#{name}-a" count="{len(rows)}" stride="{rows.shape[1]}"/>'
            '</technique_common></source>\n')


def sourced(owner, element, more="", **inputs):
    """Sources, and then an element that has an input for each."""
    return ("".join(source(f"{owner}-{name}", rows) for name, rows in inputs.items()) + f"<{element}{more}>"
            + "".join(f'<input semantic="{name}" source="#{owner}-{name}"/>' for name in inputs)
            + f"</{element}>")


def geometry(primitives=TRIANGLE, points=CORNERS, name="g"):
    vertices = sourced(name, "vertices", f' id="{name}-v"', POSITION=points)
    return (f'<library_geometries><geometry id="{name}"><mesh>{vertices}{primitives}</mesh></geometry>'
            '</library_geometries>\n')


def effect(shader, parameters="", name="paint"):
    return (f'<library_effects><effect id="{name}"><profile_COMMON>{parameters}<technique sid="t">{shader}'
            f'</technique></profile_COMMON></effect></library_effects><library_materials>'
            f'<material id="{name}"><instance_effect url="#{name}"/></material></library_materials>\n')


def animation(target, values, name="move", times=(0, 1), **more):
    sampler = sourced(name, "sampler", f' id="{name}-s"', INPUT=times, OUTPUT=values, **more)
    return (f'<library_animations><animation id="{name}">{sampler}'
            f'<channel source="#{name}-s" target="{target}"/></animation></library_animations>\n')


def morph(method, weight, points):
    return (geometry("", points, "smile") + f'<library_controllers><controller id="m"><morph source="#g" '
            f'method="{method}">{sourced("m", "targets", MORPH_TARGET=["smile"], MORPH_WEIGHT=[weight])}'
            '</morph></controller></library_controllers>\n')


def skin(of="g"):
    joints = sourced("s", "joints", JOINT=["bone"], INV_BIND_MATRIX=[np.eye(4)])
    return (f'<library_controllers><controller id="s"><skin source="#{of}">{source("s-w", [1])}{joints}'
            '<vertex_weights><input semantic="JOINT" source="#s-JOINT" offset="0"/><input semantic="WEIGHT" '
            'source="#s-w" offset="1"/><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights></skin>'
            '</controller></library_controllers>\n')


def collada(*libraries, nodes=f'<node id="n">{SHOW}</node>'):
    return ('<?xml version="1.0" encoding="utf-8"?>\n<COLLADA version="1.4.1">\n' + "".join(libraries)
            + f'<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene>'
            '</library_visual_scenes>\n<scene><instance_visual_scene url="#scene"/></scene></COLLADA>\n')


def rich_collada():
    faces = (source("uv", np.eye(3)[:, :2]) + f'<polygons material="skin">{VERTEX}<input semantic="TEXCOORD" '
             'source="#uv" offset="0"/><ph><p>0 1 2</p><h>2 1 0</h></ph></polygons>'
             f'<polylist>{VERTEX}<vcount>3</vcount><p>0 1 2</p></polylist><lines>{VERTEX}<p>0 1</p></lines>')
    look = effect('<phong><diffuse><texture texture="i" texcoord="UV"/></diffuse>'
                  '<transparent opaque="RGB_ZERO"><color>0.1 0.1 0.1 1</color></transparent></phong>')
    return collada(
        f'<library_images><image id="i"><data>{png([[1, 2]]).hex()}</data></image></library_images>', look,
        geometry(faces), morph("NORMALIZED", 0.5, np.eye(3)), skin("m"),
        animation("m-MORPH_WEIGHT(0)", [0, 1], "a"),
        animation("j/r.ANGLE", [0, 9], INTERPOLATION=["BEZIER"] * 2, IN_TANGENT=np.eye(2),
                  OUT_TANGENT=np.eye(2)),
        nodes=f'<node id="j" sid="bone"><rotate sid="r">0 0 1 0</rotate><skew>9 0 1 0 1 0 0</skew>'
        f'{SHOW}</node><node><lookat>0 0 1 0 0 0 0 1 0</lookat><instance_node url="#j"/>'
        '<instance_controller url="#s"><skeleton>#j</skeleton></instance_controller></node>')
