"""Runs `kiln test`, which also turns results from anywhere into one report."""
import json
import re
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


def case_name(name: str) -> str:
    """One that `kiln test` leaves as it is: control characters, and bytes that are not UTF-8, become %XX."""
    return re.sub(r"[\0-\x1f\x7f\udc80-\udcff]", lambda odd: f"%{ord(odd[0]) & 255:02X}", name)


def line_of(result: dict[str, Any]) -> bytes:
    result = {**result, "name": case_name(result["name"])}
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


def merge(suite: Sequence[str], parts: Iterable[bytes], folder: Path, start_in: str | None = None) -> Report:
    """Takes a suite with its flags, and lines of results. A case that they lack fails."""
    with tempfile.NamedTemporaryFile() as joined:
        joined.writelines(parts)
        joined.flush()
        kiln_test([*suite, "--merge", joined.name, f"--report={folder.absolute()}"], folder=start_in)
    report = Report(folder)
    with open(folder / RESULTS, "rb") as lines:
        for result in map(json.loads, lines):
            report.statuses[result["name"]] = result["status"]
            if result["status"] == "failed":
                report.failures[result["name"]] = result["problems"]
    return report


def publish(title: str, names: Iterable[str], parts: Iterable[bytes], folder: Path) -> Report:
    """The same for cases that Python has run, through a suite that only names them."""
    cases = [{"name": name, "file": title} for name in dict.fromkeys(map(case_name, names))]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, title).write_text(json.dumps({"cases": cases}))
        return merge([title], parts, folder, scratch)
