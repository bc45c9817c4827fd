set(cli ${PROJECT_SOURCE_DIR}/client/cli)
kiln_test(test_bench_summary test_summary.c kiln-headers PkgConfig::jansson m)
target_sources(test_bench_summary PRIVATE ${cli}/bench/summary.c ${cli}/report.c)
target_include_directories(test_bench_summary PRIVATE ${cli})

pkg_check_modules(x11 REQUIRED IMPORTED_TARGET x11)
kiln_tool(bench-pacing pacing.c kiln kiln-protocol PkgConfig::x11 Threads::Threads)
kiln_tool(c-frames c_frames.c kiln)
# For the warnings: drivers/ioq3.py builds its own.
add_library(ioq3-modules OBJECT drivers/ioq3_clock.c drivers/ioq3_crowd.c)
