# The fuzzers link only in a build by clang with KILN_SANITIZE=address,undefined,fuzzer-no-link.
add_custom_target(kiln-fuzzers DEPENDS asset-tool)

# kiln_fuzzer(NAME SOURCE LIBRARY...)
function(kiln_fuzzer name source)
    kiln_tool(${name} ${source} ${ARGN})
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON LINK_OPTIONS -fsanitize=${KILN_SANITIZE},fuzzer)
    add_dependencies(kiln-fuzzers ${name})
endfunction()

kiln_fuzzer(model-fuzzer model_fuzzer.c kiln-protocol kiln-uploads kiln-models kiln-images)
target_sources(model-fuzzer PRIVATE ../models/recorder.c)
target_include_directories(model-fuzzer PRIVATE ../models)

set(lib ${PROJECT_SOURCE_DIR}/client/lib)
kiln_fuzzer(recording-fuzzer recording_fuzzer.c kiln-headers kiln-protocol zstd xxhash)
target_sources(recording-fuzzer PRIVATE ${lib}/record/reader.c ${lib}/record/recording.c)
target_include_directories(recording-fuzzer PRIVATE ${lib})
