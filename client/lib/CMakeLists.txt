add_library(kiln SHARED camera.c child.c connect.c event.c frame.c keygen.c link.c mesh.c pose.c request.c resource.c result.c texture.c
            window.c world.c)
target_link_libraries(kiln PUBLIC kiln-headers PRIVATE kiln-protocol PkgConfig::zmq ${CMAKE_DL_LIBS})
set_target_properties(kiln PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
target_sources(kiln PRIVATE image_block.c overlay.c screenshot.c shared_memory.c)
target_link_libraries(kiln PRIVATE PkgConfig::spng)
add_subdirectory(record)
add_subdirectory(recovery)
