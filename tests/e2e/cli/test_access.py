"""Who can reach a daemon, and what a remote client may do."""
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import zmq
from checkout import OLD_RECORDING
from cli_programs import Program
from kilnd import Daemon, eventually, running_daemon, socket_folder
from scenes import Still, assert_same
from wire import Client, Connection, KilnError, entity, read

SHADER = dict(screen="vec4 screen(vec2 uv) { return vec4(1); }")
NOBODY = 65534


@contextlib.contextmanager
def listening(build, *settings):
    with running_daemon(build, "--listen=tcp://127.0.0.1:*",
                        *[f"--set=remote.{setting}" for setting in settings]) as daemon:
        eventually(lambda: "tcp://" in daemon.log, True)
        daemon.tcp = re.search(r"tcp://127\.0\.0\.1:\d+", daemon.log)[0]
        yield daemon


@pytest.fixture(scope="module")
def keys(build):
    with socket_folder() as folder:
        for name in ("server", "laptop", "stranger"):
            subprocess.run([build / "bin/kiln", "keygen", folder / name], check=True, capture_output=True)
        shutil.copy(folder / "laptop.pub", folder / "admitted")
        yield folder


@pytest.fixture(scope="module")
def guarded(build, keys):
    with listening(build, f"key={keys}/server.key", f"clients={keys}/admitted") as daemon:
        yield daemon


@pytest.fixture
def dial(alone, guarded, keys):
    def holding(key="laptop.key", daemon_key="server.pub"):
        return alone.given(KILN_ENDPOINT=guarded.tcp, KILN_KEY=key and str(keys / key),
                           KILN_DAEMON_KEY=daemon_key and str(keys / daemon_key))
    return holding


def curve(keys, **more):
    secret, public, server = [(keys / name).read_bytes().split()
                              for name in ("laptop.key", "laptop.pub", "server.pub")]
    return dict(curve_secretkey=secret[1], curve_publickey=public[0], curve_serverkey=server[0], **more)


@pytest.fixture
def remote(guarded, keys):
    with Client(guarded.tcp, options=curve(keys)) as client:
        yield client


def test_keygen_makes_a_pair_that_only_its_owner_reads_and_never_replaces_one(early):
    early("keygen 'mé too'")
    secret, public = Path("mé too.key").read_bytes(), Path("mé too.pub").read_bytes()
    assert zmq.curve_public(secret.split()[1]) == public.split()[0]
    assert Path("mé too.key").stat().st_mode & 0o077 == 0
    early.refuses("keygen 'mé too'", "mé too.key", "already")
    assert Path("mé too.key").read_bytes() == secret
    Path("other.pub").touch()
    early.refuses("keygen other", "other.pub")
    assert not Path("other.key").exists()


@pytest.mark.parametrize("settings, words", [
    ("", "kiln keygen.*remote.insecure"), ("key=server.key", "remote.clients"),
    ("clients=admitted", "remote.key"),
    ("key=server.pub clients=admitted", "server.pub:1: this is a public key"),
    ("key=server.key clients=laptop.key", "laptop.key:1: this is a secret key"),
    ("key=server.key clients=nowhere", "cannot read nowhere"),
    ("key=server.key clients=admitted insecure=true", "one or the other")])
def test_tcp_does_not_start_without_proper_keys(build, keys, settings, words):
    done = subprocess.run([build / "bin/kilnd", "--listen=tcp://127.0.0.1:*",
                           *[f"--set=remote.{s}" for s in settings.split()]],
                          cwd=keys, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and re.search(words, done.stderr), done.stderr


@pytest.mark.parametrize("mode", [0o640, 0o604, 0o620])
def test_a_secret_key_that_is_open_to_others_is_refused_with_the_cure(build, keys, dial, mode):
    dummy = Path(shutil.copy(keys / "laptop.key", "my dummy.key")).resolve()
    dummy.chmod(mode)
    kilnd = Program(build / "bin/kilnd")
    cure = f"chmod 600 '{dummy}'"
    kilnd.refuses(f"--listen=tcp://127.0.0.1:* '--set=remote.key={dummy}' "
                  f"--set=remote.clients={keys}/admitted", cure)
    dial(dummy).refuses("status", cure)
    dummy.chmod(0o400)
    dial(dummy)("status")


@contextlib.contextmanager
def started_with_variable(build, endpoint, *args):
    """Gives where the daemon says that it listens."""
    with subprocess.Popen([build / "bin/kilnd", *args], env=dict(os.environ, KILN_ENDPOINT=endpoint),
                          stderr=subprocess.PIPE, text=True) as daemon:
        try:
            yield next(line.split()[3] for line in daemon.stderr if "listening on" in line)
        finally:
            daemon.terminate()


def test_the_daemon_listens_where_the_variable_sends_clients_unless_told_otherwise(build, alone):
    with socket_folder() as folder:
        named, other = f"ipc://{folder}/named.sock", f"ipc://{folder}/other.sock"
        with started_with_variable(build, named):
            alone.given(KILN_ENDPOINT=named)("status")
        with started_with_variable(build, named, "--listen", other) as where:
            assert where == other and not (folder / "named.sock").exists()


def test_the_variable_opens_a_port_only_with_keys(build, keys, dial):
    kilnd = Program(build / "bin/kilnd", KILN_ENDPOINT="tcp://127.0.0.1:*")
    for line in ("", "--set=remote.insecure=true", f"--set=remote.key={keys}/server.key"):
        kilnd.refuses(line, "$KILN_ENDPOINT", "kiln keygen")
    with started_with_variable(build, "tcp://127.0.0.1:*", f"--set=remote.key={keys}/server.key",
                               f"--set=remote.clients={keys}/admitted") as where:
        dial().given(KILN_ENDPOINT=where)("status")
        dial(None, None).given(KILN_ENDPOINT=where).refuses("status", "may need keys", code=3)


def test_a_port_in_use_is_named(build):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        endpoint = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        done = subprocess.run([build / "bin/kilnd", "--listen", endpoint, "--set=remote.insecure=true"],
                              capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and endpoint in done.stderr and "in use" in done.stderr


def test_an_admitted_client_draws_what_a_local_one_does(guarded, remote, dial):
    with guarded.connect() as local:
        assert_same(Still(remote).render(), Still(local).render())
    assert json.loads(dial()("status --json").stdout)["pid"] == guarded.process.pid


def test_a_recording_is_replayed_over_tcp(dial):
    dial()(f"replay {OLD_RECORDING}")


@pytest.mark.parametrize("key, daemon_key, code, words", [
    ("stranger.key", "server.pub", 3, "does not admit"), ("laptop.key", "stranger.pub", 3, "KILN_DAEMON_KEY"),
    (None, None, 3, "may need keys"), (None, "server.pub", 2, "KILN_KEY"),
    ("laptop.pub", "server.pub", 2, ".key file")])
def test_any_other_client_is_refused_and_told_why(dial, key, daemon_key, code, words):
    dial(key, daemon_key).refuses("status", words, code=code)


def test_the_list_is_read_again_for_each_client_as_people_save_it(dial, keys):
    listed, stranger = (keys / "admitted").read_text(), (keys / "stranger.pub").read_text()
    try:
        (keys / "admitted").write_text(f"\ufeff# ours\r\n\r\n#{listed}  {stranger.strip()}\t", newline="")
        dial("stranger.key")("status")
        dial().refuses("status", "does not admit", code=3)
    finally:
        (keys / "admitted").write_text(listed)


def test_a_remote_client_keeps_to_its_own_things(guarded, remote):
    with guarded.connect() as local:
        mine = local.change("target", None, width=4, height=4, label="mine")
        before = local.settings(), local.settings(mine)
        for message, fields, words in [
                ("shader", dict(handle=9, **SHADER), "remote.shaders"),
                ("target", dict(handle=9, width=4, height=4, flags=["window"]), "cannot open a window"),
                ("clipboard_get", {}, "remote client cannot use the clipboard"),
                ("clipboard_set", dict(text="mine"), "remote client cannot use the clipboard"),
                ("settings", {"tone.key": 0.5}, "not the daemon's"),
                ("settings", {"limit.memory_mib": 1 << 20}, "not the daemon's"),
                ("tune", dict(settings={"smp": False}), "not the daemon's"),
                ("tune", dict(target="mine"), "there are none"),
                ("settings", dict(handle=mine), "unknown handle")]:
            with pytest.raises(KilnError, match=words):
                remote.call(message, **fields)
        assert (local.settings(), local.settings(mine)) == before
        local.change("shader", None, **SHADER)
    remote.target(4, 4, tone_key=0.5)


def test_told_so_a_daemon_admits_anyone_and_their_shaders_but_they_are_still_remote(build, alone):
    with listening(build, "insecure=true", "shaders=true") as daemon:
        with Client(daemon.tcp) as client:
            client.change("shader", None, **SHADER)
        alone.refuses(f"--connect {daemon.tcp} set smp=0", "remote client")


def test_no_client_uses_anothers_handles_or_sees_its_private_stage(guarded, remote):
    with guarded.connect() as owner, guarded.connect(stage="") as neighbour:
        (still := Still(owner)).render()
        for snoop in (neighbour, remote):
            snoop.last_handle = 100
            target = snoop.target(64, 48)
            assert not snoop.render(target, outputs="ids").ids.any()
            assert snoop.call("stage")["layers"] == []
            for use in (lambda: snoop.render(target, [entity(still.model)]),
                        lambda: snoop.render(still.target),
                        lambda: snoop.material(base_color_map=still.texture),
                        lambda: snoop.destroy(still.mesh)):
                with pytest.raises(KilnError, match="unknown handle"):
                    use()
            with pytest.raises(KilnError, match="not on this stage"):
                snoop.call("override", session=owner.hello["session"], fields=["metallic"])


def test_a_new_connection_with_an_old_ones_routing_id_inherits_nothing(guarded, keys):
    first = Client(guarded.tcp, options=curve(keys, routing_id=b"mine"))
    first.link.close()
    while True:  # libzmq ignores the second for as long as it knows the first
        second = Connection(guarded.tcp, curve(keys, routing_id=b"mine"))
        second.send(second.header("status", 1), b"")
        if second.socket.poll(500):
            break
        second.close()
    with pytest.raises(KilnError, match="hello first"):
        read(second.receive())
    second.close()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("place", ["file", "open file", "abstract"])
def test_another_user_cannot_connect(build, place):
    with socket_folder() as folder:
        path = f"@kiln-test-{folder.name}" if place == "abstract" else folder / "kilnd.sock"
        daemon = Daemon(build / "bin/kilnd", path)
        try:
            folder.chmod(0o755)
            if place == "open file":
                path.chmod(0o777)
            for part in ("bin/kiln", "lib"):
                subprocess.run(["cp", "-a", "--parents", part, folder], cwd=build, check=True)
            done = subprocess.run([folder / "bin/kiln", "--connect", daemon.endpoint, "status"], user=NOBODY,
                                  group=NOBODY,
                                  extra_groups=[], cwd="/", capture_output=True, text=True, timeout=120)
            assert done.returncode == 3 and "another user's" in done.stderr, done.stderr
        finally:
            daemon.stop()
