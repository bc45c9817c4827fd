foreach(name events machine pacer)
    kiln_test(daemon-${name} ${name}_test.c kilnd-frame)
endforeach()

kiln_test(front-sort front/sort_test.c kilnd-front)
kiln_test(soft-sift soft/sift_test.c kilnd-front)
kiln_test(soft-raster soft/raster_test.c kilnd-soft)
add_dependencies(kiln-library-tests front-sort soft-sift soft-raster)
