add_executable(ember art.c controls.c effects.c hud.c main.c rules.c scene.c)
target_link_libraries(ember PRIVATE kiln kiln-assets m) # kiln-assets only writes the PNGs
