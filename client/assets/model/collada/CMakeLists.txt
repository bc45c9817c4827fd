# fontconfig loads expat already, so linking to it costs nothing at start-up.
pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)

target_sources(kiln-models PRIVATE
    animation.c controller.c geometry.c library.c material.c parse.c read.c sampler.c scene.c skin.c texture.c transform.c xml.c)
target_link_libraries(kiln-models PUBLIC PkgConfig::expat)
