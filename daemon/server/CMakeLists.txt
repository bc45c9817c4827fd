add_library(kilnd-server STATIC backlog.c budget.c gate.c listener.c pacing.c pane.c report.c roster.c router.c serve.c server.c
            session.c stage.c tune.c turns.c watch.c)
target_include_directories(kilnd-server PUBLIC include)
target_sources(kilnd-server PRIVATE desk.c console/commands.c console/console.c console/look.c)
target_link_libraries(kilnd-server PUBLIC kilnd-frame PRIVATE kilnd-front kilnd-back kilnd-window PkgConfig::zmq)
