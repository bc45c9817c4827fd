"""Where the tree under test is, and what a command prints."""
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OLD_RECORDING = ROOT / "tests/compat/recordings/version-1.kiln"


def output_of(*command, code=0, timeout=300, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=timeout,
                          **options)
    assert done.returncode == code, f"{command}: {done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout
