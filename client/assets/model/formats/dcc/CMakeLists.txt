# What the readers of FBX and Collada share. DCC is digital content creation: Maya, Blender and their kind.
kiln_model_folder(dcc
    bake.c curve.c materials.c submesh.c weld.c)
target_link_libraries(kiln-model-dcc PUBLIC kiln-model-geometry kiln-model-parse)
