add_library(kiln-comparing OBJECT compare.c flip.c pair.c preview.c)
target_include_directories(kiln-comparing PRIVATE ..)
target_link_libraries(kiln-comparing PUBLIC kiln-images m)
target_compile_options(kiln-comparing PRIVATE -ftree-vectorize)
