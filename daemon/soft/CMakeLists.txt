# No GL here. It reads the front end's items and meshes, but calls none of its functions.
add_library(kilnd-soft STATIC chain.c clip.c clusters.c data_raster.c deform.c merge.c mipmap.c quads.c rasteriser.c selection.c
            shortcuts.c small_triangles.c sort_keys.c vertices.c visibility.c wave.c)
target_include_directories(kilnd-soft PUBLIC include PRIVATE ../front)
target_link_libraries(kilnd-soft PUBLIC kilnd-frame)

# These use lanes.h, and are compiled for any CPU and again for AVX2. Their vectors never cross a call, so the
# warning about their ABI does not apply.
set(wide cluster_cull.c raster.c triangle_cull.c)
target_sources(kilnd-soft PRIVATE ${wide})
set_source_files_properties(${wide} PROPERTIES COMPILE_OPTIONS -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_library(kilnd-soft-avx2 OBJECT ${wide})
    target_compile_options(kilnd-soft-avx2 PRIVATE -mavx2)
    target_include_directories(kilnd-soft-avx2 PRIVATE ../front)
    target_link_libraries(kilnd-soft-avx2 PRIVATE kilnd-frame)
    target_sources(kilnd-soft PRIVATE $<TARGET_OBJECTS:kilnd-soft-avx2>)
endif()
