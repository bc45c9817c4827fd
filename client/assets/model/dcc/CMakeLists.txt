# What the readers of FBX, Collada and 3MF share. DCC is digital content creation: Maya, Blender and their kind.

# fontconfig loads expat already, so linking to it costs nothing at start-up.
pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)

target_sources(kiln-models PRIVATE arena.c bake.c curve.c materials.c submesh.c transform.c weld.c
    xml.c xml_parse.c)
target_link_libraries(kiln-models PUBLIC PkgConfig::expat)
