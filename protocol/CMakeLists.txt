add_library(kiln-protocol STATIC allowance.c buffer.c check.c decode.c describe.c encode.c endpoint.c event.c fail.c field.c
            handle.c key_file.c limit.c material_field.c misuse.c pose.c record.c rig.c schema.c wire.c)
target_include_directories(kiln-protocol PUBLIC . include)
target_link_libraries(kiln-protocol PUBLIC PkgConfig::jansson m)
set_source_files_properties(check.c PROPERTIES COMPILE_OPTIONS -O3)
