"""Collada. test_motion.py has its skins."""
import numpy as np
import pytest
from collada_files import (CORNERS, SHOW, VERTEX, animation, collada, effect, geometry, morph, rich_collada,
                           skin,
                           source, words)
from model_io import close, drawn, front_areas, png
from rigs import about, trs
from test_fbx import drawn_in_floats, moved
from test_motion import at, measured, measures

SQUARE = [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0]]
WINDOWS = [[1, 1, 0], [2, 1, 0], [2, 2, 0], [1, 2, 0], [3, 1, 0], [3, 3, 0], [2.5, 3, 0]]


def read(load, *libraries, **more):
    return load(collada(*libraries, **more), name="model.dae")


def posed(load, time, *libraries, clip=1, **more):
    return at(load, collada(*libraries, **more), time, clip=clip, name="model.dae")


@pytest.mark.parametrize("kind, lists, area", [
    ("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h><h>10 9 8</h></ph>", 14.5),
    ("polygons", "<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph><p>4 5 6</p>", 15.5),
    ("polylist", "<vcount>4 3</vcount><p>1 2 3 4 0 1 4</p>", 14),
    ("tristrips", "<p>0 1 3 2</p>", 16), ("trifans", "<p>0 1 2</p><p>0 2 3</p>", 16)])
def test_faces_cover_their_area_and_face_one_way(load, kind, lists, area):
    areas = front_areas(read(load,
                             geometry(f"<{kind}>{VERTEX}{lists}</{kind}>", SQUARE + WINDOWS)).corners())[:, 2]
    close([areas.sum(), np.abs(areas).sum()], [area, area])


def test_a_bent_polygon_fans_out_from_its_last_corner(load):
    points = [(0, 0, 0), (2, 0, 0.25), (3, 2, 0), (1, 3, 0.25), (-1, 2, 0)]
    upload = read(load, geometry(f"<polygons>{VERTEX}<p>0 1 2 3 4</p></polygons>", points))
    close(upload.corners()[::3], [points[4]] * 3)


def test_lines_and_their_strips(load):
    upload = read(load,
                  geometry(f"<lines>{VERTEX}<p>0 2</p></lines><linestrips>{VERTEX}<p>0 1 2</p></linestrips>"))
    close(upload.corners(), np.take(CORNERS, [0, 2, 0, 1, 1, 2], 0))
    assert {mesh["primitive"] for mesh in upload.all("mesh")} == {"lines"}


@pytest.mark.parametrize("steps, matrix", [
    ("<translate>1 2 3</translate><rotate>1 1 0 40</rotate><scale>1 -2 3</scale>",
     trs((1, 2, 3), about((1, 1, 0), 40), (1, -2, 3))),
    ("<scale>1 2 3</scale><rotate>1 0 0 40</rotate>", trs(scale=(1, 2, 3)) @ trs(turn=about((1, 0, 0), 40))),
    ("<lookat>5 0 0 0 0 0 0 1 0</lookat>", trs((5, 0, 0), about((0, 1, 0), 90))),
    ("<skew>45 0 1 0 1 0 0</skew>", np.eye(4) + np.outer([1, 0, 0, 0], [0, 1, 0, 0]))])
def test_a_nodes_steps_are_multiplied_in_order(load, steps, matrix):
    close(read(load, geometry(), nodes=f"<node>{steps}{SHOW}</node>").corners(), moved(matrix))


def test_instanced_nodes_share_a_mesh_and_hidden_ones_show_none(load):
    use = '<instance_node url="#part"/>'
    hidden = '<extra><technique profile="FCOLLADA"><visibility>0</visibility></technique></extra>'
    upload = read(load, geometry(), effect("<lambert/>"),
                  f'<library_nodes><node id="part">{SHOW}</node></library_nodes>',
                  nodes=f"<node>{use}</node><node><translate>9 0 0</translate>{use}</node>"
                  f"<node>{use}{hidden}</node>")
    close(upload.corners(), [*CORNERS, *np.add(CORNERS, [9, 0, 0])])
    assert len(upload.all("mesh")) == 1 and upload.warnings == []


def test_survey_coordinates_keep_their_millimetres_in_vertices_and_in_nodes(load):
    far = CORNERS + np.array([19685051.2, 212598452.7, 100])
    nodes = "".join(f"<node><translate>{x} 0 0</translate>{SHOW}</node>" for x in (0, 3.3, -19685000.5))
    upload = read(load, '<asset><unit meter="0.0254"/></asset>', geometry(points=far), nodes=nodes)
    close(drawn_in_floats(upload), np.vstack([far + [x, 0, 0] for x in (0, 3.3, -19685000.5)]) * 0.0254, 1e-4)


