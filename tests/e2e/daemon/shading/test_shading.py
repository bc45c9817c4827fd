"""Materials: their maps, their alpha, and what they do with direct light."""
import numpy as np
import pytest

from optics import (LAMBERT, NEAREST, Camera, arriving, assert_close, dot, facing, from_srgb, gltf_brdf,
                    normalized, specular_brdf, thing, wall)
from scenes import both_paths
from shapes import look_at, quad, rotate, scale, sphere, translate
from wire import entity, light

TEXELS = np.random.default_rng(1).uniform(0.1, 1, (4, 4, 3))
UP = np.array([0.0, 0, 1])
SLANTED = Camera(48, 32, look_at((0.3, -2.5, 2), up=UP), fov_y_deg=50)
GROUND = SLANTED.at(SLANTED.meet(np.eye(4))[0])
LIGHTS = dict(
    directional=dict(direction=(0.1, -1, -0.9), intensity=2.5, color=(1, 0.8, 0.6)),
    point=dict(type="point", position=(0.4, 1, 1), intensity=6, color=(0.5, 0.7, 1)),
    ranged=dict(type="point", position=(0.4, 1, 1), intensity=6, range_m=2.5),
    spot=dict(type="spot", position=(0, 2, 2), direction=(0, -1, -1), intensity=20, inner_deg=10,
              outer_deg=30),
    default_spot=dict(type="spot", position=(0, 0.5, 1), intensity=4))


def unlit(client, camera, mesh=None, **base_color_map):
    scene = [thing(client, mesh or quad(), shading="unlit", base_color_map=base_color_map)]
    return camera.light(client, scene)


def lit_ground(client, lamp, **material):
    return SLANTED.light(client, [wall(client, scale(50), **material)], [light(**lamp)])


@pytest.mark.parametrize("format", ["srgba8", "rgba8", "r8", "rgba32f", "rgb32f", "r32f"])
def test_only_srgb_textures_are_decoded(client, format):
    channels = dict(r8=1, r32f=1, rgb32f=3).get(format, 4)
    pixels = np.random.default_rng(2).integers(0, 256, (4, 4, channels), "u1")
    expected = pixels / 255 if format.endswith("8") else pixels / 8
    texture = client.texture(pixels if format.endswith("8") else expected, format)
    seen = unlit(client, facing(4), texture=texture)
    if format == "srgba8":  # drivers may decode to within half a level
        assert_close(seen, from_srgb(expected[..., :3]), rtol=0.01, atol=2e-4)
    else:
        assert_close(seen, expected[..., :3])


@pytest.mark.parametrize("format", ["srgba8", "rgba8"])
def test_mipmaps_average_light_and_follow_a_write(client, format):
    checks = np.full((64, 64, 4), 255, "u1")
    checks[np.indices((64, 64)).sum(0) % 2 == 1, :3] = 0
    texture = client.texture(checks, format)
    assert_close(unlit(client, facing(5), texture=texture), 0.5, atol=0.01)
    client.texture_write(texture, np.full((32, 64, 4), 255, "u1"))
    seen = unlit(client, facing(4), texture=texture)
    assert_close(seen[:2], 1, atol=0.01)
    assert_close(seen[2:], 0.5, atol=0.01)


@pytest.mark.parametrize("flags, filter", [([], NEAREST), (["no_mipmaps"], ["min_nearest"])])
def test_without_mipmaps_a_small_picture_picks_single_texels(client, flags, filter):
    pixels = np.random.default_rng(3).uniform(0, 1, (12, 12, 3))
    seen = unlit(client, facing(4), texture=client.texture(pixels, flags=flags), filter=filter)
    assert_close(seen, pixels[1::3, 1::3])


def test_magnification_is_linear_unless_nearest(client):
    texture = client.texture(np.array([[0.0, 1.0]]))
    u = (np.arange(16) + 0.5) / 16
    assert_close(unlit(client, facing(16), texture=texture, wrap_u="clamp")[..., 0],
                 np.clip(2 * u - 0.5, 0, 1), atol=0.005)
    assert_close(unlit(client, facing(16), texture=texture, filter=["mag_nearest"])[..., 0], u > 0.5)


