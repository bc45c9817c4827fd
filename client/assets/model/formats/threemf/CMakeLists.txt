find_path(KILN_ZIP_HEADERS zip.h REQUIRED)
kiln_load_on_demand(zip package.c)

kiln_model_folder(threemf
    document.c material.c mesh.c package.c read.c)
target_link_libraries(kiln-model-threemf PUBLIC kiln-model-geometry kiln-model-parse ${CMAKE_DL_LIBS})
target_include_directories(kiln-model-threemf PRIVATE ${KILN_ZIP_HEADERS})
