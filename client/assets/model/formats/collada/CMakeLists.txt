kiln_model_folder(collada
    animation.c controller.c geometry.c library.c material.c read.c sampler.c scene.c skin.c texture.c
    transform.c)
target_link_libraries(kiln-model-collada PUBLIC kiln-model-dcc)
