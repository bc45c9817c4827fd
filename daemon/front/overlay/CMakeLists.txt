pkg_check_modules(text REQUIRED IMPORTED_TARGET freetype2 harfbuzz fribidi libunibreak stb)

target_sources(kilnd-front PRIVATE atlas.c canvas.c face.c gauges.c history.c itemize.c overlay.c
               paragraph.c raster.c table.c text.c triangles.c)
target_link_libraries(kilnd-front PRIVATE PkgConfig::text kiln-font-config)
