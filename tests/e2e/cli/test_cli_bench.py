"""`kiln bench`: what it reports and refuses. Nothing here depends on how fast the machine is."""
import collections
import json
import os
import re
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from kilnd import eventually, running_daemon

BRIEF = ["--rounds=1", "--frames=2"]
SMALL = ["--entities=40", "--triangles=100", "--size=96x64"]


class Kiln:
    def __init__(self, build):
        self.program = build / "bin" / "kiln"
        self.env = {key: value for key, value in os.environ.items() if key != "KILN_ENDPOINT"}

    def __call__(self, *args, code=0, **env):
        done = subprocess.run([self.program, *args], env={**self.env, **env}, capture_output=True, text=True,
                              timeout=600)
        assert done.returncode == code, done.stderr
        return done

    def lines(self, *args, **env):
        return [json.loads(line) for line in self("bench", "--json", *args, **env).stdout.splitlines()]


@pytest.fixture(scope="module")
def kiln(build):
    return Kiln(build)


@pytest.fixture(scope="module")
def endpoint(build):
    """Of a daemon with smp off. Sharing it saves most tests from starting one and compiling its shaders."""
    with running_daemon(build, "--smp", "0") as daemon:
        yield daemon.endpoint


@pytest.fixture(scope="module")
def bench(kiln, endpoint):
    return lambda *args: kiln.lines("--connect", endpoint, *BRIEF, *args)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return tmp_path_factory.mktemp("bench") / "new folder"


@pytest.fixture(scope="module")
def everything(bench, pictures):
    return bench("--size=160x120", "--image", pictures)


def name_of(line):
    return "-".join(line[key] for key in ("scene", "step") if key in line)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


def test_no_scene_runs_all_that_need_not_be_named(everything):
    steps = collections.Counter(line["scene"] for line in everything)
    assert steps == {"empty": 1, "swarm": 1, "turntable": 1, "terrain": 1, "sweep": 6, "lights": 2, "post": 2,
                     "crowd": 3, "text": 3, "particles": 1}


def test_both_modes_give_the_same_pixels(everything):
    assert [name_of(line) for line in everything if line["identical"] is not True] == []


def test_the_figures_agree_with_each_other(everything):
    for line in everything:
        single, smp = line["single"], line["smp"]
        front, back = single["mean"]["front_ms"], single["mean"]["back_ms"] + single["mean"]["wait_ms"]
        assert line["ceiling"] == pytest.approx((front + back) / max(front, back), rel=1e-4)
        assert line["speedup"] == pytest.approx(single["frame_ms"] / smp["frame_ms"], rel=1e-4)
        assert line["speedup_low"] <= line["speedup"] <= line["speedup_high"]
        assert line["verdict"] == line["advice"]["smp"] == "unknown"
        pipelined, lockstep = line["pacing"]["pipelined"], line["pacing"]["lockstep"]
        assert (pipelined["speedup"], pipelined["smp_ms"]) == (line["speedup"], smp["mean"]["frame_ms"])
        assert line["advice"]["pipelining_speedup"] == pytest.approx(lockstep["smp_ms"] / pipelined["smp_ms"],
                                                                     rel=1e-4)
        assert line["load"] is None or 0 <= line["load"]["stolen"] <= line["load"]["others"] <= 1
        for mode in single, smp:
            assert 0 < mode["frame_ms"] <= mode["p99_ms"]
            assert 0 < mode["back_ms"] < mode["latency_ms"]
        assert [line[key] for key in ("width", "height", "rounds", "frames")] == [160, 120, 1, 2]
        assert line["device"] != "?" and line["geometry_path"] in ("cpu", "gpu")
        assert min(line["client_peak_bytes"], line["daemon_peak_bytes"]) > 2**20


@pytest.mark.parametrize("scene", ["lights", "post"])
def test_a_second_step_is_given_as_a_multiple_of_the_first(everything, scene):
    first, second = (line for line in everything if line["scene"] == scene)
    for mode in "single", "smp":
        assert "ratio" not in first[mode]
        ratio = second[mode]["frame_ms"] / first[mode]["frame_ms"]
        assert second[mode]["ratio"] == pytest.approx(ratio, rel=1e-4)


