"""What reaches a recording from outside its client, and what must not get out through one."""
import json
import shlex
from pathlib import Path

import pytest

from cli_programs import box, save_gltf, save_pfm
from recordings import FRAME_BYTES, SETTINGS, info, read, replayed, seen, unpacked


@pytest.fixture
def own(game, start_daemon):
    """The game, on a daemon whose settings may change."""
    return game.given(KILN_ENDPOINT=start_daemon().endpoint)


def tuning(kiln, line):
    return shlex.quote(f"run={kiln.path} set {line} >/dev/null")


def test_what_others_set_is_replayed_from_the_frame_that_it_reached(kiln, own):
    steps = [tuning(kiln, "--target main tone.exposure_ev=-2"), tuning(kiln, "output.gamma=2"),
             "daemon=output.gamma=0.5", f"target=tone.exposure_ev=1 {tuning(kiln, 'output.gamma=1.5')}",
             f"{tuning(kiln, '--client game --target main tone.exposure_ev=-1')} target=tone.exposure_ev=2",
             f"{tuning(kiln, 'tone.operator=aces')} renew blunder"]
    got = seen(own, "join draw " + " ".join(f"{step} draw=2" for step in steps))
    assert len(got) == 13 * FRAME_BYTES and replayed(kiln) == got


def test_a_change_that_overtakes_frames_in_flight_is_replayed_where_it_fell(kiln, own):
    """Frames wait half a second each, so the change comes after they were sent and before some are drawn."""
    change = tuning(kiln, "--target main debug.view=normals")
    got = seen(own, f"join target=maxfps=2 submit=4 {change} show=4")
    assert replayed(kiln) == got


def test_a_clients_own_settings_and_others_questions_add_no_entry(kiln, own):
    own(f"join draw target=tone.key=0.3 daemon=tone.key=0.2 'run={kiln.path} get --target main' draw")
    assert SETTINGS not in [entry.kind for entry in read("game.kiln")]


@pytest.mark.parametrize("script, staged", [("stage=yard", True), ("stage=", False), ("", False)])
def test_a_replay_says_if_the_client_was_on_a_stage(kiln, game, script, staged):
    game(f"{script} join draw")
    assert info(kiln)["staged"] == staged
    assert ("on a stage" in kiln("replay game.kiln -o out/").stderr) == staged
    kiln("test . --update", int(staged))
    assert ("on a stage" in Path("kiln-report/junit.xml").read_text()) == staged


def test_the_commands_recording_names_no_folder(kiln, start_daemon, tmp_path):
    folder = tmp_path / "ann's dossier"
    folder.mkdir()
    save_gltf(folder / "box.gltf", box())
    save_pfm(folder / "sky.pfm", [[1, 2]])
    daemon = start_daemon(f"--set=remote.key={folder}/dummy.key", f"--set=remote.clients={folder}")
    kiln.given(KILN_ENDPOINT=daemon.endpoint, KILN_RECORD="game.kiln")(
        f'render "{folder}/box.gltf" --env "{folder}/sky.pfm" --size 8x8 -o box.png')
    held = unpacked("game.kiln")
    assert b'"box.gltf"' in held and b'"sky.pfm"' in held
    assert b"dossier" not in held and tmp_path.name.encode() not in held
    kiln("replay game.kiln -o again.png")
    assert Path("again.png").read_bytes() == Path("box.png").read_bytes()


@pytest.mark.parametrize("given, kept", [
    ("/home/ann/my dossier/é.png", "é.png"), ("C:\\Users\\ann\\dossier\\a.png", "a.png"),
    ("D:/dossier/a.png", "a.png"), ("\\\\server\\dossier\\a.png", "a.png"), ("~/dossier/a.png", "a.png"),
    ("../../home/dossier/a.png", "a.png"), ("file:///dossier/a.png", "file:a.png"),
    ("Editor - /dossier/a.png", "Editor - a.png"), ("sky (/dossier/a.png)", "sky (a.png)"),
    ("textures/base/wall", "textures/base/wall"), ("on / off", "on / off"), ("é/a", "é/a")])
def test_names_labels_and_refused_values_lose_their_folders(kiln, game, given, kept):
    game(f"{shlex.quote('name=' + given)} join mistype draw")
    held = unpacked("game.kiln")
    assert info(kiln)["client"] == kept and b"dossier" not in held
    for key in ("label", "tone.operator"):
        assert json.dumps({key: kept}, ensure_ascii=False, separators=",:")[1:-1].encode() in held
