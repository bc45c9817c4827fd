"""An edited resource draws just as a fresh upload of the same data would, and at the right moment."""
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kilnd import eventually
from scenes import (BLACK, BLUE, FLAT, GREEN, RED, SUN, Still, assert_same, both_paths, paint, plain_target,
                    speckles)
from shapes import grid, look_at, quad, scale, translate
from wire import KilnError, entity, view


class Terrain:
    """A mesh, and our own copy of what it should hold."""

    def __init__(self, client, path):
        self.client, self.rng = client, np.random.default_rng(2)
        self.arrays = grid(12, 12)
        self.arrays["colors"] = np.ones((len(self.arrays["positions"]), 4))
        self.mesh = client.mesh(**self.arrays)
        self.material = client.material(base_color_map=client.texture(speckles(8, 8)), flags=["double_sided"])
        self.model = client.model(self.mesh, self.material)
        self.target = client.target(96, 96, geometry_path=path)

    def edit(self):
        name = self.rng.choice(list(self.arrays))
        array = self.arrays[name]
        first = self.rng.integers(len(array) - 20)
        part = array[first:first + self.rng.integers(20, 60)]
        if name == "indices":
            part[:] = np.roll(part, 1)
        else:
            part[:, :3] += self.rng.uniform(-0.2, 0.2, part[:, :3].shape)
        self.client.mesh_write(self.mesh, first, first, **{name: part})

    def resize(self, vertex_count, index_count):
        for name, array in self.arrays.items():
            count = index_count if name == "indices" else vertex_count
            self.arrays[name] = np.zeros_like(array, shape=(count, *array.shape[1:]))
            self.arrays[name][:len(array)] = array[:count]
        self.client.mesh_resize(self.mesh, vertex_count, index_count)

    def fresh(self):
        return self.client.model(self.client.mesh(**self.arrays), self.material)

    def submit(self, model):
        camera = look_at((1, -1, 3))
        return self.client.submit(self.target, [entity(model)], [SUN], "color depth", camera=camera)


class Poster:
    """The same for a texture, seen at every scale from magnified down to its smallest mipmap."""

    def __init__(self, client, path, channels=4, dtype=np.uint8):
        self.client, self.rng = client, np.random.default_rng(4)
        self.pixels = self.random(45, 67, channels).astype(dtype)
        self.texture = client.texture(self.pixels)
        self.mesh = client.mesh(**quad())
        self.model = self.showing(self.texture)
        self.target = client.target(96, 96, geometry_path=path, tone_auto_exposure=True)

    def random(self, *shape):
        return self.rng.integers(60, size=shape) + self.rng.integers(196, size=shape[-1])

    def showing(self, texture):
        return self.client.model(self.mesh, self.client.material(shading="unlit", base_color_map=texture))

    def edit(self):
        y, x = self.rng.integers(30), self.rng.integers(50)
        part = self.pixels[y:y + self.rng.integers(5, 40), x:x + self.rng.integers(5, 40)]
        part[:] = self.random(*part.shape)
        self.client.texture_write(self.texture, part, x, y)

    def fresh(self):
        return self.showing(self.client.texture(self.pixels))

    def submit(self, model):
        sizes = [entity(model, translate(0, 0, n) @ scale(0.5 ** n)) for n in range(7)]
        return self.client.submit(self.target, sizes, outputs="hdr", **FLAT)


def draw(subject, model=None):
    return subject.client.wait(subject.submit(model or subject.model))


def assert_matches_a_fresh_upload(subject):
    result = draw(subject)
    assert_same(result, draw(subject, subject.fresh()))
    return result


def picture(result):
    return b"".join(image.tobytes() for image in vars(result.views[0]).values())


both_subjects = pytest.mark.parametrize("make", [Terrain, Poster])


@both_paths
@both_subjects
def test_edits_match_a_fresh_upload(client, make, path):
    subject, seen = make(client, path), set()
    for edits in (0, 1, 1, 1, 2, 5, 1, 30):
        for _ in range(edits):
            subject.edit()
        seen.add(picture(assert_matches_a_fresh_upload(subject)))
    assert len(seen) == 8


