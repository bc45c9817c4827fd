add_subdirectory(base)

add_library(kiln-protocol STATIC
    codec/decode.c codec/encode.c
    rig/part_ids.c rig/pose.c rig/rig.c
    schema/check.c schema/describe.c schema/field.c schema/limit.c schema/material_field.c schema/misuse.c
    schema/schema.c
    wire/endpoint.c wire/event.c wire/handle.c wire/key_file.c wire/record.c wire/sharing.c wire/wire.c)
target_include_directories(kiln-protocol PUBLIC codec rig schema wire)
target_link_libraries(kiln-protocol PUBLIC kiln-protocol-base PkgConfig::jansson)
set_source_files_properties(schema/check.c PROPERTIES COMPILE_OPTIONS -O3)
