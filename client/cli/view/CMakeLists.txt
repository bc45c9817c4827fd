target_sources(kiln-cli PRIVATE attach.c controller.c display.c files.c hud.c panel.c sphere.c view.c viewer.c
               watch.c)
