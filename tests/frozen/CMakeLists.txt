# test_frozen.py builds these itself, as their users would. The targets only give clang-tidy their flags.
foreach(release 0.1 0.2)
    kiln_tool(frozen-client-${release} ${release}/client.c kiln kiln-assets m)
    set_target_properties(frozen-client-${release} PROPERTIES EXCLUDE_FROM_ALL ON)
    target_compile_options(frozen-client-${release} PRIVATE -Wno-missing-field-initializers) # structs may grow
endforeach()
