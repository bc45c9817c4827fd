kiln_tool(protocol-reference reference.c kiln-protocol)
