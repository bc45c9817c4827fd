# Each layer links only what it may touch: the front end sees neither GL nor sockets, only the back end draws,
# and only the windows see GLFW.
pkg_check_modules(gl REQUIRED IMPORTED_TARGET glew egl)

add_library(kilnd-frame STATIC machine.c settings.c frame/frame.c frame/pixels.c frame/queue.c frame/watchdog.c)
target_include_directories(kilnd-frame PUBLIC . frame)
target_link_libraries(kilnd-frame PUBLIC kiln-protocol Threads::Threads)

# kiln_add_wide_source(TARGET SOURCE): compiles a file that uses lanes.h for any CPU, and again for AVX2.
function(kiln_add_wide_source target source)
    target_sources(${target} PRIVATE ${source})
    # Its vectors never cross a call, so the warning about their ABI does not apply.
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-psabi)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        add_library(${target}-avx2 OBJECT ${source})
        target_compile_options(${target}-avx2 PRIVATE -mavx2)
        target_link_libraries(${target}-avx2 PRIVATE kilnd-frame)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}-avx2>)
    endif()
endfunction()

add_subdirectory(front)
add_subdirectory(back)
add_subdirectory(window)
add_subdirectory(server)

add_executable(kilnd config.c main.c)
target_link_libraries(kilnd PRIVATE kilnd-server PkgConfig::popt)