def test_every_step_draws_a_picture_of_its_own(everything, pictures):
    drawn = {name_of(line): pixels(pictures / f"{name_of(line)}.png") for line in everything}
    del drawn["crowd-keyed"]
    assert len({picture.tobytes() for picture in drawn.values()}) == len(drawn)
    assert (drawn.pop("empty") == 51).all()
    for name, picture in drawn.items():
        assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 16, name


def test_the_crowd_is_the_same_from_joints_and_from_key_frames(everything, pictures):
    crowd = {line["step"]: (line["entities"], line["visible"]) for line in everything
             if line["scene"] == "crowd"}
    assert crowd == {"skinned": (63, 126), "keyed": (63, 126), "tenfold": (630, 1260)}
    skinned, keyed = (pixels(pictures / f"crowd-{step}.png").astype(int) for step in ("skinned", "keyed"))
    assert (skinned != 51).mean() > 0.1
    assert (abs(skinned - keyed) > 8).mean() < 0.002


def test_a_screen_of_glyphs_and_a_fountain_of_particles_are_one_draw_each(everything, bench):
    text, = bench("text:all")
    particles, = (line for line in everything if line["scene"] == "particles")
    assert [(line["draws"], line["triangles"] // 2) for line in (text, particles)] == [(1, 2000), (1, 50000)]


def test_one_step_can_be_run_alone(bench, kiln):
    line, = bench("lights:256", "--size=32x32")
    assert line["step"] == "256" and "ratio" not in line["smp"]
    assert "lights has no step '9'" in kiln("bench", "lights:9", code=2).stderr


def test_scenes_have_their_own_sizes(bench):
    lines = bench("empty", "swarm", "--lockstep")
    assert [(line["width"], line["height"], line["visible"]) for line in lines] == [(64, 64, 0),
                                                                                    (640, 480, 10000)]


def test_turntable_says_which_model_it_drew(bench, everything, corpus):
    model = str(corpus / "gltf" / "Box" / "Box.glb")
    line, = bench("turntable", "--model", model, "--size=64x64", "--set=geometry.path=gpu")
    assert (line["model"], line["triangles"]) == (model, 12)
    assert [line["model"] for line in everything if "model" in line] == ["generated"]


def test_the_cameras_come_in_three_sizes_unless_many_are_asked_for(bench):
    lines = bench("cameras", "--frames=1", "--lockstep", "--brief")
    assert [(line["step"], line["views"], line["width"], line["height"], line["identical"])
            for line in lines] == [("small", 16, 64, 64, True), ("medium", 4, 128, 128, True),
                                   ("large", 2, 640, 480, True)]


def test_the_generated_robot_stands_in_for_the_real_one(bench, corpus, tmp_path):
    masks, triangles = [], []
    for model in [], ["--model", corpus / "robot"]:
        line, = bench("cameras:large", "--size=160x120", "--set=geometry.path=gpu", *model,
                      "--frames=1", "--lockstep", "--brief", "--image", tmp_path)
        above_table = pixels(tmp_path / "cameras-large.png")[:35]
        masks.append((above_table != 51).any(axis=2))
        triangles.append(line["triangles"])
    assert triangles[0] == pytest.approx(triangles[1], rel=0.05)
    assert (masks[0] & masks[1]).sum() > 0.6 * (masks[0] | masks[1]).sum()


def test_flags_shape_a_custom_scene(bench):
    line, = bench("--entities=200", "--in-view=0.25", "--triangles=500", "--materials=3", "--size=96x64",
                  "--set=geometry.path=gpu")
    assert (line["scene"], line["geometry_path"]) == ("custom", "gpu")
    assert (line["entities"], line["visible"], line["triangles"]) == (200, 50, 50 * 500)


@pytest.mark.parametrize("triangles", [12, 500])
def test_things_cover_about_the_share_asked_for(bench, tmp_path, triangles):
    bench("--cover=0.1", f"--triangles={triangles}", "--size=320x240", "--image", tmp_path)
    assert (pixels(tmp_path / "custom.png") != 51).any(axis=2).mean() == pytest.approx(0.1, rel=0.25)


@pytest.mark.parametrize("flag", ["--client-work=20", "--client-sleep=20"])
def test_the_clients_own_time_is_part_of_a_frame(bench, flag):
    line, = bench("empty", "--lockstep", flag)
    assert line["lockstep"] is True
    for mode in line["single"], line["smp"]:
        assert mode["frame_ms"] >= mode["client_ms"] >= 19.9
        assert mode["frame_ms"] >= mode["latency_ms"] + 19.9


@pytest.mark.parametrize("flags, asked", [([], "pipelined"), (["--lockstep"], "lockstep")])
def test_both_pacings_are_measured_and_the_one_asked_for_is_reported(bench, flags, asked):
    line, = bench("empty", "--client-sleep=5", *flags)
    assert [name for name, pacing in line["pacing"].items()
            if pacing["single_ms"] == line["single"]["mean"]["frame_ms"]] == [asked]
    assert min(line["pacing"]["lockstep"][key] for key in ("single_ms", "smp_ms")) >= 4.9


@pytest.mark.parametrize("flags, asked", [([], "pipelined"), (["--lockstep"], "lockstep")])
def test_a_brief_run_measures_only_the_pacing_asked_for(bench, kiln, endpoint, flags, asked):
    line, = bench("empty", "--brief", *flags)
    assert [name for name, pacing in line["pacing"].items() if pacing] == [asked]
    assert line["device_time"] is line["advice"]["pipelining_speedup"] is None
    text = kiln("bench", "empty", "--brief", *BRIEF, *flags, KILN_ENDPOINT=endpoint).stdout
    assert "smp runs at" in text.splitlines()[-1] and "the device's time" not in text


def test_the_no_op_driver_takes_a_gpus_path_and_claims_nothing_of_the_pixels(kiln, everything):
    if "llvmpipe" not in everything[0]["device"]:
        pytest.skip("the device may not be Mesa's")
    line, = kiln.lines("swarm", *BRIEF, "--no-op")
    assert [line[key] for key in ("device", "geometry_path", "identical")] == ["NOOP", "gpu", None]
    assert line["triangles"] == 10000 * 12
    text = kiln("bench", "empty", *BRIEF, "--no-op").stdout
    assert "draws nothing" in text and "identical" not in text
    assert "no picture to keep" in kiln("bench", "--no-op", "--image=pictures", code=2).stderr


def test_the_devices_time_goes_to_the_passes_that_ran(everything, bench):
    shadowed, = bench(*SMALL, "--set=shadows=true", "--set=shadows.size=64")
    lines = {name_of(line): line for line in [*everything, shadowed]}
    ran = {name: [part for part, ms in line["device_time"].items() if ms] for name, line in lines.items()}
    assert ran["post-full"] == ["post_ms"]
    assert ran["swarm"] == ["scene_ms", "post_ms"]
    assert ran["custom"] == ["shadows_ms", "scene_ms", "post_ms"]


def test_it_warns_of_another_process_on_its_cpu(kiln):
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*pinned, "sh", "-c", "while :; do :; done"]) as hog:
        try:
            command = [*pinned, kiln.program, "bench", "empty", *BRIEF, "--client-sleep=20"]
            text = subprocess.check_output(command, env=kiln.env, text=True)
        finally:
            hog.kill()
    assert re.search(r"the machine was busy. Other work took \d+% of the time of 1 CPU\b", text)