@pytest.mark.parametrize("channels, dtype", [(1, "u1"), (1, "f4"), (3, "f4"), (4, "f4")])
def test_edits_match_a_fresh_upload_in_every_texture_format(client, channels, dtype):
    poster = Poster(client, "auto", channels, dtype)
    before = draw(poster)
    poster.edit()
    assert picture(assert_matches_a_fresh_upload(poster)) != picture(before)


@both_paths
@both_subjects
def test_a_frame_sees_resources_as_they_were_when_it_was_submitted(client, make, path):
    subject, frames = make(client, path), []
    with client.pipelined():
        for _ in range(12):
            frames.append((subject.submit(subject.model), subject.fresh()))
            subject.edit()
    for request, fresh in frames:
        assert_same(client.wait(request), draw(subject, fresh))


@both_paths
@both_subjects
def test_a_dropped_frame_loses_its_picture_and_none_of_its_edits(daemon, make, path):
    with daemon.connect(mode="latest") as client:
        subject, frames = make(client, path), []
        obstacle = client.target(700, 700, tone_operator="icam")  # keeps the back end busy, so frames wait
        with client.pipelined():
            for step in range(24):
                if step % 8 == 0:
                    client.submit(obstacle, outputs="color")
                subject.edit()
                frames.append((subject.submit(subject.model), subject.fresh()))
        results = [(client.wait(request), fresh) for request, fresh in frames]
        dropped = [result for result, _ in results if result.timings.dropped]
        assert dropped and not any(result.views for result in dropped)
        assert not results[-1][0].timings.dropped
        for result, fresh in results:
            if not result.timings.dropped:
                assert_same(result, draw(subject, fresh))


def test_in_queue_mode_no_frame_is_dropped(client):
    still = Still(client)
    results = [client.wait(request) for request in [still.submit(step) for step in range(20)]]
    assert not any(result.timings.dropped for result in results)
    assert len({result.color.tobytes() for result in results}) == 20


@both_paths
def test_a_resized_mesh_keeps_what_fits_and_gains_zeros(client, path):
    terrain = Terrain(client, path)
    seen = {picture(draw(terrain))}
    terrain.resize(13 * 7, 6 * 12 * 6)
    seen.add(picture(assert_matches_a_fresh_upload(terrain)))

    # The new triangle reaches to a new vertex, which nothing has written: the origin.
    terrain.resize(5000, 6 * 12 * 6 + 3)
    terrain.arrays["positions"][4998] = 1, -1, 0
    terrain.arrays["indices"][-3:] = 13 * 7, 13 * 6, 4998
    client.mesh_write(terrain.mesh, 4998, 6 * 12 * 6, positions=[(1, -1, 0)],
                      indices=terrain.arrays["indices"][-3:])
    seen.add(picture(assert_matches_a_fresh_upload(terrain)))

    terrain.resize(0, 0)
    assert not draw(terrain).depth.any()
    assert len(seen) == 3


@both_paths
def test_indices_left_out_of_range_by_a_resize_are_refused_until_mended(client, path):
    mesh, target = client.mesh(**quad()), plain_target(client, geometry_path=path)
    entities = [entity(client.model(mesh, paint(client, RED)))]
    client.mesh_resize(mesh, 3, 6)
    with pytest.raises(KilnError, match="ind(ex|ices)"):
        client.render(target, entities, **FLAT)
    client.mesh_write(mesh, first_index=3, indices=[0, 0, 0])
    assert_array_equal(client.render(target, entities, **FLAT).color[[2, -2], [2, -2]], [RED, BLACK])


