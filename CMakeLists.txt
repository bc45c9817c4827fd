cmake_minimum_required(VERSION 3.22)
# Line numbers are enough for backtraces and profiles, and compile faster. A Debug build has the rest.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g1 -DNDEBUG" CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O2 -g1 -DNDEBUG" CACHE STRING "")
project(kiln VERSION 0.2.0 LANGUAGES C CXX)

option(KILN_TESTS "Build the tests" OFF)
option(KILN_WERROR "Treat warnings as errors" OFF)
option(KILN_BUNDLE "Have the wheel carry its own libraries and fonts" OFF)
set(KILN_SYMBOL_PREFIX "" CACHE STRING "What is put before the symbols of the libraries that the wheel carries")
set(KILN_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Without fused multiply-adds, the SIMD and the plain geometry code give the same bytes.
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wformat=2 -ffp-contract=off -fno-math-errno
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
add_compile_definitions(_GNU_SOURCE KILN_VERSION="${PROJECT_VERSION}")
add_link_options(-Wl,--as-needed)
if(KILN_WERROR)
    add_compile_options(-Werror)
endif()
if(KILN_SANITIZE)
    add_compile_options(-fsanitize=${KILN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                        -fno-sanitize=vptr) # which needs a C++ runtime that a C program is not given
    add_link_options(-fsanitize=${KILN_SANITIZE})
    # These two of clang's need a runtime that only C++ programs get.
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=vptr,function>)
else()
    add_link_options(-Wl,--no-undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zmq REQUIRED IMPORTED_TARGET libzmq)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)

include(cmake/on_demand.cmake)

add_subdirectory(protocol)
add_subdirectory(daemon)
add_subdirectory(client)
if(SKBUILD) # scikit-build-core, which pip runs
    add_subdirectory(packaging/wheel)
else()
    add_subdirectory(packaging)
endif()
if(KILN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
