"""Image-based light, against integrals over the panorama."""
import numpy as np
import pytest

from optics import LAMBERT, Camera, assert_close, dot, facing, ggx, normalized, specular_brdf, thing, wall
from shapes import look_at, rotate, scale, sphere, translate, unit
from wire import light

WHITE = np.ones((8, 16, 3))
BALL = Camera(32, 32, look_at((2, 1, 3)), height_m=2.1)


def directions(height):
    """Of each texel of a panorama, as glTF viewers lay it out: +X in the middle, +Z to its right."""
    turn, drop = np.meshgrid(((np.arange(2 * height) + 0.5) / height - 1) * np.pi,
                             (np.arange(height) + 0.5) / height * np.pi)
    solid_angles = np.sin(drop) * (np.pi / height) ** 2
    return np.dstack([np.sin(drop) * np.cos(turn), np.cos(drop), np.sin(drop) * np.sin(turn)]), solid_angles


def compass(toward):
    """A sky whose colour names the direction."""
    return 1 + 0.8 * toward


def ball(client, environment, camera=BALL, view=(), **material):
    """The light and the normal at each pixel of a sphere."""
    result = camera.draw(client, [thing(client, sphere(segments=64), **material)], outputs="hdr normals ids",
                         environment=environment, **dict(view))
    covered = result.ids == 1
    return result.hdr[covered][:, :3].astype(float), result.normals[covered].astype(float)


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
def test_a_white_surface_vanishes_in_a_white_furnace(client, metallic):
    furnace = client.environment(WHITE)
    for roughness in np.linspace(0, 1, 11):
        assert_close(ball(client, furnace, metallic=metallic, roughness=roughness)[0], 1, rtol=0.01)


@pytest.mark.parametrize("layer", [
    dict(clearcoat=1, clearcoat_roughness=0.1), dict(clearcoat=1, clearcoat_roughness=1),
    dict(sheen_color=(1, 1, 1), sheen_roughness=0.05), dict(sheen_color=(1, 1, 1), sheen_roughness=0.8),
    dict(transmission=1), dict(transmission=0.6, thickness=1), dict(anisotropy=1), dict(ior=2.5),
    dict(iridescence=1, iridescence_thickness_nm=(100, 400)),
    dict(shading="specular_glossiness", specular_color=(0.5, 0.5, 0.5))], ids=lambda layer: " ".join(layer))
def test_no_layer_gains_energy_in_a_white_furnace(client, layer):
    furnace = client.environment(WHITE)
    for metallic, roughness in [(0, 0), (0, 0.5), (0, 1), (1, 0.1), (1, 1)]:
        seen = ball(client, furnace, metallic=metallic, roughness=roughness, **layer)[0]
        assert seen.max() < 1.01 and seen.mean() > 0.85


@pytest.mark.parametrize("degrees, ev, tilt", [
    (0, 0, (0, (1, 0, 0))), (70, 2, (0, (1, 0, 0))), (-200, -3, (90, (1, 0, 0))), (30, 0, (180, (1, 0, 0))),
    (30, 0, (120, (0.6, 0, -0.8)))])
def test_background_mirror_and_matt_agree_on_direction_rotation_and_gain(client, degrees, ev, tilt):
    sky = client.environment(compass(directions(64)[0]))
    turn = (rotate(*tilt) @ rotate(degrees, (0, 1, 0)))[:3, :3]
    view = dict(environment_rotation_deg=degrees, environment_ev=ev, environment_up=3 * turn[:, 1].round(6))
    for toward in [(1, 0, 0), (-1, 0.2, 0), (0, 0, 1), (0.1, 5, -1), (0.1, -5, 0)]:
        camera = Camera(72, 48, look_at((0, 0, 0), toward), fov_y_deg=90)  # a coarse one blurs the poles
        seen = camera.light(client, background="environment", environment=sky, **view)
        assert_close(seen / 2 ** ev, compass(-camera.to_eye @ turn), atol=0.02)

    seen, normals = ball(client, sky, view=view, metallic=1)
    to_eye = BALL.to_eye[0, 0]
    assert_close(seen / 2 ** ev, compass((2 * dot(normals, to_eye) * normals - to_eye) @ turn), atol=0.02)
    seen, normals = ball(client, sky, view=view, **LAMBERT)
    # A cosine lobe keeps two thirds of a slope.
    assert_close(seen / 2 ** ev, compass(2 / 3 * normals @ turn), atol=0.02)


