# What the libraries and the command share for files of their own. Each has a private copy.
add_library(kiln-base STATIC disk.c find.c json_file.c measures.c recording_file.c)
target_include_directories(kiln-base PUBLIC .)
target_link_libraries(kiln-base PUBLIC kiln-headers PkgConfig::jansson kiln-protocol-base)
