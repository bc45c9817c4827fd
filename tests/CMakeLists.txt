pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# kiln_tool(NAME SOURCE LIBRARY...): a program for tests to run, built into tests/bin.
function(kiln_tool name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# kiln_test(NAME SOURCE LIBRARY...): a cmocka program that ctest runs.
function(kiln_test name source)
    kiln_tool(${name} ${source} PkgConfig::cmocka ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(images)
add_subdirectory(models)
add_subdirectory(fuzz)
add_subdirectory(lib)
add_subdirectory(protocol)
add_subdirectory(bench)
add_subdirectory(docs)
add_subdirectory(front)
add_subdirectory(back)
add_subdirectory(faults)
add_subdirectory(window)
add_subdirectory(record)
add_subdirectory(frozen)
