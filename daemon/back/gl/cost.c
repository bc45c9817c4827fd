#include "cost.h"
#include "coverage.h"

#include <math.h>
#include <string.h>

enum {
    PRIMITIVE_NS = 200,
    DEPTH_NS = 4,
    PLAIN_NS = 15,
    LIT_NS = 25,
    MAP_NS = 10,
    LIGHT_NS = 10,
    SHADOW_NS = 15,
    SOFT_SHADOW_NS = 250,
    RAYS_NS = 400,
    LINE_PIXELS = 100
};

static float surface_ns(const kiln_gl *gl, const kiln_variant *variant)
{
    const uint32_t view = variant->view_features;
    const float maps_ns = (float)(MAP_NS * __builtin_popcount(variant->maps));
    if (kiln_mode_is_shadow(variant->mode))
        return DEPTH_NS + maps_ns;
    if (variant->features & (KILN_WITH(UNLIT) | KILN_WITH(SPRITES)) || variant->mode == KILN_SHADE_DATA ||
        !gl->view)
        return PLAIN_NS + maps_ns;
    const uint32_t light_ns = LIGHT_NS + (view & KILN_VIEW_WITH(SOFT_SHADOWS) ? SOFT_SHADOW_NS
                                          : view & KILN_VIEW_WITH(SHADOWS)    ? SHADOW_NS
                                                                              : 0);
    return LIT_NS + maps_ns + (float)(light_ns * gl->view->most_lights);
}

