# cmake -DROOT=folder -DOUT=file.c -P embed.cmake: every file under the folder, as kiln_embedded_sources.
file(GLOB_RECURSE names RELATIVE ${ROOT} ${ROOT}/*)
set(code "#include \"gl/source.h\"\n\nconst kiln_source_file kiln_embedded_sources[] = {\n")
foreach(name ${names})
    file(READ ${ROOT}/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND code "    { \"${name}\", \"${bytes}\" },\n")
endforeach()
file(WRITE ${OUT} "${code}    { 0 },\n};\n")
