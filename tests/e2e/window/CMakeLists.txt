kiln_tool(window-player player.c kiln)
kiln_preload(window-mock mock.c)
