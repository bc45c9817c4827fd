"""Timing whole processes, for the scripts that put Kiln beside other programs."""
import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Sequence

Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parents[2]


class Cost(NamedTuple):
    ms: float
    peak_mib: float


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")


def reap(process: subprocess.Popen[bytes], said: str = "") -> float:
    """Waits for it, and returns the peak MiB of the largest of it and its children."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{said[-2000:]}{process.args!r} exited with {process.returncode}")
    return float(usage.ru_maxrss) / 1024


def output(command: Command, variables: dict[str, str] | None = None) -> tuple[Cost, str]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env=variables) as process:
        assert process.stdout
        said = process.stdout.read().decode(errors="replace")
        peak_mib = reap(process, said)
    return Cost(1e3 * (time.perf_counter() - start), peak_mib), said


def run(command: Command) -> Cost:
    return output(command)[0]


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(c.ms for c in costs), statistics.median(c.peak_mib for c in costs))


def typical(measure: Callable[[], Cost], runs: int) -> Cost:
    """The medians, after one run that fills the file and shader caches."""
    costs = [measure() for _ in range(runs + 1)][1:]
    return median(costs)


@contextlib.contextmanager
def picture_folder(kept: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (kept or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


def with_daemon(build: Path, client: Callable[[str], Command],
                variables: dict[str, str] | None = None) -> tuple[Cost, str]:
    """Runs the command for an endpoint. Its peak has the daemon's added: with a private daemon, the kernel
    would give only the larger."""
    with tempfile.TemporaryDirectory(prefix="kiln-") as folder:
        endpoint = f"ipc://{folder}/kilnd.sock"
        with subprocess.Popen([build / "bin/kilnd", "--listen", endpoint], stderr=subprocess.PIPE,
                              env=variables) as daemon:
            assert daemon.stderr
            try:
                if not any(b"listening on" in line for line in daemon.stderr):
                    sys.exit("kilnd did not start; see `kiln doctor`")
                cost, said = output(client(endpoint), variables)
            finally:
                daemon.terminate()
            return Cost(cost.ms, cost.peak_mib + reap(daemon)), said


def kiln_peak_mib(build: Path, arguments: Command, variables: dict[str, str] | None = None) -> float:
    cost, _ = with_daemon(build, lambda at: [build / "bin/kiln", "--connect", at, *arguments], variables)
    return cost.peak_mib


def kiln_whole(build: Path, arguments: Command, variables: dict[str, str] | None = None) -> Cost:
    """A `kiln` command from its start to its end, with a daemon of its own."""
    cost, _ = output([build / "bin/kiln", "--private", *arguments], variables)
    return Cost(cost.ms, kiln_peak_mib(build, arguments, variables))
