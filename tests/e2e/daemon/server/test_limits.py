"""Past a limit, a request is refused by name before its memory is taken, and nobody else notices."""
import contextlib

import numpy as np
import pytest

from kilnd import eventually, running_daemon
from scenes import FLAT, Still, assert_same
from shapes import quad, sphere
from wire import ENTITY, GROUP, Closed, KilnError, entity, light, pack_record, view

MIB = 1 << 20
LIMITS = dict(memory_mib=160, client_memory_mib=96, message_mib=8, clients=4, side=8000, pixels=40_000_000,
              entities=200_000, nesting=10)


@pytest.fixture(scope="module")
def strict(build):
    """A daemon with low limits, and an honest client of it whose picture must never change."""
    with running_daemon(build, *[f"--set=limit.{k}={v}" for k, v in LIMITS.items()]) as daemon:
        with daemon.connect() as honest:
            daemon.still = Still(honest)
            daemon.picture = daemon.still.render()
            yield daemon


@pytest.fixture
def greedy(strict):
    eventually(lambda: strict.still.client.status()["sessions"], [])
    with strict.connect() as client:
        yield client
        assert_same(strict.still.render(), strict.picture)


def texture(client, width, height, **fields):
    return client.change("texture", None, width=width, height=height, **fields)


def many_parts(client, parts, entities):
    model = client.model(parts=[dict(mesh=client.mesh(**quad()))] * parts)
    client.render(client.target(8, 8), np.repeat(entity(model), entities), **FLAT)


def many_groups(client):
    members = np.repeat(entity(client.model(client.mesh(**quad()))), 41_000)
    client.render(client.target(8, 8), more=GROUP.pack([GROUP(id=client.group(members)) for _ in range(5)]))


def many_triangles(client):
    model = client.model(client.mesh(**sphere(1, 100)))
    client.render(client.target(512, 512, geometry_path="cpu"), np.repeat(entity(model), 50_000), **FLAT)


def many_shadows(client):
    client.render(client.target(8, 8, shadows_size=8192), [entity(client.model(client.mesh(**quad())))],
                  [light("point", flags="shadows", position=(0, 0, 1), intensity=1)], **FLAT)


def resize(client):
    client.mesh_resize(client.mesh(quad()["positions"][:3]), 30_000_000)


def send(client, message, body, *blobs):
    client.wait(client.post(message, body, blobs))


GREED = {
    "a wide texture": ("side", lambda c: texture(c, 8001, 1)),
    "a large target": ("pixels", lambda c: c.target(8000, 5001)),
    "many views": ("pixels", lambda c: c.wait(c.submit_views([view(c.target(1000, 1000), "")] * 41))),
    "many entities": ("entities",
                      lambda c: send(c, "frame", pack_record(ENTITY.number, 4, bytes(4 * 200_001)))),
    "entities of many parts": ("entities", lambda c: many_parts(c, 1000, 201)),
    "groups": ("entities", many_groups),
    "deep JSON": ("nesting", lambda c: send(c, "material", b'{"label":' + b"[" * 10 + b"]" * 10 + b"}")),
    "blobs that add up": ("message_mib", lambda c: send(c, "sync", b"", *[bytes(3 * MIB)] * 3)),
    "JSON that swells": ("client_memory_mib",
                         lambda c: send(c, "model", b'{"nodes":[' + b"{}," * MIB + b"{}]}")),
    "a texture": ("client_memory_mib", lambda c: texture(c, 6000, 6000, format="rgba32f")),
    "a sampled target": ("client_memory_mib",
                         lambda c: c.change("target", None, width=6000, height=6000, flags=["sampled"])),
    "a mesh": ("client_memory_mib",
               lambda c: c.change("mesh", None, arrays=["positions"], vertex_count=3 << 24)),
    "a resized mesh": ("client_memory_mib", resize),
    "a frame's images": ("client_memory_mib", lambda c: c.render(c.target(6000, 6000), outputs="hdr")),
    "a frame's shadows": ("client_memory_mib", many_shadows),
    "a frame's triangles": ("client_memory_mib", many_triangles),
}


def test_hello_announces_the_limits_and_no_client_can_change_them(greedy):
    assert {name: greedy.hello["limits"][name] for name in LIMITS} == LIMITS
    for name, value in LIMITS.items():
        with pytest.raises(KilnError, match=f"limit.{name} can only be set when kilnd starts"):
            greedy.call("settings", **{f"limit.{name}": value * 2})


@pytest.mark.parametrize("case", GREED)
def test_greed_is_refused_by_name_before_the_memory_is_taken(greedy, case):
    setting, ask = GREED[case]
    before = greedy.status()["peak_rss_bytes"]
    with pytest.raises(KilnError, match=rf"limit\.{setting}\b.* {LIMITS[setting]}\b") as refusal:
        ask(greedy)
    assert refusal.value.code == "limit"
    assert greedy.status()["peak_rss_bytes"] - before < LIMITS["client_memory_mib"] * MIB


def test_what_a_refused_frame_had_built_does_not_count_against_the_next(greedy):
    ball = entity(greedy.model(greedy.mesh(**sphere(0.4, 100))))
    target = greedy.target(512, 512, geometry_path="cpu")
    before = greedy.render(target, np.repeat(ball, 40), **FLAT)
    for _ in range(8):
        with pytest.raises(KilnError, match="limit.client_memory_mib"):
            greedy.render(target, np.repeat(ball, 2000), **FLAT)
    assert_same(greedy.render(target, np.repeat(ball, 40), **FLAT), before)


def test_one_part_past_the_message_limit_cuts_only_its_own_connection(greedy):
    with pytest.raises(Closed):
        send(greedy, "sync", b"", bytes(8 * MIB + 1))


def fill(client):
    """Makes textures of 4 MiB until one is refused."""
    made = []
    with pytest.raises(KilnError) as refusal:
        while len(made) < 100:
            made.append(texture(client, 1024, 768))
    return made, refusal.value.message


def test_clients_fill_their_own_share_and_then_the_daemons_and_others_still_draw(strict, greedy):
    made, why = fill(greedy)
    assert len(made) == 96 // 4 - 1 and "limit.client_memory_mib" in why
    with strict.connect() as second:
        more, why = fill(second)
        assert len(made + more) == 160 * 7 // 8 // 4 - 1 and "limit.memory_mib" in why
        assert_same(strict.still.render(), strict.picture)
        greedy.destroy(made[0])
        texture(second, 1024, 768)


def test_a_mesh_that_shrinks_gives_its_memory_back(unsanitized, greedy):
    before = greedy.status()["rss_bytes"]
    for _ in range(6):
        greedy.mesh_resize(greedy.change("mesh", None, arrays=["positions"], vertex_count=1_800_000), 3)
    assert greedy.status()["rss_bytes"] - before < 160 * MIB


def test_one_client_too_many_is_told_so_and_gets_in_once_another_leaves(strict, greedy):
    with contextlib.ExitStack() as stack:
        stack.enter_context(strict.connect())
        with strict.connect(), pytest.raises(KilnError, match="limit.clients"):
            strict.connect()
        eventually(lambda: len(greedy.status()["sessions"]), 2)
        stack.enter_context(strict.connect())


def test_under_a_memory_cap_the_limits_are_set_to_fit_it(start_capped):
    with start_capped(400).connect() as client:
        still = Still(client)
        picture = still.render()
        assert 100 < client.hello["limits"]["memory_mib"] < 400
        made, why = fill(client)
        assert len(made) > 20 and "limit.client_memory_mib" in why
        client.destroy(made[0])
        assert_same(still.render(), picture)
