"""The daemon's decoder, sessions and front end under libFuzzer: see fuzzing.py."""
from conversations import GPU, SCENES, pack, record
from fuzzing import fuzz


def test_no_conversation_harms_the_daemon(build, tmp_path, daemon):
    seeds = [record(daemon, scene) for scene in SCENES]
    on_a_gpu = [[lines[0]._replace(flags=GPU), *lines[1:]] for lines in seeds]
    fuzz(build, "daemon", tmp_path, [pack(lines) for lines in seeds + on_a_gpu], 1500, "-max_len=20000")
