#include "draw.h"
#include "cost.h"
#include "object.h"

#include <string.h>

enum { VERTICES, INSTANCES }; /* bindings */
enum { POSE_STORAGE = 1, MORPH_STORAGE, PROBE_STORAGE = 4 };
enum {
    FIRST_ROW_ATTRIBUTE = KILN_VERTEX_END,
    TINT_ATTRIBUTE = FIRST_ROW_ATTRIBUTE + 3,
    POSE_ATTRIBUTE,
    ATTRIBUTES
};

/* And wires. */
static void lift_decals(void)
{
    glPolygonOffset(1, 64);
}

/* Only what is within a third more than the near plane's distance reaches that part of the depth range. */
static void set_first_person(bool first_person)
{
    glDepthRange(first_person ? 0.75 : 0, 1);
}

void kiln_draws_set_camera(kiln_gl *gl, const kiln_draw_list *list)
{
    gl->camera = kiln_buffer_at(&gl->frame->stream, list->uniforms);
    kiln_gl_uniforms(gl, KILN_VIEW_BLOCK, list->uniforms, sizeof *gl->camera);
}

void kiln_draws_begin(kiln_gl *gl, const kiln_draw_list *list)
{
    kiln_draws_set_camera(gl, list);
    glEnable(GL_DEPTH_TEST);
    lift_decals();
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gl->stream);
    glDepthFunc(GL_GEQUAL); /* of two things in one plane, the later shows */
}

void kiln_draws_end(void)
{
    glDisable(GL_DEPTH_TEST);
}

static void set_attribute(GLuint array, GLuint attribute, GLuint binding, GLint width, size_t offset)
{
    glEnableVertexArrayAttrib(array, attribute);
    glVertexArrayAttribBinding(array, attribute, binding);
    if (attribute == KILN_VERTEX_ID || attribute == KILN_BONES0 || attribute == KILN_BONES1 ||
        attribute == POSE_ATTRIBUTE)
        glVertexArrayAttribIFormat(array, attribute, width, GL_UNSIGNED_INT, offset);
    else
        glVertexArrayAttribFormat(array, attribute, width, GL_FLOAT, GL_FALSE, offset);
}

static void set_layout(GLuint array, uint32_t layout, bool instanced)
{
    for (GLuint i = 0; i < ATTRIBUTES; i++)
        glDisableVertexArrayAttrib(array, i);
    for (GLuint i = 0; i < KILN_VERTEX_END; i++)
        if (layout >> i & 1)
            set_attribute(array, i, VERTICES, (GLint)kiln_array_width(i),
                          kiln_vertex_offset(layout, i) * sizeof(float));
    if (!instanced)
        return;
    for (GLuint row = 0; row < 3; row++)
        set_attribute(array, FIRST_ROW_ATTRIBUTE + row, INSTANCES, 4, row * sizeof(float[4]));
    set_attribute(array, TINT_ATTRIBUTE, INSTANCES, 4, offsetof(kiln_instance, tint));
    set_attribute(array, KILN_VERTEX_ID, INSTANCES, 1, offsetof(kiln_instance, id));
    set_attribute(array, POSE_ATTRIBUTE, INSTANCES, 3, offsetof(kiln_instance, pose));
    glVertexArrayBindingDivisor(array, INSTANCES, 1);
}

static bool set_program(kiln_gl *gl, const kiln_draw *draw)
{
    kiln_program_key key = { .file = KILN_SCENE_FILE,

                             .variant = draw->variant };
    key.variant.shader = 0;
    return kiln_gl_use_custom(gl, key, draw->variant.shader);
}

static void bind_maps(kiln_gl *gl, const kiln_draw *draw)
{
    const kiln_frame_material *material = &gl->frame->materials.items[draw->material];
    for (GLuint map = 0; map < KILN_MAP_COUNT; map++) {
        /* A custom shader may read a map that its material lacks, and must not see another's. */
        if (!draw->variant.shader && !(draw->variant.maps >> map & 1))
            continue;
        kiln_binding binding = material->bindings[map];
        if (!gl->device.software && !binding.filter && draw->variant.mode == KILN_SHADE_COLOR)
            binding.anisotropy = kiln_full_levels(2 * gl->view->settings.anisotropy - 1, 1) - 1;
        kiln_gl_bind(map, kiln_object_get(gl, binding.id)->image.texture, kiln_gl_sampler(gl, binding));
    }
}

static void set_material(kiln_gl *gl, const kiln_draw *draw)
{
    const kiln_frame_material *material = &gl->frame->materials.items[draw->material];
    kiln_gl_uniforms(gl, KILN_MATERIAL_BLOCK, material->uniforms, sizeof(kiln_material_uniforms));
    if (draw->variant.shader)
        kiln_gl_uniforms(gl, KILN_PARAMS_BLOCK, material->params, sizeof(kiln_param_uniforms));
    bind_maps(gl, draw);
}

bool kiln_draw_prepare(kiln_gl *gl, const kiln_draw *draw)
{
    set_material(gl, draw);
    if (draw->variant.features & KILN_IN_WORLD)
        kiln_gl_uniforms(gl, KILN_WORLD_BLOCK, draw->world, sizeof(kiln_world_uniforms));
    return set_program(gl, draw);
}

