# What readers share to parse words, binary sections and XML.
# fontconfig loads expat already, so linking to it costs nothing at start-up.
pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)

kiln_model_folder(parse
    arena.c section.c words.c xml.c xml_parse.c)
target_link_libraries(kiln-model-parse PUBLIC kiln-model-builder PRIVATE PkgConfig::expat)
