"""What is recorded, and that it plays to the same bytes."""
import json
import resource
import shlex
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from recordings import FRAME_BYTES, info, read, replayed, seen


def recordings():
    return sorted(path.name for path in Path().glob("game*"))


def test_a_replay_gives_the_bytes_that_the_game_got(kiln, game):
    got = seen(game, "join draw=2 target=tone.operator=reinhard target=tone.adapt=1 draw=3 resize=20 draw "
                     "renew draw leave")
    assert len(got) == 6 * FRAME_BYTES + 20 * 20 * 4 and got[:FRAME_BYTES] != got[-FRAME_BYTES:]
    assert replayed(kiln) == got
    assert replayed(kiln, "game.kiln --frames 3-4") == got[3 * FRAME_BYTES:5 * FRAME_BYTES]
    assert sorted(path.name for path in Path("replayed").iterdir()) == ["0003.png", "0004.png"]
    assert info(kiln).items() >= {"client": "game", "frames": 7, "cut_short": False}.items()


def test_recording_changes_nothing_that_the_game_gets(game):
    assert seen(game, "join draw=2") == seen(game.given(KILN_RECORD=None), "join draw=2")


def test_things_that_stand_still_take_little_room(game):
    game("join crowd draw=4")
    first, *later = (len(entry.payload) for entry in read("game.kiln") if entry.views)
    assert first > 100_000 and max(later) < first / 20


def test_the_daemons_settings_are_replayed_and_no_daemon_is_changed(kiln, game, start_daemon):
    plain = seen(game.given(KILN_RECORD=None), "join draw")
    other = start_daemon("--set", "tone.exposure_ev=-1.5", "--set", "output.gamma=2")
    got = seen(game.given(KILN_ENDPOINT=other.endpoint),
               "join draw target=tone.operator=aces daemon=tone.operator=agx daemon=smp=0 "
               "daemon=output.gamma=0.5 draw renew draw")
    assert got[:FRAME_BYTES] != plain
    assert replayed(kiln) == got
    assert seen(game.given(KILN_RECORD="plain.kiln"), "join draw") == plain
    assert json.loads(kiln("status --json").stdout)["smp"]
    assert replayed(kiln.given(KILN_ENDPOINT=other.endpoint), "plain.kiln") == plain


def test_set_wins_over_recorded_settings(kiln, game):
    wanted = seen(game.given(KILN_RECORD=None), "join target=tone.operator=agx draw=2")
    assert seen(game, "join draw target=tone.operator=aces draw") != wanted
    assert replayed(kiln, "game.kiln --set tone.operator=agx") == wanted
    kiln.refuses("replay game.kiln --set tone.oprator=agx", "tone.oprator is not a setting")


def test_frames_that_asked_for_nothing_can_be_seen(kiln, game):
    assert seen(game, "join blind=6") == b""  # and it exits without disconnecting
    assert not info(kiln)["cut_short"]
    assert replayed(kiln) == seen(game.given(KILN_RECORD=None), "join draw=6")
    kiln("replay game.kiln --frames last --ids ids.npy --depth depth.npy")
    square = np.zeros((24, 32))
    square[6:18, 10:22] = 1
    assert np.array_equal(np.load("ids.npy"), 7 * square)
    assert np.allclose(np.load("depth.npy"), square, atol=1e-4)


def test_any_view_can_be_written(kiln, game):
    got = seen(game, "join inset draw")
    assert replayed(kiln) == got[8 * 8 * 4:]
    assert replayed(kiln, "game.kiln --frames 0 --view 0") == got[:8 * 8 * 4]
    kiln.refuses("replay game.kiln -o out/ --view 1", "last view of frame 1 is 0")


def test_requests_that_failed_are_left_out(kiln, game):
    got = seen(game, "join draw blunder renew draw")
    assert replayed(kiln) == got
    assert info(kiln).items() >= {"frames": 2, "refused": 3}.items()


def test_dropped_frames_are_left_out(kiln, game):
    got = seen(game, "latest target=tone.operator=reinhard target=tone.adapt=1 draw stall=4 draw")
    about = info(kiln)
    assert about["dropped"] > 0 and about["frames"] + about["dropped"] == 6
    assert replayed(kiln) == got


def test_own_time_is_work_and_sleep_but_not_waiting_for_the_daemon(game):
    game("join draw work=20 draw sleep=50 draw stall draw")
    frames = [entry for entry in read("game.kiln") if entry.views]
    at, own, work = (np.diff([getattr(frame, name) for frame in frames]) / 1000
                     for name in ("at_us", "own_us", "work_us"))
    assert own[0] >= 19.9 and work[0] >= 19.9
    assert own[1] - work[1] >= 45
    assert at[3] - own[3] >= 100  # the daemon was stopped for 400 ms


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_crash_keeps_every_frame_that_the_game_had_seen(kiln, game, how):
    got = seen(game, f"join draw=5 raise={how:d}", -how)
    assert replayed(kiln) == got and len(got) == 5 * FRAME_BYTES
    assert "cut short" in kiln("replay game.kiln").stderr


def test_each_client_and_forked_child_has_a_file_and_none_is_overwritten(kiln, game):
    got = seen(game, "join leave join draw fork draw join draw")
    assert recordings() == ["game.2.kiln", "game.3.kiln", "game.kiln"]
    frames = [got[at:at + FRAME_BYTES] for at in range(0, len(got), FRAME_BYTES)]
    assert "recorded to game.4.kiln" in game("join draw").stderr
    assert replayed(kiln) == frames[0] + frames[2] and not info(kiln)["cut_short"]
    assert replayed(kiln, "game.2.kiln") == frames[1]
    assert replayed(kiln, "game.3.kiln") == frames[3]