def test_it_ends_with_an_answer_about_smp_and_about_pipelining(kiln, endpoint):
    text = kiln("bench", "empty", "--rounds=5", "--frames=2", KILN_ENDPOINT=endpoint).stdout
    bottleneck, smp, gain, pipeline, pipelining_gain = text.split("\n\n")[-1].splitlines()
    assert re.match(r"(Use smp|Turn smp off|Leave smp as it is|This run cannot tell .*): \w+", smp)
    assert re.match("(The client (must|need not|can gain by)|This run cannot tell .*) pipelin", pipeline)
    assert re.search(r"smp runs at \d", gain) and re.search(r"in flight gives \d", pipelining_gain)


def test_adaptation_does_not_carry_from_one_mode_to_the_other(bench):
    line, = bench(*SMALL, "--rounds=2", "--set=tone.operator=reinhard", "--set=tone.adapt=true")
    assert line["identical"]


def test_rounds_and_frames_are_fitted_to_the_time_but_never_too_few(kiln, endpoint):
    line, = kiln.lines("empty", "--seconds=0.01", "--client-sleep=1", KILN_ENDPOINT=endpoint)
    assert (line["rounds"], line["frames"]) == (5, 4)
    assert line["verdict"] in ("gain", "noise", "loss")


def test_a_private_daemon_gets_the_driver_threads(kiln, endpoint):
    line, = kiln.lines("empty", *BRIEF, "--driver-threads=3", "--private", KILN_ENDPOINT=endpoint)
    assert line["driver_threads"] == (3 if "llvmpipe" in line["device"] else None)


