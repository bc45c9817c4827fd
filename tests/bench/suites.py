"""`kiln test` on a folder of glTF files, such as the corpus's.

memory  the peak for the files once, and ten times over
steady  ten runs under load, with each smp and several counts of driver threads, and one with SSE 4.1 alone
faults  each fault of faults.py, in copies of the corpus's files

It exits with 1 if the peak grows by a quarter, a run flakes or a fault gets through.
"""
import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import faults
import processes


def models(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".gltf", ".glb"))


def passes(build: Path, *words: str | Path, **variables: str) -> bool:
    code = subprocess.run([build / "bin/kiln", "--private", "test", *words], stdout=subprocess.DEVNULL,
                          env=os.environ | variables).returncode
    if code not in (0, 1):
        sys.exit(f"kiln test exited with {code}")
    return code == 0


def accept(build: Path, suite: Path, files: list[Path], defaults: dict[str, Any], copies: int = 1) -> Path:
    """Writes a suite, and makes its baselines."""
    cases = [{"name": f"copy-{i}", "files": list(map(str, files))} for i in range(copies)]
    suite.write_text(json.dumps({"defaults": {"allow_warnings": True, **defaults}, "cases": cases}))
    processes.run([build / "bin/kiln", "--private", "test", suite, "--update", "--report",
                   suite.with_name("kiln-report")])
    return suite


def memory(args: argparse.Namespace) -> bool:
    medians = []
    for copies in (1, 10):
        view = {"size": [args.side, args.side], "camera": "front"}
        suite = accept(args.build, Path(f"times-{copies}.json"), models(args.folder), view, copies)
        peaks = sorted(round(processes.kiln_peak_mib(args.build, ["test", suite])) for _ in range(args.runs))
        print(f"{copies * len(models(args.folder)):5} cases: client plus daemon, {peaks} MiB", flush=True)
        medians.append(statistics.median(peaks))
    return medians[1] < 1.25 * medians[0]


def steady(args: argparse.Namespace) -> bool:
    suite = accept(args.build, Path("steady.json"), models(args.folder), {})
    verdicts = []
    load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in os.sched_getaffinity(0)]
    try:
        for run in range(10):
            settings = [f"--set=smp={run % 2}", f"--set=driver.threads={(0, 1, 2, 3, 8)[run % 5]}"]
            verdicts.append(passes(args.build, suite, *settings))
            print("passed" if verdicts[-1] else "FAILED", *settings, flush=True)
    finally:
        for process in load:
            process.kill()
            process.wait()
    verdicts.append(passes(args.build, suite, GALLIUM_OVERRIDE_CPU_CAPS="sse4.1"))
    print("passed" if verdicts[-1] else "FAILED", "GALLIUM_OVERRIDE_CPU_CAPS=sse4.1")
    return all(verdicts)


def catch_faults(args: argparse.Namespace) -> bool:
    copies = {}
    for fault, names in faults.FAULTS.items():
        for name in names:
            copy = shutil.copytree(args.folder / name, Path("faults", fault.__name__, name),
                                   copy_function=shutil.copyfile)
            copies[min(models(copy), key=lambda path: len(path.parts))] = fault
    if not passes(args.build, "faults", "--update"):
        sys.exit(Path("kiln-report/junit.xml").read_text())
    for path, fault in copies.items():
        faults.inflict(fault, path)
    passes(args.build, "faults")
    results = map(json.loads, Path("kiln-report/results.jsonl").read_text().splitlines())
    found = {Path("faults", result["name"]): result["problems"] for result in results if result["pictures"]}
    for path in copies:
        print(f"caught {path}: {found[path][-1]}" if path in found else f"MISSED {path}")
    return all(path in found for path in copies)


def main() -> None:
    checks = {"memory": memory, "steady": steady, "faults": catch_faults}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda text: Path(text).resolve(), metavar="FOLDER")
    parser.add_argument("--check", action="append", choices=list(checks), help="only these")
    parser.add_argument("--side", type=int, default=512, help="of the pictures, for memory")
    parser.add_argument("--images", type=Path, help="keep the suites, baselines and reports in this folder")
    processes.add_flags(parser)
    args = parser.parse_args()
    with processes.picture_folder(args.images) as folder, contextlib.chdir(folder):
        verdicts = [checks[name](args) for name in args.check or checks]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
