if(TARGET kiln-imgui)
    kiln_tool(imgui-picture picture.cpp kiln-imgui)
    kiln_tool(imgui-form form.cpp kiln-imgui)
endif()
