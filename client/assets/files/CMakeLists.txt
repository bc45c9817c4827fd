pkg_check_modules(physfs REQUIRED physfs)
kiln_load_on_demand(physfs library.c ${physfs_LIBRARY_DIRS})
set_property(SOURCE library.c APPEND PROPERTY COMPILE_DEFINITIONS KILN_SYMBOL_PREFIX="${KILN_SYMBOL_PREFIX}")
pkg_check_modules(file_libraries REQUIRED IMPORTED_TARGET libdeflate libutf8proc)

add_library(kiln-files STATIC
    access.c archive.c checksums.c context.c file.c library.c mounts.c names.c provider.c resolve.c lookup.c
    source.c spelling.c tree.c)
target_include_directories(kiln-files PUBLIC . PRIVATE ${physfs_INCLUDE_DIRS})
target_link_libraries(kiln-files PUBLIC kiln-base kiln-headers kiln-protocol PkgConfig::file_libraries Threads::Threads
                      ${CMAKE_DL_LIBS})
