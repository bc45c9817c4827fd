add_library(kilnd-server STATIC listener.c report.c router.c serve.c server.c session.c turns.c)
target_include_directories(kilnd-server PUBLIC include)
target_link_libraries(kilnd-server PUBLIC kilnd-frame PRIVATE kilnd-front kilnd-back PkgConfig::zmq)