static bool set_buffers(kiln_gl *gl, const kiln_draw *draw)
{
    const GLuint *mesh = kiln_object_get(gl, draw->mesh)->buffers;
    if (draw->mesh && !(mesh[KILN_VERTEX_BUFFER] && mesh[KILN_INDEX_BUFFER] && mesh[KILN_MORPH_BUFFER])) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "the device had no room for a mesh of this frame");
        return false;
    }
    const GLsizei stride = (GLsizei)(kiln_vertex_offset(draw->layout, KILN_VERTEX_END) * sizeof(float));
    glVertexArrayVertexBuffer(gl->vertex_array, VERTICES, draw->mesh ? mesh[KILN_VERTEX_BUFFER] : gl->stream,
                              (GLintptr)draw->vertices, stride);
    glVertexArrayElementBuffer(gl->vertex_array,
                               draw->mesh && !draw->sorted ? mesh[KILN_INDEX_BUFFER] : gl->stream);
    if (draw->instance_count)
        glVertexArrayVertexBuffer(gl->vertex_array, INSTANCES, gl->stream, (GLintptr)draw->instances,
                                  sizeof(kiln_instance));
    if (draw->probes.bytes)
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, PROBE_STORAGE, gl->stream, (GLintptr)draw->probes.offset,
                          (GLsizeiptr)draw->probes.bytes);
    if (draw->poses.bytes) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, POSE_STORAGE, gl->stream, (GLintptr)draw->poses.offset,
                          (GLsizeiptr)draw->poses.bytes);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, MORPH_STORAGE, mesh[KILN_MORPH_BUFFER]);
    }
    return true;
}

static void set_enabled(GLenum what, bool enabled)
{
    if (enabled)
        glEnable(what);
    else
        glDisable(what);
}

/* Wires are lifted off their own surfaces, but hidden by any others. */
static void set_rasterisation(uint64_t features)
{
    glPolygonMode(GL_FRONT_AND_BACK, features & KILN_WITH(WIREFRAME) ? GL_LINE : GL_FILL);
    set_enabled(GL_POLYGON_OFFSET_LINE, features & KILN_WITH(WIREFRAME));
    set_enabled(GL_PROGRAM_POINT_SIZE, features & KILN_WITH(SIZED_POINTS));
}

static uint32_t corners_of(const kiln_draw *draw)
{
    return draw->primitive == KILN_PRIMITIVE_TRIANGLES ? 3 : draw->primitive == KILN_PRIMITIVE_LINES ? 2 : 1;
}

/* A part of one with spans counts those, and not primitives. */
static void issue_part(const void *context, kiln_draw_part part)
{
    static const GLenum modes[] = { GL_TRIANGLES, GL_LINES, GL_POINTS };
    const kiln_draw *draw = context;
    const size_t first = (size_t)part.first * corners_of(draw);
    const GLsizei count = (GLsizei)(part.count * corners_of(draw));
    if (draw->unindexed)
        glDrawArraysInstanced(GL_TRIANGLES, (GLint)first, count, 1);
    else if (draw->spans.bytes)
        glMultiDrawElementsIndirect(
            GL_TRIANGLES, GL_UNSIGNED_INT,
            (const void *)(draw->spans.offset + part.first * sizeof(kiln_span_command)), (GLsizei)part.count,
            0);
    else
        glDrawElementsInstancedBaseInstance(modes[draw->primitive], count, GL_UNSIGNED_INT,
                                            (const void *)(draw->indices + first * sizeof(uint32_t)),
                                            (GLsizei)part.instances, part.first_instance);
}

/* `culled` is the side to leave out, or 0. */
static void submit(kiln_gl *gl, const kiln_draw *draw, GLenum culled)
{
    set_enabled(GL_CULL_FACE, culled);
    if (culled)
        glCullFace(culled);
    const uint32_t primitives = draw->index_count / corners_of(draw),
                   spans = draw->spans.bytes / sizeof(kiln_span_command);
    const kiln_divisible_draw divisible = { kiln_count_draw_fragments, issue_part, draw,
                                            spans ? (float)primitives / (float)spans : 1 };
    kiln_pieces_issue(
        gl, &divisible,
        (kiln_draw_part){ 0, spans ? 1 : KILN_MAX(draw->instance_count, 1), 0, spans ? spans : primitives });
}

