"""The promises of docs/compatibility.md. What is in a release's folder was made by that release, and is never
changed or made again: if a test here fails, mend the product."""
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from checkout import ROOT, output_of
from cli_programs import Program
from frozen import conversation, names
from generator import HEADERS, headers
from kilnd import running_daemon
import recordings
from wire import MESSAGES, record_numbers

FIRST = Path(__file__).resolve().with_name("0.1")
TODAY = [f"-I{ROOT}/client/include", f"-I{ROOT}/protocol/include"]
THEN = [f"-I{FIRST}/include"]
FIXED = "error image map pose extent surface split span cell probe fog portal"  # these structs cannot grow


@pytest.fixture(scope="module")
def daemon(build, screen):
    with running_daemon(build, env=screen.environment) as started:
        yield started


@pytest.fixture
def program(build, daemon, monkeypatch):
    monkeypatch.chdir(FIRST)
    return lambda path: Program(path, KILN_ENDPOINT=daemon.endpoint, KILN_BUILD=str(build),
                                PYTHONPATH=str(ROOT / "client/python"))


def listed(pattern):
    return set(re.findall(pattern, (FIRST / "names.txt").read_text(), re.M))


@pytest.mark.parametrize("includes", [THEN, TODAY], ids=["as it was built", "built again"])
def test_the_c_program_works(includes, program, build, tmp_path):
    output_of("cc", FIRST / "client.c", *includes, f"-L{build}/lib", f"-Wl,-rpath,{build}/lib",
              "-lkiln-assets", "-lkiln", "-lm", "-o", tmp_path / "client")
    program(tmp_path / "client")()


def test_the_python_program_works(program):
    program(sys.executable)("client.py")


def test_every_field_and_constant_is_where_it_was(tmp_path):
    api = headers.read(sorted(FIRST.glob("include/**/*.h")))
    facts = [*api.values, *(f"sizeof(kiln_{name})" for name in FIXED.split())]
    for name, fields in api.structs.items():
        for field in (field.name for field in fields if field.name != "reserved"):
            facts += [f"offsetof({name}, {field})", f"sizeof(({name} *)0)->{field}"]
    lines = [f'printf("{fact} %ld\\n", (long){fact});' for fact in facts]
    source = ["#include <kiln/assets.h>", "#include <kiln/record.h>", "#include <stdio.h>",
              "int main(void) {", *lines, "}"]

    def compiled(includes):
        subprocess.run(["cc", "-xc", *includes, "-o", tmp_path / "facts", "-"], input="\n".join(source),
                       text=True, check=True)
        return output_of(tmp_path / "facts").splitlines()

    assert len(facts) > 1000 and compiled(TODAY) == compiled(THEN)


def test_every_function_and_field_has_the_type_that_it_had():
    def types(paths):
        api = headers.read(paths)
        typed = {name: [function.returns, *function.parameters] for name, function in api.functions.items()}
        typed |= {f"{name}.{field.name}": [field] for name, fields in api.structs.items() for field in fields
                  if field.name != "reserved"}
        return {(name, *((each.type, each.stars, each.length) for each in declared))
                for name, declared in typed.items()}

    then = types(sorted(FIRST.glob("include/**/*.h")))
    assert len(then) > 500 and then - types(HEADERS) == set()


def test_no_name_has_gone(build, daemon, monkeypatch):
    monkeypatch.setenv("KILN_ENDPOINT", daemon.endpoint)
    assert listed(".+") - listed(r"python \w+\.reserved") - names.everything(build) == set()


def test_the_conversation_gets_the_answers_that_it_got(daemon):
    conversation.say_again(conversation.read(FIRST / "conversation.jsonl.gz"), daemon.endpoint)


def test_the_conversation_and_the_recording_leave_nothing_out():
    used, records = set(), set()
    for _, _, type, _, (_, *parts) in conversation.read(FIRST / "conversation.jsonl.gz"):
        used.add(type)
        if type in (MESSAGES["frame"], MESSAGES["result"]):
            records.update(record_numbers(parts[0]))
    assert records == set(map(int, listed(r"^wire \w+ \((\d+)\) \S+ at"))) | {17}  # strings have no fields
    assert used == {*range(1, 23), *range(24, 28), 128, 129, 130, 194}
    recorded = {entry.type for entry in recordings.read(FIRST / "game.kiln")}
    unrecorded = "hello goodbye status stage override done error result event"
    assert used - recorded <= {MESSAGES[name] for name in unrecorded.split()}


def test_the_suite_and_its_recording_match_their_baselines(program, build, tmp_path):
    assert "5 passed" in program(build / "bin/kiln")(f"test suite.json --report {tmp_path}").stdout


def test_the_settings_file_means_what_it_did(build):
    with running_daemon(build, "--config", FIRST / "look.conf") as daemon, daemon.connect() as client:
        settings = client.settings()
    wanted = json.loads((FIRST / "look.json").read_text())
    assert {name: settings[name] for name in wanted} == pytest.approx(wanted)
