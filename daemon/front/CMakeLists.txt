add_library(kilnd-front STATIC
    builder.c front.c sort.c
    resource/clusters.c resource/deform.c resource/glsl.c resource/group.c resource/material.c resource/material_animation.c resource/mesh.c
    resource/mesh_page.c resource/model.c resource/resource.c resource/shader.c resource/target.c resource/texture.c
    resource/world.c
    scene/describe.c scene/items.c scene/layer.c scene/overlay_items.c scene/override.c scene/pose.c
    scene/scene.c scene/sprites.c scene/submission.c scene/transients.c scene/vertices.c
    view/batch.c view/camera.c view/context.c view/cull.c view/data_passes.c view/debug_draw.c view/ground.c
    view/group_search.c view/ids.c view/indirect_passes.c view/instances.c view/lights.c view/pick.c view/portal.c
    view/post_passes.c view/probe_passes.c view/pvs.c view/rays.c view/scene_passes.c view/see_through.c
    view/shadow.c view/shadow_atlas.c view/shadow_passes.c view/specialise.c view/sprites.c view/tiles.c view/transients.c
    view/view.c view/viewports.c view/world_uniforms.c)
target_include_directories(kilnd-front PUBLIC .)
target_link_libraries(kilnd-front PUBLIC kilnd-frame PRIVATE kilnd-soft xxhash)
add_subdirectory(overlay)
