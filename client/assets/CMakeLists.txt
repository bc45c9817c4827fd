add_subdirectory(files)
add_subdirectory(image)
add_subdirectory(compare)
add_subdirectory(model)
add_subdirectory(scene)
add_subdirectory(regression)

add_library(kiln-uploads OBJECT asset.c decode_texture.c decoders.c id_names.c load.c shared_textures.c
            upload.c upload_image.c game/models.c game/open_game.c game/queries.c game/shaders.c)
target_link_libraries(kiln-uploads PUBLIC kiln-models PRIVATE kiln-model-idtech)

add_library(kiln-assets SHARED font.c)
target_link_libraries(kiln-assets PUBLIC kiln-headers kiln PRIVATE kiln-uploads kiln-models kiln-images
                      kiln-comparing kiln-scenes kiln-regression kiln-font-config)
target_link_options(kiln-assets PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    -Wl,--gc-sections)
set_target_properties(kiln-assets PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
