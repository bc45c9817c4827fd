"""What all commands share: help, flags, finding a daemon, exit codes; and status and doctor."""
import json
import re
import shlex
from pathlib import Path

import pytest
from checkout import ROOT
from cli_programs import box, picture, save_gltf

COMMANDS = ["demo", "render", "tonemap", "status", "bench", "doctor"]
MANUAL = ROOT / "docs" / "cli.md"


@pytest.fixture
def no_opengl(alone):
    """The EGL loader is told of no driver."""
    return alone.given(__EGL_VENDOR_LIBRARY_FILENAMES="none.json")


def test_help_is_a_word_as_well_as_a_flag(early):
    assert early("help").stdout == early("--help").stdout
    assert early("help render").stdout == early("render --help").stdout


def test_version_and_help_need_no_daemon(early):
    assert re.fullmatch(r"kiln \d+\.\d+\.\d+\n", early("--version").stdout)
    listed = re.findall(r"^  (\w+)  +[A-Z]", early("--help").stdout, re.M)
    assert set(COMMANDS) <= set(listed)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_use_only_real_flags(early, command):
    text = early(f"{command} --help").stdout
    assert text.startswith(f"Usage: kiln {command} ") and early(f"{command} -h").stdout == text
    flags, examples = text.split("\nFlags:\n")[1].split("\nExamples:\n")
    assert f"  kiln {command}" in examples
    for word in shlex.split(examples, comments=True):
        assert not word.startswith("--") or re.search(rf"{word.split('=')[0]}\s", flags)


@pytest.mark.parametrize("command", ["demo", "render", "info", "tonemap", "status"])
def test_the_manual_has_every_flag(early, command):
    for flag in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", early(f"{command} --help").stdout, re.M):
        assert re.search(rf"{flag}\b", MANUAL.read_text())


@pytest.mark.parametrize("line, words", [
    ("", ["give a command", "render"]),
    ("rendr a.glb", ["rendr", "no such command", "render"]),
    ("--frob status", ["--frob", "kiln --help"]),
    ("status --frob", ["--frob", "kiln status --help"]),
    ("status extra", ["extra"]),
    ("doctor extra", ["extra"]),
    ("status --private", ["starts no daemon"]),
    ("render a.glb -o", ["-o", "missing argument"]),
    ("--private --connect ipc://x status", ["--connect", "--private"]),
    ("--private demo --connect ipc://x", ["--connect", "--private"]),
])
def test_bad_usage_is_explained(early, line, words):
    early.refuses(line, *words)


def test_connect_beats_the_variable_before_or_after_the_command(alone, server, tmp_path):
    misled = alone.given(KILN_ENDPOINT=f"ipc://{tmp_path.name}.sock")
    for line in f"--connect {server.endpoint} status --json", f"status --json --connect={server.endpoint}":
        assert json.loads(misled(line).stdout)["pid"] == server.process.pid


@pytest.mark.parametrize("line", ["status", "demo", "render box.gltf -o out.png"])
def test_a_named_daemon_that_is_absent_is_not_replaced(alone, line):
    save_gltf("box.gltf", box())
    alone.refuses(f"--connect ipc://absent.sock {line}", "absent.sock", code=3)


def test_a_private_daemon_needs_no_home_and_leaves_the_shared_one_alone(kiln):
    save_gltf("box.gltf", box())
    frames = json.loads(kiln("status --json").stdout)["frames"]
    bare = kiln.given(HOME=None, XDG_RUNTIME_DIR=None, XDG_CACHE_HOME=None, LC_ALL="de_DE.UTF-8")
    done = bare("--private render box.gltf -o out.png --size 16x9 --env none --background 0.2,0.4,0.6")
    assert done.stdout == ""
    assert picture("out.png")[0, 0].tolist() == [51, 102, 153, 255]
    assert json.loads(kiln("status --json").stdout)["frames"] == frames


def test_a_missing_daemon_program_is_named(early):
    early.refuses("demo", "no-such-daemon", code=3)


def test_without_opengl_a_command_exits_3_and_doctor_says_what_to_install(no_opengl):
    no_opengl.refuses("demo", "GL", code=3)
    assert not Path("demo.png").exists()
    assert "apt install" in no_opengl("doctor", code=3).stdout


def test_status_starts_no_daemon(alone):
    alone.refuses("status", "no daemon", code=3)


def test_status_lists_the_other_sessions(kiln, server):
    with server.connect(name="my \033[2Jgame"):
        status = json.loads(kiln("status --json").stdout)
        text = kiln("status").stdout
    assert "my \033[2Jgame" in [session["name"] for session in status["sessions"]]
    assert {"frames", "resource_bytes"} <= status.keys()
    assert "my ?[2Jgame" in text and status["device"]["renderer"] in text and str(server.process.pid) in text


def test_a_result_that_cannot_be_printed_is_a_failure(kiln):
    with open("/dev/full", "w") as full:
        assert "stdout" in kiln("status --json", code=2, stdout=full).stderr


def test_doctor_lists_each_device_and_finds_the_shared_daemon(kiln, alone, server):
    device = json.loads(kiln("status --json").stdout)["device"]
    text = kiln("doctor").stdout
    assert len(re.findall(r"^  \d+: ", text, re.M)) == device["count"]
    assert f"{device['index']}: {device['renderer']}  [used]" in text
    assert f"running, as process {server.process.pid}" in text
    assert "Shared daemon: none" in alone("doctor").stdout
