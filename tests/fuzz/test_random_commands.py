"""The real daemon is sent seeded random commands, and must answer them alike with one thread and with two.

KILN_RANDOM_ROUNDS=100 tries that many seeds for each scene."""
import json
import os
import re
import subprocess

import pytest
from checkout import ROOT
from conversations import SCENES, flat, lit, mapped, pack, posed, record, shaded, unpack
from wire import MESSAGES, KilnError, Result, record_numbers

COMMANDS = 72
UNREPEATABLE = {MESSAGES[name] for name in ("hello", "goodbye", "status", "stage", "tune", "window")}


def is_repeatable(line):
    """A change to the daemon's own settings would still be there the second time."""
    of_daemon = line.type == MESSAGES["settings"] and not json.loads(line.parts[0])["handle"]
    return line.type not in UNREPEATABLE and not of_daemon


def outcome(client, request):
    try:
        answer = client.wait(request)
    except KilnError as error:
        assert error.code != "device", error.message
        return error.message
    if not isinstance(answer, Result):
        return answer
    return {(index, name): value.tobytes() if hasattr(value, "tobytes") else repr(value)
            for index, outputs in answer.views.items()
            for name, value in vars(outputs).items() if name != "pick"}


def play(daemon, lines, smp):
    with daemon.connect() as client:
        client.set(smp=smp)
        requests = [client.post("frame" if line.type == MESSAGES["frame"] else line.type, line.parts[0],
                                line.parts[1:])
                    for line in lines]
        return [outcome(client, request) for request in requests]


@pytest.mark.parametrize("scene", [lit, posed, flat, shaded, mapped])
@pytest.mark.parametrize("seed", range(int(os.environ.get("KILN_RANDOM_ROUNDS", 1))))
def test_random_commands_give_the_same_bytes_with_either_threading(build, daemon, scene, seed):
    improvised = subprocess.run([build / "tests/bin/improviser", str(seed), str(COMMANDS)], check=True,
                                input=pack(record(daemon, scene)), capture_output=True).stdout
    lines = [line for line in unpack(improvised) if is_repeatable(line)]
    single, threaded = play(daemon, lines, False), play(daemon, lines, True)
    for number, line in enumerate(lines):
        assert single[number] == threaded[number], f"line {number}: {line}"
    pictures = {str(answer) for line, answer in zip(lines, single)
                if line.type == MESSAGES["frame"] and isinstance(answer, dict)}
    assert len(pictures) >= 3 or seed > 0, "too few of the frames were drawn to show anything"


def test_the_conversations_use_every_message_and_record(daemon):
    reference = (ROOT / "docs/reference.md").read_text()
    messages, records = [{int(number) for number in re.findall(r"^### \w+ \((\d+)\)", half, re.M)}
                         for half in reference.split("## Records")]
    assert messages and records
    for line in (line for scene in SCENES for line in record(daemon, scene)):
        messages.discard(line.type)
        if line.type == MESSAGES["frame"]:
            records -= set(record_numbers(line.parts[0]))
    assert (messages, {number for number in records if number < 128}) == (set(), set())
