"""`kiln test` on the glTF and STL files in a folder, such as the corpus.

memory  the peak for the files once, and ten times over
steady  ten runs under load, with each smp and several counts of driver threads, and one with SSE 4.1 alone
faults  each fault and each harmless re-export of faults.py, in a copy of every file that it fits

It exits with 1 if the peak grows by more than runs differ, a run flakes or a fault gets through.
"""
import argparse
import contextlib
import functools
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable

import faults
import processes

PEAK_NOISE = 0.05  # the peaks of identical runs are up to 3% apart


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
    return medians[1] <= (1 + PEAK_NOISE) * medians[0]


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


def judged_after(build: Path, title: str, edit: Callable[[Path], bool], files: list[Path],
                 passing: bool) -> bool:
    """Edits copies of the files, and says whether every one that changed then passes, or fails. A case that
    cannot be loaded has caught nothing."""
    before = {path: path.read_bytes() for path in files}
    names = [str(path.relative_to("faults")) for path in files if edit(path)]
    if names:
        passes(build, "faults", "--allow-warnings", "--report", f"reports/{title}", *names)
    for path, contents in before.items():
        path.write_bytes(contents)
    lines = Path("reports", title, "results.jsonl").read_text().splitlines() if names else []
    wrong = [result for result in map(json.loads, lines)
             if result["blocked"] or (result["status"] == "passed") != passing]
    print(f"{title}: {len(names) - len(wrong)} of {len(names)} {'pass' if passing else 'caught'}", flush=True)
    for result in wrong:
        print(f"  WRONG {result['name']}: {result['problems']}")
    return not wrong


def catch_faults(args: argparse.Namespace) -> bool:
    def edited(edit: faults.Edit, files: list[Path], passing: bool = False) -> bool:
        inflict = functools.partial(faults.inflict, edit)
        return judged_after(args.build, edit.__name__, inflict, files, passing)

    def turn(path: Path) -> bool:
        return bool(path.write_bytes(faults.turn_inside_out(path.read_bytes())))

    copy = shutil.copytree(args.folder, Path("faults"), copy_function=shutil.copyfile)
    gltfs, stls = models(copy), sorted(copy.rglob("*.[sS][tT][lL]"))
    names = [str(path.relative_to(copy)) for path in gltfs + stls]
    if not passes(args.build, copy, "--allow-warnings", "--update", *names):
        sys.exit("the files cannot all be accepted as they are")
    return all([*(edited(edit, [path for path in gltfs if path.parent.name in folders])
                  for edit, folders in faults.VISIBLE.items()),
                *(edited(edit, gltfs) for edit in faults.ANYWHERE),
                judged_after(args.build, "turn_inside_out", turn, stls, False),
                *(edited(edit, gltfs, passing=True) for edit in faults.HARMLESS)])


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
