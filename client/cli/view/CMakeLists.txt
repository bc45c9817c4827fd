target_sources(kiln-cli PRIVATE attach.c files.c hud.c look.c panel.c rig.c view.c viewer.c watch.c)
