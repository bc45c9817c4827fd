"""Clients' GLSL, and the daemon's own from a folder."""
import numpy as np
import pytest

from checkout import ROOT
from kilnd import eventually
from optics import LAMBERT, Camera, arriving, assert_close, facing, gltf_brdf, matt_light, thing, wall
from scenes import both_paths
from shapes import look_at, quad, rotate, scale, translate, unit
from wire import KilnError, entity, light

SHADERS = ROOT / "shaders"
SLANTED = Camera(12, 8, look_at((1, 2, 4)), fov_y_deg=30)
POINTS = SLANTED.at(SLANTED.meet(np.eye(4))[0])
U, V = np.meshgrid(*[(np.arange(8) + 0.5) / 8] * 2)


def surface(body):
    return f"void surface(inout Surface s) {{ {body} }}"


def showing(expression):
    return surface(f"s.base_color.rgb = vec3({expression});")


def values(**named):
    return [dict(name=name, value=np.pad(np.ravel(value), (0, 4 - np.size(value))), components=np.size(value))
            for name, value in named.items()]


def shader(client, handle=None, **fields):
    return client.change("shader", handle, **fields)


def painted(client, handle, **material):
    """The colour of an unlit wall with this shader."""
    return facing(8).light(client, [wall(client, shading="unlit", shader=handle, **material)])


def refusal(client, code, handle=None, **fields):
    with pytest.raises(KilnError) as caught:
        shader(client, handle, **fields)
    assert caught.value.code == code
    return caught.value.message


def test_a_parameter_comes_from_the_material_then_the_last_set_then_the_declaration(client):
    handle = shader(client, surface=showing("a, b.y + c.z, d.w"),
                    params=values(a=1, b=(0, 2), c=(0, 0, 3), d=(0, 0, 0, 4)))
    scene = [wall(client, translate(x, 0, 0), shading="unlit", shader=handle, params=params)
             for x, params in [(-1, []), (1, values(a=7))]]
    assert_close(facing(2).light(client, scene), [(1, 5, 4), (7, 5, 4)])
    client.change("shader_set", handle, params=values(a=9, c=(0, 0, 6)))
    assert_close(facing(2).light(client, scene), [(9, 8, 4), (7, 8, 4)])


def test_each_frame_has_the_values_that_were_set_when_it_was_submitted(client):
    handle, target = shader(client, surface=showing("a"), params=values(a=0)), client.target(2, 2)
    scene, frames = [wall(client, shading="unlit", shader=handle)], []
    with client.pipelined():
        for value in range(6):
            client.change("shader_set", handle, params=values(a=value))
            frames.append(client.submit(target, scene, outputs="hdr", **facing(2).fields))
    assert [client.wait(frame).hdr[0, 0, 0] for frame in frames] == list(range(6))


def test_a_shader_has_up_to_32_parameters(client):
    named = {f"p{i}": i for i in range(33)}
    assert "32" in refusal(client, "limit", surface=showing("p0"), params=values(**named))
    del named["p32"]
    handle = shader(client, surface=showing("+".join(named)), params=values(**named))
    assert_close(painted(client, handle), sum(named.values()))


@pytest.mark.parametrize("name",
                         ["", "two words", "9lives", "a;b", "größe", "gl_Thing", "kiln_time", "x" * 300])
def test_a_parameters_name_must_be_an_identifier(client, name):
    assert "params[0].name" in refusal(client, "invalid", surface=showing("1"), params=values(**{name: 1}))


@pytest.mark.parametrize("name", ["float", "smooth", "surface"])
def test_a_parameter_with_a_reserved_name_is_named_in_the_error(client, name):
    with pytest.raises(KilnError, match=rf"params\[0\]|[`\"]{name}['\"]"):
        shader(client, surface=showing("1"), params=values(**{name: 1}))


def test_setting_an_undeclared_parameter_names_it(client):
    handle = shader(client, surface=showing("a"), params=values(a=1))
    with pytest.raises(KilnError, match="glwo"):
        client.change("shader_set", handle, params=values(a=2, glwo=1))
    with pytest.raises(KilnError, match="glwo"):
        client.material(shader=handle, params=values(glwo=1))
    assert_close(painted(client, handle), 1)


