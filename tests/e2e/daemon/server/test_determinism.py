"""The same commands give the same bytes, whatever the threading and whoever else is connected."""
import itertools

import numpy as np
import pytest

from scenes import BLUE, FLAT, GREEN, RED, Still, assert_same, both_paths, paint, plain_target, speckles
from shapes import quad, rotate, scale, translate
from wire import entity

STEPS = range(12)
ADAPTING = dict(tone_operator="reinhard", tone_adapt=True)


@pytest.fixture
def switchable(client):
    """A client that may switch the shared daemon's smp."""
    before = client.settings()["smp"]
    yield client
    client.set(smp=before)


def play(client, before_step=lambda step: None, **settings):
    """Every frame is sent as soon as there is credit for it, and edits a texture that the last one reads."""
    still = Still(client, **ADAPTING, **settings)
    frames = []
    with client.pipelined():
        for step in STEPS:
            before_step(step)
            client.texture_write(still.texture, speckles(8, 8, step), x=step % 8)
            frames.append(still.submit(step))
    return [client.wait(request) for request in frames]


def assert_all_same(actual, expected):
    assert len({result.color.tobytes() for result in expected}) == len(expected)
    for pair in zip(actual, expected, strict=True):
        assert_same(*pair)


@both_paths
def test_smp_0_and_1_give_the_same_bytes(switchable, path):
    runs = []
    for smp in (0, 1):
        switchable.set(smp=smp)
        runs.append(play(switchable, geometry_path=path))
        assert {result.timings.smp for result in runs[-1]} == {smp}
    assert_all_same(*runs)


@pytest.mark.parametrize("period", [1, 3])
def test_switching_smp_with_frames_in_flight_changes_no_byte(switchable, period):
    switched = play(switchable, lambda step: switchable.set(smp=step // period % 2))
    assert {result.timings.smp for result in switched} == {0, 1}
    assert_all_same(switched, play(switchable))


def test_a_new_daemon_started_with_smp_0_gives_the_same_bytes(client, start_daemon):
    with start_daemon("--smp", "0").connect() as newcomer:
        assert not newcomer.status()["smp"]
        assert_all_same(play(newcomer), play(client))


def churn(client):
    """Each step frees some resources and makes others, so that the daemon's own numbers keep moving."""
    rng, alive = np.random.default_rng(3), []
    target = plain_target(client, 8)
    while True:
        for _ in range(rng.integers(1, 4)):
            mesh, material = client.mesh(**quad()), paint(client, GREEN)
            alive.append((client.model(mesh, material), mesh, material, client.texture(speckles(4, 4))))
        client.submit(target, [entity(alive[-1][0])], outputs="", **FLAT)
        while len(alive) > rng.integers(1, 6):
            client.destroy(*alive.pop(rng.integers(len(alive))))
        yield


def draw_ties(client, path, alpha_mode, between=lambda: None):
    """Overlapping squares in one plane, and at one distance, so that only their order decides each pixel."""
    rng, models = np.random.default_rng(5), []
    for _ in range(8):
        between()
        mesh = client.mesh(**quad())
        between()
        models.append(client.model(mesh, paint(client, rng.integers(60, 256, 4), alpha_mode=alpha_mode)))
    entities = [entity(models[model], rotate(7 * n, (0, 0, 1)) @ scale(0.95, 0.2, 1), id=n + 1)
                for n, model in enumerate(rng.integers(8, size=24))]
    target = plain_target(client, 64, geometry_path=path)
    for _ in range(3):
        between()
        yield client.render(target, entities, outputs="color ids", **FLAT)


@both_paths
@pytest.mark.parametrize("alpha_mode", ["opaque", "blend"])
def test_ties_are_settled_the_same_way_while_another_client_churns(daemon, client, path, alpha_mode):
    alone = next(draw_ties(client, path, alpha_mode))
    assert len(np.unique(alone.color.reshape(-1, 4), axis=0)) > 8
    with daemon.connect() as neighbour, daemon.connect() as again:
        for result in draw_ties(again, path, alpha_mode, churn(neighbour).__next__):
            assert_same(result, alone)


@both_paths
def test_blended_draws_at_one_distance_are_layered_in_the_order_given(client, path):
    mesh, target = client.mesh(**quad()), plain_target(client, geometry_path=path)
    layers = [(client.model(mesh, paint(client, (*rgba[:3], 127.5), alpha_mode="blend")), rgba[:3])
              for rgba in (RED, GREEN, BLUE)]
    for order in itertools.permutations(layers):
        hdr = client.render(target, [entity(model) for model, _ in order], outputs="hdr", **FLAT).hdr
        premultiplied = np.dot([1 / 8, 1 / 4, 1 / 2], [rgb for _, rgb in order]) / 255
        assert hdr[16, 16, :3] * hdr[16, 16, 3] == pytest.approx(premultiplied, abs=2e-3)


@both_paths
def test_blended_draws_are_layered_far_to_near_in_any_order_given(client, path):
    mesh, target = client.mesh(**quad()), plain_target(client, geometry_path=path)
    layers = [entity(client.model(mesh, paint(client, (*rgba[:3], 127.5), alpha_mode="blend")),
                     translate(0, 0, z)) for z, rgba in enumerate((RED, GREEN, BLUE))]
    for order in itertools.permutations(layers):
        hdr = client.render(target, order, outputs="hdr", **FLAT).hdr
        assert hdr[16, 16, :3] * hdr[16, 16, 3] == pytest.approx([1 / 8, 1 / 4, 1 / 2], abs=2e-3)
