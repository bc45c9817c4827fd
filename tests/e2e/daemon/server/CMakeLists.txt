kiln_tool(transient-clients transient_clients.c client-fixture)
kiln_preload(mock-driver mock_driver.c)
add_dependencies(kiln-library-tests transient-clients mock-driver)
