# No GL here.
set(filter cube.c filter.c float_image.c panorama.c)
add_library(kilnd-environment STATIC baked.c ${filter})
target_include_directories(kilnd-environment PUBLIC .)
target_link_libraries(kilnd-environment PUBLIC kilnd-frame)

# The baker runs on the machine that builds, so it is no target: it takes none of the build's flags or libraries.
if(CMAKE_CROSSCOMPILING)
    set(KILN_HOST_CC cc CACHE STRING "In a cross build, the C compiler for the machine that builds")
else()
    set(KILN_HOST_CC ${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1})
endif()
set(base ../../protocol/base)
set(shaders ../../shaders)
set(baker bake/albedo.c bake/main.c bake/studio.c ${filter} ../frame/sky.c ${base}/thread_pool.c)
file(GLOB headers *.h bake/*.h ../frame/sky.h ${base}/*.h)
set(out ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT ${out}/baked.c WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} BYPRODUCTS ${out}/kiln-bake
    DEPENDS ${baker} ${headers} ${shaders}/constants.glsl ${shaders}/environment/levels.glsl ${shaders}/scene/brdf.glsl
    COMMAND ${KILN_HOST_CC} -O1 -ffp-contract=off -D_GNU_SOURCE -I. -I../frame -I${base} -I${shaders} ${baker}
            -pthread -lm -o ${out}/kiln-bake
    COMMAND ${out}/kiln-bake ${out}/baked.c)

# This only gives clang-tidy its flags.
add_library(kiln-bake-lint OBJECT EXCLUDE_FROM_ALL bake/albedo.c bake/main.c bake/studio.c)
target_link_libraries(kiln-bake-lint PRIVATE kilnd-environment)
target_compile_options(kiln-bake-lint PRIVATE -Wno-missing-prototypes) # GLSL has no `static`