WRAPS = dict(repeat="wrap", clamp="edge", mirror="symmetric")


@pytest.mark.parametrize("wrap_u, wrap_v", [("repeat", "clamp"), ("clamp", "mirror"), ("mirror", "repeat")])
def test_wrap(client, wrap_u, wrap_v):
    seen = unlit(client, facing(12), dict(quad(), uv0=quad()["uv0"] * 3 - 1), texture=client.texture(TEXELS),
                 wrap_u=wrap_u, wrap_v=wrap_v, filter=NEAREST)
    across = np.pad(TEXELS, [(0, 0), (4, 4), (0, 0)], WRAPS[wrap_u])
    assert_close(seen, np.pad(across, [(4, 4), (0, 0), (0, 0)], WRAPS[wrap_v]))


@pytest.mark.parametrize("uv_set", [0, 1])
def test_a_map_picks_its_uv_set_and_transforms_it(client, uv_set):
    mesh = dict(quad(), uv1=1 - quad()["uv0"])
    fields = dict(texture=client.texture(TEXELS), uv_set=uv_set, filter=NEAREST)
    u, v = np.meshgrid(*[np.abs(uv_set - (np.arange(8) + 0.5) / 8)] * 2)
    for t in [(1, 0, 0, 1, 0, 0), (0.5, -1, 2, 0.25, 0.3, 0.7)]:
        x, y = t[0] * u + t[2] * v + t[4], t[1] * u + t[3] * v + t[5]
        assert_close(unlit(client, facing(8), mesh, transform=t, **fields),
                     TEXELS[(y % 1 * 4).astype(int), (x % 1 * 4).astype(int)])


@pytest.mark.parametrize("material, shown", [
    (dict(alpha_mode="opaque"), [1, 1, 1, 1]), (dict(alpha_mode="mask"), [0, 0, 1, 1]),
    (dict(alpha_mode="mask", alpha_cutoff=0.25), [0, 1, 1, 1]),
    (dict(alpha_mode="blend"), [0, 0.25, 0.5, 1])])
def test_alpha_modes(client, material, shown):
    texture = client.texture(np.array([[(1, 0, 0, alpha) for alpha in (0, 0.25, 0.5, 1)]]))
    scene = [wall(client, translate(0, 0, 1), shading="unlit", **material,
                  base_color_map=dict(texture=texture, filter=NEAREST)),
             wall(client, shading="unlit", base_color=(0, 0, 1, 1))]
    assert_close(facing(4).draw(client, scene).hdr, [(share, 0, 1 - share, 1) for share in shown])


@both_paths
@pytest.mark.parametrize("depths, expected", [
    ((0, 1, 2), (1, 2, 4)), ((2, 0, 1), (4, 1, 2)), ((1, 1, 1), (1, 2, 4))])
def test_blended_parts_go_far_to_near_with_ties_in_order(client, depths, expected, path):
    scene = [wall(client, translate(0, 0, z), shading="unlit", alpha_mode="blend", base_color=(*color, 0.5))
             for z, color in zip(depths, np.eye(3))]
    assert_close(facing(4).draw(client, scene, settings=dict(geometry_path=path)).hdr,
                 (*np.divide(expected, 7), 7 / 8))


@both_paths
def test_of_two_solids_in_one_plane_the_later_material_shows(client, path):
    scene = [wall(client, id=id, shading="unlit", base_color=(id, 0, 0, 1)) for id in (1, 2)]
    for order, shown in [(1, 2), (-1, 1)]:
        result = facing(4).draw(client, scene[::order], outputs="hdr ids", settings=dict(geometry_path=path))
        assert (result.ids == shown).all() and (result.hdr[..., 0] == shown).all()