@pytest.mark.parametrize("row, column, radiance",
                         [(60, 300, 5e4), (128, 0, 5e4), (1, 77, 5e4), (90, 200, 3e6)],
                         ids=["high", "on the seam", "at the pole", "past half floats"])
def test_a_sun_of_one_texel_gives_the_irradiance_of_the_integral(client, row, column, radiance):
    toward, solid_angles = directions(256)
    panorama = np.zeros((256, 512, 3))
    panorama[row, column] = radiance
    sun, peak = toward[row, column], radiance * solid_angles[row, column] / np.pi
    camera = Camera(32, 32, look_at(4 * unit(sun + (0.5, 0.1, 0.5))), height_m=2.1)
    seen, normals = ball(client, client.environment(panorama), camera, **LAMBERT)
    # A coarse cube map may move the sun by a few degrees.
    assert_close(seen / peak, np.maximum(dot(normals, sun), 0), atol=0.1)


@pytest.mark.parametrize("roughness", [0.2, 0.4, 0.6, 0.8])
def test_head_on_a_rough_metal_blurs_the_sky_by_its_own_lobe(client, roughness):
    """Karis's split sum, to within the blend of two levels. What one bounce loses comes back matt."""
    toward, solid_angles = directions(256)
    panorama = np.repeat(0.1 + np.exp(8 * (toward[..., 2:] - 1)), 3, -1)
    sky = client.environment(panorama)
    for degrees in (0, 25, 60):
        place = rotate(degrees, (0, 1, 0))
        normal = place[:3, 2]
        weights = np.maximum(dot(toward, normal), 0) * solid_angles[..., None]
        albedo = np.sum(specular_brdf(normal, normal, toward, roughness) * weights)
        lobe = ggx(dot(normalized(toward + normal), normal), roughness) * weights
        expected = np.sum(panorama * (albedo * lobe / lobe.sum() + (1 - albedo) * weights / np.pi), (0, 1))
        seen = Camera(2, 2, place @ translate(0, 0, 3), height_m=1).light(
            client, [wall(client, place, metallic=1, roughness=roughness)], environment=sky)
        assert_close(seen, expected, rtol=0.1)


def test_an_occlusion_map_dims_the_environment(client):
    scene = [wall(client, **LAMBERT, occlusion_map=client.texture(np.array([[(0.25, 1, 1)]])),
                  occlusion_strength=0.8)]
    assert_close(facing(4).light(client, scene, environment=client.environment(WHITE)), 0.4, rtol=0.01)


def test_the_panorama_can_go_once_it_is_read(client):
    panorama = client.texture(WHITE * 3)
    sky = client.environment(panorama)
    client.texture_write(panorama, WHITE)
    client.destroy(panorama)
    assert_close(facing(4).light(client, environment=sky, background="environment"), 3)


def test_the_studio_lights_every_side_and_the_top_most(client):
    seen, normals = ball(client, client.environment(), **LAMBERT)
    assert seen.min() > 0.05
    assert seen[normals[:, 1] > 0.7].mean() > seen[normals[:, 1] < -0.7].mean()


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("source", ["emissive", "sun", "point", "panorama", "gain", "blended", "fog"])
def test_light_beyond_half_floats_is_white_and_never_nan(client, source, samples):
    material = dict(emissive=dict(emissive=(1e30,) * 3),
                    blended=dict(emissive=(1e9,) * 3, alpha_mode="blend")).get(source, {})
    lights = dict(sun=[light(intensity=3e38)],
                  point=[light("point", position=(0, 0, 1), intensity=1e30)]).get(source, [])
    view = dict(fog=dict(fog_color=(1e20,) * 3, fog_density=50)).get(source, {})
    if source in ("panorama", "gain"):
        view = dict(environment=client.environment(WHITE * (1e30 if source == "panorama" else 1e4)),
                    environment_ev=32 * (source == "gain"), background="environment")
    scene = [wall(client, scale(0.5), roughness=0.3, **material)]
    result = facing(16).draw(client, scene, lights, "hdr color stats", **view,
                             settings=dict(tone_operator="neutral", bloom_strength=0.15, aa_samples=samples))
    assert np.isfinite(result.hdr).all() and np.isfinite(list(vars(result.stats).values())).all()
    assert_close(result.hdr[4:12, 4:12, :3], 65504, rtol=0.01)
    assert result.color[4:12, 4:12].min() >= 254