@both_paths
def test_bounds_follow_edits(client, path):
    square = quad(0.5)
    mesh = client.mesh(**dict(square, positions=square["positions"] + [50, 0, 0]))
    target = plain_target(client, geometry_path=path)
    entities = [entity(client.model(mesh, paint(client, RED)))]

    def seen():
        result = client.render(target, entities, **FLAT)
        return result.timings.visible, tuple(result.color[16, 16])

    assert seen() == (0, BLACK)
    client.mesh_write(mesh, positions=[(-50, 0, 0)])
    client.mesh_write(mesh, 1, positions=[(0.9, 5, 0), (0.9, -5, 0)])
    assert seen() == (1, RED)
    client.mesh_write(mesh, positions=square["positions"] + [0, 50, 0])
    assert seen() == (0, BLACK)
    client.mesh_write(mesh, positions=square["positions"])
    assert seen() == (1, RED)


@both_paths
def test_redefining_reaches_later_frames_and_no_earlier_one(client, path):
    mesh, material = client.mesh(**quad()), paint(client, RED)
    model, target = client.model(mesh, material), plain_target(client, geometry_path=path)
    changes = [lambda: paint(client, GREEN, handle=material),
               lambda: client.model(mesh, paint(client, BLUE), handle=model),
               lambda: client.target(8, 8, handle=target),
               lambda: client.set(target, tone_exposure_ev=-16),
               lambda: client.destroy(model, mesh, material, target)]
    frames = []
    with client.pipelined():
        for change in changes:
            frames.append(client.submit(target, [entity(model)], **FLAT))
            change()
    for request, side, rgba in zip(frames, (32, 32, 32, 8, 8), (RED, GREEN, BLUE, BLUE, BLACK)):
        assert_array_equal(client.wait(request).color, np.full((side, side, 4), rgba))


def test_each_view_of_a_frame_gets_its_own_picture(client):
    still = Still(client)
    cameras = [look_at((0, 2, 5)), look_at((4, 1, 0)), look_at((0, 5, 1))]
    views = [view(target, "color ids", camera=camera)
             for target, camera in zip([still.target, client.target(21, 33), still.target], cameras)]
    together = client.wait(client.submit_views(views, still.entities(), [SUN]))
    for index, one in enumerate(views):
        alone = client.wait(client.submit_views([one], still.entities(), [SUN]))
        assert_array_equal(together.views[index].color, alone.color)
        assert_array_equal(together.views[index].ids, alone.ids)


@both_paths
def test_a_destroyed_resource_lives_while_it_is_used_and_no_longer(client, path):
    def held():
        client.sync()
        return client.status()["resource_bytes"]

    eventually(lambda: client.status()["sessions"], [])
    still = Still(client, geometry_path=path)
    before, whole = still.render(), held()
    client.destroy(still.mesh, still.texture, still.material)
    client.destroy(client.texture(speckles(16, 16, 1)), client.mesh(**grid(12, 6)))  # could reuse memory
    assert_same(still.render(), before)
    assert held() == whole
    client.destroy(still.model)
    assert held() <= whole - 16 * 16 * 4


def test_a_slot_used_again_holds_only_the_new_resource(client):
    target, mesh = plain_target(client), client.mesh(**quad())
    red = paint(client, RED)
    old = client.model(mesh, red)
    client.destroy(red)
    new = client.model(mesh, paint(client, GREEN, handle=red + (1 << 20)))
    for model, rgba in [(old, RED), (new, GREEN)]:
        assert (client.render(target, [entity(model)], **FLAT).color == rgba).all()


def test_a_redefinition_may_let_go_of_the_last_hold_on_what_was_made_just_before(client):
    """The view of textures walks the session's list of resources, which must still be whole."""
    target = client.target(32, 32, debug_view="textures")
    client.texture(speckles(4, 4))
    before = client.render(target)
    texture = client.texture(speckles(4, 4, seed=1))
    material = client.material(base_color_map=texture)
    mesh = client.mesh(**quad())
    model = client.model(mesh)
    client.destroy(texture, mesh)
    client.material(handle=material)
    client.model(handle=model)
    assert_same(client.render(target), before)
    client.destroy(material, model)
    assert_same(client.render(target), before)
