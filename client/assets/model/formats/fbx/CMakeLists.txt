kiln_model_folder(fbx
    animation.c binary.c curves.c document.c euler.c legacy.c material.c mesh.c nodes.c pbr.c placement.c
    read.c record.c shapes.c skin.c text.c texture.c tracks.c)
target_link_libraries(kiln-model-fbx PUBLIC kiln-model-dcc PRIVATE PkgConfig::xxhash resolv)
