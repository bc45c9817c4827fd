"""Several views in a frame, and targets that other views can see."""
import numpy as np
import pytest

from optics import Camera, assert_close, facing, floor, thing, wall
from shapes import look_at, scale, sphere, translate
from wire import KilnError, light, view

PLAIN = dict(tone_operator="linear", bloom_strength=0)
PICTURE = np.dstack([np.random.default_rng(1).integers(0, 256, (8, 8, 3)), np.full((8, 8), 255)]).astype("u1")
ASIDE = translate(10, 0, 0)


def sampled_target(client, side, handle=None):
    target = client.change("target", handle, width=side, height=side, flags=["sampled"])
    client.set(target, **PLAIN)
    return target


def aside(target, outputs="color", **fields):
    return view(target, outputs, **facing(8).fields | dict(camera=ASIDE @ translate(0, 0, 5)) | fields)


def screen_and_picture(client, monitor, **material):
    """A picture at the origin, and to its side a screen that shows a target."""
    return [wall(client, shading="unlit", base_color_map=client.texture(PICTURE)),
            wall(client, ASIDE, shading="unlit", base_color_map=monitor, **material)]


def test_each_view_of_a_frame_is_what_it_would_be_alone(client):
    scene = [floor(client, 5), thing(client, sphere(), translate(0, 1, 0), id=2, roughness=0.4)]
    lights = [light(direction=(1, -2, 0), intensity=2, flags="shadows"),
              light("point", position=(2, 1, 1), intensity=3, range_m=3)]
    cameras = [Camera(40, 30, look_at((0, 3, 6))), Camera(17, 33, look_at((5, 4, 0)), height_m=6),
               Camera(40, 30, look_at((-3, 2, -4)), intrinsics=(30, 30, 10, 20))]
    outputs = ["color depth", "hdr ids", "color normals"]
    views = [view(client.target(*camera.size, shadows_size=128, aa_samples=samples), names, **camera.fields)
             for camera, names, samples in zip(cameras, outputs, (1, 1, 4))]
    together = client.wait(client.submit_views(views, scene, lights))
    for index, names in enumerate(outputs):
        alone = client.wait(client.submit_views([views[index]], scene, lights))
        assert set(vars(together.views[index])) == set(names.split())
        for name in names.split():
            assert np.ptp(getattr(alone, name)) > 0
            assert np.array_equal(getattr(together.views[index], name), getattr(alone, name))


def test_a_frame_has_up_to_1024_views_which_may_share_a_target(client):
    target, scene = client.target(4, 4, **PLAIN), [wall(client, scale(1000))]
    views = [view(target, "color depth", camera=translate(0, 0, 1 + i)) for i in range(1025)]
    result = client.wait(client.submit_views(views[:1024], scene))
    for i in range(1024):
        assert_close(result.views[i].depth, 1 + i, rtol=1e-4)
        assert (result.views[i].color == result.color).all()
    with pytest.raises(KilnError, match="1024") as refusal:
        client.wait(client.submit_views(views, scene))
    assert refusal.value.code == "limit"


def test_a_later_view_sees_a_targets_new_picture_and_an_earlier_one_its_last(client):
    monitor, target = sampled_target(client, 8), client.target(8, 8, **PLAIN)
    scene = screen_and_picture(client, monitor, alpha_mode="blend")
    views = [aside(target, background="transparent"), view(monitor, "", **facing(8).fields), aside(target)]
    result = client.wait(client.submit_views(views, scene))
    assert not result.views[0].color.any()
    assert np.array_equal(result.views[2].color, PICTURE)
    assert np.array_equal(client.wait(client.submit_views([aside(target)], scene)).color, PICTURE)


def test_a_target_keeps_its_picture_after_tone_mapping(client):
    monitor, target = sampled_target(client, 8), client.target(8, 8, **PLAIN)
    client.set(monitor, tone_operator="aces", tone_exposure_ev=1)
    result = client.wait(client.submit_views([view(monitor, **facing(8).fields), aside(target)],
                                             screen_and_picture(client, monitor)))
    assert not np.array_equal(result.color, PICTURE)
    assert np.array_equal(result.views[1].color, result.color)


def test_a_target_that_sees_itself_sees_its_last_picture(client):
    monitor = sampled_target(client, 8)
    scene = screen_and_picture(client, monitor, base_color=(0.5, 0.5, 0.5, 1))
    first = client.render(monitor, scene, outputs="hdr", **facing(8).fields).hdr[..., :3]
    for share in (0.5, 0.25):
        seen = client.wait(client.submit_views([aside(monitor, "hdr")], scene)).hdr[..., :3]
        assert_close(seen, first * share, rtol=0.03, atol=1e-3)


def test_a_material_follows_its_target_through_a_resize(client):
    monitor, target = sampled_target(client, 3), client.target(8, 8, **PLAIN)
    scene, views = screen_and_picture(client, monitor), [view(monitor, "", **facing(8).fields), aside(target)]
    client.wait(client.submit_views(views, scene))
    sampled_target(client, 8, monitor)
    assert np.array_equal(client.wait(client.submit_views(views, scene)).views[1].color, PICTURE)


def test_only_a_sampled_target_can_be_a_texture(client):
    with pytest.raises(KilnError, match="(?i)sampled") as refusal:
        client.material(base_color_map=client.target(8, 8))
    assert refusal.value.code == "invalid"


@pytest.mark.parametrize("wide", [True, False])
def test_a_sampled_target_past_the_devices_limit_is_refused_with_the_limit_named(client, wide):
    side = client.status()["device"]["max_side"]
    width, height = (side + 1, 1)[::1 if wide else -1]
    with pytest.raises(KilnError, match=str(side)) as refusal:
        client.change("target", None, width=width, height=height, flags=["sampled"])
    assert refusal.value.code == "limit"
    longest = Camera(*(side, 1)[::1 if wide else -1], translate(0, 0, 2), height_m=1 / side if wide else 1)
    assert_close(longest.draw(client, [wall(client)], outputs="depth").depth, 2, rtol=1e-4)
