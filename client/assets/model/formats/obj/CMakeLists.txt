kiln_model_folder(obj
    elements.c mtl.c parse.c parts.c read.c vertices.c)
target_link_libraries(kiln-model-obj PUBLIC kiln-model-geometry kiln-model-parse)
