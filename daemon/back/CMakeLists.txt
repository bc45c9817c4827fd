file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(OUTPUT embedded.c DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/shaders -DOUT=embedded.c
                           -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

file(GLOB passes CONFIGURE_DEPENDS passes/*.c)
add_library(kilnd-back STATIC back.c embedded.c ${passes}
    gl/context.c gl/custom.c gl/draw.c gl/environment.c gl/gl.c gl/in_flight.c gl/mipmap.c gl/object.c gl/pool.c
    gl/diagnosis.c gl/mesa.c gl/program.c gl/source.c gl/timers.c)
target_include_directories(kilnd-back PUBLIC include PRIVATE .)
target_compile_definitions(kilnd-back PRIVATE GLEW_NO_GLU EGL_NO_X11)
target_link_libraries(kilnd-back PUBLIC kilnd-frame PRIVATE kilnd-soft PkgConfig::gl)
if(KILN_SANITIZE MATCHES address)
    target_compile_definitions(kilnd-back PRIVATE KILN_LEAK_CHECK)
endif()
