add_library(kiln-headers INTERFACE)
target_include_directories(kiln-headers INTERFACE include ${PROJECT_SOURCE_DIR}/protocol/include)

add_subdirectory(lib)
add_subdirectory(assets)
add_subdirectory(cli)
add_subdirectory(examples)
