"""What the user does to a window is in its client's recording."""
import subprocess

from PIL import Image

from kilnd import eventually


def test_the_console_and_resizes_are_replayed_at_their_frames(build, daemon, client, screen, tmp_path):
    def setting():
        return client.call("tune", target="main")["tone.exposure_ev"]

    def width():
        return [target["width"] for session in client.call("status")["sessions"]
                for target in session["targets"] if target["label"] == "main"]

    def frame(pixels):
        game.stdin.write(b"\n")
        game.stdin.flush()
        return game.stdout.read(4 * pixels)

    environment = dict(screen.environment, KILN_ENDPOINT=daemon.endpoint)
    line = [build / "tests/bin/record-game", "record=game.kiln", "window", "join", *["pause", "draw"] * 4]
    with subprocess.Popen(line, env=environment, cwd=tmp_path, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as game:
        got = [frame(32 * 24)]
        window = screen.window("main").id
        screen.xdotool("windowfocus", "--sync", window)
        screen.xdotool("key", "--delay", 4, "grave")
        for command, value in (("tone.exposure_ev -2", -2), ("reset tone.exposure_ev", 0)):
            screen.xdotool("type", "--delay", 4, command + "\r")
            eventually(setting, value)
            got.append(frame(32 * 24))
        screen.xdotool("windowsize", window, 50, 40)
        eventually(width, [50])
        got.append(frame(50 * 40))
    subprocess.run([build / "bin/kiln", "replay", "game.kiln", "-o", "%d.png"], env=environment, cwd=tmp_path,
                   check=True)
    assert [Image.open(tmp_path / f"{i}.png").convert("RGBA").tobytes() for i in range(4)] == got
