add_library(kilnd-server STATIC
    budget.c clipboard.c dispatch.c frame_request.c pacing.c pipeline.c scheduler.c server.c session.c sleep.c settings_watch.c
    stage.c status.c targets.c tune.c turn.c window_target.c
    console/commands.c console/console.c console/draw.c console/input.c
    net/auth.c net/backlog.c net/listener.c net/router.c net/shared_memory.c)
target_include_directories(kilnd-server PUBLIC include PRIVATE .)
target_link_libraries(kilnd-server PUBLIC kilnd-frame PRIVATE kilnd-front kilnd-back kilnd-soft kilnd-window PkgConfig::zmq
                      xxhash)
