/* shader.c: the builder's custom shaders. */
#include "builder.h"

#include <string.h>

static bool is_same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool is_same_shader(const kiln_shader_desc *a, const kiln_shader_desc *b)
{
    bool is_same = a->param_count == b->param_count && is_same_text(a->surface, b->surface) &&
                   is_same_text(a->vertex, b->vertex);
    for (uint32_t i = 0; is_same && i < a->param_count; i++)
        is_same = a->params[i].components == b->params[i].components &&
                  is_same_text(a->params[i].name, b->params[i].name);
    return is_same;
}

static const char *copy_source(kiln_builder *builder, const char *source)
{
    return source && *source ? kiln_builder_copy_text(builder, source) : NULL;
}

static const kiln_param *copy_params(kiln_builder *builder, const kiln_param *params, uint32_t count)
{
    kiln_param *copies = count ? kiln_builder_alloc(builder, count, sizeof *copies) : NULL;
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i] = params[i];
        copies[i].name = kiln_builder_copy_text(builder, params[i].name);
    }
    return copies;
}

static uint32_t find_shader(const kiln_builder *builder, const kiln_shader_desc *shader)
{
    for (uint32_t i = 0; i < builder->shaders.count; i++)
        if (is_same_shader(&builder->shaders.items[i], shader))
            return i + 1;
    return 0;
}

void kiln_builder_set_shader(kiln_builder *builder, kiln_material_desc *material, kiln_shader_desc shader)
{
    shader.params = copy_params(builder, shader.params, shader.param_count);
    if (!kiln_builder_ok(builder))
        return;
    material->params = shader.params;
    material->param_count = shader.param_count;
    material->param_stride = shader.param_stride = sizeof(kiln_param);
    material->shader.id = find_shader(builder, &shader);
    if (material->shader.id)
        return;
    shader.size = sizeof shader;
    shader.surface = copy_source(builder, shader.surface);
    shader.vertex = copy_source(builder, shader.vertex);
    shader.label = kiln_builder_copy_text(builder, material->label);
    material->shader.id = kiln_builder_push(builder, &builder->shaders, &shader, "shaders");
}
