#include "world.h"

#include "axes.h"
#include "cvars.h"
#include "models.h"
#include "session.h"

#include <stdio.h>

/* The game dims a model's ambient light. */
static const float ambient_share = 0.6F;
/* How far from its surface a portal's marker may be. */
static const float portal_reach = 64;

static int handle;
static size_t token_offset;

void world_reset(void)
{
    handle = 0;
    token_offset = 0;
}

void world_load(const char *name)
{
    handle = models_register(name);
    if (!handle)
        engine.fail(ERROR_DROP, "Kiln cannot load %s", name);
}

int world_model(void)
{
    return handle;
}

bool world_find_light(vec3s point, kiln_probe *out)
{
    if (!session.game || !kiln_game_sample_light(session.game, to_kiln(point).raw, out))
        return false;
    glm_vec3_scale(out->ambient, ambient_share, out->ambient);
    return true;
}

int world_sample_light(const vec3s *point, vec3s *ambient, vec3s *directed, vec3s *direction)
{
    kiln_probe light;
    if (!world_find_light(*point, &light))
        return false;
    const float white = ldexpf(UINT8_MAX, -cvars_overbright_bits());
    for (int c = 0; c < 3; c++) {
        ambient->raw[c] = white * light.ambient[c];
        directed->raw[c] = white * light.directed[c];
    }
    *direction = from_kiln(light.direction);
    return true;
}

int world_in_pvs(const vec3s *from, const vec3s *to)
{
    return session.game &&
           kiln_game_cell_sees(session.game, kiln_game_find_cell(session.game, to_kiln(*from).raw),
                               kiln_game_find_cell(session.game, to_kiln(*to).raw));
}

static const char *skip_blanks(const char *text)
{
    for (text += strspn(text, " \t\r\n"); strncmp(text, "//", 2) == 0; text += strspn(text, " \t\r\n"))
        text += strcspn(text, "\n");
    return text;
}

/* After the last token it starts again. */
int world_next_entity_token(char *out, int room)
{
    const char *all = session.game ? kiln_game_get_entities(session.game) : NULL;
    const char *text = all ? skip_blanks(all + token_offset) : "";
    const bool is_quoted = *text == '"';
    const char *token = text + is_quoted;
    const size_t length = strcspn(token, is_quoted ? "\"" : " \t\r\n");
    snprintf(out, room > 0 ? room : 0, "%.*s", (int)length, token);
    token_offset = *text ? token + length + (token[length] != '\0') - all : 0;
    return *text != '\0';
}

void world_close_areas(const uint8_t closed[ENGINE_AREA_BYTES])
{
    const uint32_t cell_count = kiln_game_get_world(session.game)->cell_count;
    kiln_span run = { 0 };
    for (uint32_t cell = 1; cell <= cell_count + 1; cell++) {
        const uint32_t area = kiln_game_get_area(session.game, cell);
        if (cell <= cell_count && area / 8 < ENGINE_AREA_BYTES && closed[area / 8] >> area % 8 & 1) {
            run = (kiln_span){ run.count ? run.first : cell, run.count + 1 };
        } else if (run.count) {
            kiln_frame_add_closed_cells(session.client, &run, 1, sizeof run);
            run.count = 0;
        }
    }
}

/* A marker uses its frames and its skin's number to say how its camera rolls: steadily, swaying, or not. */
static float roll_deg(const game_entity *marker, int time_ms)
{
    if (marker->old_frame && marker->frame)
        return (float)time_ms / 1000 * (float)marker->frame;
    return (float)marker->skin_number + (marker->old_frame ? 4 * sinf((float)time_ms * 0.003F) : 0);
}

/* From behind the surface, at the marker's foot, to its camera. */
static mat4s find_portal_view(const game_entity *marker, vec3s foot, vec3s normal, int time_ms)
{
    const vec3s across = perpendicular(normal), back = glms_vec3_negate(marker->axes[0]);
    const vec3s side =
        glms_vec3_rotate(glms_vec3_negate(marker->axes[1]), glm_rad(roll_deg(marker, time_ms)), back);
    const vec3s surface[] = { normal, across, glms_vec3_cross(normal, across) };
    const vec3s camera[] = { back, side, glms_vec3_cross(back, side) };
    return glms_mat4_mul(placement(marker->old_origin, camera), glms_mat4_inv(placement(foot, surface)));
}

void world_aim_portals(const game_entity *marker, int time_ms)
{
    const kiln_world_desc *world = kiln_game_get_world(session.game);
    const bool is_mirror = glms_vec3_eqv(marker->origin, marker->old_origin);
    for (uint32_t i = 0; !is_mirror && i < world->portal_count; i++) {
        kiln_mesh_desc mesh = { .size = sizeof mesh };
        kiln_asset_get_mesh(models_get(handle)->loaded.asset, world->portals[i].part, &mesh);
        const vec3s normal = glms_vec3_normalize(from_kiln(mesh.normals));
        const float height = glms_vec3_dot(glms_vec3_sub(marker->origin, from_kiln(mesh.positions)), normal);
        if (!(fabsf(height) <= portal_reach) || glms_vec3_eq(marker->axes[0], 0))
            continue;
        const mat4s view =
            find_portal_view(marker, glms_vec3_muladds(normal, -height, marker->origin), normal, time_ms);
        kiln_portal_change change = { .portal = i };
        memcpy(change.transform, &view, sizeof change.transform);
        kiln_frame_add_portal_changes(session.client, &change, 1, sizeof change);
    }
}