def test_vertex_colours_may_run_to_255(load):
    faces = (source("c", [[255, 0, 51]])
             + f'<triangles>{VERTEX}<input semantic="COLOR" source="#c" offset="1"/>'
             "<p>0 0 1 0 2 0</p></triangles>")
    close(read(load, geometry(faces)).mesh["colors"], [[1, 0, ((0.2 + 0.055) / 1.055) ** 2.4, 1]] * 3)


def test_the_scale_of_vertex_colours_is_the_whole_files(load):
    faces = "".join(source(name, [[value] * 3]) + f'<triangles>{VERTEX}<input semantic="COLOR" '
                    f'source="#{name}" offset="1"/><p>0 0 1 0 2 0</p></triangles>'
                    for name, value in [("dark", 5), ("light", 255)])
    close([mesh["colors"][0][0] for mesh in read(load, geometry(faces)).all("mesh")], [5 / 255 / 12.92, 1])


def see_through(mode, color, factor, name="paint"):
    return effect(f"<lambert><transparent {mode}><color>{color}</color></transparent>"
                  f"<transparency><float>{factor}</float></transparency></lambert>", name=name)


@pytest.mark.parametrize("mode, opacity",
                         [("A_ONE", 0.2), ("A_ZERO", 0.8), ("RGB_ONE", 0.3), ("RGB_ZERO", 0.7)])
def test_each_mode_of_transparency_follows_the_specification(load, mode, opacity):
    upload = read(load, geometry(), see_through(f'opaque="{mode}"', "0.6 0.6 0.6 0.4", 0.5))
    close(upload.material["base_color"][3], opacity)


@pytest.mark.parametrize("mode, color, factor, others, opacity", [
    ('opaque="A_ONE"', "0 0 0 0", 1, 1, 0), ('opaque="RGB_ZERO"', "1 1 1 1", 1, 1, 0),
    ('opaque="A_ONE"', "1 1 1 1", 0, 1, 0), ('opaque="A_ONE"', "1 1 1 1", 0, 0, 1), ("", "0 0 0 0", 1, 1, 1)])
def test_a_material_is_invisible_unless_its_exporter_means_opaque(load, mode, color, factor, others, opacity):
    both = see_through(mode, color, factor) + see_through(mode, "1 1 1 1", others, "wall")
    close(read(load, geometry(), both).material["base_color"][3], opacity)


def test_a_file_that_writes_0_for_opaque_has_its_glass_the_right_way_round(load):
    both = see_through("", "1 1 1 1", "0,25") + see_through("", "1 1 1 1", 0, "wall")
    close(read(load, geometry(), both).material["base_color"][3], 0.75)


@pytest.mark.parametrize("parameters, image", [
    ('<newparam sid="s"><surface><init_from>i</init_from></surface></newparam><newparam sid="t"><sampler2D>'
     '<source>s</source></sampler2D></newparam>',
     '<image id="i"><init_from>maps/a%20b.png</init_from></image>'),
    ('<newparam sid="t"><sampler2D><instance_image url="#i"/></sampler2D></newparam>',
     f'<image id="i"><init_from><hex>{png([[1, 2]]).hex(" ")}</hex></init_from></image>'),
    ("", '<image id="t"><init_from>\n file:///C:/art/A B.png\n</init_from></image>')],
                         ids=["1.4", "1.5", "no sampler"])
def test_a_texture_finds_its_image_and_its_bound_coordinates(load, parameters, image):
    for name in "maps/a b.png", "a b.png":
        load.save(name, png([[1, 2]]))
    uv = [[0.25, 0], [1, 0], [0, 1]]
    faces = (source("uv0", np.zeros((3, 2))) + source("uv7", uv) + f'<triangles material="skin">{VERTEX}'
             + "".join(f'<input semantic="TEXCOORD" source="#uv{n}" offset="1" set="{n}"/>' for n in (0, 7))
             + "<p>0 2 1 1 2 0</p></triangles>")
    upload = read(load, geometry(faces), f"<library_images>{image}</library_images>",
                  effect('<blinn><diffuse><texture texture="t" texcoord="UV"/></diffuse></blinn>',
                         parameters))
    assert upload.material["base_color_map"]["texture"]["width"] == 2
    close(drawn(upload.mesh, "uv0"), [[0, 0], [1, 1], [0.25, 1]])


@pytest.mark.parametrize("method, target",
                         [("NORMALIZED", np.add(CORNERS, [8, 0, 0])), ("RELATIVE", [[8, 0, 0]] * 3)])
