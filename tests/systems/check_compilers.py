"""Ubuntu 22.04's compiler, and another CPU."""
from checkout import ROOT, output_of
from roots import CACHE

INCLUDES = """protocol/include protocol/base protocol/rig protocol/schema protocol/wire protocol/codec shaders
    daemon daemon/frame daemon/front daemon/soft daemon/soft/include tests/support"""


def test_gcc_11_builds_it():
    """Without optimising, to be quick."""
    folder = CACHE / "gcc-11"
    output_of("cmake", "--fresh", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None",
              "-DKILN_WERROR=ON", "-DCMAKE_C_COMPILER=gcc-11", "-DCMAKE_CXX_COMPILER=g++-11",
              "-DCMAKE_C_COMPILER_LAUNCHER=ccache", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    output_of("cmake", "--build", folder, timeout=None)


def test_the_simd_code_passes_its_tests_on_arm64(debian):
    debian.run("dpkg --add-architecture arm64")
    debian.install("gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user", "libcmocka-dev:arm64",
                   "libjansson-dev")
    flags = " ".join(f"-I{folder}" for folder in INCLUDES.split())
    debian.run(f"""cd /kiln
        cc="aarch64-linux-gnu-gcc -O2 -Wall -Wextra -Werror -ffp-contract=off -D_GNU_SOURCE {flags}"
        $cc -fsyntax-only daemon/soft/*.c
        base=$(ls protocol/base/*.c | grep -v font_config)
        for test in tests/unit/daemon/soft/*_test.c; do
            $cc -o /tmp/test $test daemon/soft/$(basename $test _test.c).c $base -lcmocka -lm
            qemu-aarch64 /tmp/test
        done""", read={"/kiln": ROOT})
