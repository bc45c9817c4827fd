add_library(kilnd-front STATIC aids.c batch.c camera.c cull.c deform.c fine.c front.c group.c image.c layer.c lights.c listing.c
            material.c merge.c mesh.c model.c override.c pick.c place.c portal.c posing.c raster.c reading.c resource.c scene.c shader.c
            shadow.c sift.c sight.c sort.c sprites.c view.c viewing.c world.c)
target_include_directories(kilnd-front PUBLIC .)
target_link_libraries(kilnd-front PUBLIC kilnd-frame)
add_subdirectory(overlay)
# Their wide vectors never cross a call, so the warning about their ABI does not apply.
set_source_files_properties(raster.c sift.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_library(kilnd-front-avx2 OBJECT raster.c sift.c)
    target_compile_options(kilnd-front-avx2 PRIVATE -mavx2)
    target_link_libraries(kilnd-front-avx2 PRIVATE kilnd-frame)
    target_sources(kilnd-front PRIVATE $<TARGET_OBJECTS:kilnd-front-avx2>)
endif()
