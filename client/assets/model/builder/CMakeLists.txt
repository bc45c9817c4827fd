# The model in memory, which every reader fills, and the checks on what is added to it.
pkg_check_modules(cglm REQUIRED cglm)

kiln_model_folder(builder
    attachments.c axes.c builder.c classic.c clip.c image.c locate.c material.c mesh.c morph.c scene.c
    shader.c skeleton.c skin.c tangents.c timeline.c weld.c)
target_link_libraries(kiln-model-builder PUBLIC kiln-images meshoptimizer::meshoptimizer)
target_include_directories(kiln-model-builder PUBLIC ${cglm_INCLUDE_DIRS})
target_compile_definitions(kiln-model-builder PUBLIC CGLM_ALL_UNALIGNED)