def test_what_the_engine_and_the_surface_give(client):
    lamps = [dict(type="point", position=(1, 1, 2), intensity=5, color=(1, 0.5, 0.2), range_m=9),
             dict(direction=(1, 2, -2), intensity=2)]
    toward, arrives = arriving(POINTS, **lamps[0])
    cases = {"kiln_time, kiln_resolution": (2.5, 12, 8), "kiln_camera_position": (1, 2, 4),
             "kiln_camera * vec4(1, 2, 3, 1)": (SLANTED.pose @ (1, 2, 3, 1))[:3], "kiln_light_count": 2,
             "kiln_light(0, s.position).direction": -unit((1, 2, -2)), "kiln_light(0, s.position).color": 2,
             "kiln_light(1, s.position).direction": toward, "kiln_light(1, s.position).color": arrives,
             "kiln_light_source(1).position": (1, 1, 2), "kiln_light_source(1).color": (5, 2.5, 1),
             "kiln_light_source(0).range, kiln_light_source(1).range, 0": (0, 9, 0), "kiln_base_color()": 1,
             "s.position": POINTS, "s.to_eye": SLANTED.to_eye, "s.normal": (0, 0, 1),
             "s.uv0, 0": POINTS * (0.1, -0.1, 0) + (0.5, 0.5, 0), "s.uv1, 0": 0, "s.color": (0.5, 0.25, 1),
             "texture(kiln_emissive_map, s.uv0)": (3, 2, 1)}
    choices = "".join(f"which == {i} ? vec3({expression}) : " for i, expression in enumerate(cases))
    handle = shader(client, surface=showing(f"4 + ({choices} vec3(0))"), params=values(which=0))
    material = client.material(shading="unlit", shader=handle,
                               emissive_map=client.texture(np.array([[(3.0, 2, 1)]])))
    scene = [entity(client.model(client.mesh(**quad(5)), material), tint=(0.5, 0.25, 1, 1))]
    for i, expected in enumerate(cases.values()):
        client.change("shader_set", handle, params=values(which=i))
        assert_close(SLANTED.light(client, scene, [light(**lamp) for lamp in lamps], time=2.5) - 4, expected,
                     atol=0.01)
    client.change("shader_set", handle, params=values(which=0))
    assert_close(SLANTED.light(client, scene) - 4, (0, 12, 8))


@pytest.mark.parametrize("uv_set", [0, 1])
def test_a_discard_leaves_the_maps_of_the_pixels_beside_it_as_they_were(client, uv_set):
    noise = client.texture(np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8))
    corners = quad(5)
    mesh = client.mesh(**corners, uv1=np.multiply(corners["uv0"], 3))

    def draw(body):
        coated = client.material(shader=shader(client, surface=surface(body)), clearcoat=1,
                                 clearcoat_roughness=1,
                                 clearcoat_roughness_map=dict(texture=noise, uv_set=uv_set))
        sun = light(direction=(0, 0.5, -1), intensity=9)
        return SLANTED.draw(client, [entity(client.model(mesh, coated))], [sun], "hdr").hdr

    whole, striped = draw(""), draw("if (int(gl_FragCoord.x) % 2 == 1) discard;")
    assert not striped[:, 1::2].any()
    assert_close(striped[:, ::2], whole[:, ::2], rtol=0.01)


def test_a_custom_surface_is_lit_fogged_and_seen_in_the_data(client):
    handle = shader(client, surface=surface("""s.base_color.rgb = vec3(0.8, 0.5, 0.2); s.metallic = 0.3;
        s.roughness = 0.5; s.normal = vec3(1, 1, 3); s.emissive = vec3(0, 0, 1);
        if (s.position.x < 0) discard;"""))
    sun, normal = dict(direction=(0, 0, -1), intensity=2), unit((1, 1, 3))
    result = SLANTED.draw(client, [wall(client, scale(5), shader=handle)], [light(**sun)], "hdr ids normals",
                          fog_density=0.1)
    kept = POINTS[..., 0] >= 0
    expected = 2 * gltf_brdf(normal, SLANTED.to_eye, (0, 0, 1), (0.8, 0.5, 0.2), 0.3, 0.5) + (0, 0, 1)
    expected *= np.exp(-0.1 * np.linalg.norm(POINTS - SLANTED.starts, axis=-1, keepdims=True))
    assert np.array_equal(result.ids, kept)
    assert_close(result.hdr[..., :3], expected * kept[..., None], rtol=0.005)
    assert_close(result.normals[kept], normal)