@pytest.mark.parametrize("instance", ['geometry url="#g"', 'controller url="#m"', 'controller url="#s"'])
def test_a_morph_has_its_saved_weight_and_follows_its_channel(load, method, target, instance):
    libraries = geometry(), morph(method, 0.25, target), skin("m"), animation("m-MORPH_WEIGHT(0)", [0, 1])
    nodes = f'<node sid="bone"/><node><instance_{instance}/></node>'
    close(measures(read(load, *libraries, nodes=nodes)), measured(np.add(CORNERS, [2, 0, 0])))
    close(posed(load, 0.5, *libraries, nodes=nodes), measured(np.add(CORNERS, [4, 0, 0])))


MOVABLE = (f'<node id="n"><translate sid="t">0 0 0</translate><rotate sid="r">0 1 0 0</rotate>'
           f'<matrix sid="m">{words(np.eye(4))}</matrix>{SHOW}</node>')


@pytest.mark.parametrize("target, values, more, matrix", [
    ("n/r.ANGLE", [0, 900], {}, trs(turn=about((0, 1, 0), 225))),
    ("n/m", [np.eye(4), trs(turn=about((0, 0, 1), 160))], {}, trs(turn=about((0, 0, 1), 40))),
    ("n/m(3)(1)", [0, 4], {}, trs((0, 1, 0))),
    ("n/t.Z", [1, 4], dict(INTERPOLATION=["STEP"] * 2), trs((0, 0, 1))),
    ("n/t.X", [0, 4], dict(INTERPOLATION=["BEZIER"] * 2, OUT_TANGENT=[[1 / 3, 2], [2, 4]],
                           IN_TANGENT=[[-1, 0], [2 / 3, 4]]), trs(((27 * 2 + 9 * 4 + 4) / 64, 0, 0)))])
def test_a_channel_moves_the_numbers_that_it_names(load, target, values, more, matrix):
    close(posed(load, 0.25, geometry(), animation(target, values, **more), nodes=MOVABLE),
          measured(moved(matrix)), 2e-3)


def test_clips_cut_up_an_animation(load):
    clips = "".join(f'<animation_clip name="{name}" start="{start}" end="{start + 2}">'
                    '<instance_animation url="#move"/></animation_clip>' for name,
                    start in (("in", 0), ("out", 2)))
    libraries = (geometry(), animation("n/t.X", [0, 8], times=(0, 4)),
                 f"<library_animation_clips>{clips}</library_animation_clips>")
    assert read(load, *libraries, nodes=MOVABLE).model["clips"] == [{"name": name, "duration_s": 2}
                                                                    for name in ("in", "out")]
    close(posed(load, 0.5, *libraries, nodes=MOVABLE, clip=2)[0], 5)


@pytest.mark.parametrize("written, name",
                         [(b"caf\xe9", "caf\u00e9"), (b"R&D <STL_BINARY>", "R&D <STL_BINARY>"),
                          (b"caf\xc3\xa9 &amp; &#65;", "caf\u00e9 & A")])
def test_xml_is_read_as_exporters_really_write_it(load, written, name):
    content = b"\r\n" + collada(geometry()).encode().replace(b'id="n"', b'id="' + written + b'"') + b"\0\0"
    upload = load(content.replace(b"2 0 0", b"2,0\t0\r\n0"), name="a.dae")
    assert upload.model["nodes"][1]["name"] == name
    close(upload.corners(), CORNERS)


def test_no_entity_or_other_document_is_opened(load):
    load.save("other.dae", collada(geometry()))
    plain = collada(geometry())
    load.refuses(plain.replace("<COLLADA", '<!DOCTYPE a [<!ENTITY e SYSTEM "other.dae">]><COLLADA'),
                 "DOCTYPE",
                 name="a.dae", code="unsupported")
    upload = load(plain.replace('"#g"', '"other.dae#g"'), name="a.dae")
    assert upload.placed() == [] and "other.dae#g is not in this file" in upload.warnings[0]


def test_refusals_name_their_cause(load):
    load.refuses_cuts(rich_collada(), "a.dae", range(80, len(rich_collada()) - 9, 131))
    for old, new, *cause in [("<p>0 1 2", "<p>0 1 9", '"g" uses vertex 9'),
                             ("0 4 6", "0 four 6", "line 3", '"four"'),
                             ("</mesh>", "</mess>", "line 4", "mismatched tag"), ("COLLADA", "svg", "<svg>"),
                             (SHOW, '<instance_node url="#n"/>', '"n"', "instance of itself"),
                             (SHOW, "<scale>1 2</scale>", "<scale>", "needs 3")]:
        load.refuses(collada(geometry()).replace(old, new), *cause, name="a.dae")
