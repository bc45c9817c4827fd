"""What one entity changes of its model: its parts, and its shader's inputs."""
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scenes import BLACK, BLUE, FLAT, GREEN, RED, both_paths, paint, plain_target
from shapes import quad, translate
from wire import (ENTITY, ENTITY_INPUTS, PART_CHANGE, SPRITE, SPRITE_MATERIAL, TRIANGLES, KilnError, entity,
                  vertices)

QUARTERS = [8, 8, 24, 24], [8, 24, 8, 24]


def pair(client, material):
    """Two squares side by side."""
    return client.model(parts=[dict(mesh=client.mesh(**quad(0.4)), material=material, node=n + 1)
                               for n in (0, 1)],
                        nodes=[dict(transform=translate(x, 0, 0)) for x in (-0.5, 0.5)])


@both_paths
def test_a_part_takes_another_material_or_is_hidden_in_one_entity_alone(client, path):
    model, green = pair(client, paint(client, RED)), paint(client, GREEN)
    things = [entity(model, translate(0, 0.5, 0), id=1),
              entity(model, translate(0, -0.5, 0), id=2, material=paint(client, BLUE))]
    target = plain_target(client, geometry_path=path)
    result = client.render(target, things, outputs="color ids", **FLAT,
                           more=PART_CHANGE.one(entity=1, part=1, flags="hidden")
                           + PART_CHANGE.one(material=green))
    assert_array_equal(result.color[QUARTERS], [RED, BLACK, GREEN, BLUE])
    assert_array_equal(result.ids[QUARTERS], [1, 0, 2, 2])
    assert_array_equal(client.render(target, things, **FLAT).color[QUARTERS], [RED, RED, BLUE, BLUE])


@pytest.mark.parametrize("record, words", [
    (PART_CHANGE.one(part=2), "part is 2"), (PART_CHANGE.one(entity=2), "entity is 2"),
    (PART_CHANGE.one(material=99), "material"), (ENTITY_INPUTS.one(entity=2), "entity is 2"),
    (ENTITY_INPUTS.one(params=np.full(16, np.nan)), "params")])
def test_a_bad_change_is_refused_by_name(client, record, words):
    with pytest.raises(KilnError, match=words):
        client.render(plain_target(client), [entity(pair(client, 0))], more=record)


def shaped(client, kind, material, x, y, **inputs):
    if kind == "entity":
        square = entity(client.model(client.mesh(**quad(0.4)), material), translate(x, y, 0))
        return ENTITY.pack(square) + (ENTITY_INPUTS.one(**inputs) if inputs else b"")
    if kind == "sprite":
        return SPRITE_MATERIAL.one(material=material, **inputs) + SPRITE.one(position=(x, y, 0),
                                                                             size=(0.8, 0))
    return (vertices(**dict(quad(), positions=quad(0.4)["positions"] + (x, y, 0)))
            + TRIANGLES.one(material=material, **inputs))


@both_paths
@pytest.mark.parametrize("kind", ["entity", "sprite", "triangles"])
def test_things_that_share_a_material_have_their_own_parameters_and_time(client, path, kind):
    shader = client.change("shader", None, surface="""void surface(inout Surface s) {
        s.base_color.rgb = vec3(kiln_entity_params[0].x, kiln_entity_params[3].w, kiln_time); }""")
    material = client.material(shading="unlit", shader=shader)
    inputs = [dict(params=np.arange(16.0) + 1), dict(start_s=2), {}, dict(params=np.full(16, 3), start_s=-1)]
    records = [shaped(client, kind, material, x, y, **given)
               for (x, y), given in zip([(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)], inputs)]
    light = client.render(plain_target(client, geometry_path=path), outputs="hdr", time=5,
                          more=b"".join(records),
                          **FLAT).hdr
    assert_allclose(light[QUARTERS][:, :3], [(1, 16, 5), (0, 0, 3), (0, 0, 5), (3, 3, 6)], rtol=1e-3)
