# What the wheel holds besides the Python package. The package's folder is laid out like a prefix.
foreach(library kiln kiln-assets)
    get_target_property(soversion ${library} SOVERSION)
    set_target_properties(${library} PROPERTIES VERSION ${soversion} INSTALL_RPATH $ORIGIN) # a wheel holds no links
endforeach()
set_target_properties(kilnd kiln-cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

install(TARGETS kilnd kiln-cli DESTINATION kiln/bin)
install(TARGETS kiln kiln-assets LIBRARY DESTINATION kiln/lib NAMELINK_SKIP)
install(FILES _kiln_programs.py DESTINATION .)

if(NOT KILN_BUNDLE)
    return()
endif()

# auditwheel bundles what is linked, so it misses the libraries that are loaded on demand. It also counts on every
# system to have GLib, which HarfBuzz needs.
find_library(KILN_GLIB_LIBRARY glib-2.0 REQUIRED)
get_property(on_demand GLOBAL PROPERTY KILN_ON_DEMAND)
foreach(library ${on_demand} ${KILN_GLIB_LIBRARY})
    kiln_soname(${library} soname)
    file(REAL_PATH ${library} file)
    install(PROGRAMS ${file} RENAME ${soname} DESTINATION kiln/lib)
    install(CODE "execute_process(COMMAND patchelf --set-soname ${soname}
                      \"\${CMAKE_INSTALL_PREFIX}/kiln/lib/${soname}\" COMMAND_ERROR_IS_FATAL ANY)")
endforeach()

install(FILES fonts.conf DESTINATION kiln/share/kiln)
foreach(family Sans SansMono Serif)
    set(font /usr/share/fonts/truetype/dejavu/DejaVu${family})
    install(FILES ${font}.ttf ${font}-Bold.ttf DESTINATION kiln/share/kiln/fonts)
endforeach()
