pkg_check_modules(glfw REQUIRED IMPORTED_TARGET glfw3 gl egl x11>=1.7 xcb)

add_library(kilnd-window STATIC cursor.c desktop.c input.c overlay.c pads.c paste.c presenter.c window.c)
target_include_directories(kilnd-window PUBLIC include)
target_compile_definitions(kilnd-window PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(kilnd-window PUBLIC kilnd-frame PRIVATE PkgConfig::glfw)