def test_an_unlit_surface_is_its_base_colour_plus_its_emission(client):
    handle = shader(client, surface=surface("s.base_color = vec4(1, 2, 3, 0.25); s.emissive = vec3(4);"))
    scene = [wall(client, shading="unlit", shader=handle, alpha_mode="blend")]
    assert_close(facing(2).draw(client, scene).hdr, (5, 6, 7, 0.25))


@both_paths
def test_a_vertex_shader_moves_a_mesh_in_its_own_space_and_it_is_then_shaded_flat(client, path):
    handle = shader(client, params=values(slope=0.5), vertex="""void vertex(inout Vertex v) {
        v.position.z += slope * v.position.x; v.color.rgb = vec3(v.id, v.to_world[3].z, 1); }""")
    place = translate(0, 0, 0.5) @ rotate(90, (0, 0, 1)) @ scale(2)
    scene = [thing(client, dict(quad(), normals=None), place, id=3, shader=handle, **LAMBERT)]
    result = facing(8).draw(client, scene, [light(intensity=1)], "hdr depth normals",
                            dict(geometry_path=path))
    normal = unit((0, -0.5, 1))
    assert_close(result.depth, 4.5 - 0.5 * (1 - 2 * V), rtol=1e-4)
    assert_close(result.normals, normal, atol=1e-3)
    assert_close(result.hdr[..., :3], matt_light(np.zeros(3), normal, [dict(intensity=1)]) * (3, 0.5, 1))


@pytest.mark.parametrize("flags, drawn", [([], 0), (["no_cull"], 1)])
def test_a_mesh_that_a_shader_brings_into_view_needs_no_cull(client, flags, drawn):
    handle = shader(client, vertex="void vertex(inout Vertex v) { v.position.x -= 50; }")
    scene = [thing(client, dict(quad(), flags=flags), translate(50, 0, 0), shader=handle, **LAMBERT)]
    lamp = dict(type="point", position=(0, 0, 1), intensity=1, range_m=3)
    expected = drawn * matt_light(facing(8).at(np.full((8, 8), 5)), (0, 0, 1), [lamp])
    assert_close(facing(8).light(client, scene, [light(**lamp)]), expected)


@pytest.mark.parametrize("samples", [1, 4])
def test_an_effect_reads_light_and_depth_and_makes_the_hdr_output(client, samples):
    effect = shader(client, params=values(gain=3), screen="""vec4 screen(vec2 uv) {
        vec4 turned = kiln_color(uv.yx);
        return vec4(gain * turned.r + turned.a, kiln_depth(uv.yx), uv.x + 2 * uv.y, 1); }""")
    scene = [wall(client, translate(0, 1, 1), shading="unlit", base_color=(2, 0, 0, 1))]
    result = facing(8).draw(client, scene, outputs="hdr stats", effect=effect, background_color=(1, 1, 1),
                            settings=dict(aa_samples=samples, tone_exposure_ev=2))
    expected = np.dstack([7 * (U < 0.5), 4 * (U < 0.5), U + 2 * V])
    assert_close(result.hdr[..., :3], expected, atol=1e-3)
    assert_close(result.stats.mean, np.mean(expected @ (0.2126, 0.7152, 0.0722)), rtol=0.01)


def test_a_shader_must_have_the_stage_that_it_is_used_for(client):
    with pytest.raises(KilnError, match="screen"):
        facing(2).draw(client, effect=shader(client, surface=showing("1")))
    with pytest.raises(KilnError, match="surface"):
        painted(client, shader(client, screen="vec4 screen(vec2 uv) { return vec4(1); }"))


@pytest.mark.parametrize("stage, head", [("surface", "void surface(inout Surface s)"),
                                         ("vertex", "void vertex(inout Vertex v)"),
                                         ("screen", "vec4 screen(vec2 uv)")])
@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "bom and crlf"])
def test_an_error_has_the_sources_name_and_own_line_number(client, stage, head, start, newline):
    source = start + newline.join(["// größe", "", head, "{", "    float x = glwo;", "}"])
    message = refusal(client, "shader", params=values(a=1, b=2), **{stage: source})
    assert f"{stage}:5" in message and "glwo" in message


