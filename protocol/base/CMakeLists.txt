# What the daemon and its clients both use, and is no part of the wire.
add_library(kiln-protocol-base STATIC allowance.c array.c buffer.c fail.c text.c thread_pool.c)
target_include_directories(kiln-protocol-base PUBLIC . ../include)
target_link_libraries(kiln-protocol-base PUBLIC Threads::Threads m)

add_library(kiln-font-config STATIC font_config.c)
target_include_directories(kiln-font-config PUBLIC .)
target_link_libraries(kiln-font-config PUBLIC PkgConfig::fontconfig)
