target_sources(kiln-cli PRIVATE
    advice.c bench.c chart.c column.c json.c load.c measure.c playback.c robot.c scene.c shapes.c step.c summary.c
    table.c trace.c verdict.c
    scenes/cameras.c scenes/crowd.c scenes/empty.c scenes/field.c scenes/lights.c scenes/particles.c scenes/post.c
    scenes/swarm.c scenes/terrain.c scenes/text.c scenes/turntable.c scenes/world.c)
