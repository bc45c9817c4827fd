"""Every shader that the tests have had the daemon link is valid GLSL to Khronos's reference compiler,
and not only to Mesa's. `./run test` has Mesa write the programs to build/programs."""
import os
import re
import subprocess

import pytest

SUFFIXES = {"vertex": "vert", "fragment": "frag", "compute": "comp"}
SHARDS = 4


def shaders(folder):
    """The distinct stages and sources, with the name of a program that has each."""
    found = {}
    for program in sorted(folder.glob("*.shader_test")):
        _, *parts = re.split(r"^\[(\w+) shader]\n", program.read_text(errors="replace"), flags=re.M)
        for stage, source in zip(parts[::2], parts[1::2]):
            if "#define KILN_MAP_COUNT" in source:  # Blender and the games link their own
                found.setdefault((stage, source), program.stem)
    return found


@pytest.mark.parametrize("shard", range(SHARDS))
def test_glslang_accepts_every_shader(build, tmp_path, shard):
    found = shaders(build / "programs")
    assert {stage for stage, _ in found} == SUFFIXES.keys(), "run: ./run test gpu"
    for number, ((stage, source), program) in list(enumerate(found.items()))[shard::SHARDS]:
        (tmp_path / f"{program}.{number}.{SUFFIXES[stage]}").write_text(source)
    done = subprocess.run(["glslangValidator", *os.listdir(tmp_path)], cwd=tmp_path, capture_output=True,
                          text=True)
    assert re.findall(r"^.*\n(?:(?:ERROR|WARNING).*\n)+", done.stdout, re.M) == [] and done.returncode == 0
