"""The reader of recordings under libFuzzer. KILN_FUZZ_SECONDS makes it search for that long."""
import os
import shutil
import subprocess
from pathlib import Path

SEEDS = sorted((Path(__file__).resolve().parents[1] / "record").glob("*.kiln"))


def test_no_recording_harms_the_reader(build, tmp_path):
    assert SEEDS
    for seed in SEEDS:
        shutil.copy(seed, tmp_path)
    seconds = os.environ.get("KILN_FUZZ_SECONDS")
    length = [f"-max_total_time={seconds}"] if seconds else ["-runs=4000", "-seed=1", "-reload=0"]
    done = subprocess.run([build / "tests/bin/recording-fuzzer", *length, "-timeout=60",
                           f"-artifact_prefix={tmp_path}/", tmp_path], capture_output=True, errors="replace")
    assert done.returncode == 0, done.stderr[-4000:]
