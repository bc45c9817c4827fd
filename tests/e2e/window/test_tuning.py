"""`kiln get`, `kiln set`, `kiln status` and settings files."""
import json
import shlex
import subprocess

import pytest

from kilnd import eventually
from windowing import open_window
from wire import KilnError


@pytest.fixture
def kiln(build, daemon):
    def run(line, code=0, endpoint=daemon.endpoint):
        done = subprocess.run([build / "bin/kiln", "--connect", endpoint, *shlex.split(line)],
                              capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout
    return run


def labelled(client, label):
    return client.change("target", None, width=4, height=4, label=label)


def test_a_target_is_set_by_its_label_which_a_resize_keeps(kiln, client):
    target, other = labelled(client, "main view"), labelled(client, "map")
    client.target(8, 8, handle=target)
    kiln("set tone.operator=aces tone.exposure_ev=-0.33333334 --target 'main view'")
    assert client.settings(target)["tone.operator"] == "aces"
    assert client.settings(other)["tone.operator"] == client.settings()["tone.operator"] == "neutral"
    assert kiln("get tone.exposure_ev --target 'main view'") == "-0.33333334\n"
    assert kiln("get tone.key vsync --target map") == "tone.key = 0.18\nvsync = true\n"
    assert json.loads(kiln("get bloom --json")).keys() == {"bloom.strength", "bloom.limit", "bloom.radius"}


def test_the_daemon_is_set_with_no_target(kiln, client):
    kiln("set smp 0")
    assert not client.status()["smp"]
    kiln("set smp=1")
    assert kiln("get smp") == "true\n"


def test_a_label_that_two_clients_use_needs_a_client(kiln, daemon, client):
    labelled(client, "main")
    with daemon.connect(name="game") as game:
        target, number = labelled(game, "main"), game.hello["session"]
        assert f'"main" of client {number} (game)' in kiln("set maxfps=30 --target main", 2)
        kiln("set maxfps=30 --target main --client game")
        assert kiln(f"get maxfps --client {number}") == "30\n"
        assert game.settings(target)["maxfps"] == 30


def test_mistakes_are_named_and_change_nothing(kiln, client, folder):
    target = labelled(client, "main")
    assert 'no target "mane"; there is "main"' in kiln("get --target mane", 2)
    assert "tone.key is 7" in kiln("set maxfps=30 tone.key=7 --target main", 2)
    assert client.settings(target)["maxfps"] == 0
    assert "ton is not" in kiln("get ton", 2)
    assert "KEY=VALUE" in kiln("set maxfps", 2)
    assert "no daemon" in kiln("get", 3, endpoint=f"ipc://{folder}/none.sock")
    for body in (dict(target=1), dict(settings=[]), dict(maxfps=1)):
        with pytest.raises(KilnError, match="tune takes"):
            client.call("tune", **body)


def test_status_shows_a_clients_rate(daemon, client):
    """A rate is that of one second, and then lapses, so a stalled machine needs another try."""
    def rate_is_that_of_the_frames():
        with daemon.connect() as game:
            target = game.target(8, 8, maxfps=100)
            starts = [game.render(target, outputs="timings").timings.front_start_ms for _ in range(5)]
            (row,) = [row for row in client.status()["sessions"] if row["id"] == game.hello["session"]]
        return row["fps"] == pytest.approx(4000 / (starts[-1] - starts[0]))

    eventually(rate_is_that_of_the_frames, True)


def test_status_shows_a_clients_windows(kiln, client):
    open_window(client, "hud")
    (row,) = json.loads(kiln("status --json"))["sessions"]
    assert row["targets"] == [dict(label="hud", width=64, height=48, window=True)]
    assert 'window "hud", 64x48' in kiln("status")


def test_a_settings_file_is_read_however_it_was_saved_and_get_writes_one(kiln, start_daemon, folder):
    text = '\ufeff# mine\r\n\r\n Tone.Operator\t=\u00a0"ACES" # filmic\rmaxfps=59.94\nsmp = 0\ntone.key=.3'
    (folder / "a.conf").write_bytes(text.encode())
    daemon = start_daemon("--set", "smp=1", "--config", folder / "a.conf", "--set", "tone.key=0.5")
    assert json.loads(kiln("get tone.operator maxfps smp tone.key --json", endpoint=daemon.endpoint)) == {
        "tone.operator": "aces", "maxfps": 59.94, "smp": False, "tone.key": 0.5}
    (folder / "b.conf").write_text(kiln("get", endpoint=daemon.endpoint))
    daemon.stop()
    again = start_daemon("--config", folder / "b.conf")
    assert kiln("get", endpoint=again.endpoint) == (folder / "b.conf").read_text()


@pytest.mark.parametrize("content, words", [
    (b"smp = 1\r\n\r\ntone.key = 0,3\r\n", 'bad.conf:3: tone.key is "0,3"'),
    (b"[tone]\n", "bad.conf:1: the line is \"[tone]\"; use KEY = VALUE"),
    (b"tone.kee = 1", "bad.conf:1: tone.kee is not a setting"),
    ("smp = 1\ntone.kee = 1".encode("utf-16"), "bad.conf:2: tone.kee is not a setting"),
    ("smp = 1".encode("utf-16-le"), "UTF-16"),
    (b"#" * (2 << 20), "larger than"),
    (None, "cannot read"),
], ids=range(7))
def test_a_bad_settings_file_is_refused_by_its_line(build, folder, content, words):
    if content:
        (folder / "bad.conf").write_bytes(content)
    done = subprocess.run([build / "bin/kilnd", "--config", folder / "bad.conf", "--version"],
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
