"""An old recording, and any other file, survives whatever befalls the new one."""
import os
import resource
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from recordings import FRAME_BYTES, info, replayed, seen

FILE = Path("game.kiln")


def names():
    return sorted(path.name for path in Path().glob("*") if path.is_file())


def fill_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))


@pytest.fixture
def old(game):
    game("join draw")
    return FILE.read_bytes()


@pytest.fixture(params=["command", "desc"])
def record(request, kiln, game):
    """Runs the game in one of the two ways that replace a recording."""
    def run(path, script, fails=False, **options):
        if request.param == "command":
            return kiln(f"record -o {path} {game.path} {script}", 2 if fails else 0, **options)
        return game(f"record={path} {script} {'stop' if fails else ''}", 1 if fails else 0, **options)
    return run


@pytest.mark.parametrize("ending", ["", "leave", "stop"])
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_new_recording_takes_the_old_ones_name_and_permissions(kiln, record, old, mode, ending):
    FILE.chmod(mode)
    record(FILE, f"join draw 'run=stat -c %a game.2.kiln >mode' draw {ending}")
    assert info(kiln)["frames"] == 2 and FILE.stat().st_mode & 0o777 == mode
    assert int(Path("mode").read_text(), 8) == mode and names() == ["game.kiln", "mode"]


def test_an_empty_file_keeps_its_permissions_through_a_client_that_draws_nothing(kiln, game):
    FILE.touch(0o600)
    kiln(f"record -o {FILE} {game.path} join leave join draw")
    assert info(kiln)["frames"] == 1 and FILE.stat().st_mode & 0o777 == 0o600


def test_a_link_is_followed_and_stays(kiln, record, old):
    Path("latest.kiln").symlink_to(FILE)
    record("latest.kiln", "join draw=2")
    assert Path("latest.kiln").is_symlink() and info(kiln)["frames"] == 2


@pytest.mark.parametrize("content", [b'{"asset": {"version": "2.0"}}', b"K"])
def test_a_file_that_is_no_recording_is_refused(record, content):
    Path("a.gltf").write_bytes(content)
    assert "not a Kiln recording" in record("a.gltf", "join draw", fails=True).stderr
    assert Path("a.gltf").read_bytes() == content and names() == ["a.gltf"]


def test_a_file_that_is_saved_there_meanwhile_is_kept(kiln, record, old):
    record(FILE, "join draw=2 'run=echo mine >game.kiln'", fails=True)
    assert FILE.read_text() == "mine\n" and info(kiln, "game.2.kiln")["frames"] == 2


def test_a_full_disk_fails_and_keeps_the_old_recording(kiln, record, old):
    said = record(FILE, "join draw=20", fails=True, preexec_fn=fill_disk, stdout=subprocess.DEVNULL).stderr
    assert FILE.read_bytes() == old and "game.kiln is kept as it was" in said
    assert 0 < info(kiln, "game.2.kiln")["frames"] < 20


@pytest.mark.parametrize("ending, code", [("", 2), ("raise=2", 130)])
def test_the_command_sees_a_full_disk_that_its_program_ignores(kiln, game, old, ending, code):
    for path in (FILE, "first.kiln"):
        done = kiln(f"record -o {path} {game.path} join draw=20 {ending}", code, preexec_fn=fill_disk)
        assert "could not be written in full" in done.stderr
    assert FILE.read_bytes() == old


def test_a_client_that_draws_nothing_replaces_nothing(game, old):
    assert "holds no frame" in game(f"record={FILE} join leave").stderr
    assert FILE.read_bytes() == old and names() == ["game.kiln"]


def test_a_killed_client_leaves_both_recordings(kiln, game, old):
    got = seen(game, f"record={FILE} join draw=3 raise=9", -9)
    assert FILE.read_bytes() == old and replayed(kiln, "game.2.kiln") == got


def test_a_killed_command_leaves_both_and_shuts_others_out_until_then(kiln, game, usual, old):
    line = [kiln.path, "record", "--connect", usual.endpoint, "-o", FILE, game.path, "join", "draw=2",
            "sleep=100000"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, start_new_session=True) as running:
        try:
            got = running.stdout.read(2 * FRAME_BYTES)
            kiln.refuses(f"record -o {FILE} true", "still recording")
            game.refuses(f"record={FILE} join", "another client is recording", code=1)
        finally:
            os.killpg(running.pid, signal.SIGKILL)
    assert FILE.read_bytes() == old and replayed(kiln, "game.2.kiln") == got


def test_several_new_recordings_are_numbered_as_if_there_had_been_no_old_one(kiln, game, old):
    script = shlex.quote("; ".join(f"{game.path} join blind={frames}" for frames in (2, 3, 4)))
    kiln(f"record -o {FILE} sh -c {script}")
    assert {name: info(kiln, name)["frames"] for name in names()} == {
        "game.kiln": 2, "game.2.kiln": 3, "game.3.kiln": 4}


def test_a_trace_replaces_only_a_trace_and_only_with_a_whole_one(kiln, old):
    bench = "bench empty --rounds 2 --frames 30 --trace"
    kiln.refuses(f"{bench} {FILE}", "not a trace")
    kiln.refuses(f"bench {FILE} --trace ./{FILE}", "an input")
    assert FILE.read_bytes() == old
    Path("t.json").touch(0o600)
    kiln(f"{bench} t.json")
    first = Path("t.json").read_bytes()
    kiln(f"{bench} t.json", 2, preexec_fn=fill_disk)
    assert Path("t.json").read_bytes() == first and names() == ["game.kiln", "t.json"]
    kiln(f"{bench} t.json")
    assert Path("t.json").read_bytes() != first and Path("t.json").stat().st_mode & 0o777 == 0o600
