add_library(client-fixture STATIC client_fixture.c)
target_link_libraries(client-fixture PUBLIC kiln PkgConfig::cmocka PRIVATE PkgConfig::jansson)

add_subdirectory(images)
add_subdirectory(models)