@both_paths
def test_tint_and_vertex_colours_multiply_and_an_entity_may_replace_its_material(client, path):
    colors, own, other, tint = np.random.default_rng(4).uniform(0.2, 1, (4, 4))
    model = client.model(client.mesh(**quad(0.5), colors=np.tile(colors, (4, 1))),
                         client.material(shading="unlit", base_color=own))
    replacement = client.material(shading="unlit", base_color=other)
    scene = [entity(model, translate(-0.5, 0.5, 0)), entity(model, translate(0.5, 0.5, 0), tint=tint),
             entity(model, translate(-0.5, -0.5, 0), material=replacement),
             entity(model, translate(0.5, -0.5, 0), material=replacement, tint=tint)]
    expected = colors * [[own, own * tint], [other, other * tint]]
    assert_close(facing(2).light(client, scene, settings=dict(geometry_path=path)), expected[..., :3])


@both_paths
@pytest.mark.parametrize("primitive", ["lines", "points"])
def test_lines_and_points_without_normals_are_unlit_and_one_pixel_wide(client, primitive, path):
    camera = facing(16)
    ends = camera.at(np.full((16, 16), 5))[[3, 3], [2, 12]]
    scene = [thing(client, dict(positions=ends, primitive=primitive), base_color=(0.2, 0.4, 0.6, 1), id=9)]
    result = camera.draw(client, scene, outputs="hdr ids depth", settings=dict(geometry_path=path))
    rows, columns = np.nonzero(result.ids == 9)
    assert set(rows) == {3}
    if primitive == "points":
        assert set(columns) == {2, 12}
    else:  # drivers differ on a line's ends
        assert set(range(3, 12)) <= set(columns) <= set(range(2, 13))
    assert_close(result.hdr, (result.ids == 9)[..., None] * (0.2, 0.4, 0.6, 1))
    assert_close(result.depth[rows, columns], 5, rtol=1e-4)


@pytest.mark.parametrize("kind", LIGHTS)
@pytest.mark.parametrize("metallic, roughness", [(0, 1), (0, 0.3), (1, 0.2), (1, 0.7), (0.4, 0.5)])
def test_direct_light_follows_the_gltf_brdf(client, metallic, roughness, kind):
    material = dict(base_color=(0.8, 0.5, 0.2, 1), metallic=metallic, roughness=roughness)
    toward, arrives = arriving(GROUND, **LIGHTS[kind])
    assert_close(lit_ground(client, LIGHTS[kind], **material),
                 gltf_brdf(UP, SLANTED.to_eye, toward, **material) * arrives, rtol=0.005, atol=1e-4)


def test_ior_sets_the_reflectance(client):
    material = dict(base_color=(0.1, 0.2, 0.3, 1), metallic=0, roughness=0.4, ior=2.4)
    toward, arrives = arriving(GROUND, **LIGHTS["point"])
    assert_close(lit_ground(client, LIGHTS["point"], **material),
                 gltf_brdf(UP, SLANTED.to_eye, toward, **material) * arrives, rtol=0.005)


def test_a_clear_coat_is_layered_as_its_extension_says(client):
    base = dict(base_color=(0.8, 0.1, 0.1, 1), metallic=0, roughness=0.8)
    toward, arrives = arriving(GROUND, **LIGHTS["point"])
    weight = 0.7 * (0.04 + 0.96 * (1 - dot(UP, SLANTED.to_eye)) ** 5)
    coat = specular_brdf(UP, SLANTED.to_eye, toward, 0.25) * dot(UP, toward)
    expected = (gltf_brdf(UP, SLANTED.to_eye, toward, **base) * (1 - weight) + coat * weight) * arrives
    assert_close(lit_ground(client, LIGHTS["point"], **base, clearcoat=0.7, clearcoat_roughness=0.25),
                 expected, rtol=0.005)


