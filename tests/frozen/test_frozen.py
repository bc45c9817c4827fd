"""The promises of docs/compatibility.md. What is in a release's folder was made by that release, and is never
changed or made again: if a test here fails, mend the product."""
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from checkout import ROOT, output_of
from cli_programs import Program
from frozen import conversation, names
from generator import HEADERS, headers
from kilnd import running_daemon
import kiln
import recordings
from wire import MESSAGES, record_numbers

FROZEN = Path(__file__).resolve().parent
RELEASES = sorted(path.parent for path in FROZEN.glob("*/names.txt"))
TODAY = [f"-I{ROOT}/client/include", f"-I{ROOT}/protocol/include"]
THEN = ["-Iinclude"]  # from a release's folder
# These structs cannot grow.
FIXED = """error image map pose extent surface split span cell probe fog portal files shader_inputs
           scene_camera game_shader game_skin_line game_skin game_model game_triangle""".split()
NOT_RECORDED = """hello goodbye status stage override restore_override cursor clipboard_get clipboard_set
                  done error result event""".split()


def relative(path):
    return str(path.relative_to(FROZEN))


def for_each(pattern):
    """For a file that not every release has."""
    return pytest.mark.parametrize("path", sorted(FROZEN.glob(pattern)), ids=relative)


@pytest.fixture(params=RELEASES, ids=relative)
def release(request, monkeypatch):
    monkeypatch.chdir(request.param)
    return request.param


@pytest.fixture(scope="module")
def daemon(build, screen):
    with running_daemon(build, env=screen.environment) as started:
        yield started


@pytest.fixture
def program(build, daemon):
    return lambda path: Program(path, KILN_ENDPOINT=daemon.endpoint, KILN_BUILD=str(build),
                                PYTHONPATH=str(ROOT / "client/python"))


def listed(pattern):
    return set(re.findall(pattern, "".join((path / "names.txt").read_text() for path in RELEASES), re.M))


def headers_of(release):
    return sorted(release.glob("include/kiln/**/*.h"))


def named(fields):
    return [field for field in fields if not field.name.startswith("reserved")]


@pytest.mark.parametrize("includes", [THEN, TODAY], ids=["as it was built", "built again"])
def test_the_c_program_works(release, includes, program, build, tmp_path):
    output_of("cc", release / "client.c", *includes, f"-L{build}/lib", f"-Wl,-rpath,{build}/lib",
              "-lkiln-assets", "-lkiln", "-lm", "-o", tmp_path / "client")
    program(tmp_path / "client")()


def test_the_python_program_works(release, program):
    program(sys.executable)("client.py")


def test_every_field_and_constant_is_where_it_was(release, tmp_path):
    api = headers.read(headers_of(release))
    facts = [*api.values, *(f"sizeof(kiln_{name})" for name in FIXED if f"kiln_{name}" in api.structs)]
    for name, fields in api.structs.items():
        for field in (field.name for field in named(fields)):
            facts += [f"offsetof({name}, {field})", f"sizeof(({name} *)0)->{field}"]
    lines = [f'printf("{fact} %ld\\n", (long){fact});' for fact in facts]
    source = [*(f"#include <kiln/{header.name}>" for header in release.glob("include/kiln/*.h")),
              "#include <stdio.h>", "int main(void) {", *lines, "}"]

    def compiled(includes):
        subprocess.run(["cc", "-xc", *includes, "-o", tmp_path / "facts", "-"], input="\n".join(source),
                       text=True, check=True)
        return output_of(tmp_path / "facts").splitlines()

    assert len(facts) > 1000 and compiled(TODAY) == compiled(THEN)


def test_every_function_and_field_has_the_type_that_it_had(release):
    def types(paths):
        api = headers.read(paths)
        typed = {name: [function.returns, *function.parameters] for name, function in api.functions.items()}
        typed |= {f"{name}.{field.name}": [field] for name, fields in api.structs.items()
                  for field in named(fields)}
        return {(name, *((each.type, each.stars, each.length) for each in declared))
                for name, declared in typed.items()}

    then = types(headers_of(release))
    assert len(then) > 500 and then - types(HEADERS) == set()


@for_each("*/include/imgui_impl_kiln.h")
def test_the_imgui_back_end_has_the_functions_that_it_had(path):
    def functions(header):
        found = re.findall(r"^(?:inline )?(\w+ ImGui_\w+)\((.*?)\)", header.read_text(), re.M | re.S)
        return {(name, *(re.sub(r"\w+$", "", each).strip() for each in taken.split(",")))
                for name, taken in found}

    then = functions(path)
    assert len(then) >= 10 and then - functions(ROOT / "client/imgui" / path.name) == set()


def test_no_name_has_gone(build, daemon, monkeypatch):
    monkeypatch.setenv("KILN_ENDPOINT", daemon.endpoint)
    assert listed(".+") - listed(r"python \w+\.reserved\d*") - names.everything(build) == set()


def test_the_conversation_gets_the_answers_that_it_got(release, daemon):
    conversation.say_again(conversation.read(release / "conversation.jsonl.gz"), daemon.endpoint)


def test_the_conversations_and_the_recordings_leave_nothing_out():
    used, records, recorded = set(), set(), set()
    for release in RELEASES:
        for _, _, type, _, (_, *parts) in conversation.read(release / "conversation.jsonl.gz"):
            used.add(type)
            if type in (MESSAGES["frame"], MESSAGES["result"]):
                records.update(record_numbers(parts[0]))
        recorded |= {entry.type for entry in recordings.read(release / "game.kiln")}
    assert records == set(map(int, listed(r"^wire \w+ \((\d+)\) \S+ at"))) | {17}  # strings have no fields
    assert used == {*range(1, 23), *range(24, 32), 128, 129, 130, 194}
    assert used - recorded <= {MESSAGES[name] for name in NOT_RECORDED}


def test_the_suite_and_its_recording_match_their_baselines(release, program, build, tmp_path):
    cases = len(list(release.glob("baselines/*/baseline.json")))
    assert f"{cases} passed" in program(build / "bin/kiln")(f"test suite.json --report {tmp_path}").stdout


@for_each("*-pytest/users_tests.py")
def test_the_pytest_fixture_passes_its_baselines(path, program, tmp_path):
    shutil.copytree(path.parent, tmp_path, dirs_exist_ok=True)
    for model in (FROZEN / path.parent.name.removesuffix("-pytest")).glob("*.gltf"):
        shutil.copy(model, tmp_path)
    said = program(sys.executable)(f"-m pytest -p kiln.pytest_plugin {path.name}", cwd=tmp_path).stdout
    assert f"kiln baselines: {len(list(path.parent.rglob('*.json')))} passed" in said


@for_each("*/*.pub")
def test_the_public_key_is_read(path, build, tmp_path):
    """Its secret key is not kept, so all that can be seen is that the daemon accepts the list."""
    kiln.keygen(tmp_path / "server")
    with running_daemon(build, "--listen", "tcp://127.0.0.1:*", "--set", f"remote.key={tmp_path}/server.key",
                        "--set", f"remote.clients={path}") as daemon:
        daemon.check_alive()


def test_the_settings_file_means_what_it_did(release, build):
    with running_daemon(build, "--config", release / "look.conf") as daemon, daemon.connect() as client:
        settings = client.settings()
    wanted = json.loads((release / "look.json").read_text())
    assert {name: settings[name] for name in wanted} == pytest.approx(wanted)
