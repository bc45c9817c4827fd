# kiln_load_on_demand(NAME SOURCE [FOLDER]...): libNAME is not linked, but loaded by SOURCE when a file needs it.
# SOURCE gets the name to load as KILN_<NAME>_SONAME, and the global property KILN_ON_DEMAND lists the libraries.
function(kiln_load_on_demand name source)
    string(TOUPPER KILN_${name} prefix)
    find_library(${prefix}_LIBRARY ${name} HINTS ${ARGN} REQUIRED)
    kiln_soname(${${prefix}_LIBRARY} soname)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${prefix}_SONAME="${soname}")
    set_property(GLOBAL APPEND PROPERTY KILN_ON_DEMAND ${${prefix}_LIBRARY})
endfunction()

# The name that linking would have recorded. A bundled copy has a name of its own, or whatever else in the process
# asked for the library afterwards would get Kiln's.
function(kiln_soname library out)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "${library} has no SONAME; Kiln needs the shared library")
    endif()
    set(soname ${CMAKE_MATCH_1})
    if(KILN_BUNDLE)
        string(REPLACE .so -kiln.so soname ${soname})
    endif()
    set(${out} ${soname} PARENT_SCOPE)
endfunction()
