#include "game.h"

#include <stdio.h>

enum { MAX_RINGS = 5, MAX_SIDES = 8, SKY_WIDTH = 256, SKY_HEIGHT = 128, GLOW_SIDE = 64 };

/* Every shape is turned on a lathe about +Y, with flat faces. */
typedef struct {
    int sides, ring_count;
    struct {
        float radius, y;
    } rings[MAX_RINGS]; /* from the top down */
    float burst;        /* each face is pushed this far out, which opens cracks between them */
} shape;

static const shape slab = { 6, 2, { { 0, 0 }, { 0.93F, 0 } }, 0 };
static const shape column = { 6, 3, { { 0, 0 }, { 0.93F, 0 }, { 0.93F, -6 } }, 0 };
static const shape collar = { 6, 3, { { 0.88F, -0.02F }, { 1, -0.04F }, { 1, -0.6F } }, 0 };
static const shape dart = { 4, 3, { { 0, 1 }, { 0.5F, -0.45F }, { 0, -0.2F } }, 0 };
static const shape bead = { 8, 4, { { 0, 1 }, { 0.85F, 0.5F }, { 0.85F, -0.5F }, { 0, -1 } }, 0 };
static const shape gem = { 5, 3, { { 0, 1.35F }, { 0.7F, 0 }, { 0, -1 } }, 0 };
static const shape husk = { 5, 3, { { 0, 1.35F }, { 0.7F, 0 }, { 0, -1 } }, 0.13F };

static vec3s corner(const shape *form, int ring, int side)
{
    /* A flat top has fewer triangles fanned from its rim. */
    if (ring == 0 && form->rings[0].y == form->rings[1].y) {
        ring = 1;
        side = 0;
    }
    return along(V3(0, form->rings[ring].y, 0), heading(2 * GLM_PIf * (float)side / (float)form->sides),
                 form->rings[ring].radius);
}

static kiln_status turn(kiln_client *client, const shape *form, kiln_mesh *out, kiln_error *err)
{
    vec3s positions[MAX_RINGS * MAX_SIDES * 6], normals[MAX_RINGS * MAX_SIDES * 6];
    uint32_t count = 0;
    for (int ring = 0; ring + 1 < form->ring_count; ring++)
        for (int side = 0; side < form->sides; side++) {
            const vec3s a = corner(form, ring, side), b = corner(form, ring + 1, side),
                        c = corner(form, ring + 1, side + 1), d = corner(form, ring, side + 1);
            const vec3s normal =
                glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(c, a), glms_vec3_sub(d, b)));
            const vec3s corners[] = { a, b, c, a, c, d };
            for (int i = 0; i < 6; i++, count++) {
                positions[count] = along(corners[i], normal, form->burst);
                normals[count] = normal;
            }
        }
    return kiln_mesh_create(client,
                            KILN_DESC(kiln_mesh_desc, .vertex_count = count, .positions = positions->raw,
                                      .normals = normals->raw),
                            out, err);
}

static kiln_status make(kiln_client *client, game_art *art, int prop, const char *name, const shape *form,
                        const kiln_material_desc *material, kiln_error *err)
{
    kiln_part part = { 0 };
    TRY(turn(client, form, &part.mesh, err));
    TRY(kiln_material_create(client, material, &part.material, err));
    art->materials[prop] = part.material;
    return kiln_model_create(client,
                             KILN_DESC(kiln_model_desc, .parts = &part, .part_count = 1,
                                       .part_stride = sizeof part, .label = name),
                             &art->models[prop], err);
}

/* Deep blue, with the first of the dawn low behind the island. */
static vec3s sky_color(vec3s way)
{
    const float low = expf(-5 * fabsf(way.y)), east = powf(0.5F - 0.5F * way.z, 4);
    const float moon = powf(fmaxf(glms_vec3_dot(way, V3(-0.8F, 0.45F, 0.4F)), 0), 6);
    const vec3s blue = along(glms_vec3_lerp(V3(0.04F, 0.07F, 0.2F), V3(0.07F, 0.07F, 0.2F), low),
                             V3(0.25F, 0.5F, 0.9F), moon);
    return glms_vec3_scale(along(blue, V3(1.3F, 0.36F, 0.12F), east * low * low),
                           way.y < 0 ? 0.35F + 0.65F * low : 1);
}

