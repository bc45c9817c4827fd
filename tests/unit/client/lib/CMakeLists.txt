add_library(lib-stage STATIC stage.c)
target_include_directories(lib-stage PUBLIC ..)
target_link_libraries(lib-stage PUBLIC kiln PkgConfig::cmocka PRIVATE PkgConfig::jansson)

foreach(name camera connect frames pose limits replay resources sharing)
    kiln_test(lib-${name} ${name}_test.c lib-stage Threads::Threads m)
    # Many of these promise that a call does not hang.
    set_tests_properties(lib-${name} PROPERTIES TIMEOUT 300)
endforeach()

kiln_test(lib-cplusplus cplusplus_test.cpp kiln)
target_compile_options(lib-cplusplus PRIVATE -pedantic-errors)
set_target_properties(lib-cplusplus PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)

add_custom_target(kiln-library-tests DEPENDS
    lib-camera lib-connect lib-frames lib-limits lib-pose lib-replay lib-resources lib-sharing lib-cplusplus)
