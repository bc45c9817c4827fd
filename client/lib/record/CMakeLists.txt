pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

target_sources(kiln PRIVATE adapt.c claim.c reader.c recorder.c recording.c redact.c replay.c settings.c writer.c)
target_include_directories(kiln PRIVATE ..)
target_link_libraries(kiln PRIVATE kiln-base PkgConfig::zstd PkgConfig::xxhash Threads::Threads)
