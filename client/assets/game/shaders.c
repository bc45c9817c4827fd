/* shaders.c: a game's shaders and skins, by name. */
#include "desc.h"
#include "game/skin.h"
#include "material.h"
#include "open_game.h"
#include "shader_script/script_material.h"
#include "vectors.h"

#include <locale.h>
#include <strings.h>

static bool mentions(const kiln_shader_desc *shader, const char *name)
{
    return strstr(shader->surface, name) || (shader->vertex && strstr(shader->vertex, name));
}

static uint32_t find_flags(const kiln_builder *builder)
{
    const kiln_shader_desc *shader = builder->shaders.items;
    const bool reads_time = mentions(shader, "kiln_time") || builder->materials.items->desc.page_count;
    uint32_t flags = (reads_time ? KILN_GAME_SHADER_READS_TIME : 0) |
                     (mentions(shader, "kiln_entity_params") ? KILN_GAME_SHADER_READS_PARAMS : 0);
    kiln_array_for_each(const kiln_builder_image, image, &builder->images)
        flags |= image->lost ? KILN_GAME_SHADER_MISSING : 0;
    return flags;
}

static kiln_status make_shader(kiln_game *game, kiln_builder *builder, kiln_game_image_use use,
                               kiln_game_shader *out, kiln_error *err)
{
    /* The host program's locale would change how the scripts' numbers and letter case are taken. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), host = uselocale(plain);
    kiln_script script = kiln_script_for_use(builder, builder->path, use);
    script.facing = KILN_FACING_FIXED; /* sprites face the camera already */
    if (script.stage_count || script.is_sky)
        kiln_builder_add_material(
            builder, kiln_script_material(builder, builder->path, &script, (kiln_script_lighting){ 0 }));
    uselocale(host);
    freelocale(plain);
    if (!kiln_builder_ok(builder))
        return kiln_fail(err, builder->error.code, "%s: %s", builder->path, builder->error.message);
    if (!builder->materials.count)
        return KILN_OK;
    KILN_TRY(kiln_builder_upload(
        builder, (kiln_upload_job){ game->client, &game->textures, .material = &out->material }, err));
    out->flags = find_flags(builder);
    return KILN_OK;
}

kiln_status kiln_game_load_shader(kiln_game *game, const char *name, kiln_game_image_use use,
                                  kiln_game_shader *out, kiln_error *err)
{
    *out = (kiln_game_shader){ 0 };
    if (!name || use > KILN_GAME_IMAGE_ICON)
        return kiln_fail(err, KILN_ERR_INVALID, "a shader needs a name, and a kiln_game_image_use");
    kiln_array_for_each(const kiln_loaded_shader, known, &game->shaders)
        if (known->use == use && strcasecmp(known->name, name) == 0) {
            *out = known->shader;
            return KILN_OK;
        }
    if (!kiln_array_reserve(&game->shaders, 1))
        return kiln_fail_memory(err);
    kiln_builder builder;
    kiln_game_start_builder(game, &builder, name);
    const kiln_status status = make_shader(game, &builder, use, out, err);
    kiln_game_keep_warnings(game, &builder);
    kiln_builder_finish(&builder);
    if (status == KILN_OK)
        game->shaders.items[game->shaders.count++] =
            (kiln_loaded_shader){ kiln_builder_copy_text(&game->library, name), use, *out };
    return status;
}

kiln_status kiln_game_read_skin(kiln_game *game, const char *name, kiln_game_skin *out, kiln_error *err)
{
    *out = (kiln_game_skin){ 0 };
    kiln_builder *library = &game->library;
    const char *path = name ? kiln_search_find(&library->search, name) : NULL;
    if (!path)
        return kiln_fail(err, KILN_ERR_FILE, "%s: there is no such file",
                         name ? name : "a skin with no name");
    kiln_error problem;
    const kiln_file file = kiln_builder_open_text(library, path, &problem);
    if (!file.bytes)
        return kiln_fail(err, problem.code, "%s", problem.message);
    *out = kiln_skin_parse(library, (char *)file.bytes);
    return kiln_builder_ok(library) ? KILN_OK : kiln_fail_memory(err);
}

/* The rotation as a quaternion whose w is not negative, so that the other three give it. */
static versors find_rotation(const float transform[16])
{
    mat3s axes = glms_mat4_pick3(kiln_matrix_load(transform, 0));
    for (int i = 0; i < 3; i++)
        axes.col[i] = glms_vec3_normalize(axes.col[i]);
    const versors q =
        glms_mat3_det(axes) > 0.5F ? glms_quat_normalize(glms_mat3_quat(axes)) : glms_quat_identity();
    return q.w < 0 ? (versors){ { -q.x, -q.y, -q.z, -q.w } } : q;
}

/* shader_script/running.c reads these. */
void kiln_game_entity_inputs(const kiln_game_entity *entity, kiln_shader_inputs *out)
{
    kiln_game_entity e;
    kiln_desc_read(&e, sizeof e, entity, "kiln_game_entity", NULL);
    uint32_t rgb = 0;
    for (int c = 0; c < 3; c++)
        rgb |= (uint32_t)lrintf(fminf(fmaxf(e.color[c], 0), 1) * UINT8_MAX) << 8 * c;
    const versors q = find_rotation(e.transform);
    const vec4s rows[] = { { { (float)rgb, e.color[3], e.scroll[0], e.scroll[1] } },
                           glms_vec4(kiln_vec3_load(e.light.ambient, 0), q.x),
                           glms_vec4(kiln_vec3_load(e.light.directed, 0), q.y),
                           glms_vec4(kiln_vec3_load(e.light.direction, 0), q.z) };
    out->start_s = e.start_s;
    memcpy(out->params, rows, sizeof out->params);
}
