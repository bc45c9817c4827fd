/* open_game.c: opening and closing a game. */
#include "open_game.h"

#include "desc.h"
#include "game/script.h"
#include "locate.h"

#include <stdlib.h>

enum { MAX_OVERBRIGHT_BITS = 2, MAX_PICMIP = 16 };

static kiln_status check(const kiln_game_desc *desc, kiln_error *err)
{
    if (desc->overbright_bits > MAX_OVERBRIGHT_BITS)
        return kiln_fail(err, KILN_ERR_INVALID, "overbright_bits is %u; use 0 to %d", desc->overbright_bits,
                         MAX_OVERBRIGHT_BITS);
    if (desc->picmip > MAX_PICMIP)
        return kiln_fail(err, KILN_ERR_INVALID, "picmip is %u; use 0 to %d", desc->picmip, MAX_PICMIP);
    if (!desc->mount_count == !desc->files.read)
        return kiln_fail(err, KILN_ERR_INVALID, "a game needs either mounts or files");
    return KILN_OK;
}

static const char *const *copy_mounts(kiln_builder *library, const kiln_game_desc *desc)
{
    const char **mounts = kiln_builder_alloc(library, desc->mount_count, sizeof *mounts);
    for (uint32_t i = 0; mounts && desc->mounts && i < desc->mount_count; i++)
        mounts[i] = kiln_builder_copy_text(library, desc->mounts[i]);
    return mounts;
}

/* As for a model in memory at the game's root, which has the mounts or the files and nothing else. */
static void start_search(const kiln_game *game, kiln_builder *builder)
{
    kiln_asset_desc desc = game->source;
    desc.path = desc.bytes = "";
    const char *name = builder->path;
    kiln_locate_model(builder, &desc);
    builder->path = name;
}

void kiln_game_start_builder(kiln_game *game, kiln_builder *builder, const char *name)
{
    kiln_builder_init(builder, name);
    kiln_builder_join_game(builder, &game->library);
    start_search(game, builder);
}

kiln_status kiln_game_open(kiln_client *client, const kiln_game_desc *desc, kiln_game **out, kiln_error *err)
{
    *out = NULL;
    kiln_game_desc known;
    KILN_TRY(kiln_desc_read(&known, sizeof known, desc, "kiln_game_desc", err));
    KILN_TRY(check(&known, err));
    kiln_game *game = calloc(1, sizeof *game);
    if (!game)
        return kiln_fail_memory(err);
    kiln_builder *library = &game->library;
    kiln_builder_init(library, "the game");
    library->rules = (kiln_game_rules){ .is_running = true,
                                        .is_hdr = known.flags & KILN_GAME_HDR,
                                        .hides_flares = !(known.flags & KILN_GAME_FLARES),
                                        .white = ldexpf(1, -(int)known.overbright_bits),
                                        .picmip = known.picmip };
    game->client = client;
    game->source = (kiln_asset_desc){ .size = sizeof game->source,
                                      .mounts = copy_mounts(library, &known),
                                      .mount_count = known.mount_count,
                                      .files = known.files };
    start_search(game, library);
    if (kiln_builder_ok(library))
        kiln_script_index_all(library);
    if (!kiln_builder_ok(library)) {
        const kiln_status status = kiln_fail(err, library->error.code, "%s", library->error.message);
        kiln_game_close(game);
        return status;
    }
    *out = game;
    return KILN_OK;
}

void kiln_game_close(kiln_game *game)
{
    if (!game)
        return;
    kiln_array_for_each(const kiln_loaded_model, loaded, &game->models) {
        const uint32_t last = loaded->asset->builder.level ? loaded->asset->info.nodes : 0;
        for (uint32_t i = 0; i <= last; i++)
            if (loaded->models[i].id)
                kiln_model_destroy(game->client, loaded->models[i], NULL);
        kiln_asset_destroy(loaded->asset);
    }
    kiln_array_for_each(const kiln_loaded_shader, loaded, &game->shaders)
        if (loaded->shader.material.id)
            kiln_material_destroy(game->client, loaded->shader.material, NULL);
    kiln_shared_textures_finish(&game->textures, game->client);
    kiln_array_finish(&game->models);
    kiln_array_finish(&game->shaders);
    kiln_builder_finish(&game->library);
    free(game);
}

void kiln_game_keep_warnings(kiln_game *game, const kiln_builder *builder)
{
    kiln_array_for_each(char *, warning, &builder->warnings) {
        char *copy = strdup(*warning);
        if (copy && !kiln_array_append(&game->library.warnings, &copy, 1))
            free(copy);
    }
}

const char *kiln_game_get_warning(const kiln_game *game, uint32_t index)
{
    return index < game->library.warnings.count ? game->library.warnings.items[index] : NULL;
}

const char *kiln_game_get_video(const kiln_game *game, uint32_t index, kiln_texture *texture)
{
    *texture = (kiln_texture){ 0 };
    kiln_array_for_each(const kiln_shared_texture, shared, &game->textures)
        if (shared->usage == KILN_USAGE_VIDEO && index-- == 0) {
            *texture = shared->texture;
            return shared->path;
        }
    return NULL;
}
