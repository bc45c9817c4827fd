"""kiln.dask on a real cluster of local processes."""
import concurrent.futures
import json
import logging
import os
import signal
import subprocess
from pathlib import Path

import dask
import distributed
import pytest
from flat_scene import eventually, is_running, save_box

import kiln
import kiln.dask

BOXES = {f"box{number}.obj": (1, 1 + number / 4, 1) for number in range(8)}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Dask gives up on a task at its worker's first death, which is when Kiln's own retrying starts."""
    loopback = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    scheduler = {"cls": distributed.Scheduler, "options": {**loopback, "port": 0, "allowed_failures": 0}}
    quiet = {"silence_logs": logging.CRITICAL}
    worker = {"cls": distributed.Nanny, "options": {**loopback, **quiet, "nthreads": 1,
                                                    "local_directory": tmp_path_factory.mktemp("dask")}}
    with (dask.config.set({"distributed.worker.multiprocessing-method": "forkserver"}),
          distributed.SpecCluster({0: worker, 1: worker}, scheduler, **quiet) as processes,
          distributed.Client(processes, set_as_default=False) as connected):
        yield connected


def draw(path):
    return kiln.render(path, size=(24, 24), outputs="depth", environment=None)


def save_boxes():
    Path("models").mkdir()
    return {name: save_box(Path("models", name).absolute(), size) for name, size in BOXES.items()}


def test_jobs_share_a_warm_daemon_for_each_worker_and_their_results_come_back(cluster):
    def job(path):
        return os.getpid(), kiln.shared().status()["pid"], draw(path)

    boxes = save_boxes()
    report = kiln.dask.map(cluster, job, {**boxes, "odd\n<name>": Path("gone.obj").absolute()})
    assert not report and "gone.obj" in report.failures["odd%0A<name>"][0]
    assert list(report.values) == list(boxes) == list(report.statuses)[:-1]
    pairs = {value[:2] for value in report.values.values()}
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) <= 2
    assert all((report.values[name][2].depth == draw(path).depth).all() for name, path in boxes.items())
    assert Path("kiln-report/junit.xml").read_text().count("<testcase ") == 9


def test_jobs_are_gated_and_one_that_kills_its_worker_or_its_daemon_is_run_again(cluster):
    def job(path):
        victim = {"box2.obj": os.getpid(), "box5.obj": kiln.shared().status()["pid"]}.get(path.name)
        if victim and not (mark := path.with_suffix(".died")).exists():
            mark.write_text(str(kiln.shared().status()["pid"]))
            client = kiln.shared()
            os.kill(victim, signal.SIGKILL)
            client.sync()
        return draw(path)

    boxes = save_boxes()
    accepted = kiln.dask.map(cluster, draw, boxes, baselines="old", update=True)
    assert set(accepted.statuses.values()) == {"updated"}
    save_box(boxes["box7.obj"], (3, 1, 1))
    report = kiln.dask.map(cluster, job, boxes, baselines="old", report="out")
    assert list(report.failures) == ["box7.obj"] and list(report.statuses) == list(boxes)
    assert Path("out/report.html").read_text().count('class="heat_map"') == 1
    for mark in ("box2.died", "box5.died"):
        eventually(lambda: not is_running(Path("models", mark).read_text()))


def test_a_suite_gives_the_report_of_kiln_test_though_a_worker_is_killed_part_way(cluster, build):
    def outcomes(folder):
        results = map(json.loads, Path(folder, "results.jsonl").read_text().splitlines())
        return [{**result, "seconds": None} for result in results]

    def kill_a_busy_worker():
        eventually(lambda: busy.update(pid for pid in workers if children(pid) > 1) or busy)
        os.kill(busy.pop(), signal.SIGKILL)

    def children(pid):
        """Its daemon, and `kiln test` while that runs."""
        return sum(len(path.read_text().split()) for path in Path(f"/proc/{pid}/task").glob("*/children"))

    boxes = save_boxes()
    Path("suite.json").write_text(json.dumps({"defaults": {"size": [24, 24]}, "cases": ["models/*.obj"]}))
    cluster.wait_for_workers(2)
    assert set(kiln.dask.test(cluster, "suite.json", update=True).statuses.values()) == {"updated"}
    save_box(boxes["box1.obj"], (2, 1, 1))
    boxes["box3.obj"].unlink()
    boxes["box4.obj"].write_text("no model")

    busy, workers = set(), cluster.run(os.getpid).values()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        killing = pool.submit(kill_a_busy_worker)
        report = kiln.dask.test(cluster, "suite.json")
        killing.result()
    assert sorted(report.failures) == [f"models/box{number}.obj" for number in (1, 3, 4)]
    subprocess.run([build / "bin/kiln", "--connect", kiln.shared().endpoint, "test", "suite.json",
                    "--report=alone"], capture_output=True)
    assert outcomes("kiln-report") == outcomes("alone")


def test_a_job_that_always_kills_its_worker_fails_alone(cluster):
    report = kiln.dask.map(cluster, lambda number: number or os.kill(os.getpid(), signal.SIGKILL), range(6))
    assert report.failures == {"0": ["its worker died each time that it ran"]}
    assert report.values == {str(number): number for number in range(1, 6)}


def test_mistakes_are_refused_before_any_work(cluster):
    Path("suite.json").write_text('{"cases": [{"file": "a.obj", "sise": [1, 1]}]}')
    for attempt, complaint in [(lambda: kiln.dask.test(cluster, "suite.json"), "suite.json: case 1.*sise"),
                               (lambda: kiln.dask.map(cluster, draw, []), "there are no items"),
                               (lambda: kiln.dask.map(cluster, draw, [1, "1"]), "its own name"),
                               (lambda: kiln.dask.map(cluster, draw, [1], update=True), "of baselines")]:
        with pytest.raises(kiln.InvalidError, match=complaint):
            attempt()
