# test_frozen.py builds this itself, as its users would. The target only gives clang-tidy its flags.
kiln_tool(frozen-client 0.1/client.c kiln kiln-assets m)
set_target_properties(frozen-client PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(frozen-client PRIVATE -Wno-missing-field-initializers) # its structs may grow
