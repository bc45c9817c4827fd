# The objects of libkiln-assets, with a recorder in the place of libkiln.
kiln_tool(asset-tool asset_tool.c kiln-protocol kiln-uploads kiln-models kiln-images)
target_sources(asset-tool PRIVATE recorder.c)

kiln_tool(geometry-encoder geometry_encoder.cpp)
find_package(meshoptimizer REQUIRED)
target_link_libraries(geometry-encoder PRIVATE meshoptimizer::meshoptimizer ${KILN_DRACO_LIBRARY})
