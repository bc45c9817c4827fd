pkg_check_modules(cglm REQUIRED cglm)
find_package(meshoptimizer REQUIRED)
# As a shared library, Draco would cost every program a millisecond and a megabyte at start-up.
find_library(KILN_DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)

add_library(kiln-models OBJECT
    form.c form_image.c form_scene.c formats.c locate.c material.c mesh.c reach.c skinning.c tangents.c
    gltf/accessor.c gltf/attachments.c gltf/buffer.c gltf/container.c gltf/deform.c gltf/draco.cpp gltf/json.c
    gltf/material.c gltf/mesh.c gltf/meshopt.c gltf/primitive.c gltf/read.c gltf/scene.c gltf/texture.c)
target_include_directories(kiln-models PUBLIC .. ${cglm_INCLUDE_DIRS})
target_compile_definitions(kiln-models PUBLIC CGLM_ALL_UNALIGNED)
target_link_libraries(kiln-models PUBLIC kiln-images meshoptimizer::meshoptimizer ${KILN_DRACO_LIBRARY} resolv)
