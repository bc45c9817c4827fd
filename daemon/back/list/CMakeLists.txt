# No GL here.
add_library(kilnd-list STATIC chain.c listing.c squares.c)
target_include_directories(kilnd-list PUBLIC .)
target_link_libraries(kilnd-list PUBLIC kilnd-frame)
kiln_add_wide_source(kilnd-list raster.c)
