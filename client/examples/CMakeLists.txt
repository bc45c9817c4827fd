add_executable(draw_model draw_model.c)
target_link_libraries(draw_model PRIVATE kiln-assets)

add_executable(waving_flag waving_flag.c)
target_link_libraries(waving_flag PRIVATE kiln m)

set_target_properties(draw_model waving_flag PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(quake_player quake_player.c)
target_link_libraries(quake_player PRIVATE kiln-assets)
set_target_properties(quake_player PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
add_subdirectory(game)
