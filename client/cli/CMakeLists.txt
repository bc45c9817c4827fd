pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_executable(kiln-cli
    alpha.c camera.c daemon.c doctor.c flags.c keygen.c main.c paths.c render.c report.c scene.c settings.c sheet.c
    status.c tonemap.c tune.c values.c demo/demo.c demo/kit.c demo/oven.c demo/shapes.c demo/textures.c
    demo/yard.c)
target_include_directories(kiln-cli PRIVATE .)
target_link_libraries(kiln-cli PRIVATE kiln kiln-assets PkgConfig::popt PkgConfig::jansson PkgConfig::stb m)
set_target_properties(kiln-cli PROPERTIES OUTPUT_NAME kiln)
target_sources(kiln-cli PRIVATE record.c recording.c replay.c)
add_subdirectory(bench)
target_sources(kiln-cli PRIVATE compare.c measures.c)
add_subdirectory(test)
target_sources(kiln-cli PRIVATE info.c motion.c outputs.c setup.c)
add_subdirectory(view)
