"""`kiln test` on a folder of glTF files, such as the corpus's.

speed   one view of each, compared with its baseline, against a shell loop of F3D that only draws them
memory  the peak for the files once, and ten times over
steady  ten runs under load, with each smp and several counts of driver threads, and one with SSE 4.1 alone
faults  each fault of faults.py, in copies of the corpus's files

It exits with 1 if a run flakes or a fault gets through.
"""
import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import faults
import processes
from processes import Command

F3D_LOOP = 'for file; do f3d "$file" --dry-run --resolution=$SIDE,$SIDE --output=f3d.png || true; done 2>&1'


def models(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".gltf", ".glb"))


def passes(args: argparse.Namespace, *words: str | Path, **variables: str) -> bool:
    code = subprocess.run([args.build / "bin/kiln", "--private", "test", *words], stdout=subprocess.DEVNULL,
                          env=os.environ | variables).returncode
    if code not in (0, 1):
        sys.exit(f"kiln test exited with {code}")
    return code == 0


def accepted(args: argparse.Namespace, name: str, defaults: dict[str, Any], copies: int = 1) -> Command:
    """Makes a suite and its baselines, and gives the command that runs it."""
    files = [str(path) for path in models(args.folder)]
    cases = [{"name": f"copy-{i}", "files": files} for i in range(copies)]
    Path(name).write_text(json.dumps({"defaults": {"allow_warnings": True, **defaults}, "cases": cases}))
    if not passes(args, name, "--update"):
        sys.exit(Path("kiln-report/junit.xml").read_text())
    return ["test", name]


def one_view(args: argparse.Namespace) -> dict[str, Any]:
    return {"size": [args.side, args.side], "camera": "front"}


def speed(args: argparse.Namespace) -> bool:
    like_f3d = {"env": "none", "settings": {"aa.samples": 1, "bloom.strength": 0, "shadows": False}}
    suites = {"as F3D draws": accepted(args, "bare.json", one_view(args) | like_f3d),
              "studio, 4 samples": accepted(args, "full.json", one_view(args))}
    costs = {name: processes.kiln_cold(args.build, command, args.runs) for name, command in suites.items()}
    f3d = processes.typical(["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -nolisten tcp",
                             "env", f"SIDE={args.side}", "sh", "-c", F3D_LOOP, "sh", *models(args.folder)], 1)
    processes.print_heading()
    for workload, kiln in costs.items():
        processes.print_row(workload, "kiln", kiln, kiln)
        processes.print_row(workload, "f3d", f3d, kiln)
    return True


def memory(args: argparse.Namespace) -> bool:
    for copies in (1, 10):
        command = accepted(args, f"times-{copies}.json", one_view(args), copies)
        peaks = sorted(round(processes.kiln_peak_mib(args.build, command)) for _ in range(args.runs))
        print(f"{copies * len(models(args.folder)):5} cases: client plus daemon, {peaks} MiB", flush=True)
    return True


def steady(args: argparse.Namespace) -> bool:
    suite = accepted(args, "steady.json", {})[1]
    verdicts = []
    load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in os.sched_getaffinity(0)]
    try:
        for run in range(10):
            settings = [f"--set=smp={run % 2}", f"--set=driver.threads={(0, 1, 2, 3, 8)[run % 5]}"]
            verdicts.append(passes(args, suite, *settings))
            print("passed" if verdicts[-1] else "FAILED", *settings, flush=True)
    finally:
        for process in load:
            process.kill()
            process.wait()
    verdicts.append(passes(args, suite, GALLIUM_OVERRIDE_CPU_CAPS="sse4.1"))
    print("passed" if verdicts[-1] else "FAILED", "GALLIUM_OVERRIDE_CPU_CAPS=sse4.1")
    return all(verdicts)


def catch_faults(args: argparse.Namespace) -> bool:
    copies = {}
    for fault, names in faults.FAULTS.items():
        for name in names:
            copy = shutil.copytree(args.folder / name, Path("faults", fault.__name__, name),
                                   copy_function=shutil.copyfile)
            copies[min(models(copy), key=lambda path: len(path.parts))] = fault
    if not passes(args, "faults", "--update"):
        sys.exit(Path("kiln-report/junit.xml").read_text())
    for path, fault in copies.items():
        faults.inflict(fault, path)
    passes(args, "faults")
    results = map(json.loads, Path("kiln-report/results.jsonl").read_text().splitlines())
    found = {Path("faults", result["name"]): result["problems"] for result in results if result["pictures"]}
    for path in copies:
        print(f"caught {path}: {found[path][-1]}" if path in found else f"MISSED {path}")
    return all(path in found for path in copies)


def main() -> None:
    checks = {"speed": speed, "memory": memory, "steady": steady, "faults": catch_faults}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda text: Path(text).resolve(), metavar="FOLDER")
    parser.add_argument("--check", action="append", choices=list(checks), help="only these")
    parser.add_argument("--side", type=int, default=512, help="of the pictures, for speed and memory")
    processes.add_flags(parser)
    args = parser.parse_args()
    args.build = args.build.resolve()
    with processes.picture_folder(args.images) as folder, contextlib.chdir(folder):
        verdicts = [checks[name](args) for name in args.check or checks]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
