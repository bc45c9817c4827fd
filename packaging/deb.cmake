# The target `deb`, which writes the .deb into dist/ of the build folder.
set(dist ${PROJECT_BINARY_DIR}/dist)

# dpkg-shlibdeps finds what is linked. It cannot see what is loaded later, or is no library. fontconfig keeps
# the list of fonts for users who have nowhere to write their own.
set(depends libegl-mesa0 libgl1-mesa-dri fontconfig fonts-dejavu-core
    "python3 (>= 3.10)" "python3-numpy (>= 1:1.24)")
get_property(on_demand GLOBAL PROPERTY KILN_ON_DEMAND)
foreach(library ${on_demand})
    kiln_soname(${library} soname)
    string(REPLACE .so. "" package ${soname})
    list(APPEND depends ${package})
endforeach()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Kiln authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "render server that needs no GPU and no display")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Games, editors and test scripts send it frames, and get back pixels, depth, ids
or normals. This package has the daemon kilnd, the command kiln, the C libraries
with their headers, and the Python package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libimgui-dev, openarena, python3-distributed, python3-pytest")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_DIRECTORY ${dist})
include(CPack)

add_custom_target(deb
    COMMAND ${CMAKE_CPACK_COMMAND} --config ${PROJECT_BINARY_DIR}/CPackConfig.cmake
    COMMAND ${CMAKE_COMMAND} -E rm -r ${dist}/_CPack_Packages
    VERBATIM)
add_dependencies(deb kiln-descriptions)
if(TARGET kiln-ioquake3)
    add_dependencies(deb kiln-ioquake3)
endif()
