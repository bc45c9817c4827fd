#include "upload.h"

#include "classic.h"
#include "decoders.h"
#include "material.h"
#include "upload_image.h"

#include <stdlib.h>
#include <string.h>

/* The client's handles are kept under the builder's numbers, so the first of each list is always none. */
typedef struct {
    kiln_client *client;
    kiln_builder *builder;
    kiln_error *err;
    size_t mesh_count, texture_count, material_count, shader_count;
    kiln_mesh *meshes;
    kiln_texture *textures;
    kiln_material *materials;
    kiln_shader *shaders;
    kiln_texture black; /* made if it is needed */
} upload;

static kiln_status create_meshes(const upload *u)
{
    for (size_t i = 0; i < u->mesh_count; i++) {
        const kiln_builder_mesh *mesh = &u->builder->meshes.items[i];
        KILN_TRY(kiln_mesh_create(u->client, &mesh->desc, &u->meshes[i + 1], u->err));
    }
    return KILN_OK;
}

static kiln_status create_texture(const upload *u, size_t index, const kiln_decoded_texture *decoded)
{
    const kiln_builder_texture *texture = &u->builder->textures.items[index];
    const uint32_t *images = texture->images;
    for (int i = 0; i < 2; i++) {
        if (decoded->problems[i].code == KILN_ERR_MEMORY)
            return kiln_fail_memory(u->err);
        if (decoded->problems[i].code != KILN_OK)
            kiln_builder_lose_image(u->builder, images[i], decoded->problems[i].message);
    }
    if (!decoded->image.pixels)
        return KILN_OK;
    const char *name = u->builder->images.items[images[images[0] ? 0 : 1] - 1].name;
    kiln_classic_follow_alpha(u->builder, (kiln_texture){ index + 1 }, &decoded->image);
    const uint32_t flags = texture->usage == KILN_USAGE_LIGHT_MAP ? KILN_TEXTURE_NO_MIPMAPS : 0;
    kiln_error warning;
    KILN_TRY(kiln_upload_image(u->client, &decoded->image, flags, name, &u->textures[index + 1], &warning,
                               u->err));
    if (warning.code)
        kiln_builder_warn(u->builder, "%s", warning.message);
    return KILN_OK;
}

static kiln_status create_shaders(const upload *u)
{
    for (size_t i = 0; i < u->shader_count; i++)
        KILN_TRY(kiln_shader_create(u->client, &u->builder->shaders.items[i], &u->shaders[i + 1], u->err));
    return KILN_OK;
}

/* The meshes go first, which gives the decoders a start. */
static kiln_status create_meshes_and_textures(const upload *u)
{
    kiln_decoders *decoders = NULL;
    KILN_TRY(kiln_decoders_start(u->builder, &decoders, u->err));
    kiln_status status = create_meshes(u);
    for (size_t i = 0; i < u->texture_count && status == KILN_OK; i++)
        status = create_texture(u, i, kiln_decoders_take(decoders));
    kiln_decoders_stop(decoders);
    return status;
}

static kiln_status need_black(upload *u)
{
    if (u->black.id)
        return KILN_OK;
    return kiln_texture_create(u->client,
                               KILN_DESC(kiln_texture_desc, .width = 1, .height = 1,
                                         .format = KILN_FORMAT_SRGBA8,
                                         .pixels = (const uint8_t[]){ 0, 0, 0, UINT8_MAX }),
                               &u->black, u->err);
}

static kiln_status create_material(upload *u, const kiln_builder_material *material, kiln_material *out)
{
    kiln_material_desc desc = material->desc;
    for (size_t m = 0; m < KILN_MATERIAL_MAPS; m++) {
        kiln_map *map = kiln_material_map(&desc, m);
        map->texture = u->textures[map->texture.id];
    }
    /* Without the map that says where, the whole surface would glow, at rest or once a clip raises it. */
    if (material->desc.emissive_map.texture.id && !desc.emissive_map.texture.id) {
        memset(desc.emissive, 0, sizeof desc.emissive);
        KILN_TRY(material->is_moving ? need_black(u) : KILN_OK);
        desc.emissive_map.texture = u->black;
    }
    KILN_ARRAY(kiln_page) pages = { 0 };
    if (desc.page_count && !kiln_array_append(&pages, desc.pages, desc.page_count))
        return kiln_fail_memory(u->err);
    kiln_array_for_each(kiln_page, page, &pages) {
        page->base_color = u->textures[page->base_color.id];
        page->emissive = u->textures[page->emissive.id];
    }
    desc.pages = pages.items;
    desc.shader = u->shaders[desc.shader.id];
    const kiln_status status = kiln_material_create(u->client, &desc, out, u->err);
    kiln_array_finish(&pages);
    return status;
}

