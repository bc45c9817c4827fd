find_package(meshoptimizer REQUIRED)

# All the readers. Whoever links this sees the headers of builder/ and geometry/, but not a format's.
add_library(kiln-models OBJECT formats.c import_clips.c)
target_include_directories(kiln-models PUBLIC ..)
target_link_libraries(kiln-models PUBLIC kiln-model-geometry)

# Each folder is a library, which sees only the headers of those that it links.
function(kiln_model_folder name)
    add_library(kiln-model-${name} OBJECT ${ARGN})
    target_include_directories(kiln-model-${name} PUBLIC .)
    target_sources(kiln-models INTERFACE $<TARGET_OBJECTS:kiln-model-${name}>)
    target_link_libraries(kiln-models INTERFACE $<LINK_ONLY:kiln-model-${name}>)
endfunction()

add_subdirectory(builder)
add_subdirectory(geometry)
add_subdirectory(parse)
foreach(format collada dcc fbx gltf idtech obj ply stl threemf)
    add_subdirectory(formats/${format})
endforeach()