static float custom_ns(const kiln_custom *custom, size_t stage)
{
    enum { TURNS_IN_A_RUN = 4 }; /* a loop is taken to be so small a part of its source */
    const float turns = custom->source->shape.has_loops[stage] ? (float)custom->turns : 0;
    return custom->source->shape.work_ns[stage] * (1 + turns / TURNS_IN_A_RUN);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

kiln_cost kiln_program_cost(const kiln_gl *gl, const kiln_program_key *key, const kiln_custom *custom)
{
    const bool is_surface = key->variant.features != 0;
    kiln_cost cost = { PRIMITIVE_NS, .fragment_ns = is_surface ? surface_ns(gl, &key->variant)
                                                    : starts_with(key->file, "rays/") ? RAYS_NS
                                                                                      : LIT_NS };
    if (gl->view && gl->view->samples > 1)
        cost.fragment_ns += PLAIN_NS;
    if (custom) {
        cost.moves_vertices = key->variant.features & KILN_WITH(CUSTOM_VERTEX);
        cost.primitive_ns += is_surface ? custom_ns(custom, KILN_STAGE_VERTEX) : 0;
        cost.fragment_ns += custom_ns(custom, is_surface ? KILN_STAGE_SURFACE : KILN_STAGE_SCREEN);
    }
    return cost;
}

double kiln_clear_ns(const kiln_gl *gl)
{
    return kiln_rect_area(gl->viewport) * gl->samples;
}

typedef float pixels_of(const kiln_gl *gl, const void *context, uint32_t index);

static inline double sum_by_sampling(const kiln_gl *gl, pixels_of *measure, const void *context,
                                     uint32_t first, uint32_t count)
{
    const uint32_t samples = kiln_coverage_samples(count, gl->device.software);
    double sum = 0;
    for (uint32_t i = 0; i < samples; i++)
        sum += measure(gl, context, first + kiln_coverage_sample(i, samples, count));
    return sum * count / samples;
}

static f4 screen_size(const kiln_gl *gl)
{
    return (f4){ (float)gl->viewport.x1, (float)gl->viewport.y1 };
}

static float screen_pixels(const kiln_gl *gl)
{
    return (float)gl->viewport.x1 * (float)gl->viewport.y1;
}

static const void *in_stream(const kiln_gl *gl, size_t offset)
{
    return kiln_buffer_at(&gl->frame->stream, offset);
}

static f4 place(const kiln_instance *instance, f4 point)
{
    f4 placed = { 0 };
    for (size_t row = 0; row < 3; row++)
        placed[row] = dot3(load4(instance->rows[row]), point) + instance->rows[row][3];
    return placed;
}

static float streamed_triangle_pixels(const kiln_gl *gl, const void *context, uint32_t index)
{
    const kiln_draw *draw = context;
    const float(*m)[4] = gl->camera->to_clip;
    const affine to_clip = { load4(m[0]), load4(m[1]), load4(m[2]), load4(m[3]) };
    const uint32_t *indices = in_stream(gl, draw->indices),
                   stride = kiln_vertex_offset(draw->layout, KILN_VERTEX_END);
    const float *vertices = in_stream(gl, draw->vertices);
    f4 corners[3];
    for (size_t i = 0, at = 3 * (size_t)index; i < 3; i++, at++) {
        const f4 point = load3(vertices + (draw->unindexed ? at : indices[at]) * stride);
        corners[i] =
            affine_point(&to_clip, draw->unindexed ? place(in_stream(gl, draw->instances), point) : point);
    }
    return kiln_triangle_pixels(corners, screen_size(gl));
}

/* Pixels to a metre, for something of this radius. */
static float zoom_at(const kiln_gl *gl, f4 middle, float radius)
{
    const kiln_view_uniforms *camera = gl->camera;
    return camera->lens[1] /
           (camera->is_orthographic > 0 ? 1 : fmaxf(-dot3(middle, load3(camera->back)), radius));
}

static float sprite_pixels(const kiln_gl *gl, const void *context, uint32_t triangle)
{
    const kiln_draw *draw = context;
    const uint32_t index = ((const uint32_t *)in_stream(gl, draw->indices))[3 * (size_t)triangle];
    const kiln_sprite_data *sprite =
        (const kiln_sprite_data *)in_stream(gl, draw->poses.offset) + (index >> 5);
    const f4 start = load3(sprite->position);
    const float length =
        sprite->flags & KILN_SPRITE_BEAM ? length3(load3(sprite->end) - start) : sprite->size[1];
    const float zoom = zoom_at(gl, start, length / 8),
                width_px = sprite->size[0] * (sprite->flags & KILN_SPRITE_LINE ? 1 : zoom);
    return fminf(width_px, (float)gl->viewport.x1) * fminf(length * zoom, (float)gl->viewport.y1) / 2;
}

/* Pixels to a unit of its mesh. */
static float instance_zoom(const kiln_gl *gl, const kiln_draw *draw, uint32_t index)
{
    const kiln_instance *instance = (const kiln_instance *)in_stream(gl, draw->instances) + index;
    const float scale = largest3((f4){ length3(load3(instance->rows[0])), length3(load3(instance->rows[1])),
                                       length3(load3(instance->rows[2])) });
    return scale * zoom_at(gl, place(instance, load3(draw->middle)), scale * draw->radius);
}

/* Of one of an instance's points. */
static float point_pixels(const kiln_gl *gl, const void *context, uint32_t index)
{
    const kiln_draw *draw = context;
    const kiln_material_uniforms *material =
        (const kiln_material_uniforms *)in_stream(gl, gl->frame->materials.items[draw->material].uniforms);
    const float size =
        fmaxf(material->point_size_px, material->point_size_m * instance_zoom(gl, draw, index));
    return powf(fminf(fmaxf(size, 1), KILN_MAX_POINT_PX), 2);
}

/* On average, a surface shows half of its area. */
static float instance_pixels(const kiln_gl *gl, const void *context, uint32_t index)
{
    const kiln_draw *draw = context;
    const float zoom = instance_zoom(gl, draw, index);
    const float across = 2 * draw->radius * zoom;
    return draw->area * zoom * zoom / 2 * fminf(4 * screen_pixels(gl) / (across * across), 1);
}

double kiln_count_draw_fragments(const kiln_gl *gl, const void *context, kiln_draw_part part)
{
    const kiln_draw *draw = context;
    const double primitives = (double)part.instances * part.count;
    if (draw->variant.features & KILN_WITH(SIZED_POINTS))
        return part.count * sum_by_sampling(gl, point_pixels, draw, part.first_instance, part.instances);
    if (draw->primitive != KILN_PRIMITIVE_TRIANGLES)
        return primitives * (draw->primitive == KILN_PRIMITIVE_LINES ? LINE_PIXELS : 1);
    if (draw->variant.features & KILN_WITH(SPRITES))
        return sum_by_sampling(gl, sprite_pixels, draw, part.first, part.count);
    if (!draw->mesh)
        return sum_by_sampling(gl, streamed_triangle_pixels, draw, part.first, part.count);
    const size_t whole =
        draw->spans.bytes ? draw->spans.bytes / sizeof(kiln_span_command) : draw->index_count / 3;
    const uint32_t instances = draw->spans.bytes ? draw->instance_count : part.instances;
    const double pixels = sum_by_sampling(gl, instance_pixels, draw, part.first_instance, instances) *
                          part.count / (double)whole;
    const double near_pixels =
        (double)draw->near_pixels * instances / draw->instance_count * part.count / (double)whole;
    return near_pixels + (draw->spans.bytes ? pixels : fmin(pixels, primitives * screen_pixels(gl)));
}

static float quad_pixels(const kiln_gl *gl, const void *context, uint32_t index)
{
    (void)gl;
    const uint16_t *area = ((const kiln_overlay_quad *)context)[index].area;
    return (float)(area[2] - area[0]) * (float)(area[3] - area[1]);
}

double kiln_count_quad_fragments(const kiln_gl *gl, const void *context, kiln_draw_part part)
{
    return sum_by_sampling(gl, quad_pixels, context, part.first, part.count);
}

static float flat_triangle_pixels(const kiln_gl *gl, const void *context, uint32_t index)
{
    const kiln_vertex *first = (const kiln_vertex *)context + 3 * (size_t)index;
    return kiln_flat_triangle_pixels(
        (f4[]){ load3(first[0].position), load3(first[1].position), load3(first[2].position) },
        screen_size(gl));
}

double kiln_count_2d_fragments(const kiln_gl *gl, const void *context, kiln_draw_part part)
{
    return sum_by_sampling(gl, flat_triangle_pixels, context, part.first, part.count);
}
