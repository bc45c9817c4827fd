kiln_tool(image-tool image_tool.c kiln-images Threads::Threads)
