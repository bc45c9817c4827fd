kiln_test(faults-machine machine_test.c kilnd-frame)
target_include_directories(faults-machine PRIVATE ..)

kiln_tool(faults-visitors visitors.c lib-stage)
target_include_directories(faults-visitors PRIVATE ../lib)

add_library(faults-reset MODULE reset.c)
target_link_libraries(faults-reset PRIVATE kiln-headers ${CMAKE_DL_LIBS})
set_target_properties(faults-reset PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin PREFIX "")

add_dependencies(kiln-library-tests faults-visitors)
