"""The reader of recordings under libFuzzer: see fuzzing.py."""
from pathlib import Path

from fuzzing import fuzz


def test_no_recording_harms_the_reader(build, tmp_path):
    seeds = sorted((Path(__file__).resolve().parents[1] / "record").glob("*.kiln"))
    fuzz(build, "recording", tmp_path, [seed.read_bytes() for seed in seeds], 4000)
