# Each layer links only what it may touch: the front end sees neither GL nor sockets, only the back end draws,
# and only the windows see GLFW.
pkg_check_modules(gl REQUIRED IMPORTED_TARGET glew egl)

add_library(kilnd-frame STATIC fiber.c machine.c settings.c
    frame/frame.c frame/pixels.c frame/queue.c frame/shared_blocks.c frame/sky.c frame/timeline.c frame/watchdog.c)
target_include_directories(kilnd-frame PUBLIC . frame ../shaders)
target_link_libraries(kilnd-frame PUBLIC kiln-protocol Threads::Threads)

add_subdirectory(environment)
add_subdirectory(soft)
add_subdirectory(front)
add_subdirectory(back)
add_subdirectory(window)
add_subdirectory(server)

add_executable(kilnd config.c main.c)
target_link_libraries(kilnd PRIVATE kilnd-server PkgConfig::popt)

if(KILN_SANITIZE MATCHES address)
    target_compile_definitions(kilnd-frame PUBLIC KILN_ADDRESS_SANITIZER)
elseif(KILN_SANITIZE MATCHES thread)
    target_compile_definitions(kilnd-frame PUBLIC KILN_THREAD_SANITIZER)
endif()
