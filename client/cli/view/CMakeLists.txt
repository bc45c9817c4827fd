target_sources(kiln-cli PRIVATE attach.c controller.c display.c files.c hud.c panel.c view.c viewer.c watch.c)
