# libFuzzer needs clang, which compiles only the readers again. The rest comes from the ordinary build.
find_program(KILN_CLANG clang)
if(NOT KILN_CLANG OR KILN_SANITIZE)
    return()
endif()

find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
set(checks -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
set(includes $<TARGET_PROPERTY:kiln-models,INCLUDE_DIRECTORIES>)
set(definitions $<TARGET_PROPERTY:kiln-models,COMPILE_DEFINITIONS>)
set(compile ${KILN_CLANG} -std=gnu11 -gline-tables-only ${checks} "-I$<JOIN:${includes},$<SEMICOLON>-I>"
    "-D$<JOIN:${definitions},$<SEMICOLON>-D>")

# Parsing cglm's headers would take longer than all the rest.
get_target_property(folder kiln-models SOURCE_DIR)
file(CONFIGURE OUTPUT common.h CONTENT "#include <cglm/struct.h>\n")
add_custom_command(OUTPUT common.pch COMMAND ${compile} -x c-header common.h -o common.pch
                   DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/common.h COMMAND_EXPAND_LISTS VERBATIM)

get_target_property(sources kiln-models SOURCES)
list(FILTER sources INCLUDE REGEX "\\.c$")
foreach(source ${sources})
    string(MAKE_C_IDENTIFIER ${source} name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${folder}/${source} common.pch DEPFILE ${object}.d
                       COMMAND ${compile} -include-pch common.pch -MMD -MF ${object}.d -c ${folder}/${source}
                               -o ${object}
                       COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
endforeach()

add_executable(model-fuzzer EXCLUDE_FROM_ALL model_fuzzer.c ../models/recorder.c ${objects}
               "$<FILTER:$<TARGET_OBJECTS:kiln-models>,INCLUDE,\\.cpp\\.o$>")
get_target_property(libraries kiln-models LINK_LIBRARIES)
target_link_libraries(model-fuzzer PRIVATE kiln-protocol kiln-uploads ${libraries})
target_include_directories(model-fuzzer PRIVATE ../models)
target_link_options(model-fuzzer PRIVATE -fsanitize=address,undefined,fuzzer)
set_target_properties(model-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

set(reader recording_fuzzer.c ../../client/lib/record/reader.c ../../client/lib/record/recording.c)
list(TRANSFORM reader PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(recording_fuzzer ${PROJECT_BINARY_DIR}/tests/bin/recording-fuzzer)
add_custom_command(OUTPUT ${recording_fuzzer} DEPENDS ${reader} kiln kiln-protocol
                   COMMAND ${compile} -I${PROJECT_SOURCE_DIR}/client/lib -fsanitize=fuzzer ${reader}
                           $<TARGET_FILE:kiln-protocol> -lzstd -lxxhash -ljansson -o ${recording_fuzzer}
                   COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(recording-fuzzer DEPENDS ${recording_fuzzer})
# Never built: it gives clang-tidy the flags.
add_library(recording-fuzzer-lint OBJECT EXCLUDE_FROM_ALL recording_fuzzer.c)
target_include_directories(recording-fuzzer-lint PRIVATE ${PROJECT_SOURCE_DIR}/client/lib)
target_link_libraries(recording-fuzzer-lint PRIVATE kiln-headers kiln-protocol)

# model-fuzzer is linked by clang, which knows where its runtimes are.
set(CMAKE_CXX_LINK_EXECUTABLE
    "${KILN_CLANG} --driver-mode=g++ <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
