add_library(kilnd-front STATIC aids.c batch.c camera.c cull.c deform.c fine.c front.c group.c image.c layer.c lights.c
            material.c material_motion.c merge.c mesh.c model.c override.c pick.c place.c portal.c posing.c reading.c resource.c scene.c shader.c
            shadow.c sight.c sort.c specialise.c sprites.c view.c viewing.c world.c)
target_include_directories(kilnd-front PUBLIC .)
target_link_libraries(kilnd-front PUBLIC kilnd-frame)
add_subdirectory(overlay)
kiln_add_wide_source(kilnd-front sift.c)
