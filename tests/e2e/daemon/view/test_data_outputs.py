"""Ids, normals, and colour that can be read as numbers."""
import numpy as np
import pytest

from optics import NEAREST, Camera, assert_close, facing, from_srgb, normalized, thing, to_srgb, wall
from scenes import both_paths
from shapes import look_at, quad, rotate, scale, sphere, translate, unit
from wire import entity, light

DATA = "depth ids normals"


@both_paths
def test_anti_aliasing_never_mixes_ids_depths_or_normals(client, path):
    ids = [1, 1000, 2 ** 24 + 1, 2 ** 31 + 5, 2 ** 32 - 1]
    places = [translate(0.4 * i - 0.8, 0, -0.5 * i) @ rotate(17 * i + 9, (0.2, 0.2, 1)) @ scale(0.5)
              for i in range(5)]
    model = client.model(client.mesh(**quad()), client.material(shading="unlit"))
    camera = Camera(64, 48, translate(0, 0, 3))
    scene = [entity(model, place, id=id) for id, place in zip(ids, places)]
    smooth, plain = (camera.draw(client, scene, outputs="hdr " + DATA,
                                 settings=dict(aa_samples=samples, geometry_path=path)) for samples in (4, 1))
    assert len(np.unique(smooth.hdr[..., 3])) == 5
    assert list(np.unique(smooth.ids)) == [0, *ids]
    for id, place in zip(ids, places):
        assert_close(smooth.depth[smooth.ids == id], camera.meet(place)[0][smooth.ids == id], rtol=1e-4)
        assert_close(smooth.normals[smooth.ids == id], unit(place[:3, 2]), atol=1e-3)
    assert np.array_equal(smooth.ids, plain.ids)
    assert not smooth.depth[smooth.ids == 0].any() and not smooth.normals[smooth.ids == 0].any()


@pytest.mark.parametrize("material, seen", [
    (dict(alpha_mode="blend", base_color=(1, 1, 1, 0.02)), 2),
    (dict(alpha_mode="blend", base_color=(1, 1, 1, 0)), 1),
    (dict(alpha_mode="mask", base_color=(1, 1, 1, 0.4)), 1), (dict(transmission=1), 2)])
def test_data_shows_the_nearest_surface_that_is_visible_at_all(client, material, seen):
    scene = [wall(client, id=1), wall(client, translate(0, 0, 1), id=2, **material)]
    result = facing(8).draw(client, scene, outputs=DATA)
    assert (result.ids == seen).all()
    assert_close(result.depth, 6 - seen, rtol=1e-4)


def test_each_output_is_the_same_alone_as_with_the_others(client):
    camera, scene = Camera(33, 21, translate(0, 0, 4)), [thing(client, sphere(), roughness=0.5)]
    lights, outputs = [light(intensity=3)], "color display hdr " + DATA
    together = camera.draw(client, scene, lights, outputs)
    for output in outputs.split():
        alone = getattr(camera.draw(client, scene, lights, output), output)
        assert alone.any() and np.array_equal(alone, getattr(together, output)), output
    # The driver encodes, and is allowed to miss the nearest level by a little.
    assert_close(together.color[..., :3], 255 * to_srgb(together.display[..., :3]), rtol=0, atol=0.75)


@both_paths
@pytest.mark.parametrize("factors", [(1, 1, 1), (1.5, 0.4, 0.8), (-1.5, 0.6, 1), (-1, -1, 0.5), (-1, -1, -1)])
def test_normals_of_a_scaled_sphere_are_those_of_the_ellipsoid(client, factors, path):
    place = rotate(35, (1, 2, 3)) @ scale(*factors)
    camera = Camera(48, 48, look_at((2, 1, 4)))
    result = camera.draw(client, [thing(client, sphere(segments=96), place)], outputs=DATA,
                         settings=dict(geometry_path=path))
    inverse, covered = np.linalg.inv(place[:3, :3]), result.ids == 1
    expected = normalized(camera.at(result.depth) @ inverse.T @ inverse)
    assert_close(result.normals[covered], expected[covered], atol=0.01)
    assert_close(np.linalg.norm(result.normals[covered], axis=-1), 1, rtol=1e-3)
    assert np.sum(result.normals * camera.to_eye, -1)[covered].min() > -0.05


@both_paths
@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("normals", [quad()["normals"], None], ids=["given", "flat"])
def test_a_back_face_is_culled_or_has_the_normal_of_the_side_seen(client, normals, mirror, path):
    place, mesh = rotate(150, (0, 1, 0)) @ scale(3 * mirror, 3, 3), dict(quad(), normals=normals)
    single, double = (facing(8).draw(client, [thing(client, mesh, place, flags=flags)], outputs=DATA,
                                     settings=dict(geometry_path=path)) for flags in ([], ["double_sided"]))
    assert not single.ids.any()
    assert_close(double.normals, -unit(place[:3, 2]), atol=1e-3)


