# suite/ reads a suite file, run/ draws and judges its cases, and report/ writes the results.
target_sources(kiln-cli PRIVATE
    test.c
    report/escape.c report/html.c report/junit.c report/results.c
    run/case.c run/draw.c run/inputs.c run/replay.c run/session.c run/shot.c run/workers.c
    suite/cameras.c suite/choices.c suite/keys.c suite/links.c suite/mask.c suite/spec.c suite/suite.c)

foreach(kind css js)
    file(READ report/report.${kind} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," report_${kind} "${bytes}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.${kind})
endforeach()
configure_file(report/page.h.in page.h @ONLY)
target_include_directories(kiln-cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
