"""Ids by node, part and material, counted as docs/ids.md says."""
import numpy as np
import pytest
from flat_scene import CORNERS, TRIANGLES, at_pixel, front_view, square

import kiln

EXPECTED = {"node": [1, 2, 1, 3], "part": [1, 2, 3, 4], "material": [1, 1, 2, 1]}


def row_of_four(client):
    """Its parts cover the first four pixels of a row."""
    red, blue = client.material((1, 0, 0)), client.material((0, 0, 1))
    parts = [kiln.Part(client.mesh(CORNERS + (column, 0, 0), TRIANGLES), material, node=node)
             for column, (material, node) in enumerate([(blue, 3), (blue, 0), (red, 3), (blue, 1)])]
    return client.model(parts, nodes=[kiln.Node()] * 3)


@pytest.mark.parametrize("path", ["cpu", "gpu"])
@pytest.mark.parametrize("by", EXPECTED)
def test_ids_run_through_entities_then_groups_then_triangles(client, by, path):
    model, view = row_of_four(client), front_view(client, ids_by=by)
    view.target = client.target(16, 16).set({"geometry.path": path})
    group = client.group(kiln.Entity(model, at_pixel(0, [99, 2])))
    shard = kiln.Vertices(CORNERS + at_pixel(0, 3)[:3, 3], TRIANGLES), kiln.Triangles()
    ids = client.render(shard, group, kiln.Entity(model, at_pixel(0, [0, 99, 1]), id=7),
                        kiln.PartChange(1, flags="hidden"), view).ids
    one, count = np.array(EXPECTED[by]), max(EXPECTED[by])
    assert ids[:4, :4].tolist() == [list(one), list((one + 2 * count) * (1, 0, 1, 1)), list(one + 4 * count),
                                    [5 * count + 1, 0, 0, 0]]


def test_picks_highlights_and_other_views_keep_the_ids_of_entities(client):
    row = kiln.Entity(row_of_four(client), at_pixel(4, 8), id=7)
    asked = dict(outputs="color ids", pick_at=(6, 8), highlight_id=7)
    by_part, plain = client.render(row, [front_view(client, ids_by=by, **asked) for by in ("part", "entity")])
    assert (by_part.pick.id, by_part.pick.part) == (7, 2) and plain.ids.max() == 7
    assert np.array_equal(by_part.color, plain.color)


def test_on_a_stage_a_clients_own_ids_come_first(client):
    with (kiln.connect(client.endpoint, stage="ids") as game,
          kiln.connect(client.endpoint, stage="ids") as editor):
        game.submit(kiln.Entity(row_of_four(game), at_pixel(0, 0)))
        game.sync()
        own = kiln.Entity(square(editor), at_pixel(4, 0))
        ids = editor.render(own, front_view(editor, ids_by="part")).ids
    assert ids[0, :5].tolist() == [2, 3, 4, 5, 1]


def save_strip(name, *objects):
    """Squares from left to right, each an object's name and a material's."""
    lines = [f"mtllib {name}.mtl"]
    for column, (title, material) in enumerate(objects):
        corners = CORNERS + (column, -(name == "lower"), 0)
        lines += [f"o {title}"] * bool(title) + [f"usemtl {material}"]
        lines += [*(f"v {x} {y} {z}" for x, y, z in corners), "f -4 -3 -2 -1"]
    with open(f"{name}.obj", "w") as model, open(f"{name}.mtl", "w") as materials:
        model.write("\n".join(lines))
        materials.write("newmtl oak\nKd 1 0 0\nnewmtl steel\nKd 0 0 1\n")
    return f"{name}.obj"


@pytest.mark.parametrize("by, names", [
    ("entity", ["upper.obj"] * 3 + ["lower.obj"] * 3),
    ("node", ["seat", "seat", "leg", "top", "bolt", "nut"]),
    ("material", ["oak", "steel", "oak", "steel", "oak", "oak"])])
def test_the_names_are_those_of_the_files(by, names):
    files = (save_strip("upper", ("seat", "oak"), ("", "steel"), ("leg", "oak")),
             save_strip("lower", ("top", "steel"), ("bolt", "oak"), ("nut", "oak")))
    shot = kiln.render(*files, size=(3, 2), height_m=2, camera=kiln.transform((1, -0.5, 5)), ids_by=by)
    assert [shot.id_names[id] for id in shot.ids.flat] == names and set(shot.id_names) == set(shot.ids.flat)
    assert shot.mask(names[0]).ravel().tolist() == [name == names[0] for name in names]
    with pytest.raises(kiln.InvalidError, match=f"did you mean '{names[0]}'"):
        shot.mask(names[0] + "s")