def test_maps_multiply_their_factors_by_gltfs_channels(client):
    def texel(*values):
        return client.texture(np.array([[values]], float))
    seen = lit_ground(client, LIGHTS["point"], base_color=(1, 0.5, 1, 1),
                      base_color_map=texel(0.5, 0.5, 0.25),
                      metallic=0.8, roughness=0.8, metallic_roughness_map=texel(0.125, 0.5, 0.75),
                      emissive=(4, 2, 0), emissive_map=texel(0.25, 0.125, 1), occlusion_map=texel(0, 0, 0))
    toward, arrives = arriving(GROUND, **LIGHTS["point"])
    expected = gltf_brdf(UP, SLANTED.to_eye, toward, (0.5, 0.25, 0.25), 0.6, 0.4) * arrives + (1, 0.25, 0)
    assert_close(seen, expected, rtol=0.005)


def test_a_curved_surface_is_lit_by_the_normals_that_it_reports(client):
    camera = Camera(48, 48, look_at((1, 1, 3)))
    material = dict(base_color=(1, 1, 1, 1), metallic=0, roughness=0.6)
    lamp = dict(type="point", position=(3, 1, 0), intensity=10)
    result = camera.draw(client, [thing(client, sphere(), **material)], [light(**lamp)], "hdr depth normals")
    inside = dot(result.normals, camera.to_eye)[..., 0] > 0.1
    toward, arrives = arriving(camera.at(result.depth)[inside], **lamp)
    normals = normalized(result.normals[inside])
    expected = gltf_brdf(normals, camera.to_eye[inside], toward, **material) * arrives
    assert (expected == 0).any()
    assert_close(result.hdr[inside][:, :3], expected, rtol=0.005, atol=1e-3)


@pytest.mark.parametrize("turn", [0, 180])
def test_matt_white_under_pi_lux_has_luminance_one_on_either_side(client, turn):
    scene = [wall(client, rotate(turn, (0, 1, 0)), **LAMBERT | dict(flags=["specular", "double_sided"]))]
    assert_close(facing(4).light(client, scene, [light(intensity=np.pi)]), 1)
    assert not facing(4).light(client, scene, [light(intensity=np.pi, direction=(0, 0, 1))]).any()


def test_glass_shows_what_is_behind_it_less_what_it_reflects_and_absorbs(client):
    backdrop = wall(client, translate(0, 0, -1), shading="unlit",
                    base_color_map=dict(texture=client.texture(TEXELS), filter=NEAREST))
    thin = wall(client, transmission=1, base_color=(1, 0.5, 1, 1))
    thick = wall(client, transmission=1, thickness=0.5, attenuation_color=(0.5, 0.8, 1),
                 attenuation_distance=0.25)
    assert_close(facing(4).light(client, [thin, backdrop]), TEXELS * 0.96 * (1, 0.5, 1), rtol=0.01)
    assert_close(facing(4).light(client, [thick, backdrop]), TEXELS * 0.96 * (0.25, 0.64, 1), rtol=0.01)
    assert_close(facing(4).light(client, [thin], background_color=(0.5, 0.5, 0.5)),
                 from_srgb(0.5) * 0.96 * np.array([1, 0.5, 1]), rtol=0.01)


@pytest.mark.parametrize("lens", [dict(fov_y_deg=50), dict(height_m=2)], ids=["perspective", "orthographic"])
def test_fog_thickens_with_distance_and_leaves_the_background(client, lens):
    camera, color, fog = Camera(48, 32, SLANTED.pose, **lens), np.array([1, 0.5, 0]), np.array([0.2, 0.3, 2])
    result = camera.draw(client, [wall(client, shading="unlit", base_color=(*color, 1))],
                         outputs="hdr ids color",
                         fog_color=fog, fog_density=0.8, fog_start_m=3, background_color=(0, 1, 0))
    distance = camera.meet(np.eye(4))[0] * np.linalg.norm(camera.rays, axis=-1)
    clear, covered = np.exp(-0.8 * np.maximum(distance - 3, 0))[..., None], result.ids == 1
    assert clear[covered].max() == 1 and clear[covered].min() < 0.6
    assert_close(result.hdr[covered][:, :3], (color * clear + fog * (1 - clear))[covered], atol=1e-3)
    assert_close(result.color[~covered], (0, 255, 0, 255), rtol=0)
