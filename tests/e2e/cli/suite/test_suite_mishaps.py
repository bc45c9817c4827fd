"""`kiln test` catches faults in a model, and outlasts mishaps of its own."""
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import faults
import pytest
from cli_programs import Program, box, save_gltf
from gltf_edits import Gltf, image_uri
from PIL import Image
from sample_suites import failures, files_under, noise, results, save_box, save_suite


# The files that an update touches, to tell its system calls from the rest.
STEPS = [f"{folder}{name}" for folder in ("", ".kiln-writing/", ".new/")
         for name in ("front.png", "back.png", "top.png", "left.png", "baseline.json")] + [
             ".kiln-writing", ".new"]


def save_lantern(path, candela):
    """A box with a colour map and a normal map, a knob on it, and a light."""
    bumps = noise(2, 4) // 2 + 64
    bumps[..., 2] = 255
    lights = [{"type": "point", "intensity": candela}]
    save_gltf(path, box(), {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}},
                            "normalTexture": {"index": 1}},
              more_nodes=[{"translation": [1, 2, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
              textures=[{"source": 0}, {"source": 1}], extensions={"KHR_lights_punctual": {"lights": lights}},
              images=[{"uri": image_uri(Image.fromarray(image))} for image in (noise(1), bumps)])
    file = Gltf(Path(path))
    attributes = file.json["meshes"][0]["primitives"][0]["attributes"]
    attributes["TEXCOORD_0"] = file.add_floats(box() @ [[1, 0], [0, 1], [.6, .4]], "VEC2")
    knob = {"attributes": {"POSITION": file.add_floats(box((0.05,) * 3, (0, 0.525, 0)), "VEC3")}}
    mesh = file.append("meshes", {"primitives": [knob]})
    file.json["scenes"][0]["nodes"].append(file.append("nodes", {"mesh": mesh}))
    file.save()


def test_each_kind_of_fault_is_caught_and_nothing_else(kiln):
    visible = [*faults.VISIBLE, faults.lose_small_part, faults.mark_the_back, faults.scale_by_100,
               faults.move]
    cases = {fault.__name__: (fault, 10) for fault in visible}
    cases |= {"dim": (faults.brighten_a_light, 0.1), "glaring": (faults.brighten_a_light, 5000)}
    for name, (fault, candela) in [*cases.items(), ("sound", (None, 10))]:
        save_lantern(f"{name}.gltf", candela)
    save_suite("*.gltf", defaults={"size": [128, 128]})
    kiln("test suite.json --update")
    for name, (fault, _) in cases.items():
        faults.inflict(fault, Path(f"{name}.gltf"))
    kiln("test suite.json", 1)
    assert set(failures()) == {f"{name}.gltf" for name in cases}
    assert not any(result["blocked"] for result in results().values())
    assert "front" not in failures()["mark_the_back.gltf"]


def test_another_processor_passes(kiln, alone):
    save_lantern("a.gltf", 10)
    save_suite("a.gltf", defaults={"size": [96, 96], "cameras": ["front", "back"]})
    kiln("test suite.json --update")
    alone.given(GALLIUM_OVERRIDE_CPU_CAPS="sse4.1")("test suite.json")


@pytest.mark.parametrize("call", ["write", "/^rename", "/^unlink|^rmdir"])
def test_an_update_that_is_killed_at_any_step_leaves_the_old_baseline_or_the_new(kiln, call):
    for name, shape in (("old", {}), ("new", {"color": (0.9, 0.1, 0.1), "sides": (3, 1, 2)})):
        save_box(f"{name}.gltf", **shape)
        save_suite({"name": "a", "file": f"{name}.gltf",
                    "cameras": ["front", "back", "top" if shape else "left"]},
                   path=f"{name}.json", baselines="base", defaults={"size": [16, 16]})
    Path("suite.json").write_text(Path("old.json").read_text())
    kiln("test suite.json --update")
    shutil.copytree("base", "kept")
    Path("suite.json").write_text(Path("new.json").read_text())
    kiln("test suite.json --update")
    new = files_under("base")

    def status_of(*command):
        return subprocess.run(command, env=os.environ | kiln.variables, stdout=subprocess.DEVNULL).returncode
    base, seen = Path("base").absolute(), set()
    for step in range(1, 1000):
        shutil.rmtree("base")
        shutil.copytree("kept", "base")
        status = status_of("strace", "-o/dev/null", *(f"-P{base}/a/{path}" for path in STEPS),
                           f"--inject={call}:signal=KILL:when={step}",
                           kiln.path, "test", "suite.json", "--update=a", "--jobs=1", f"--baselines={base}")
        if status == 0:
            break
        assert status == -signal.SIGKILL
        whole = [name for name in ("old", "new") if status_of(kiln.path, "test", f"{name}.json") == 0]
        assert len(whole) == 1
        seen.add(whole[0])
        kiln("test suite.json --update")
        assert files_under("base") == new and not list(Path("base").rglob(".*"))
    assert seen == {"write": {"old"}, "/^rename": {"old", "new"}}.get(call, {"new"})


def test_a_daemon_that_is_killed_costs_no_case(kiln, alone, build):
    for name in "abc":
        save_box(f"{name}.gltf")
    save_suite("*.gltf")
    kiln("test suite.json --update")
    notes = Path("suite-baselines/b.gltf/baseline.json")  # case b waits for this pipe
    text = notes.read_text()
    notes.unlink()
    os.mkfifo(notes)
    Path("kilnd").write_text(f'#!/bin/sh\necho $$ >> pids\nexec "{build}/bin/kilnd" "$@"\n')
    Path("kilnd").chmod(0o755)
    with ThreadPoolExecutor() as pool:
        run = pool.submit(alone.given(KILND="./kilnd"), "test suite.json --jobs 2")
        with notes.open("w") as pipe:
            os.kill(int(Path("pids").read_text()), signal.SIGKILL)
            pipe.write(text)
        run.result()
    assert not failures() and len(results()) == 3 and len(Path("pids").read_text().split()) == 2


def test_only_the_case_that_brings_down_every_daemon_fails(kiln, alone, build):
    """The mock driver crashes on a picture that is 13 pixels wide."""
    save_box("a.gltf")
    save_suite(*({"name": str(i), "file": "a.gltf", "size": [13 if i == 1 else 32, 32]} for i in range(6)))
    kiln("test suite.json --update")
    alone.given(LD_PRELOAD=str(build / "tests/bin/mock-driver.so"))("test suite.json --jobs 3", 1)
    assert list(failures()) == ["1"] and "lost 3 times" in failures()["1"] and len(results()) == 6


def test_ten_times_the_cases_take_no_more_memory(kiln):
    save_box("a.gltf")
    Image.fromarray(noise(3, 160)).save("sky.png")
    peaks = []
    for count in (4, 40):
        save_suite(*({"name": str(i), "file": "a.gltf"} for i in range(count)),
                   defaults={"size": [160, 160], "camera": "front", "env": "sky.png", "background": "env",
                             "settings": {"aa.samples": 1}})
        Program("/usr/bin/time", **kiln.variables)(f"-o peak -f %M {kiln.path} test suite.json --jobs 1", 1)
        peaks.append(int(Path("peak").read_text().split()[-1]) * 1024)
    assert peaks[1] - peaks[0] < Path("kiln-report/report.html").stat().st_size / 2
