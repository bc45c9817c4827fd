# The renderer for ioquake3. It sees only Kiln's public headers, and nothing links it: see LICENSE.md.
pkg_check_modules(sdl2 IMPORTED_TARGET sdl2)
if(NOT sdl2_FOUND)
    message(WARNING "SDL2 was not found, so the renderer for ioquake3 is left out")
    return()
endif()
pkg_check_modules(cglm REQUIRED cglm)

add_library(kiln-ioquake3 MODULE
    batch.c beams.c capture.c cinematics.c cvars.c entities.c files.c frame.c gamma.c main.c marks.c models.c
    pictures.c precompile.c scene.c session.c settings.c shaders.c window.c world.c)
target_include_directories(kiln-ioquake3 PRIVATE ${cglm_INCLUDE_DIRS})
target_compile_definitions(kiln-ioquake3 PRIVATE CGLM_ALL_UNALIGNED)
target_link_libraries(kiln-ioquake3 PRIVATE kiln-assets kiln PkgConfig::sdl2 PkgConfig::jansson m)
# The engine unloads it at each vid_restart, which would take the code from under its libraries' threads.
target_link_options(kiln-ioquake3 PRIVATE -Wl,-z,nodelete)
set_source_files_properties(window.c PROPERTIES COMPILE_OPTIONS -O3) # vectorises the copy to the screen
set_target_properties(kiln-ioquake3 PROPERTIES PREFIX "" OUTPUT_NAME renderer_kiln_${CMAKE_SYSTEM_PROCESSOR}
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ioquake3)

configure_file(kiln-openarena ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kiln-openarena COPYONLY)
