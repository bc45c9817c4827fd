pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_executable(kiln-cli
    alpha.c camera.c compare.c daemon.c destination.c doctor.c flags.c info.c json.c keygen.c main.c outputs.c
    paths.c reading.c record.c recording.c render.c replay.c report.c sequence.c settings.c setup.c sheet.c
    status.c tolerance.c tonemap.c tune.c values.c
    demo/demo.c demo/kit.c demo/oven.c demo/shapes.c demo/textures.c demo/yard.c)
target_include_directories(kiln-cli PRIVATE .)
target_link_libraries(kiln-cli PRIVATE kiln kiln-assets kiln-base kiln-protocol-base PkgConfig::popt PkgConfig::jansson PkgConfig::stb
                      PkgConfig::xxhash m)
set_target_properties(kiln-cli PROPERTIES OUTPUT_NAME kiln)

add_subdirectory(bench)
add_subdirectory(test)
add_subdirectory(view)
