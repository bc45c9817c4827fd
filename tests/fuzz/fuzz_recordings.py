"""The reader of recordings under libFuzzer: see fuzzing.py."""
from checkout import OLD_RECORDING
from fuzzing import fuzz


def test_no_recording_harms_the_reader(build, tmp_path):
    seeds = sorted(OLD_RECORDING.parent.glob("*.kiln"))
    fuzz(build, "recording", tmp_path, [seed.read_bytes() for seed in seeds], 4000)
