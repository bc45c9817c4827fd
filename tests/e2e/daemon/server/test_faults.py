"""Clients die, stop reading and lie; memory and disk run out. An honest client's pixels never change."""
import os
import subprocess
from pathlib import Path

import pytest

from kilnd import eventually
from scenes import Still, assert_same
from shapes import look_at, quad
from wire import PATIENCE_S, Closed, KilnError, entity, frame, light, view

MIB = 1 << 20


class Witness:
    def __init__(self, client):
        self.client, self.still = client, Still(client)
        self.picture = self.still.render()

    def check(self):
        assert_same(self.still.render(), self.picture)

    def holdings(self):
        self.check()  # whatever was freed before this frame has left the device too
        status = self.client.status()
        return (status["sessions"], status["resource_bytes"], status["gl_objects"],
                len(os.listdir(f"/proc/{status['pid']}/fd")))


def visit(build, daemon, witness, count):
    with subprocess.Popen([build / "tests/bin/transient-clients", daemon.endpoint, str(count)],
                          stdout=subprocess.PIPE, text=True) as visitors:
        while True:
            witness.check()
            try:
                said = visitors.communicate(timeout=0.1)[0]
                break
            except subprocess.TimeoutExpired:
                continue
    assert said == f"{count // 2} killed, {count // 2} content\n"


def test_a_thousand_visitors_half_of_them_killed_leave_nothing_behind(build, start_daemon, is_sanitized):
    with (daemon := start_daemon()).connect() as client:
        witness = Witness(client)
        before = witness.holdings()
        visit(build, daemon, witness, 40)  # the driver compiles what they draw
        eventually(witness.holdings, before)
        memory = client.status()["rss_bytes"]
        visit(build, daemon, witness, 100 if is_sanitized else 1000)
        eventually(witness.holdings, before)
        assert is_sanitized or client.status()["rss_bytes"] - memory < 8 * MIB


@pytest.mark.parametrize("lies", [False, True], ids=["waits", "claims to have read"])
def test_a_client_that_never_reads_holds_no_more_than_its_limit(start_daemon, is_sanitized, lies):
    with (daemon := start_daemon("--set=limit.client_memory_mib=48")).connect() as client:
        witness = Witness(client)
        before = witness.holdings()
        with daemon.connect(name="deaf", options=dict(rcvhwm=1)) as deaf:
            body = frame([view(deaf.target(512, 512), "hdr")])
            deaf.wait(deaf.post("frame", body))
            memory = client.status()["rss_bytes"]
            for number in range(60 if lies else deaf.hello["credit"]["frames"]):
                deaf.link.send(deaf.link.header("frame", 100 + number), body)
                witness.check()
                eventually(lambda: [each["queued"] for each in client.status()["sessions"]], [0])
                deaf.link.taken += lies
            assert is_sanitized or client.status()["rss_bytes"] - memory < 64 * MIB
        eventually(witness.holdings, before)


def test_a_lamps_shadow_maps_do_not_stay_behind_other_frames(start_daemon, is_sanitized):
    def memory_after(flags, size):
        with daemon.connect() as visitor:
            lamp = light("point", position=(0, 0, 1), intensity=1, range_m=9, flags=flags)
            wall = entity(visitor.model(visitor.mesh(**quad())))
            target = visitor.target(256, 256, shadows_size=size)
            visitor.render(target, [wall], [lamp], camera=look_at((0, 0, 3)))
            return visitor.status()["rss_bytes"]

    daemon = start_daemon("--set=driver.threads=2")
    memory = memory_after("shadows", 64)
    assert memory_after("shadows", 2048) - memory > 90 * MIB
    eventually(lambda: is_sanitized or memory_after(0, 64) - memory < 64 * MIB, True)


def test_a_client_that_ignores_its_credit_is_sent_away(daemon, client):
    witness = Witness(client)
    with daemon.connect() as rude:
        body = frame([view(rude.target(256, 256))])
        for number in range(500):
            rude.link.send(rude.link.header("frame", 100 + number), body)
        witness.check()
        while (reply := rude.link.receive()).type == "result":
            witness.check()
        assert reply.type == "closed" and b"credit is overspent" in reply.body


@pytest.mark.parametrize("smp", "01")
def test_when_the_device_runs_out_of_memory_only_that_request_fails(start_capped, smp):
    daemon = start_capped(400, "--smp", smp, "--set=limit.memory_mib=100000")
    with daemon.connect() as client, daemon.connect() as greedy:
        witness, other = Witness(client), Witness(greedy)
        for ask in (lambda: greedy.change("texture", None, width=16000, height=16000),
                    lambda: greedy.change("mesh", None, arrays=["positions"], vertex_count=3 << 24),
                    lambda: greedy.render(greedy.target(16000, 16000), other.still.entities(), outputs="hdr"),
                    lambda: greedy.render(greedy.target(9000, 9000, geometry_path="gpu"),
                                          outputs="color depth")):
            with pytest.raises(KilnError) as refusal:
                ask()
            assert refusal.value.code == "memory" and not isinstance(refusal.value, Closed)
            witness.check()
            other.check()


def with_own_disk(folder, script):
    """A command's prefix, after which it alone sees a small new disk there, as the script has left it."""
    through = ["unshare", "--mount", "sh", "-c",
               f'mount -t tmpfs -o size=64k own "$0" && {{ {script}; exec "$@"; }}',
               folder]
    if subprocess.run([*through, "true"], capture_output=True, timeout=PATIENCE_S).returncode:
        pytest.skip("this user cannot mount a disk")
    return through


def test_on_a_full_disk_it_starts_and_draws_the_same(unsanitized, start_daemon, client, tmp_path):
    """The daemon writes nothing itself, but its driver keeps a cache of shaders. Loaded again without one,
    the driver leaks what it held the first time."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("MESA_SHADER_CACHE")}
    daemon = start_daemon(through=with_own_disk(tmp_path, 'cat /dev/zero >"$0/ballast" 2>/dev/null'),
                          env=env | dict(XDG_CACHE_HOME=tmp_path, TMPDIR=tmp_path))
    with daemon.connect() as cramped:
        assert_same(Still(cramped).render(outputs="ids"), Still(client).render(outputs="ids"))


def test_the_drivers_threads_and_the_limits_keep_within_a_cgroups_caps(start_daemon):
    caps = """(cd "$0"; mkdir cpu memory; echo 50000 100000 >cpu.max; echo 50000 >cpu/cpu.cfs_quota_us
        echo 100000 >cpu/cpu.cfs_period_us; echo 1073741824 | tee memory.max >memory/memory.limit_in_bytes)"""
    env = {name: value for name, value in os.environ.items() if name != "LP_NUM_THREADS"}
    daemon = start_daemon(through=with_own_disk("/sys/fs/cgroup", caps), env=env)
    with daemon.connect() as client:
        threads = Path(f"/proc/{daemon.process.pid}/task").glob("*/comm")
        assert [name for thread in threads if "llvmpipe" in (name := thread.read_text())] == []
        assert 256 < client.hello["limits"]["memory_mib"] < 768
