# libzip is loaded only by the files that need it, by the name that linking would have recorded.
find_path(KILN_ZIP_HEADERS zip.h REQUIRED)
find_library(KILN_ZIP_LIBRARY zip REQUIRED)
get_filename_component(file ${KILN_ZIP_LIBRARY} REALPATH)
string(REGEX MATCH "libzip\\.so(\\.[0-9]+)?" soname ${file})

kiln_model_folder(threemf
    document.c material.c mesh.c package.c read.c)
target_link_libraries(kiln-model-threemf PUBLIC kiln-model-geometry kiln-model-parse ${CMAKE_DL_LIBS})
target_include_directories(kiln-model-threemf PRIVATE ${KILN_ZIP_HEADERS})
target_compile_definitions(kiln-model-threemf PRIVATE KILN_ZIP_SONAME="${soname}")
