"""Runs a target under libFuzzer, AddressSanitizer and UBSan.

`./run test fuzz` gives each a short run that is the same every time. To search for longer:

    KILN_FUZZ_SECONDS=600 ./run test fuzz
    KILN_FUZZ_SECONDS=600 PYTEST_ADDOPTS='-k md3' ./run test fuzz

A failure names the file that holds its input. Give that to the fuzzer to see it again.
"""
import os
import re
import subprocess


def fuzz(build, name, folder, seeds, runs, *flags, cwd=None, **variables):
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)
    assert seeds
    seconds = os.environ.get("KILN_FUZZ_SECONDS")
    length = [f"-max_total_time={seconds}"] if seconds else [f"-runs={runs}", "-seed=1"]
    done = subprocess.run(
        [build / f"tests/bin/{name}-fuzzer", *length, "-reload=0", "-timeout=60", "-print_funcs=0",
         f"-artifact_prefix={folder}/", *flags, corpus],
        cwd=cwd or folder, capture_output=True, errors="replace",
        env={**os.environ, "KILN_UNPACKED_MIB": "64", **variables})
    assert done.returncode == 0, re.sub(r"(?m)^#\d+\t.*\n", "", done.stderr)[-6000:]
    print(re.search(r"#\d+\s+DONE.*", done.stderr)[0])
