foreach(name camera connect frames pose limits replay resources sharing)
    kiln_test(lib-${name} ${name}_test.c client-fixture Threads::Threads m)
    add_dependencies(kiln-library-tests lib-${name})
    # Many of these promise that a call does not hang.
    set_tests_properties(lib-${name} PROPERTIES TIMEOUT 300)
endforeach()

kiln_test(lib-cplusplus cplusplus_test.cpp kiln)
target_compile_options(lib-cplusplus PRIVATE -pedantic-errors)
set_target_properties(lib-cplusplus PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
add_dependencies(kiln-library-tests lib-cplusplus)
