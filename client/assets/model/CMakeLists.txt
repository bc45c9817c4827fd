pkg_check_modules(cglm REQUIRED cglm)
find_package(meshoptimizer REQUIRED)
# As a shared library, Draco would cost every program a millisecond and a megabyte at start-up.
find_library(KILN_DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)

add_library(kiln-models OBJECT
    attachments.c axes.c borrow.c levels.c clip.c deform.c morph.c posing.c skeleton.c skin.c timeline.c
    classic.c form.c form_image.c form_scene.c form_shader.c
    formats.c locate.c material.c mesh.c reach.c rebase.c tangents.c words.c
    face.c origin.c soup.c weld.c polygon/ears.c polygon/holes.c polygon/polygon.c polygon/touches.c polygon/tree.c
    twins/buried.c twins/find.c twins/grid.c twins/looks.c twins/remake.c twins/separate.c twins/suspects.c
    gltf/accessor.c gltf/animation.c
    gltf/attachments.c gltf/buffer.c gltf/container.c gltf/deform.c gltf/draco.cpp gltf/json.c
    gltf/material.c gltf/mesh.c gltf/meshopt.c gltf/primitive.c gltf/read.c gltf/scene.c gltf/texture.c
    gltf/pointer.c gltf/pointer_material.c gltf/vrm.c
    game/animation.c game/game.c game/script.c game/script_index.c game/shader.c game/skin.c
    game/texture.c game/tokens.c lump.c
    quake/map.c quake/map_cells.c quake/map_light.c quake/map_lumps.c quake/map_material.c
    quake/map_probes.c quake/map_styles.c quake/map_textures.c
    quake/md3.c quake/mdl.c quake/mdl_mesh.c quake/palette.c
    skeletal/align.c skeletal/anchored.c skeletal/bind.c skeletal/iqm.c skeletal/iqm_motion.c
    skeletal/iqm_vertices.c skeletal/md5_anim.c skeletal/md5_mesh.c skeletal/md5_text.c skeletal/mdr.c
    skeletal/mdr_motion.c skeletal/surface.c skeletal/take.c
    world/brushes.c world/bsp.c world/entities.c world/faces.c world/missing.c world/tree.c world/world.c
    paint/fold.c paint/glsl.c paint/moves.c paint/paint.c paint/pivot.c paint/sky.c
    quake3/light.c quake3/lumps.c quake3/patch.c quake3/portal.c quake3/read.c quake3/space.c quake3/surfaces.c
    obj/elements.c obj/mtl.c obj/parse.c obj/parts.c obj/read.c obj/vertices.c
    stl/binary.c stl/read.c stl/text.c
    ply/faces.c ply/header.c ply/read.c ply/table.c ply/vertices.c)
target_include_directories(kiln-models PUBLIC .. ${cglm_INCLUDE_DIRS})
target_compile_definitions(kiln-models PUBLIC CGLM_ALL_UNALIGNED)
target_link_libraries(kiln-models PUBLIC kiln-images meshoptimizer::meshoptimizer ${KILN_DRACO_LIBRARY} resolv
                      ${CMAKE_DL_LIBS})

add_subdirectory(dcc)
add_subdirectory(fbx)
add_subdirectory(collada)
add_subdirectory(threemf)
