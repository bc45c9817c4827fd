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
    set_tests_properties(${name} PROPERTIES ENVIRONMENT KILN_DEVICE=software)
endfunction()

# kiln_preload(NAME SOURCE): NAME.so in tests/bin, for LD_PRELOAD.
function(kiln_preload name source)
    add_library(${name} MODULE ${source})
    target_link_libraries(${name} PRIVATE kiln-headers ${CMAKE_DL_LIBS})
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin PREFIX "")
endfunction()

# What `./run test asan` and `tsan` build besides kilnd. Each folder adds its own.
add_custom_target(kiln-library-tests)

include_directories(support)
foreach(folder support unit/protocol unit/daemon unit/client e2e fuzz bench frozen)
    add_subdirectory(${folder})
endforeach()
