kiln_tool(improviser "improviser.c;conversation.c;vary.c" kilnd-frame)

# The fuzzers link only in a build by clang with KILN_SANITIZE=address,undefined,fuzzer-no-link. In any other
# they are never built, but still give clang-tidy their flags.
add_custom_target(fuzzers DEPENDS kilnd asset-tool geometry-encoder image-tool) # those make and check the seeds
function(kiln_fuzzer name sources)
    kiln_tool(${name}-fuzzer "${name}_fuzzer.c;${sources}" ${ARGN})
    set_target_properties(${name}-fuzzer PROPERTIES EXCLUDE_FROM_ALL ON)
    target_link_options(${name}-fuzzer PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}-fuzzer)
endfunction()

kiln_fuzzer(daemon "conversation.c;paper_back.c;vary.c" kilnd-server)
target_include_directories(daemon-fuzzer PRIVATE $<TARGET_PROPERTY:kilnd-server,INCLUDE_DIRECTORIES>
                           ${PROJECT_SOURCE_DIR}/daemon/server)

kiln_fuzzer(settings ${PROJECT_SOURCE_DIR}/daemon/config.c kilnd-frame)

kiln_fuzzer(image "" kiln-images)

kiln_fuzzer(model ../support/models/recorder.c kiln-protocol kiln-uploads kiln-models kiln-images z)
target_include_directories(model-fuzzer PRIVATE ../support/models)

set(record ${PROJECT_SOURCE_DIR}/client/lib/record)
kiln_fuzzer(recording "${record}/reader.c;${record}/recording.c" kiln-headers kiln-protocol zstd xxhash)
target_include_directories(recording-fuzzer PRIVATE ${record}/..)

kiln_fuzzer(suite "$<FILTER:$<TARGET_OBJECTS:kiln-cli>,EXCLUDE,/main\\.c>"
            kiln kiln-assets kiln-base PkgConfig::popt PkgConfig::jansson stb xxhash m)
target_include_directories(suite-fuzzer PRIVATE $<TARGET_PROPERTY:kiln-cli,INCLUDE_DIRECTORIES>)
