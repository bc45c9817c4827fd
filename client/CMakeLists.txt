add_library(kiln-headers INTERFACE)
target_include_directories(kiln-headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_subdirectory(base)
add_subdirectory(lib)
add_subdirectory(assets)
add_subdirectory(cli)
add_subdirectory(imgui)
add_subdirectory(examples)
add_subdirectory(ioquake3)
