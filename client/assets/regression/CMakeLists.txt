add_library(kiln-regression OBJECT
    baseline.c changes.c clips.c index.c orphans.c part_changes.c picture.c store.c structure.c sums.c)
target_link_libraries(kiln-regression PUBLIC kiln-models kiln-base PRIVATE PkgConfig::xxhash)
