"""Small triangles, which Kiln rasterises itself, look as they do when the driver rasterises them."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scenes import FLAT, SUN, paint, plain_target, speckles
from shapes import grid, look_at, quad, rotate, scale, sphere, translate
from wire import LINE, entity, light, view

ALWAYS, NEVER = dict(geometry_path="cpu", geometry_fine_px=1e9), dict(geometry_path="cpu", geometry_fine_px=0)


def both_ways(client, entities, lights=(SUN,), outputs="hdr", settings={}, **view):
    targets = [client.target(150, 101, **way, **settings) for way in (ALWAYS, NEVER)]
    view = dict(camera=look_at((0.5, 1, 4.5))) | view
    return [getattr(client.render(target, entities, lights, outputs, **view), outputs).astype(float)
            for target in targets]


def assert_alike(ours, drivers, tolerance, share=0.004):
    """Not the same, as it would be if the driver had drawn both; but apart only at the odd edge."""
    assert drivers[..., :3].max() > 10 * tolerance and (ours != drivers).any()
    assert (abs(ours - drivers).max(2) > tolerance * (1 + drivers.max(2) / drivers.max())).mean() < share


def balls(client, material, **changes):
    model = client.model(client.mesh(**sphere(0.9, 24) | changes), material)
    return [entity(model, translate(-0.7, 0, 0) @ rotate(40, (1, 1, 0))),
            entity(model, translate(0.6, 0.2, -0.4) @ scale(-1, 1.3, 0.8), tint=(1, 0.6, 0.3, 1)),
            entity(model, translate(2.9, -1.3, 0))]


def tangents():
    normals = sphere(0.9, 24)["normals"]
    return np.column_stack([np.cross((0.01, 1, 0), normals), np.ones(len(normals))])


def smooth(client, format):
    y, x = np.mgrid[:256, :64]
    waves = [np.sin(x * np.pi / 8), np.cos(y * np.pi / 16), 1.9 + 0 * x, 1.9 + 0 * x]
    return client.texture((128 + 66 * np.dstack(waves)).astype("u1"), format)


@pytest.mark.parametrize("case",
                         ["plain", "flat", "colors", "maps", "inside", "lamps", "ortho", "environment"])
def test_each_kind_of_surface_and_light(client, case):
    fields, changes, view, lights = dict(roughness=0.6, base_color=(0.8, 0.7, 0.9, 1)), {}, {}, [SUN]
    if case == "flat":
        changes = dict(normals=None)
    elif case == "colors":
        changes = dict(colors=np.column_stack([abs(sphere(1, 24)["positions"]), tangents()[:, 3]]))
    elif case in ("maps", "inside"):
        fields |= dict(base_color_map=dict(texture=smooth(client, "srgba8"),
                                           transform=(2, 0, 0.5, 1, 0.1, 0)),
                       normal_map=smooth(client, "rgba8"), flags=["double_sided"])
        changes = dict(tangents=tangents(),
                       indices=np.ravel(sphere(1, 24)["indices"])[::-1 if case == "inside" else 1])
    elif case == "lamps":
        lights = [light(type="point", position=(x, 1, 1.5), intensity=3, range_m=3, flags="shadows")
                  for x in (-1, 2)]
        view = dict(fog_density=0.1, fog_color=(0, 0, 1), settings=dict(shadows_size=128))
    elif case == "ortho":
        view = dict(projection="orthographic", height_m=3)
    elif case == "environment":
        view = dict(environment=client.environment(), background="environment")
    things = balls(client, client.material(**fields), **changes)
    assert_alike(*both_ways(client, things, lights, **view), 0.02)


@pytest.mark.parametrize("samples", [1, 4])
def test_it_shares_depth_with_what_the_driver_draws(client, samples):
    fence = client.model(client.mesh(**quad(1.5)), paint(client, (255, 0, 0, 255), alpha_mode="mask"))
    glass = client.model(client.mesh(**quad(0.8)), paint(client, (0, 0, 255, 128), alpha_mode="blend"))
    things = [*balls(client, client.material(roughness=1)), entity(fence, rotate(-50, (1, 0, 0))),
              entity(glass, translate(0, 0, 0.5))]
    wire = LINE.pack(LINE(start=(-3, 0, 0.3), end=(3, 0.5, 0.3), width_px=2))
    assert_alike(*both_ways(client, things, more=wire, settings=dict(aa_samples=samples)), 0.04, 0.01)


@pytest.mark.parametrize("settings, view", [
    (dict(bloom_strength=0), dict(background_color=(0.2, 0.4, 0.6))),
    (dict(bloom_strength=0, output_gamma=1.4), dict(background="transparent")),
    (dict(tone_operator="icam", tone_exposure_ev=2), {}),
    (dict(aa_samples=4, tone_operator="reinhard"), {})], ids=["packed", "transparent", "metered", "samples"])
def test_a_visibility_buffer_is_post_processed_as_an_image_is(client, settings, view):
    things = balls(client, client.material(roughness=0.7, emissive=(0.1, 0, 0)))
    assert_alike(*both_ways(client, things, outputs="color", settings=settings, **view), 4, 0.02)


def test_a_far_texture_is_read_from_its_mipmaps_beside_a_near_one(client):
    material = client.material(shading="unlit", base_color_map=client.texture(speckles(64, 64), "rgba8"))
    tile = grid(40, 40)
    far = client.model(client.mesh(**tile | dict(uv0=tile["uv0"] * 400)), material)
    near = client.model(client.mesh(**tile | dict(uv0=tile["uv0"] * 0.1)), material)
    things = [entity(model, translate(x, 0, 0) @ scale(0.5, 1, 1)) for model, x in [(far, -0.5), (near, 0.5)]]
    picture = client.render(client.target(64, 64, **ALWAYS), things, outputs="hdr", **FLAT).hdr
    assert_allclose(picture[:, :32, :3],
                    np.broadcast_to(speckles(64, 64).mean((0, 1))[:3] / 255, (64, 32, 3)), atol=0.02)
    assert picture[:, 32:, :3].std() > 0.1


@pytest.mark.parametrize("samples", [1, 4])
def test_samples_on_edges_and_corners_go_to_the_triangles_that_they_do_in_the_driver(client, samples):
    cells = grid(16, 16, 0.5)
    positions = cells["positions"][cells["indices"]]
    colors = np.repeat(np.random.default_rng(1).integers(1, 5, (len(positions) // 3, 4)) / 4, 3, 0)
    model = client.model(client.mesh(positions, colors=colors), paint(client, (255,) * 4))
    step = 2 / 32 / (2 if samples == 1 else 8)
    things = [entity(model, translate(step, step, 0))]
    ours, drivers = (client.render(plain_target(client, aa_samples=samples, **way), things, outputs="hdr",
                                   **FLAT).hdr
                     for way in (ALWAYS, NEVER))
    assert_array_equal(ours, drivers)


def test_a_closed_mesh_has_no_cracks_at_any_size_and_leaves_nothing_for_the_next_frame(client):
    model = client.model(client.mesh(**grid(30, 30)), paint(client, (255,) * 4))
    rng, target = np.random.default_rng(2), plain_target(client, 99, **ALWAYS)
    for size in 1.5, 7, 60, 300:
        cover = entity(model, rotate(rng.uniform(0, 90), (0, 0, 1)) @ scale(size, size, 1))
        assert client.render(target, [cover], **FLAT).color.min() == 255
        small = client.render(target, [entity(model, translate(0, 0, -1) @ scale(0.5))], **FLAT).color
        assert (small[..., 0] == 255).sum() in (49 * 49, 50 * 50)


def test_more_materials_than_a_visibility_buffer_takes_and_two_views_in_a_frame(client):
    mesh = client.mesh(**grid(2, 2, 1 / 40))
    with client.pipelined():
        models = [client.model(mesh, paint(client, (i % 40 * 6, i // 40 * 6, 0, 255))) for i in range(1600)]
    things = [entity(model, translate((i % 40 - 19.5) / 20, (i // 40 - 19.5) / 20, 0))
              for i, model in enumerate(models)]
    targets = [plain_target(client, side, **way) for way in (ALWAYS, NEVER) for side in (40, 80)]
    views = client.wait(client.submit_views([view(each, "color", **FLAT) for each in targets], things)).views
    for ours, drivers in (0, 2), (1, 3):
        assert_array_equal(views[ours].color, views[drivers].color)


@pytest.mark.parametrize("samples", [1, 4])
def test_any_number_of_threads_gives_the_same_bytes(start_daemon, samples):
    pictures = []
    for threads in 0, 2, 7:
        daemon = start_daemon("--set", f"driver.threads={threads}")
        with daemon.connect() as client:
            material = client.material(base_color_map=client.texture(speckles(64, 64, 1)))
            target = client.target(150, 101, aa_samples=samples, **ALWAYS)
            result = client.render(target, balls(client, material, **sphere(0.9, 96)), [SUN], "hdr",
                                   camera=look_at((0.5, 1, 4.5)))
        daemon.stop()
        assert result.timings.draws > 4 and result.hdr.any()
        pictures.append(result.hdr)
    for picture in pictures[1:]:
        assert_array_equal(picture, pictures[0])
