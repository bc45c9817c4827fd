# Only PhysicsFS's header is needed here: library.c loads the rest.
pkg_check_modules(physfs REQUIRED physfs)

add_library(kiln-files STATIC archive.c file.c library.c source.c)
target_include_directories(kiln-files PUBLIC . PRIVATE ${physfs_INCLUDE_DIRS})
target_link_libraries(kiln-files PUBLIC kiln-protocol Threads::Threads ${CMAKE_DL_LIBS})
