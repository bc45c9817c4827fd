# The formats of id's engines and their successors. quake/, quake3/ and skeletal/ hold the readers. They share
# game/ (a game's text files), shader_script/ (Quake 3's shaders as GLSL) and world/ (what every map has).
kiln_model_folder(idtech
    game/animation.c game/game.c game/script.c game/script_index.c game/shader.c game/skin.c game/texture.c
    game/tokens.c
    quake/map.c quake/map_cells.c quake/map_light.c quake/map_lumps.c quake/map_material.c quake/map_probes.c
    quake/map_styles.c quake/map_textures.c quake/md3.c quake/mdl.c quake/mdl_mesh.c quake/palette.c
    quake3/level.c quake3/light.c quake3/lumps.c quake3/patch.c quake3/portal.c quake3/read.c
    quake3/space.c quake3/surfaces.c
    shader_script/autosprite.c shader_script/glsl.c shader_script/moves.c shader_script/running.c
    shader_script/script_material.c shader_script/sky.c shader_script/stages.c
    skeletal/align.c skeletal/anchored.c skeletal/bind.c skeletal/iqm.c skeletal/iqm_motion.c
    skeletal/iqm_vertices.c skeletal/md5_anim.c skeletal/md5_mesh.c skeletal/md5_text.c skeletal/mdr.c
    skeletal/mdr_motion.c skeletal/skeletal_file.c skeletal/surface.c
    world/brushes.c world/bsp.c world/entities.c world/faces.c world/missing.c world/tree.c world/world.c)
target_link_libraries(kiln-model-idtech PUBLIC kiln-model-geometry kiln-model-parse)
