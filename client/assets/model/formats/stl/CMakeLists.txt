kiln_model_folder(stl
    binary.c read.c text.c)
target_link_libraries(kiln-model-stl PUBLIC kiln-model-geometry kiln-model-parse)