/* A little farther than they are, so that the picture is the same as without, however the programs round. */
void kiln_draws_occlude(kiln_gl *gl, const kiln_draw_list *list)
{
    const kiln_draw *last = NULL;
    for (uint32_t i = 0; i < list->opaque; i++) {
        const kiln_draw *draw = &gl->frame->draws.items[list->first + i];
        if (!draw->occludes)
            continue;
        const kiln_draw bare = { .variant.mode = KILN_SHADE_DEPTH,
                                 .variant.features = KILN_WITH(HAS_POSITIONS) | KILN_WITH(DOUBLE_SIDED) |
                                                     (draw->variant.features & KILN_WITH(INSTANCED)) };
        if (!last) {
            glBindVertexArray(gl->vertex_array);
            glNamedFramebufferDrawBuffer(gl->framebuffer, GL_NONE);
            glEnable(GL_POLYGON_OFFSET_FILL);
            glPolygonOffset(-0.01F, -16);
        }
        if ((!last || !last->mesh != !draw->mesh) && !set_program(gl, &bare))
            break;
        set_layout(gl->vertex_array, draw->layout, draw->variant.features & KILN_WITH(INSTANCED));
        if (!set_buffers(gl, draw))
            break;
        glFrontFace(draw->mirrored ? GL_CCW : GL_CW);
        submit(gl, draw, draw->variant.features & KILN_WITH(DOUBLE_SIDED) ? 0 : GL_BACK);
        last = draw;
    }
    glNamedFramebufferDrawBuffer(gl->framebuffer, GL_COLOR_ATTACHMENT0);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_CULL_FACE);
    lift_decals();
}

/* The second colour that their shader gives says how much they hide, so that added light shares their draw.
 */
static void draw_sprites(kiln_gl *gl, const kiln_draw *draw)
{
    if (!kiln_gl_use(gl, (kiln_program_key){ .file = "scene/sprite.frag",
                                             .vertex = "scene/sprite.vert",
                                             .variant = draw->variant }))
        return;
    bind_maps(gl, draw);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, POSE_STORAGE, gl->stream, (GLintptr)draw->poses.offset,
                      (GLsizeiptr)draw->poses.bytes);
    set_first_person(false);
    glDepthMask(GL_FALSE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC1_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(gl->no_vertices);
    glVertexArrayElementBuffer(gl->no_vertices, gl->stream);
    submit(gl, draw, 0);
    glVertexArrayElementBuffer(gl->no_vertices, 0);
    glBindVertexArray(gl->vertex_array);
}

/* Glass has what is behind it in its own colour, and so takes the place of that. */
static void set_blending(uint64_t features)
{
    const GLenum kept = features & KILN_WITH(BLENDED) ? GL_ONE_MINUS_SRC_ALPHA : GL_ZERO;
    glBlendFuncSeparate(features & KILN_WITH(BRIGHTENS) ? GL_DST_COLOR : GL_ONE,
                        features & (KILN_WITH(ADDED) | KILN_WITH(FILTERED)) ? GL_SRC1_COLOR : kept, GL_ONE,
                        kept);
}

void kiln_draws_issue(kiln_gl *gl, const kiln_draw_list *list, uint32_t first, uint32_t end)
{
    const kiln_draw *last = NULL;
    glBindVertexArray(gl->vertex_array);
    for (uint32_t i = first; i < end && !gl->error->code; i++) {
        const kiln_draw *draw = &gl->frame->draws.items[list->first + i];
        if (!last || last->variant.features != draw->variant.features)
            set_rasterisation(draw->variant.features);
        if (draw->variant.features & KILN_WITH(SPRITES)) {
            draw_sprites(gl, draw);
            last = NULL;
            continue;
        }
        const bool new_program = !last || memcmp(&last->variant, &draw->variant, sizeof draw->variant) != 0;
        if (new_program && !set_program(gl, draw))
            break;
        if (new_program || last->material != draw->material)
            set_material(gl, draw);
        if (new_program || last->layout != draw->layout)
            set_layout(gl->vertex_array, draw->layout, draw->variant.features & KILN_WITH(INSTANCED));
        if (!set_buffers(gl, draw))
            break;
        if (i >= list->opaque)
            glDepthMask(!(draw->variant.features & KILN_WITH(BLENDED)));
        if (draw->variant.features & KILN_IN_WORLD)
            kiln_gl_uniforms(gl, KILN_WORLD_BLOCK, draw->world, sizeof(kiln_world_uniforms));
        set_enabled(GL_POLYGON_OFFSET_FILL, draw->decal);
        set_first_person(draw->first_person);
        if (i >= list->opaque)
            set_blending(draw->variant.features);
        glFrontFace(draw->mirrored ? GL_CCW : GL_CW); /* y is down */
        if (draw->backs_first)
            submit(gl, draw, GL_FRONT);
        submit(gl, draw,
               draw->variant.features & KILN_WITH(DOUBLE_SIDED) && !draw->backs_first ? 0 : GL_BACK);
        last = draw;
    }
    set_rasterisation(0);
    set_first_person(false);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_TRUE);
}

void kiln_draws_run(kiln_gl *gl, const kiln_draw_list *list)
{
    kiln_draws_begin(gl, list);
    kiln_draws_issue(gl, list, 0, list->count);
    kiln_draws_end();
}

void kiln_corners_bind(kiln_gl *gl, size_t offset)
{
    glBindVertexArray(gl->vertex_array);
    set_layout(gl->vertex_array, 1U << KILN_POSITIONS | 1U << KILN_UV0 | 1U << KILN_COLORS, false);
    glVertexArrayVertexBuffer(gl->vertex_array, VERTICES, gl->stream, (GLintptr)offset, sizeof(kiln_vertex));
}
