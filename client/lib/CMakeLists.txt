add_library(kiln SHARED camera.c child.c connect.c frame.c link.c mesh.c request.c resource.c result.c texture.c)
target_link_libraries(kiln PUBLIC kiln-headers PRIVATE kiln-protocol PkgConfig::zmq ${CMAKE_DL_LIBS})
set_target_properties(kiln PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
add_subdirectory(record)
