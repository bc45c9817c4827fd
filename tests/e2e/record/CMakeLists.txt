kiln_tool(record-game game.c kiln PkgConfig::jansson Threads::Threads m)
