kiln_test(back-raster raster_test.c kilnd-soft)
target_include_directories(back-raster PRIVATE ..)
add_dependencies(kiln-library-tests back-raster)
