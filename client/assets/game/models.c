/* models.c: a game's models and maps, by name. */
#include "open_game.h"
#include "vectors.h"

#include <strings.h>

static kiln_game_model describe(const kiln_loaded_model *loaded, uint32_t node)
{
    const kiln_builder *builder = &loaded->asset->builder;
    const uint32_t last_frame = builder->clips.count ? lrintf(builder->clips.items->duration_s) : 0;
    kiln_game_model model = { loaded->models[node], loaded->asset, node, .frame_count = last_frame + 1 };
    vec3s min = kiln_vec3_load(loaded->asset->info.min, 0), max = kiln_vec3_load(loaded->asset->info.max, 0);
    bool is_first = true;
    if (builder->level)
        min = max = GLMS_VEC3_ZERO;
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        if (builder->level && part->node == node) {
            const kiln_builder_mesh *mesh = kiln_builder_mesh_at(builder, part->mesh.id);
            min = is_first ? mesh->min : glms_vec3_minv(min, mesh->min);
            max = is_first ? mesh->max : glms_vec3_maxv(max, mesh->max);
            is_first = false;
        }
    kiln_vec3_store(model.min, 0, min);
    kiln_vec3_store(model.max, 0, max);
    return model;
}

static kiln_status find_submodel(const kiln_game *game, const char *name, kiln_game_model *out,
                                 kiln_error *err)
{
    const uint32_t node = game->map.asset ? kiln_builder_find_node(&game->map.asset->builder, name) : 0;
    if (!node)
        return kiln_fail(err, KILN_ERR_FILE, "no map is loaded that has the sub-model %s", name);
    *out = describe(&game->map, node);
    return KILN_OK;
}

static kiln_status upload(kiln_game *game, kiln_loaded_model *loaded, kiln_error *err)
{
    kiln_builder *builder = &loaded->asset->builder;
    loaded->models = kiln_builder_alloc(builder, builder->nodes.count + 1, sizeof *loaded->models);
    if (!loaded->models || !kiln_array_reserve(&game->models, 1))
        return kiln_fail_memory(err);
    kiln_upload_job job = { .client = game->client, .shared = &game->textures };
    *(builder->level ? &job.node_models : &job.model) = loaded->models;
    return kiln_asset_run_upload(loaded->asset, job, err);
}

static kiln_status load(kiln_game *game, const char *name, kiln_error *err)
{
    if (!kiln_search_find(&game->library.search, name))
        return kiln_fail(err, KILN_ERR_FILE, "%s: there is no such file", name);
    kiln_asset_desc desc = game->source;
    desc.path = name + strspn(name, "./\\"); /* or else it would be taken as a path on the disk */
    kiln_loaded_model loaded = { 0 };
    KILN_TRY(kiln_asset_read_in(&game->library, &desc, &loaded.asset, err));
    const kiln_status status = upload(game, &loaded, err);
    kiln_game_keep_warnings(game, &loaded.asset->builder);
    loaded.name = kiln_builder_copy_text(&loaded.asset->builder, name);
    if (status == KILN_OK)
        game->models.items[game->models.count++] = loaded;
    else
        kiln_asset_destroy(loaded.asset);
    return status;
}

kiln_status kiln_game_load_model(kiln_game *game, const char *name, kiln_game_model *out, kiln_error *err)
{
    *out = (kiln_game_model){ 0 };
    if (!name)
        return kiln_fail(err, KILN_ERR_INVALID, "a model needs a name");
    if (*name == '*')
        return find_submodel(game, name, out, err);
    size_t i = 0;
    while (i < game->models.count && strcasecmp(game->models.items[i].name, name) != 0)
        i++;
    if (i == game->models.count)
        KILN_TRY(load(game, name, err));
    if (game->models.items[i].asset->builder.level)
        game->map = game->models.items[i];
    *out = describe(&game->models.items[i], 0);
    return KILN_OK;
}
