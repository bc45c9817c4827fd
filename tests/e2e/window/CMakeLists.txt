foreach(name events pacer)
    kiln_test(window-${name} ${name}_test.c kilnd-frame)
    target_include_directories(window-${name} PRIVATE ..)
endforeach()

kiln_tool(window-player player.c kiln)

add_library(window-mock MODULE mock.c)
target_link_libraries(window-mock PRIVATE kiln-headers ${CMAKE_DL_LIBS})
set_target_properties(window-mock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin PREFIX "")