@pytest.mark.parametrize("path, cause", [("no/game.kiln", "No such file"), (".", "Is a directory"),
                                         ("/dev/full", "No space left")])
def test_a_path_that_cannot_be_written_fails_the_connection(game, path, cause):
    game.given(KILN_RECORD=path).refuses("join draw", f"{path}: cannot write the recording: {cause}", code=1)


def test_a_disk_that_fills_ends_the_recording_and_not_the_game(kiln, game):
    done = game("join draw=20", text=False, errors=None,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert len(done.stdout) == 20 * FRAME_BYTES
    assert done.stderr.count(b"game.kiln: cannot write the recording") == 1
    kept = replayed(kiln)
    assert FRAME_BYTES < len(kept) < len(done.stdout) and done.stdout.startswith(kept)


def test_record_runs_a_command_and_names_its_recordings(kiln, game):
    Path("elsewhere").mkdir()
    script = shlex.quote(f"cd elsewhere; {game.path} join draw=2; {game.path} join draw; exit 5")
    said = kiln(f"record -o game.kiln sh -c {script}", 5).stderr
    assert "game.kiln: 2 frames" in said and "game.2.kiln: 1 frame " in said
    said = kiln(f"record -o game.kiln {game.path} join draw=3 raise=9 --help", 128 + 9).stderr
    assert "game.kiln: 3 frames" in said and "cut short" in said and "game.2" not in said
    assert recordings() == ["game.2.kiln", "game.kiln"]


def test_record_loses_no_file(kiln, game):
    game("join draw")
    before = Path("game.kiln").read_bytes()
    kiln.refuses("record -o game.kiln no-such-game", "no-such-game: cannot run it")
    kiln.refuses(f"record -o game.kiln {game.path} join", "drew no frame")
    kiln.refuses("record -o no/game.kiln true", "no/game.kiln: cannot write")
    assert recordings() == ["game.kiln"] and Path("game.kiln").read_bytes() == before
    Path("notes.txt").write_text("mine")
    kiln.refuses(f"record -o notes.txt {game.path} join draw", "not a Kiln recording")
    assert Path("notes.txt").read_text() == "mine"


def test_record_passes_on_a_signal(kiln, game, usual):
    line = [kiln.path, "record", "--connect", usual.endpoint, "-o", "game.kiln", game.path, "join", "draw",
            "sleep=100000"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.read(FRAME_BYTES)
        running.terminate()
        assert running.wait(60) == 128 + signal.SIGTERM
        assert b"game.kiln: 1 frame " in running.stderr.read()


def test_a_timedemo_plays_every_frame(kiln, game):
    game("join blind=9")
    before = json.loads(kiln("status --json").stdout)["frames"]
    figures = json.loads(kiln("replay game.kiln --json").stdout)
    assert json.loads(kiln("status --json").stdout)["frames"] - before == 9
    assert (figures["frames"], figures["timed"]) == (9, 8)
    assert figures["fps"] * figures["seconds"] == pytest.approx(8, rel=1e-4)
    assert figures["frame_ms"] <= figures["max_ms"] >= figures["p99_ms"]
    assert "Frames 4 to 8 in" in kiln("replay game.kiln --frames 4-last").stdout


def test_bench_runs_a_recording_in_both_modes_with_and_without_its_own_time(kiln, game, start_daemon):
    game.given(KILN_ENDPOINT=start_daemon().endpoint)("join daemon=smp=0" + " work=4 blind sleep=6" * 13)
    lines = kiln("bench game.kiln --json --rounds 3 --frames 2 --image shots --trace t.json").stdout
    flat, own = map(json.loads, lines.splitlines())
    assert (flat["step"], own["step"]) == ("flat-out", "own-time")
    assert flat["identical"] and own["identical"] and (flat["width"], flat["height"]) == (32, 24)
    assert own["single"]["client_ms"] >= 9.9 and own["smp"]["client_ms"] >= 9.9
    assert Image.open("shots/recording-own-time.png").size == (32, 24)
    assert own["pacing"]["lockstep"]["smp_ms"] >= 9.9 and own["device_time"]["post_ms"] > 0
    text = kiln("bench game.kiln --seconds 0.01").stdout
    assert "own-time adds" in text and "This is for own-time" in text


@pytest.mark.parametrize("flag", ["", "--lockstep"])
def test_bench_times_the_same_frames_of_a_recording_in_both_pacings(kiln, game, flag):
    game("join draw=2 sleep=40 draw=3")
    lines = kiln(f"bench game.kiln --json --rounds 1 --frames 1 {flag}").stdout
    own = json.loads(lines.splitlines()[1])
    assert own["single"]["client_ms"] >= 39.9 and own["pacing"]["lockstep"]["single_ms"] >= 39.9


def test_bench_runs_in_lockstep_a_recording_that_is_too_short_to_pipeline(kiln, game):
    game("join draw=2")
    assert "too few frames in the recording" in kiln("bench game.kiln --lockstep --rounds 1").stdout


@pytest.mark.parametrize("line, words", [
    ("replay game.kiln --frames 2", "the last of game.kiln is 1"),
    ("replay game.kiln --frames 1-0", "use a frame or a range"),
    ("replay game.kiln -o one.png", "pattern"),
    ("replay game.kiln -o out/ --depth out/%04d.png", "out/0000.png"),
    ("replay missing.kiln", "missing.kiln: No such file"),
    ("bench missing.kiln", "missing.kiln: No such file"),
    ("bench game.kiln", "game.kiln has 2 frames"),
    ("bench game.kiln --size 8x8", "--size cannot change a recording"),
])
def test_bad_usage_is_refused_by_name(kiln, game, line, words):
    game("join draw=2")
    kiln.refuses(line, words)
