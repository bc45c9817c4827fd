pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

# common/, scene/ and output/ are shared by the commands. A small command is a file in commands/, and a larger one
# has a folder.
add_executable(kiln-cli
    main.c
    commands/compare.c commands/doctor.c commands/get_set.c commands/info.c commands/keygen.c
    commands/status.c commands/tonemap.c
    common/daemon.c common/flags.c common/json.c common/recording.c common/report.c common/settings.c
    common/tolerance.c common/values.c
    demo/brick_kiln.c demo/demo.c demo/props.c demo/shapes.c demo/textures.c demo/yard.c
    output/alpha.c output/contact_sheet.c output/paths.c output/sequence.c
    record/destination.c record/record.c record/replay.c
    render/outputs.c render/render.c
    scene/camera.c scene/reading.c scene/setup.c)
target_include_directories(kiln-cli PRIVATE . common output scene)
target_link_libraries(kiln-cli PRIVATE kiln kiln-assets kiln-base kiln-protocol-base PkgConfig::popt PkgConfig::jansson
                      PkgConfig::stb PkgConfig::xxhash m)
set_target_properties(kiln-cli PROPERTIES OUTPUT_NAME kiln)

add_subdirectory(bench)
add_subdirectory(test)
add_subdirectory(view)
