# As a shared library, Draco would cost every program a millisecond and a megabyte at start-up.
find_library(KILN_DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)

kiln_model_folder(gltf
    accessor.c animation.c attachments.c buffer.c container.c deform.c draco.cpp json.c material.c mesh.c
    meshopt.c pointer.c pointer_material.c primitive.c read.c scene.c texture.c vrm.c)
# Draco carries a copy of stb_image, which the linker would pick for images unless the real one came first.
target_link_libraries(kiln-model-gltf PUBLIC kiln-model-geometry PRIVATE stb ${KILN_DRACO_LIBRARY} resolv)
