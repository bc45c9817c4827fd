pkg_check_modules(imgui IMPORTED_TARGET imgui=1.86)
if(NOT imgui_FOUND)
    message(STATUS "Without Dear ImGui 1.86, its back end and the example `editor` are not built")
    return()
endif()

add_library(kiln-imgui STATIC imgui_impl_kiln.cpp imgui_impl_kiln_window.cpp)
target_include_directories(kiln-imgui PUBLIC .)
target_link_libraries(kiln-imgui PUBLIC kiln PkgConfig::imgui)