static kiln_status paint_sky(kiln_client *client, kiln_environment *out, kiln_error *err)
{
    static vec3s pixels[SKY_HEIGHT][SKY_WIDTH];
    for (int y = 0; y < SKY_HEIGHT; y++)
        for (int x = 0; x < SKY_WIDTH; x++) {
            const float round = 2 * GLM_PIf * (((float)x + 0.5F) / SKY_WIDTH - 0.5F),
                        down = GLM_PIf * ((float)y + 0.5F) / SKY_HEIGHT;
            pixels[y][x] = sky_color(V3(cosf(round) * sinf(down), cosf(down), sinf(round) * sinf(down)));
        }
    kiln_texture panorama;
    TRY(kiln_texture_create(client,
                            KILN_DESC(kiln_texture_desc, .width = SKY_WIDTH, .height = SKY_HEIGHT,
                                      .format = KILN_FORMAT_RGB32F, .pixels = pixels),
                            &panorama, err));
    TRY(kiln_environment_create(client, KILN_DESC(kiln_environment_desc, .panorama = panorama), out, err));
    return kiln_texture_destroy(client, panorama, err);
}

/* A hot point in a faint halo, so that a sprite keeps its colour round a white middle. */
static kiln_status paint_glow(kiln_client *client, kiln_texture *out, kiln_error *err)
{
    static float pixels[GLOW_SIDE][GLOW_SIDE];
    for (int y = 0; y < GLOW_SIDE; y++)
        for (int x = 0; x < GLOW_SIDE; x++) {
            const float radius =
                hypotf((float)(2 * x + 1) / GLOW_SIDE - 1, (float)(2 * y + 1) / GLOW_SIDE - 1);
            pixels[y][x] = expf(-3 * radius) * powf(fmaxf(0.98F - radius, 0), 2);
        }
    return kiln_texture_create(client,
                               KILN_DESC(kiln_texture_desc, .width = GLOW_SIDE, .height = GLOW_SIDE,
                                         .format = KILN_FORMAT_R32F, .pixels = pixels),
                               out, err);
}

#define MATERIAL(name, ...) KILN_DESC(kiln_material_desc, .label = name, __VA_ARGS__)

kiln_status art_create(kiln_client *client, game_art *art, kiln_error *err)
{
    /* With no highlights, it costs a software driver far less. */
    TRY(make(
        client, art, CLIFF, "column", &column,
        MATERIAL("rough basalt", .base_color = { 0.15F, 0.15F, 0.17F, 1 }, .shading = KILN_SHADING_MATTE),
        err));
    TRY(make(client, art, STONE, "slab", &slab,
             MATERIAL("basalt", .base_color = { 0.13F, 0.13F, 0.15F, 1 }, .roughness = 0.36F), err));
    TRY(make(client, art, SEAM, "seam", &collar, MATERIAL("magma", .shading = KILN_SHADING_UNLIT), err));
    TRY(make(client, art, HULL, "player", &dart,
             MATERIAL("fired clay", .base_color = { 0.8F, 0.8F, 0.8F, 1 }, .emissive = { 0.5F, 0.1F, 0.01F },
                      .roughness = 0.3F),
             err));
    TRY(make(client, art, FLAME, "ember", &bead,
             MATERIAL("flame", .base_color = { 1, 0.3F, 0.05F, 1 }, .emissive = { 16, 4, 0.6F }), err));
    TRY(make(client, art, SHELL, "husk", &husk, MATERIAL("ice", .roughness = 0.4F), err));
    for (int kind = 0; kind < FOE_KINDS; kind++) {
        const vec3s color = breeds[kind].color;
        TRY(make(client, art, CORE + kind, breeds[kind].name, &gem,
                 MATERIAL("cold light", .base_color = { color.r, color.g, color.b, 1 }, .metallic = 1,
                          .emissive = { 4 * color.r, 4 * color.g, 4 * color.b }),
                 err));
    }
    TRY(paint_glow(client, &art->glow, err));
    return paint_sky(client, &art->sky, err);
}

/* The eye follows the light, so a nova blinds it and the night then looks darker for a while. */
kiln_status art_set_look(kiln_client *client, kiln_target target, kiln_error *err)
{
    static const char *const settings[][2] = {
        { "tone.operator", "aces" },
        { "tone.auto_exposure", "true" },
        { "tone.adapt", "true" },
        { "tone.adapt.cone_light_ms", "900" },
        { "tone.adapt.cone_dark_ms", "900" },
        { "bloom.strength", "0.5" },
        { "shadows.softness_deg", "1" }, /* only the dawn has shadows, so this costs nothing in play */
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        TRY(kiln_set(client, target, settings[i][0], settings[i][1], err));
    return KILN_OK;
}

/* An eye that adapted all the way would make the night as bright as the day. */
kiln_status art_set_daylight(kiln_client *client, kiln_target target, float dawn, kiln_error *err)
{
    char key[16];
    snprintf(key, sizeof key, "%.4f", glm_lerp(0.04F, 0.075F, dawn));
    return kiln_set(client, target, "tone.key", key, err);
}
