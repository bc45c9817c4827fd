"""Debian's OpenArena on Kiln's renderer, with networking off. Nobody starts a daemon for it."""
import os
import re
import signal
import socket
import struct
import time

import numpy as np
import pytest

import kiln
from openarena import OpenArena, is_installed, psnr, totals

pytestmark = pytest.mark.skipif(not is_installed(), reason="OpenArena is not installed")

LOADING_S = 600
BODY = 2  # the mask of what the player sees only in mirrors
FACING_A_WALL = "setviewpos -64 512 -296 90"  # the jump throws the player against it


@pytest.fixture
def new_game(build, screen, folder, bare_environment):
    def make(renderer="kiln", display=True, **cvars):
        video = {"DISPLAY": screen.name} if display else {"SDL_VIDEODRIVER": "dummy"}
        mesas_cache = {"HOME": os.environ.get("HOME", str(folder))}
        return OpenArena(build, folder / renderer, renderer, bare_environment | video | mesas_cache, **cvars)
    return make


def test_the_menu_looks_as_it_does_in_the_games_own_renderer(new_game):
    shots = []
    for renderer in "opengl1", "kiln":
        game = new_game(renderer)
        said = game.run("wait 10", "screenshot menu", "gfxinfo", "quit")
        shots.append(game.screenshot("menu")[85:])  # below the logo, which follows the clock
    assert totals(said)[0][1] == 0
    assert psnr(*shots) > 26 > psnr(shots[0], 0 * shots[0])


def test_captures_cinematics_and_a_restart_need_no_display(new_game):
    game = new_game(display=False, **{"kiln.tone.key": "high"})
    # A film follows the real clock and opens on a flat colour, so it is sampled over its first seconds.
    films = [f"film{i}" for i in range(10)]
    said = game.run("wait 10", "screenshot", "screenshotJPEG", "r_gamma 2", "wait 4", "screenshot bright",
                    "set r_customwidth 200", "vid_restart", "wait 4", "screenshot narrow",
                    "set com_maxfps 20", "cinematic idlogo.RoQ",
                    *[f"wait 10; screenshot {name}" for name in films], "gfxinfo", "quit")
    plain = game.screenshot("shot0000")
    assert psnr(plain, game.screenshot("shot0000", "jpg")) > 25
    assert 'tone.key is "high"' in said
    assert game.screenshot("bright").mean() == pytest.approx(np.mean(255 * np.sqrt(plain / 255)), rel=0.1)
    assert game.screenshot("narrow").shape == (240, 200, 3)
    assert len({shot.tobytes() for shot in map(game.screenshot, films) if shot.std() > 5}) > 1
    assert totals(said)[0][1] == 0


def daemon_pid(path):
    with socket.socket(socket.AF_UNIX) as probe:
        probe.connect(str(path))
        return struct.unpack("3i", probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]


class Match:
    """A running game, which takes commands from a pipe."""

    def __init__(self, game, process):
        self.game, self.process, self.count = game, process, 0
        self.socket = game.home / "kiln/kilnd.sock"

    def until_said(self, words):
        deadline = time.monotonic() + LOADING_S
        while words not in self.game.said() and self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.02)
        assert words in self.game.said(), self.game.said()[-2000:]

    def command(self, *lines):
        self.count += 1
        self.game.script("next", [*lines, f"echo done {self.count}."])
        (self.game.folder / "commands").write_text("exec next\n")
        self.until_said(f"done {self.count}.")

    def picture(self, *lines):
        self.command(*lines, "screenshot now")
        return self.game.screenshot("now").astype(int)


def check_a_shot(match):
    """The machine gun's flash is a yellow dynamic light."""
    before = match.picture(FACING_A_WALL, "wait 60")
    match.command("+attack", *(line for i in range(12) for line in ("wait 2", f"screenshot {i}")), "-attack")
    flashes = [match.game.screenshot(str(i)).astype(int) for i in range(12)]
    assert max(flash[..., 0].mean() for flash in flashes) > 1.2 * before[..., 0].mean()


def check_an_editor(match):
    """It sees the match through its own view, and paints the wall that the player faces."""
    before = match.picture("cg_drawGun 0", "cg_marks 0", "wait 60")
    with kiln.connect(f"ipc://{match.socket}", stage="ioquake3", flags="hidden") as editor:
        (layer,) = editor.stage()["layers"]
        assert any("players/sarge" in entity["model"] for entity in layer["entities"])
        camera = np.reshape(layer["view"]["camera"], (4, 4)).T
        view = kiln.View(editor.target(64, 48), camera, hide_mask=BODY, outputs="pick", pick_at=(32, 24))
        pick = editor.render(view).pick
        editor.override(session=pick.session, material=pick.material, base_color=(0, 1, 0, 1))
        painted = match.picture("wait 4")
    middle = np.s_[110:130, 150:170]
    assert before[middle][..., 0].min() > 0 == np.median(painted[middle][..., 0])
    assert np.median(painted[middle][..., 1]) == pytest.approx(np.median(before[middle][..., 1]), abs=2)


def check_a_crash(match):
    before = match.picture("wait 20")
    os.kill(daemon_pid(match.socket), signal.SIGKILL)
    match.until_said("the daemon has gone")
    assert psnr(before, match.picture("wait 8")) > 35


def check_video(match):
    """The engine films only demos, so this loads the level again too."""
    still = match.picture("record clip", "wait 80", "stoprecord")
    match.game.script("film", ["wait 4", "video clip", "wait 8", "stopvideo", "echo filmed"])
    match.command("set cl_aviMotionJpeg 0", 'set activeAction "exec film"', "demo clip")
    match.until_said("filmed")
    film = (match.game.folder / "videos/clip.avi").read_bytes()
    start = film.index(b"00dc", film.index(b"movi")) + 8
    frame = np.frombuffer(film, np.uint8, still.size, start).reshape(still.shape)
    assert psnr(still, frame[::-1, :, ::-1]) > 30


def test_a_match_with_bots_a_shot_an_editor_a_new_daemon_and_a_video(new_game, screen):
    game = new_game(com_pipefile="commands", fixedtime=25, cg_draw2D=0)
    joining = ["god", "addbot grism", "addbot major", "wait 20", "bot_pause 1", "echo ready"]
    with game.start("devmap oa_dm4", then=joining) as process:
        try:
            match = Match(game, process)
            match.until_said("ready")
            check_a_shot(match)
            check_an_editor(match)
            shown = match.picture("r_smp 0", "r_speeds 1", "wait 4", "r_speeds 0", "gfxinfo")
            assert psnr(shown, screen.pixels(screen.window("ioquake3 on Kiln"))) > 35
            assert totals(game.said())[0][1:] == (0, 0)
            assert re.search(r"game [\d.]+ front [\d.]+ back [\d.]+", game.said())
            assert game.said().count("entered the game") == 3
            check_a_crash(match)
            check_video(match)
        finally:
            process.kill()
