add_subdirectory(lib)

kiln_test(assets-archives assets/files/archives_test.c kiln-assets physfs Threads::Threads)
kiln_test(assets-polygon assets/model/polygon_test.c kiln-protocol kiln-models kiln-images)

set(cli ${PROJECT_SOURCE_DIR}/client/cli)
kiln_test(cli-bench-summary cli/bench_summary_test.c kiln-headers kiln-protocol-base PkgConfig::jansson m)
target_sources(cli-bench-summary PRIVATE ${cli}/bench/advice.c ${cli}/bench/summary.c ${cli}/common/report.c)
target_include_directories(cli-bench-summary PRIVATE ${cli} ${cli}/common)

kiln_test(cli-bench-verdict cli/bench_verdict_test.c kiln-headers kiln-protocol-base PkgConfig::jansson m)
target_sources(cli-bench-verdict PRIVATE ${cli}/bench/verdict.c ${cli}/bench/advice.c ${cli}/bench/summary.c
    ${cli}/common/report.c)
target_include_directories(cli-bench-verdict PRIVATE ${cli} ${cli}/common)

kiln_test(cli-bench-load cli/bench_load_test.c kiln-headers kiln-protocol-base m)
target_sources(cli-bench-load PRIVATE ${cli}/bench/load.c)
target_include_directories(cli-bench-load PRIVATE ${cli})
