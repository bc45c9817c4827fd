# No GL here, and nothing but libc in what the baker needs.
set(filter cube.c filter.c float_image.c panorama.c)
set(baker bake/albedo.c bake/main.c bake/studio.c ${filter} ../frame/sky.c ../../protocol/base/thread_pool.c)
set(folders . ../frame ../../protocol/base ../../protocol/include ../../shaders)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    set(KILN_HOST_CC cc CACHE STRING "In a cross build, the C compiler for the machine that builds")
    set(bake ${CMAKE_CURRENT_BINARY_DIR}/kiln-bake)
    list(TRANSFORM folders PREPEND -I)
    file(GLOB included *.h bake/*.h ../frame/sky.h ../../shaders/environment/levels.glsl ../../shaders/scene/brdf.glsl)
    add_custom_command(OUTPUT ${bake} DEPENDS ${baker} ${included} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                       COMMAND ${KILN_HOST_CC} -O2 -ffp-contract=off -D_GNU_SOURCE ${folders} ${baker} -pthread -lm
                               -o ${bake})
else()
    set(bake kiln-bake)
    add_executable(kiln-bake ${baker})
    set_target_properties(kiln-bake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(kiln-bake PRIVATE ${folders})
    target_link_libraries(kiln-bake PRIVATE Threads::Threads m)
endif()
add_custom_command(OUTPUT baked.c DEPENDS ${bake} COMMAND ${bake} baked.c)

add_library(kilnd-environment STATIC baked.c ${filter})
target_include_directories(kilnd-environment PUBLIC .)
target_link_libraries(kilnd-environment PUBLIC kilnd-frame)