static kiln_status create_materials(upload *u)
{
    for (size_t i = 1; i <= u->material_count; i++)
        KILN_TRY(create_material(u, kiln_builder_material_at(u->builder, i), &u->materials[i]));
    return KILN_OK;
}

static kiln_status create_model(const upload *u, kiln_model *out)
{
    const kiln_builder *builder = u->builder;
    KILN_ARRAY(kiln_part) parts = { 0 };
    if (!kiln_array_append(&parts, builder->parts.items, builder->parts.count))
        return kiln_fail_memory(u->err);
    kiln_array_for_each(kiln_part, part, &parts) {
        part->mesh = u->meshes[part->mesh.id];
        part->material = u->materials[part->material.id];
    }
    kiln_model_desc desc = kiln_builder_describe(builder);
    desc.parts = parts.items;
    const kiln_status status = kiln_model_create(u->client, &desc, out, u->err);
    kiln_array_finish(&parts);
    return status;
}

static kiln_status set_world(const upload *u, kiln_model model)
{
    kiln_world_desc world = u->builder->world;
    KILN_ARRAY(kiln_sprite) sprites = { 0 };
    if (world.sprite_count && !kiln_array_append(&sprites, world.sprites, world.sprite_count))
        return kiln_fail_memory(u->err);
    kiln_array_for_each(kiln_sprite, sprite, &sprites)
        sprite->texture = u->textures[sprite->texture.id];
    world.sprites = sprites.items;
    const kiln_status status = kiln_model_set_world(u->client, model, &world, u->err);
    kiln_array_finish(&sprites);
    return status;
}

/* Only a lost connection can make these fail, and the client's next call reports that. */
static void release_handles(const upload *u)
{
    for (size_t i = 1; i <= u->material_count && u->materials[i].id; i++)
        kiln_material_destroy(u->client, u->materials[i], NULL);
    for (size_t i = 1; i <= u->shader_count && u->shaders[i].id; i++)
        kiln_shader_destroy(u->client, u->shaders[i], NULL);
    for (size_t i = 1; i <= u->texture_count; i++)
        if (u->textures[i].id)
            kiln_texture_destroy(u->client, u->textures[i], NULL);
    if (u->black.id)
        kiln_texture_destroy(u->client, u->black, NULL);
    for (size_t i = 1; i <= u->mesh_count && u->meshes[i].id; i++)
        kiln_mesh_destroy(u->client, u->meshes[i], NULL);
}

static kiln_status create_all(upload *u, kiln_model *out)
{
    KILN_TRY(create_meshes_and_textures(u));
    KILN_TRY(create_shaders(u));
    KILN_TRY(create_materials(u));
    KILN_TRY(create_model(u, out));
    const kiln_status status = u->builder->world.size ? set_world(u, *out) : KILN_OK;
    if (status) {
        kiln_model_destroy(u->client, *out, NULL);
        *out = (kiln_model){ 0 };
    }
    return status;
}

kiln_status kiln_builder_upload(kiln_client *client, kiln_builder *builder, kiln_model *out, kiln_error *err)
{
    upload u = { .client = client,
                 .builder = builder,
                 .err = err,
                 .mesh_count = builder->meshes.count,
                 .texture_count = builder->textures.count,
                 .material_count = builder->materials.count,
                 .shader_count = builder->shaders.count };
    u.meshes = calloc(u.mesh_count + 1, sizeof *u.meshes);
    u.textures = calloc(u.texture_count + 1, sizeof *u.textures);
    u.materials = calloc(u.material_count + 1, sizeof *u.materials);
    u.shaders = calloc(u.shader_count + 1, sizeof *u.shaders);
    const bool has_lists = u.shaders && u.meshes && u.textures && u.materials;
    const kiln_status status = has_lists ? create_all(&u, out) : kiln_fail_memory(err);
    if (has_lists)
        release_handles(&u);
    free(u.meshes);
    free(u.textures);
    free(u.materials);
    free(u.shaders);
    return status;
}
