file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(OUTPUT embedded.c DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/shaders -DOUT=embedded.c
                           -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

add_library(kilnd-back STATIC back.c context.c custom.c draw.c environment.c flight.c gl.c halve.c mipmap.c object.c pass_bloom.c
            pass_data.c pass_finish.c pass_list.c pass_meter.c pass_outline.c pass_overlay.c pass_resolve.c pass_scene.c pass_shadows.c picture.c pool.c
            post.c program.c pyramid.c source.c embedded.c)
target_include_directories(kilnd-back PUBLIC include PRIVATE .)
target_compile_definitions(kilnd-back PRIVATE GLEW_NO_GLU EGL_NO_X11)
target_link_libraries(kilnd-back PUBLIC kilnd-frame PRIVATE kilnd-list PkgConfig::gl)
add_subdirectory(list)
if(KILN_SANITIZE MATCHES address)
    target_compile_definitions(kilnd-back PRIVATE KILN_LEAK_CHECK)
endif()