def test_a_source_that_lacks_its_function_or_is_too_long_is_refused_at_once(client):
    assert "surface" in refusal(client, "shader", surface="void shade(inout Surface s) {}")
    assert "1048576" in refusal(client, "limit", surface=showing("1").ljust(2 ** 20 + 1))


def test_an_update_reaches_materials_and_a_failed_one_leaves_the_old_program(client):
    handle = shader(client, surface=showing("a"), params=values(a=2))
    scene = [wall(client, shading="unlit", shader=handle, params=values(a=3))]
    refusal(client, "shader", handle, surface=showing("b +"), params=values(b=5))
    assert_close(facing(2).light(client, scene), 3)
    shader(client, handle, surface=showing("b, a, 0"), params=values(b=5, a=2))
    assert_close(facing(2).light(client, scene), (5, 3, 0))


def test_equal_source_compiles_once(client):
    def compiled(source, value):
        handle = shader(client, surface=source, params=values(once=value))
        before = client.status()["programs"]
        assert_close(painted(client, handle), value)
        return client.status()["programs"] - before
    eventually(lambda: client.status()["sessions"], [])
    assert compiled(showing("once"), 1) > 0 == compiled(showing("once"), 2)
    assert compiled(showing("abs(once)"), 4) > 0


FUNCTIONS = """luminance noise hash saturate rand fbm remap square fresnel rotate palette shade lighting blur
    tangent_frame bend_normal direct_light ambient_light sun_light cut_out first_uv map_uv""".split()
VARIABLES = "PI view material time color light scale size roughness FOG".split()


@pytest.mark.parametrize("stage", ["surface", "vertex", "screen"])
def test_a_clients_names_do_not_collide_with_kilns(client, stage):
    source = "".join(f"float {name}({kind} x) {{ return 1.0; }}\n"
                     for name in FUNCTIONS for kind in ("float", "vec2", "vec3", "int"))
    source += "".join(f"float {name} = 1.0;\n" for name in VARIABLES)
    total = "+".join([f"{name}(vec3(0))" for name in FUNCTIONS] + VARIABLES)
    source += dict(surface=showing(total),
                   vertex=f"void vertex(inout Vertex v) {{ v.color.rgb = vec3({total}); }}",
                   screen=f"vec4 screen(vec2 uv) {{ return vec4(vec3({total}), 1); }}")[stage]
    handle = shader(client, **{stage: source})
    seen = facing(2).light(client, effect=handle) if stage == "screen" else painted(client, handle)
    assert_close(seen, len(FUNCTIONS + VARIABLES))


@pytest.mark.parametrize("name", ["v_color", "a_position", "o_color"])
def test_a_parameter_may_have_a_name_that_kilns_own_glsl_uses(client, name):
    handle = shader(client, params=values(**{name: 2}), surface=showing(f"s.color.r + {name}"),
                    vertex=f"void vertex(inout Vertex v) {{ v.color.r = {name}; }}")
    assert_close(painted(client, handle), 4)


def test_stages_may_share_a_helpers_name_and_a_parameter(client):
    helper = "float twice(float x) { return 2 * x; }\n"
    handle = shader(client, params=values(a=3), surface=helper + showing("s.color.r + twice(a)"),
                    vertex=helper + "void vertex(inout Vertex v) { v.color.r = twice(a); }")
    assert_close(painted(client, handle), 12)


def test_the_daemons_own_shaders_reload_and_survive_a_broken_edit(start_daemon, tmp_path):
    path, original = tmp_path / "tone" / "linear.glsl", (SHADERS / "tone" / "linear.glsl").read_text()
    path.parent.mkdir()
    daemon = start_daemon("--set", f"shaders.folder={tmp_path}")

    def fixed_at(level):
        return f"Tone tone(vec3 c, float L) {{ return Tone(vec3({level}), 1.0); }}\n"
    with daemon.connect() as client:
        scene = [wall(client, shading="unlit", base_color=(0.5, 0.5, 0.5, 1))]

        def level():
            return round(float(facing(2).draw(client, scene, outputs="display").display[0, 0, 0]), 2)
        assert level() == 0.5
        path.write_text(fixed_at(0.25))
        eventually(level, 0.25)
        path.write_text("\n" + fixed_at("glwo"))
        eventually(lambda: (level(), "tone/linear.glsl:2" in daemon.log), (0.25, True))
        path.write_text(original)
        eventually(level, 0.5)
