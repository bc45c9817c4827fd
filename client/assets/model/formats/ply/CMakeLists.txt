kiln_model_folder(ply
    faces.c header.c read.c table.c vertices.c)
target_link_libraries(kiln-model-ply PUBLIC kiln-model-geometry kiln-model-parse)
