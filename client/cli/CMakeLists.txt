add_executable(kiln-cli daemon.c flags.c main.c report.c settings.c status.c values.c)
target_include_directories(kiln-cli PRIVATE .)
target_link_libraries(kiln-cli PRIVATE kiln PkgConfig::popt PkgConfig::jansson m)
set_target_properties(kiln-cli PROPERTIES OUTPUT_NAME kiln)
