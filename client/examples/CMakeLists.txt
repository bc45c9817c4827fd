set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(draw_model draw_model.c)
target_link_libraries(draw_model PRIVATE kiln-assets)

if(TARGET kiln-imgui)
    add_executable(editor editor.cpp)
    target_link_libraries(editor PRIVATE kiln-imgui kiln-assets)
endif()

add_executable(quake_player quake_player.c)
target_link_libraries(quake_player PRIVATE kiln-assets)

add_executable(waving_flag waving_flag.c)
target_link_libraries(waving_flag PRIVATE kiln m)

add_subdirectory(game)
