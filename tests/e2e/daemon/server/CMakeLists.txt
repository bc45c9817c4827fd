kiln_tool(transient-clients transient_clients.c client-fixture)
add_dependencies(kiln-library-tests transient-clients)

kiln_preload(mock-driver mock_driver.c)
