"""Runs a suite, or any map of render jobs, on a Dask cluster, into one report.

Each worker process keeps one daemon warm, that of `kiln.shared()`. Every worker needs Kiln, and the assets
and the baselines at the same paths."""
import contextlib
import functools
import json
import os
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, Mapping, Sequence

import distributed

from .baselines import Gate, file_name, witnessing
from .c import pointers
from .client import shared
from .errors import DisconnectedError, Error, InvalidError
from .report import RESULTS, Report, kiln_test, line_of, merge, publish
from .resources import Settings, setting_pairs

Part = tuple[bytes, dict[str, Any]]  # lines of results, and the values that are kept
Task = tuple[Sequence[str], Callable[[], Part]]  # the names of some cases, and what runs them

MAX_BATCH = 8  # cases of a suite in one task: enough to load one while another draws, and few to lose


def test(cluster: distributed.Client, suite: pointers.Path, *, report: pointers.Path = "kiln-report",
         update: bool = False, baselines: pointers.Path | None = None, filters: Sequence[str] = (),
         allow_warnings: bool = False, settings: Settings = {},
         mounts: Sequence[pointers.Path] = ()) -> Report:
    """Does what `kiln test SUITE` does with these flags."""
    words = [os.path.join(".", suite) if os.fspath(suite).startswith("-") else os.fspath(suite),
             *([f"--baselines={os.fspath(baselines)}"] if baselines else []),
             *(["--allow-warnings"] if allow_warnings else []),
             *(f"--filter={text}" for text in ([filters] if isinstance(filters, str) else filters)),
             *(f"--mount={os.fspath(mount)}" for mount in mounts),
             *(f"--set={key}={value}" for key, value in setting_pairs(settings))]
    names = [case["name"] for case in json.loads(kiln_test([*words, "--list"]))]
    size = max(1, min(MAX_BATCH, len(names) // (4 * max(1, sum(cluster.nthreads().values())))))
    batches = [names[first:first + size] for first in range(0, len(names), size)]
    run = functools.partial(_run_cases, words + ["--update"] * update, os.getcwd())
    tasks = [(batch, functools.partial(run, batch)) for batch in batches]
    with _results(cluster, tasks) as (parts, _):
        return merge(words, parts, Path(report))


setattr(test, "__test__", False)  # or pytest would collect it from a module that imports it


def map(cluster: distributed.Client, job: Callable[[Any], Any], items: Mapping[str, Any] | Iterable[Any], *,
        report: pointers.Path = "kiln-report", baselines: pointers.Path | None = None, update: bool = False,
        allow_empty: bool = False, allow_warnings: bool | Sequence[str] = False, structure: bool = True,
        **limits: Any) -> Report:
    """Calls `job(item)` for each, as a case named by the item or, in a dict, by its key. A job that raises
    fails its case.

    With a folder of `baselines`, a job returns a Result, an array or a dict of arrays, which is gated within
    the limits of `kiln.compare`. Without, whatever it returns comes back in the report's `values`."""
    pairs = list(items.items() if isinstance(items, Mapping) else ((item, item) for item in items))
    named = {str(name): item for name, item in pairs}
    if not named or len(named) < len(pairs) or "" in named:
        raise InvalidError("each item needs its own name; give a dict" if named else "there are no items")
    if baselines is None and (update or limits):
        raise InvalidError(f"{', '.join(limits) or 'update'} needs a folder of baselines")

    def task(name: str) -> Task:
        gate = None if baselines is None else Gate(name, Path(baselines).absolute() / file_name(name), update,
                                                   limits, allow_empty, allow_warnings, structure)
        return [name], functools.partial(_run_job, name, functools.partial(job, named[name]), gate)

    with _results(cluster, [task(name) for name in named]) as (parts, values):
        published = publish("jobs", named, parts, Path(report))
    published.values = {name: values[name] for name in named if name in values}
    return published


# ---- On the workers ----

def _failure(name: str, problem: str) -> bytes:
    return line_of({"name": name, "status": "failed", "problems": [problem]})


def _twice(work: Callable[[], Any]) -> Any:
    """Another job may have been what ended the daemon. The second try has a new one."""
    try:
        return work()
    except DisconnectedError:
        return work()


def _run_cases(words: list[str], folder: str, names: Sequence[str]) -> Part:
    def run() -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            kiln_test([*words, *(f"--case={name}" for name in names), f"--report={scratch}"],
                      shared().endpoint, folder)
            return Path(scratch, RESULTS).read_bytes()

    try:
        return _twice(run), {}
    except (Error, OSError) as error:
        if len(names) == 1:
            return _failure(names[0], str(error)), {}
    return b"".join(_run_cases(words, folder, [name])[0] for name in names), {}


def _run_job(name: str, job: Callable[[], Any], gate: Gate | None) -> Part:
    start = time.monotonic()
    try:
        with witnessing([] if gate.update else [gate.folder]) if gate else contextlib.nullcontext() as seen:
            value = _twice(job)
        passed = {"name": name, "status": "passed", "problems": []}
        result = gate.judge(value, seen) if gate and seen else passed
    except Exception as error:
        return _failure(name, str(error) if isinstance(error, Error) else traceback.format_exc()), {}
    return line_of({**result, "seconds": time.monotonic() - start}), {} if gate else {name: value}


def _perform(work: Callable[[], Part]) -> Part:
    return work()


# ---- On the client ----

def _finished(cluster: distributed.Client, tasks: Sequence[Task]) -> Iterator[tuple[int, Part]]:
    """Dask gives a dead worker's tasks to others, but gives up on those that were on several when they died.
    Each of those runs again alone, so that only one that kills workers by itself fails."""
    futures = {cluster.submit(_perform, work, pure=False): index for index, (_, work) in enumerate(tasks)}
    suspects = []
    try:
        for future in distributed.as_completed(list(futures), loop=cluster.loop):
            index = futures.pop(future)
            try:
                yield index, future.result()
            except distributed.KilledWorker:
                suspects.append(index)
            except Exception as error:
                yield index, _lost(tasks[index], error)
            future.release()
    finally:
        cluster.cancel(list(futures))
    for index in sorted(suspects):
        try:
            yield index, cluster.submit(_perform, tasks[index][1], pure=False).result()
        except Exception as error:
            yield index, _lost(tasks[index], error)


def _lost(task: Task, error: Exception) -> Part:
    problem = "its worker died each time that it ran" if isinstance(error, distributed.KilledWorker) else \
        f"the cluster could not run it: {error!r}"
    return b"".join(_failure(name, problem) for name in task[0]), {}


@contextlib.contextmanager
def _results(cluster: distributed.Client,
             tasks: Sequence[Task]) -> Iterator[tuple[Iterable[bytes], dict[str, Any]]]:
    """Pictures wait on disk."""
    values: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for index, (lines, kept) in _finished(cluster, tasks):
            Path(scratch, str(index)).write_bytes(lines)
            values.update(kept)
        yield (path.read_bytes() for path in Path(scratch).iterdir()), values
