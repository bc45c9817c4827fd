add_executable(ember art.c controls.c edits.c effects.c hud.c main.c rules.c scene.c)
target_link_libraries(ember PRIVATE kiln kiln-assets m) # kiln-assets only writes the PNGs
set_target_properties(ember PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
