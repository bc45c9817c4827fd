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
from typing import Iterator, NamedTuple, Sequence

Command = Sequence[str | Path]


class Cost(NamedTuple):
    ms: float
    peak_mib: float


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many")
    parser.add_argument("--images", type=Path, help="keep every program's pictures in this folder")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")


def reap(process: subprocess.Popen[bytes]) -> float:
    """Waits for it, and returns the peak MiB of the largest of it and its children."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args!r} exited with {process.returncode}")
    return float(usage.ru_maxrss) / 1024


def run(command: Command) -> Cost:
    start = time.perf_counter()
    peak_mib = reap(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL))
    return Cost(1e3 * (time.perf_counter() - start), peak_mib)


def typical(command: Command, runs: int) -> Cost:
    """The median time, after one run that fills the file and shader caches."""
    costs = [run(command) for _ in range(runs + 1)][1:]
    return Cost(statistics.median(cost.ms for cost in costs), max(cost.peak_mib for cost in costs))


@contextlib.contextmanager
def picture_folder(kept: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (kept or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


def kiln_peak_mib(build: Path, arguments: Command) -> float:
    """The client's peak plus the daemon's. With a private daemon, the kernel would give only the larger."""
    with tempfile.TemporaryDirectory(prefix="kiln-") as folder:
        endpoint = f"ipc://{folder}/kilnd.sock"
        with subprocess.Popen([build / "bin/kilnd", "--listen", endpoint], stderr=subprocess.PIPE) as daemon:
            assert daemon.stderr
            try:
                if not any(b"listening on" in line for line in daemon.stderr):
                    sys.exit("kilnd did not start; see `kiln doctor`")
                client_mib = run([build / "bin/kiln", "--connect", endpoint, *arguments]).peak_mib
            finally:
                daemon.terminate()
            return client_mib + reap(daemon)


def kiln_cold(build: Path, arguments: Command, runs: int) -> Cost:
    """A `kiln` command from its start to its end, with a daemon of its own."""
    return Cost(typical([build / "bin/kiln", "--private", *arguments], runs).ms,
                kiln_peak_mib(build, arguments))


def print_heading() -> None:
    print(f"{'workload':20}{'program':12}{'ms':>10}{'MiB':>7}{'time / Kiln':>14}{'memory / Kiln':>15}")


def print_row(workload: str, program: str, cost: Cost, kiln: Cost) -> None:
    print(f"{workload:20}{program:12}{cost.ms:10.2f}{cost.peak_mib:7.0f}{cost.ms / kiln.ms:13.2f}x"
          f"{cost.peak_mib / kiln.peak_mib:14.2f}x", flush=True)
