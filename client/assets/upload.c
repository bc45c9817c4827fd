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
    kiln_shared_textures *shared;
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
    const bool is_flat = texture->usage == KILN_USAGE_LIGHT_MAP || texture->usage == KILN_USAGE_VIDEO;
    const uint32_t flags = is_flat ? KILN_TEXTURE_NO_MIPMAPS : 0;
    kiln_error warning;
    KILN_TRY(kiln_upload_image(u->client, &decoded->image, flags, name, &u->textures[index + 1], &warning,
                               u->err));
    if (warning.code)
        kiln_builder_warn(u->builder, "%s", warning.message);
    kiln_shared_textures_add(u->shared, u->builder, index + 1, u->textures[index + 1]);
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
    for (size_t i = 1; i <= u->texture_count; i++) {
        u->textures[i] = kiln_shared_textures_find(u->shared, u->builder, i);
        if (u->textures[i].id)
            u->builder->textures.items[i - 1].uses = 0; /* so it is not decoded */
    }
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

static kiln_part uploaded_part(const upload *u, kiln_part part)
{
    part.mesh = u->meshes[part.mesh.id];
    part.material = u->materials[part.material.id];
    return part;
}

/* `places` has the model's index for each of the builder's parts, or is NULL if they are the same. */
static kiln_status set_world(const upload *u, kiln_model model, const uint32_t *places)
{
    kiln_world_desc world = u->builder->world;
    KILN_ARRAY(kiln_sprite) sprites = { 0 };
    KILN_ARRAY(kiln_surface) surfaces = { 0 };
    KILN_ARRAY(kiln_portal) portals = { 0 };
    const bool has_copies =
        (!world.sprite_count || kiln_array_append(&sprites, world.sprites, world.sprite_count)) &&
        (!world.surface_count || kiln_array_append(&surfaces, world.surfaces, world.surface_count)) &&
        (!world.portal_count || kiln_array_append(&portals, world.portals, world.portal_count));
    kiln_array_for_each(kiln_sprite, sprite, &sprites)
        sprite->texture = u->textures[sprite->texture.id];
    kiln_array_for_each(kiln_surface, surface, &surfaces)
        surface->part = places ? places[surface->part] : surface->part;
    kiln_array_for_each(kiln_portal, portal, &portals)
        portal->part = places ? places[portal->part] : portal->part;
    world.sprites = sprites.items;
    world.surfaces = surfaces.items;
    world.portals = portals.items;
    const kiln_status status =
        has_copies ? kiln_model_set_world(u->client, model, &world, u->err) : kiln_fail_memory(u->err);
    kiln_array_finish(&sprites);
    kiln_array_finish(&surfaces);
    kiln_array_finish(&portals);
    return status;
}

/* `parts` has room for all of the builder's. */
static kiln_status create_model(const upload *u, kiln_part *parts, kiln_model *out)
{
    for (size_t i = 0; i < u->builder->parts.count; i++)
        parts[i] = uploaded_part(u, u->builder->parts.items[i]);
    kiln_model_desc desc = kiln_builder_describe(u->builder);
    desc.parts = parts;
    KILN_TRY(kiln_model_create(u->client, &desc, out, u->err));
    return u->builder->world.size ? set_world(u, *out, NULL) : KILN_OK;
}

static kiln_status create_node_model(const upload *u, uint32_t node, kiln_part *parts, uint32_t *places,
                                     kiln_model *out)
{
    const kiln_builder *builder = u->builder;
    kiln_model_desc desc = { .size = sizeof desc,
                             .parts = parts,
                             .part_stride = sizeof *parts,
                             .label = node ? builder->nodes.items[node - 1].name : builder->path };
    for (size_t i = 0; i < builder->parts.count; i++)
        if (builder->parts.items[i].node == node) {
            places[i] = desc.part_count++;
            kiln_part *part = &parts[places[i]];
            *part = uploaded_part(u, builder->parts.items[i]);
            part->node = part->first_bone = part->first_morph = 0;
        }
    if (!desc.part_count)
        return KILN_OK;
    KILN_TRY(kiln_model_create(u->client, &desc, out, u->err));
    return !node && builder->world.size ? set_world(u, *out, places) : KILN_OK;
}

static kiln_status create_models(const upload *u, kiln_upload_job job)
{
    kiln_model *models = job.model ? job.model : job.node_models;
    const size_t count = job.model ? 1 : u->builder->nodes.count + 1;
    kiln_part *parts = calloc(u->builder->parts.count + 1, sizeof *parts);
    uint32_t *places = calloc(u->builder->parts.count + 1, sizeof *places);
    kiln_status status = parts && places ? KILN_OK : kiln_fail_memory(u->err);
    for (size_t i = 0; i < count && status == KILN_OK; i++)
        status =
            job.model ? create_model(u, parts, models) : create_node_model(u, i, parts, places, &models[i]);
    for (size_t i = 0; i < count && status != KILN_OK; i++) {
        if (models[i].id)
            kiln_model_destroy(u->client, models[i], NULL);
        models[i] = (kiln_model){ 0 };
    }
    free(parts);
    free(places);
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
        if (u->textures[i].id && !kiln_shared_textures_find(u->shared, u->builder, i).id)
            kiln_texture_destroy(u->client, u->textures[i], NULL);
    if (u->black.id)
        kiln_texture_destroy(u->client, u->black, NULL);
    for (size_t i = 1; i <= u->mesh_count && u->meshes[i].id; i++)
        kiln_mesh_destroy(u->client, u->meshes[i], NULL);
}

static kiln_status create_all(upload *u, kiln_upload_job job)
{
    KILN_TRY(create_meshes_and_textures(u));
    KILN_TRY(create_shaders(u));
    if (job.material)
        return create_material(u, kiln_builder_material_at(u->builder, 1), job.material);
    KILN_TRY(create_materials(u));
    return create_models(u, job);
}

kiln_status kiln_builder_upload(kiln_builder *builder, kiln_upload_job job, kiln_error *err)
{
    upload u = { .client = job.client,
                 .shared = job.shared,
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
    const kiln_status status = has_lists ? create_all(&u, job) : kiln_fail_memory(err);
    if (has_lists)
        release_handles(&u);
    free(u.meshes);
    free(u.textures);
    free(u.materials);
    free(u.shaders);
    return status;
}
