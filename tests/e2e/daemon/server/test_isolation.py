"""A picture depends on its own frame, and on nothing that merely came before or happens to be out of view."""
import numpy as np
import pytest

from scenes import plain_target
from shapes import quad
from wire import entity, light


def placed(x=0.0, y=0.0, z=-3.0, scale=1.0):
    matrix = np.diag([scale, scale, scale, 1.0])
    matrix[:3, 3] = x, y, z
    return matrix


def unlit(client, color, **fields):
    return client.model(client.mesh(**quad()), client.material(shading="unlit", base_color=color, **fields))


def with_surface(client, body):
    shader = client.new_handle()
    client.call("shader", handle=shader, surface=f"void surface(inout Surface s) {{ {body} }}")
    return unlit(client, [1, 1, 1, 1], shader=shader)


def test_a_light_that_the_view_lacks_is_dark_whatever_was_drawn_before(client):
    things = [entity(with_surface(client, "s.base_color.rgb = kiln_light(0, s.position).color;"), placed())]
    target = plain_target(client)
    lit = client.render(target, things, [light(color=[0.25, 0.5, 0.75], intensity=1)], outputs="hdr")
    assert lit.hdr[16, 16].tolist() == [0.25, 0.5, 0.75, 1]
    assert client.render(target, things, outputs="hdr").hdr[16, 16].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("outputs", ["ids", "ids color"])
def test_a_shader_sees_the_lights_whichever_outputs_are_asked_for(client, outputs):
    things = [entity(with_surface(client, "if (kiln_light_count == 0) discard;"), placed(), id=7)]
    assert client.render(plain_target(client), things, [light(intensity=1)], outputs=outputs).ids[16, 16] == 7


def test_which_of_two_coplanar_things_shows_does_not_depend_on_what_else_is_in_view(client):
    green, red, target = unlit(client, [0, 1, 0, 1]), unlit(client, [1, 0, 0, 1]), plain_target(client)
    wall_and_decal = [entity(red, placed()), entity(green, placed())]
    for x in (1, 100):
        picture = client.render(target, [entity(green, placed(x=x, scale=0.1)), *wall_and_decal]).color
        assert picture[16, 16].tolist() == [255, 0, 0, 255]


def test_a_planar_shadow_cuts_no_hole_in_a_blended_floor(client):
    floor = entity(unlit(client, [0, 1, 0, 1], alpha_mode="blend"), placed(), flags="no_shadow")
    behind_the_camera = entity(unlit(client, [1, 1, 1, 1]), placed(z=1))
    picture = client.render(plain_target(client), [floor, behind_the_camera], [light(intensity=1)],
                            background_color=[1, 0, 0], shadow_plane=[0, 0, 1, 3],
                            shadow_plane_opacity=0.3).color
    assert picture[16, 16].tolist() == [0, 255, 0, 255]


def test_with_the_literal_flag_zero_is_zero(client):
    target, white = plain_target(client), unlit(client, [1, 1, 1, 1], alpha_mode="blend")
    faded = unlit(client, [0, 0, 0, 0], alpha_mode="blend", flags=["literal"])
    matt = client.model(client.mesh(**quad()))

    def middle(thing, lights=()):
        return client.render(target, [thing], lights, outputs="hdr").hdr[16, 16]

    assert middle(entity(white, placed()))[3] == 1
    assert middle(entity(white, placed(), flags="literal"))[3] == 0
    assert middle(entity(faded, placed()))[3] == 0
    assert middle(entity(matt, placed()), [light(intensity=3)])[0] > 0.5
    assert middle(entity(matt, placed()), [light(intensity=3, flags="literal")])[0] == 0


def test_latest_mode_keeps_a_frame_whose_target_the_next_one_shows(daemon):
    with daemon.connect(mode="latest") as client:
        shown, screen = client.new_handle(), plain_target(client)
        client.call("target", handle=shown, width=8, height=8, flags=["sampled"])
        monitor = client.model(client.mesh(**quad()),
                               client.material(shading="unlit", base_color_map=dict(texture=shown)))
        panorama = client.texture(np.ones((512, 1024, 3)))  # the frames wait together while it is filtered
        client.post("environment", dict(handle=client.new_handle(), panorama=panorama))
        client.submit(shown, background_color=[1, 0, 0])
        between = client.submit(screen, [entity(monitor, placed())])
        client.submit(shown, background_color=[0, 1, 0])
        assert client.wait(between).color[16, 16].tolist() == [255, 0, 0, 255]
