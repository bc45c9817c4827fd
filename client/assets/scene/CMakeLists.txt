add_library(kiln-scenes OBJECT aim.c draw.c fit.c ground.c morphs.c motion.c scene.c)
target_link_libraries(kiln-scenes PUBLIC kiln-models)
