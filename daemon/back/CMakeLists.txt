file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(OUTPUT embedded.c DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/shaders -DOUT=embedded.c
                           -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

file(GLOB sources CONFIGURE_DEPENDS gl/*.c passes/*.c)
add_library(kilnd-back STATIC back.c worker.c embedded.c ${sources})
target_include_directories(kilnd-back PUBLIC include PRIVATE .)
target_compile_definitions(kilnd-back PRIVATE GLEW_NO_GLU EGL_NO_X11)
target_link_libraries(kilnd-back PUBLIC kilnd-frame PRIVATE kilnd-environment kilnd-soft PkgConfig::gl xxhash)
