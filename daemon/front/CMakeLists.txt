add_library(kilnd-front STATIC
    front.c
    resource/deform.c resource/group.c resource/image.c resource/material.c resource/material_animation.c
    resource/mesh.c resource/model.c resource/resource.c resource/shader.c resource/world.c
    scene/items.c scene/layer.c scene/override.c scene/pose.c scene/scene.c
    view/batch.c view/camera.c view/context.c view/cull.c view/debug_draw.c view/lights.c view/pick.c
    view/portal.c view/pvs.c view/shadow.c view/sort.c view/specialise.c view/sprites.c view/view.c
    view/world_uniforms.c)
target_include_directories(kilnd-front PUBLIC .)
target_link_libraries(kilnd-front PUBLIC kilnd-frame kilnd-soft)
add_subdirectory(overlay)