def test_the_table_has_every_step_a_chart_and_a_closing_sentence(kiln, endpoint, everything):
    text = kiln("bench", "sweep", "post", *BRIEF, "--size=32x24", "--lockstep", KILN_ENDPOINT=endpoint).stdout
    assert everything[0]["device"] in text.splitlines()[0]
    assert text.count("identical") == 8
    assert sum("|" in line and "x of " in line for line in text.splitlines()) == 6
    assert "post full takes" in text
    assert "bottleneck is the" in text.split("\n\n")[-1] and "too few rounds" in text.splitlines()[-1]


def test_a_trace_has_each_frame_once_a_track_in_order_and_no_overlaps(bench, tmp_path):
    bench(*SMALL, "--rounds=2", "--frames=4", "--trace", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    processes = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    names = {e["tid"]: (processes[e["pid"]], e["args"]["name"]) for e in events if e["name"] == "thread_name"}
    tracks, starts = collections.defaultdict(list), collections.defaultdict(dict)
    for event in (e for e in events if e["ph"] == "X"):
        tracks[names[event["tid"]]].append(event)
        starts[event["pid"], event["args"]["frame"]][event["name"]] = event["ts"]

    single = {("custom, smp 0", name) for name in ("client", "front and back end", "device")}
    smp = {("custom, smp 1", name) for name in ("client", "front end", "back end", "device")}
    assert set(tracks) == single | smp
    for slices in tracks.values():
        slices.sort(key=lambda event: event["ts"])
        assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(slices, slices[1:]))
    assert len(starts) == 2 * 2 * 4
    assert all(0 <= start["submit"] <= start["front"] <= start["back"] for start in starts.values())


def status(kiln, endpoint):
    return json.loads(kiln("--connect", endpoint, "status", "--json").stdout)


def test_a_named_daemon_gets_its_smp_back(kiln, endpoint, bench):
    frames = status(kiln, endpoint)["frames"]
    bench("empty")
    after = status(kiln, endpoint)
    assert after["frames"] > frames and not after["smp"]


def test_it_gets_it_back_after_an_interruption_too(kiln, endpoint):
    slow = [kiln.program, "--connect", endpoint, "bench", "empty", "--client-sleep=300"]
    with subprocess.Popen(slow) as child:
        try:
            eventually(lambda: bool(status(kiln, endpoint)["smp"]), True)
        finally:
            child.terminate()
    assert child.returncode == -signal.SIGTERM
    assert not status(kiln, endpoint)["smp"]


@pytest.mark.parametrize("args, cause", [
    (["swarms"], "swarms: no such scene; use one of empty, swarm"),
    (["swarm", "--entities=5"], "only the scene custom"),
    (["--in-view=1.5"], "--in-view"),
    (["--entities=0"], "--entities"),
    (["--frames=0"], "--frames"),
    (["sweep"] * 11, "64 steps"),
    (["empty", "--driver-threads=0"], "--private"),
    (["empty", "--no-op"], "--no-op is fixed when a daemon starts"),
    (["empty", "--size=99999x1"], "--size"),
    (["empty", "--set=tone.oprator=aces"], "tone.oprator"),
    (["turntable", "--model=absent.glb"], "absent.glb"),
    (["cameras", "--model=absent"], "absent/base.dae"),
    (["empty", "--trace=/absent/trace.json"], "/absent/trace.json"),
    (["empty", "--image=/dev/null/pictures"], "/dev/null/pictures"),
])
def test_bad_usage_is_refused_by_name(kiln, endpoint, args, cause):
    done = kiln("--connect", endpoint, "bench", *args, code=2)
    assert cause in done.stderr and done.stdout == ""


def test_a_scene_without_a_model_ignores_the_flag(bench):
    line, = bench("empty", "--model=absent.glb")
    assert "model" not in line


def test_no_daemon_is_exit_code_3_and_leaves_an_old_trace(kiln, tmp_path):
    trace = tmp_path / "trace.json"
    trace.write_text("old")
    kiln("bench", "empty", "--trace", trace, code=3, KILND=str(tmp_path / "absent"))
    assert trace.read_text() == "old"