# How u and v run across the wall, then the directions of rising u and of up in the texture.
LAYOUTS = dict(plain=(lambda u, v: (u, v), (1, 0, 0), (0, 1, 0)),
               mirrored_u=(lambda u, v: (1 - u, v), (-1, 0, 0), (0, 1, 0)),
               mirrored_v=(lambda u, v: (u, 1 - v), (1, 0, 0), (0, -1, 0)),
               turned=(lambda u, v: (v, 1 - u), (0, -1, 0), (1, 0, 0)))


@both_paths
@pytest.mark.parametrize("tangents", [True, False], ids=["tangents", "no tangents"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("place, side", [
    (rotate(25, (1, 1, 1)), 1), (rotate(25, (1, 1, 1)) @ scale(-1, 1, 1), 1), (rotate(160, (0, 1, 0)), -1)],
    ids=["front", "mirrored", "back"])
def test_a_normal_map_has_red_along_u_and_green_up(client, place, side, layout, tangents, path):
    arrange, right, up = LAYOUTS[layout]
    mesh = quad(3)
    mesh["uv0"] = np.column_stack(arrange(*mesh["uv0"].T))
    if tangents:
        mesh["tangents"] = np.tile([*right, np.cross(right, up)[2]], (4, 1))
    texel = np.array([[[190, 160, 230, 255]]], "u1")
    scene = [thing(client, mesh, place, normal_map=client.texture(texel, "rgba8"), normal_scale=0.7,
                   flags=["double_sided"])]
    normals = facing(8).draw(client, scene, outputs="normals", settings=dict(geometry_path=path)).normals
    x, y, z = (texel[0, 0, :3] / 255 * 2 - 1) * (0.7, 0.7, 1)
    assert_close(normals, side * unit(place[:3, :3] @ (np.dot((x, y), (right, up)) + (0, 0, z))), atol=2e-3)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("filter", [[], NEAREST], ids=["trilinear", "nearest"])
def test_an_unlit_ramp_returns_all_256_levels(client, filter, samples):
    levels = np.arange(256, dtype="u1").reshape(16, 16)
    ramp = np.dstack([levels, levels.T, 255 - levels, np.full_like(levels, 255)])
    scene = [wall(client, shading="unlit", base_color_map=dict(texture=client.texture(ramp), filter=filter))]
    color = facing(16).draw(client, scene, outputs="color", settings=dict(aa_samples=samples)).color
    assert np.array_equal(color, ramp)


@pytest.mark.parametrize("operator", ["linear", "aces"])
@pytest.mark.parametrize("alpha_mode", ["opaque", "mask", "blend"])
def test_a_cut_out_on_a_transparent_background_has_no_dark_rim(client, alpha_mode, operator):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 32)] * 2)
    disc = np.dstack([np.full((32, 32, 3), (230, 180, 90)), np.clip(4 - 5 * np.hypot(x, y), 0, 1) * 255])
    scene = [wall(client, rotate(20, (0, 0, 1)) @ scale(0.7), shading="unlit", alpha_mode=alpha_mode,
                  base_color_map=client.texture(disc.astype("u1")))]
    result = facing(48).draw(client, scene, outputs="color hdr", background="transparent",
                             settings=dict(aa_samples=4, tone_operator=operator))
    alpha = result.color[..., 3]
    assert alpha[0, 0] == 0 and alpha[24, 24] == 255 and ((alpha > 0) & (alpha < 255)).sum() > 40
    assert_close(result.color[alpha > 0][:, :3], result.color[24, 24, :3], rtol=0, atol=1)
    assert_close(result.hdr[alpha > 0][:, :3], from_srgb(disc[0, 0, :3] / 255), rtol=0.01)


@pytest.mark.parametrize("operator", ["linear", "aces", "reinhard"])
def test_a_plain_background_comes_back_as_given_and_is_no_part_of_the_scene(client, operator):
    scene = [wall(client, scale(0.5), shading="unlit", base_color=(0.25, 0.25, 0.25, 1))]
    plain, clear = (facing(16).draw(client, scene, outputs="color hdr stats", background=background,
                                    background_color=np.array([3, 128, 250]) / 255,
                                    settings=dict(tone_operator=operator, tone_exposure_ev=1))
                    for background in ("color", "transparent"))
    assert (plain.color[:4] == (3, 128, 250, 255)).all() and not clear.color[:4, :, 3].any()
    assert not plain.hdr[:4].any()
    assert np.array_equal(plain.color[4:12, 4:12], clear.color[4:12, 4:12])
    assert_close([plain.stats.min, plain.stats.max, plain.stats.log_average], 0.25, rtol=0.01)
