"""Runs `kiln test`, which also turns results from anywhere into one report."""
import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterable, Sequence

from .c.library import locate
from .errors import DisconnectedError, Error, InvalidError

RESULTS = "results.jsonl"


def kiln_test(words: Sequence[str], endpoint: str | None = None, folder: str | None = None) -> str:
    """Returns what it prints. A case that fails is no error."""
    command = [locate("bin", "kiln"), *([f"--connect={endpoint}"] if endpoint else []), "test", *words]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace")
    if done.returncode in (0, 1):
        return done.stdout
    kind = {2: InvalidError, 3: DisconnectedError}.get(done.returncode, Error)
    raise kind(done.stderr.strip().removeprefix("kiln: ") or f"kiln test ended with {done.returncode}")


def line_of(result: dict[str, Any]) -> bytes:
    return json.dumps(result, ensure_ascii=False).encode(errors="replace") + b"\n"


@dataclass
class Report:
    """It is true if no case failed. The folder has report.html, junit.xml and results.jsonl."""
    folder: Path
    statuses: dict[str, str] = field(default_factory=dict)  # "passed", "failed", "updated" or "removed"
    failures: dict[str, list[str]] = field(default_factory=dict)  # the problems of each case that failed
    values: dict[str, Any] = field(default_factory=dict, repr=False)  # what each job returned, if kept

    def __bool__(self) -> bool:
        return not self.failures


def publish(parts: Iterable[bytes], folder: Path, suite: Sequence[str] = ()) -> Report:
    """Each part is lines of results. With a suite and its flags, any case of it that they lack fails."""
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as joined:
        joined.writelines(parts)
        joined.flush()
        kiln_test([*suite, "--merge", joined.name, f"--report={folder}"])
    report = Report(folder)
    with open(folder / RESULTS, "rb") as lines:
        for result in map(json.loads, lines):
            report.statuses[result["name"]] = result["status"]
            if result["status"] == "failed":
                report.failures[result["name"]] = result["problems"]
    return report
