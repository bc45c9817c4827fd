target_sources(kiln-cli PRIVATE
    cameras.c case.c choices.c draw.c html.c inputs.c junit.c keys.c links.c mask.c recipe.c replay.c
    results.c session.c shot.c suite.c test.c escape.c workers.c)

foreach(kind css js)
    file(READ report.${kind} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," report_${kind} "${bytes}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.${kind})
endforeach()
configure_file(page.h.in page.h @ONLY)
target_include_directories(kiln-cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
