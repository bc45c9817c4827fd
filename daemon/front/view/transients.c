#include "transients.h"

mesh_resource kiln_transient_mesh = { .layout = 1 << KILN_POSITIONS | 1 << KILN_UV0 | 1 << KILN_COLORS,
                                      .index_count = 6 };

/* As shaders/scene/sprite.vert places it. x and y are -1 or 1, and y is down. */
static f4 sprite_corner(const kiln_sprite_data *sprite, const kiln_camera *camera, float x, float y)
{
    const f4 start = load3(sprite->position);
    if (sprite->flags & KILN_SPRITE_BEAM) {
        const f4 end = load3(sprite->end), to_eye = camera->orthographic ? camera->back : camera->eye - start;
        return (x < 0 ? start : end) + normalize3(cross3(end - start, to_eye)) * (sprite->size[0] / 2 * y);
    }
    const float across = sprite->size[0] / 2 * x, up = sprite->size[1] / -2 * y;
    const float cosine = cosf(sprite->rotation), sine = sinf(sprite->rotation);
    return start + camera->right * (cosine * across - sine * up) + camera->up * (sine * across + cosine * up);
}

bool kiln_transient_write(const kiln_item *item, const kiln_camera *camera, kiln_buffer *stream)
{
    const kiln_layer *layer = item->layer;
    const kiln_span corners = layer->transients.items[item->part].corners;
    if (corners.count)
        return kiln_buffer_append(stream, &layer->corners.items[corners.first],
                                  corners.count * sizeof(kiln_vertex));

    const kiln_sprite_data *sprite = &layer->material_sprites.items[corners.first];
    kiln_vertex four[4];
    for (size_t i = 0; i < KILN_LENGTH(four); i++) {
        const bool right = i & 1, bottom = i & 2;
        four[i] = (kiln_vertex){ .uv = { sprite->uv[right ? 2 : 0], sprite->uv[bottom ? 3 : 1] } };
        store3(four[i].position, sprite_corner(sprite, camera, right ? 1 : -1, bottom ? 1 : -1));
        store4(four[i].color, load4(sprite->color));
    }
    const kiln_vertex six[] = { four[0], four[2], four[1], four[1], four[2], four[3] };
    return kiln_buffer_append(stream, six, sizeof six);
}

bool kiln_transient_draw_init(kiln_draw *draw, const affine *transform, uint32_t id, kiln_frame *frame)
{
    kiln_instance *instance = kiln_frame_stream(frame, sizeof *instance, &draw->instances);
    if (!instance)
        return false;
    *instance = (kiln_instance){ .tint = { 1, 1, 1, 1 }, .id = id };
    for (int row = 0; row < 3; row++)
        store4(instance->rows[row],
               (f4){ transform->x[row], transform->y[row], transform->z[row], transform->origin[row] });
    draw->layout = kiln_transient_mesh.layout;
    draw->instance_count = 1;
    draw->unindexed = true;
    return true;
}
