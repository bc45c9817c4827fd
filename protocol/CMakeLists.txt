add_library(kiln-protocol STATIC buffer.c fail.c)
target_include_directories(kiln-protocol PUBLIC . include)
target_link_libraries(kiln-protocol PUBLIC PkgConfig::jansson m)
