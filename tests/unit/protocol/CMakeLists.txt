add_library(schema-samples STATIC samples.c)
target_link_libraries(schema-samples PUBLIC kiln-protocol PkgConfig::cmocka)

foreach(name buffer check codec fields handle record)
    kiln_test(protocol-${name} ${name}_test.c schema-samples)
    add_dependencies(kiln-library-tests protocol-${name})
endforeach()
