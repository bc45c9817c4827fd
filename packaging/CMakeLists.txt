# What `cmake --install` puts where. Nothing that is installed knows the prefix, so the tree can be moved.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where libraries go, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_program(KILN_PYTHON python3 HINTS /usr/bin REQUIRED DOC "The Python that the package is installed for")
set(made ${CMAKE_CURRENT_BINARY_DIR})

# ---- Programs, libraries and headers ----

add_library(kiln-both INTERFACE)
target_link_libraries(kiln-both INTERFACE kiln-assets kiln)
set_target_properties(kiln-both PROPERTIES EXPORT_NAME kiln)
set_target_properties(kiln-headers PROPERTIES EXPORT_NAME headers)
set_target_properties(kiln PROPERTIES EXPORT_NAME client)
set_target_properties(kiln-assets PROPERTIES EXPORT_NAME assets INSTALL_RPATH $ORIGIN)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(kiln-cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

install(TARGETS kilnd kiln-cli)
install(TARGETS kiln kiln-assets kiln-both kiln-headers EXPORT kiln INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../client/include/ ../protocol/include/ TYPE INCLUDE)

write_basic_package_version_file(kiln-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT kiln FILE kiln-targets.cmake NAMESPACE kiln:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/kiln)
install(FILES kiln-config.cmake ${made}/kiln-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/kiln)

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(kiln.pc.in kiln.pc @ONLY)
install(FILES ${made}/kiln.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Under /usr, this is the folder where Debian's engine finds its renderers.
if(TARGET kiln-ioquake3)
    file(RELATIVE_PATH renderer_to_lib ${CMAKE_INSTALL_PREFIX}/lib/ioquake3 ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(kiln-ioquake3 PROPERTIES INSTALL_RPATH $ORIGIN/${renderer_to_lib})
    install(TARGETS kiln-ioquake3 DESTINATION lib/ioquake3)
    install(PROGRAMS ../client/ioquake3/kiln-openarena TYPE BIN)
    install(FILES ../client/ioquake3/LICENSE.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/client/ioquake3)
endif()

# As sources, because each program configures Dear ImGui for itself.
install(DIRECTORY ../client/imgui DESTINATION ${CMAKE_INSTALL_DATADIR}/kiln PATTERN CMakeLists.txt EXCLUDE)

# ---- The Python package ----

# pip and pytest find the package through this.
set(dist_info ${made}/kiln_render-${PROJECT_VERSION}.dist-info)
file(WRITE ${dist_info}/METADATA "Metadata-Version: 2.1\nName: kiln-render\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${dist_info}/entry_points.txt "[pytest11]\nkiln.pytest_plugin = kiln.pytest_plugin\n")
# The folder depends on the prefix, which `cmake --install --prefix` may still change.
install(CODE "execute_process(COMMAND \"${KILN_PYTHON}\" \"${CMAKE_CURRENT_SOURCE_DIR}/python_folder.py\"
                  \"\${CMAKE_INSTALL_PREFIX}\" OUTPUT_VARIABLE python_folder COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ../client/python/kiln ${dist_info} DESTINATION \${python_folder} PATTERN __pycache__ EXCLUDE)

# ---- Manuals and the rest ----

add_custom_command(OUTPUT ${made}/man1/kiln.1 DEPENDS man_pages.py kiln-cli kilnd
                   COMMAND ${KILN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/man_pages.py
                           $<TARGET_FILE:kiln-cli> $<TARGET_FILE:kilnd> ${made}/man1 VERBATIM)
add_custom_target(kiln-descriptions ALL DEPENDS ${made}/man1/kiln.1)
install(DIRECTORY ${made}/man1 TYPE MAN)

foreach(program kiln kilnd)
    install(FILES completion.bash RENAME ${program} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
# systemd looks in share/ under /usr, /usr/local and ~/.local alike, and in lib/ only under the first two.
install(FILES kilnd.service DESTINATION ${CMAKE_INSTALL_DATADIR}/systemd/user)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(FILES ../LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(DIRECTORY ../client/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/client PATTERN CMakeLists.txt EXCLUDE
        PATTERN __pycache__ EXCLUDE)

include(deb.cmake)
