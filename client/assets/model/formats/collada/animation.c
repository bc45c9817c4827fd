/* animation.c: channels, which move a node's steps or a morph's weights, and the clips that group them. */
#include "bake.h"
#include "collada.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    kiln_collada *dae;
    kiln_arena arena;
    KILN_ARRAY(kiln_curve **) moved; /* where steps and weights point into the arena */
    double last_key_s;
} clip;

/* After the element come .X, .ANGLE, (index), or (column)(row). */
static size_t first_value_of(const char *member)
{
    if (*member == '.')
        return strcmp(member, ".Y") == 0       ? 1
               : strcmp(member, ".Z") == 0     ? 2
               : strcmp(member, ".ANGLE") == 0 ? 3
                                               : 0;
    char *end = NULL;
    const size_t index = *member ? strtoul(member + 1, &end, 10) : 0;
    return end && strncmp(end, ")(", 2) == 0 ? index + 4 * strtoul(end + 2, NULL, 10) : index;
}

static void move(clip *c, const kiln_xml *channel, kiln_curve **curves, size_t count, size_t first)
{
    if (!*curves && kiln_builder_append(c->dae->builder, &c->moved, &curves, 1))
        *curves = KILN_NEW(kiln_curve, &c->arena, count);
    if (!*curves || first >= count)
        return;
    kiln_collada_read_sampler(c->dae, &c->arena, kiln_collada_follow(c->dae, channel, "source", "sampler"),
                              *curves + first, count - first);
    const kiln_curve *read = *curves + first;
    if (read->count)
        c->last_key_s = fmax(c->last_key_s, read->keys[read->count - 1].time_s);
}

/* The target is the node's id, a slash and the step's sid. */
static void move_step(clip *c, const kiln_xml *channel, char *target)
{
    char *sid = strrchr(target, '/');
    if (!sid)
        return;
    *sid++ = '\0';
    const size_t length = strcspn(sid, ".(");
    const kiln_xml *node = kiln_collada_find(c->dae, "node", target);
    for (const kiln_xml *each = node ? node->children : NULL; each; each = each->next) {
        kiln_collada_step *step = kiln_collada_step_of(each);
        const char *own = kiln_xml_attribute(each, "sid");
        if (step && strlen(own) == length && strncmp(own, sid, length) == 0)
            move(c, channel, &step->curves, KILN_COLLADA_MAX_VALUES, first_value_of(sid + length));
    }
}

/* The target is the id of the weights' source, or of its array. */
static void move_weights(clip *c, const kiln_xml *channel, const char *target)
{
    const size_t length = strcspn(target, "(");
    kiln_array_for_each(kiln_collada_weights, weights, &c->dae->weights) {
        const char *ids[] = { kiln_xml_attribute(weights->source, "id"),
                              kiln_xml_attribute(kiln_xml_child(weights->source, "float_array"), "id") };
        for (size_t i = 0; i < KILN_LENGTH(ids); i++)
            if (strlen(ids[i]) == length && strncmp(ids[i], target, length) == 0)
                move(c, channel, &weights->curves, weights->count, first_value_of(target + length));
    }
}

static void read_channels(clip *c, const kiln_xml *top)
{
    for (const kiln_xml *each = top; each; each = kiln_xml_walk(top, each)) {
        const char *target = kiln_xml_attribute(each, "target");
        char *copy = kiln_xml_is(each, "channel") ? kiln_arena_copy(&c->arena, target, strlen(target)) : NULL;
        if (!copy)
            continue;
        move_weights(c, each, target);
        move_step(c, each, copy);
    }
}

static kiln_placement sample_node(const void *node, double time_s)
{
    return kiln_affine_placement(kiln_collada_transform_at(node, time_s));
}

/* Between two matrices a node should turn, and not pass through their average. */
static void bake_node(kiln_baker *baker, const kiln_xml *node, uint32_t number)
{
    for (const kiln_xml *each = node->children; each; each = each->next) {
        const kiln_collada_step *step = kiln_collada_step_of(each);
        for (size_t i = 0; step && step->curves && i < KILN_COLLADA_MAX_VALUES; i++)
            kiln_baker_follow(baker, &step->curves[i]);
        if (step && step->curves && step->convert == kiln_collada_matrix)
            baker->keys_suffice = true;
    }
    kiln_baker_add_node(baker, number, sample_node, node);
}

static void sample_weight(const void *curve, double time_s, float *out)
{
    *out = (float)kiln_curve_at(curve, time_s, 0);
}

static void bake(const kiln_collada *dae, kiln_baker *baker)
{
    for (size_t i = 0; i < dae->nodes.count; i++)
        bake_node(baker, dae->nodes.items[i].element, i + 1);
    kiln_array_for_each(const kiln_collada_weights, weights, &dae->weights)
        for (uint32_t i = 0; weights->curves && i < weights->count; i++) {
            const kiln_channel channel = { .property = KILN_PROPERTY_WEIGHTS,
                                           .target = weights->first_morph + i,
                                           .morph_count = 1 };
            kiln_baker_follow(baker, &weights->curves[i]);
            kiln_baker_add_channel(baker, channel, sample_weight, &weights->curves[i]);
        }
}

/* `element` is an <animation_clip>, or NULL for the whole of the channels that have been read. */
static void finish_clip(clip *c, kiln_baker *baker, const kiln_xml *element, const char *name)
{
    if (c->last_key_s > -INFINITY && kiln_builder_ok(c->dae->builder)) {
        const double start_s = kiln_xml_number(kiln_xml_attribute(element, "start"), 0);
        const double end_s = kiln_xml_number(kiln_xml_attribute(element, "end"), 0);
        const bool has_span = start_s < end_s && isfinite(end_s - start_s);
        kiln_baker_begin_clip(baker, name, has_span ? start_s : 0, has_span ? end_s : c->last_key_s);
        bake(c->dae, baker);
    }
    kiln_array_for_each(kiln_curve **, curves, &c->moved)
        **curves = NULL;
    kiln_array_finish(&c->moved);
    kiln_arena_finish(&c->arena);
    c->last_key_s = -INFINITY;
}

static const char *name_of(const kiln_xml *element)
{
    const char *name = kiln_xml_attribute(element, "name");
    return *name ? name : kiln_xml_attribute(element, "id");
}

static size_t count_channels(const kiln_xml *top)
{
    size_t count = 0;
    for (const kiln_xml *each = top; each; each = kiln_xml_walk(top, each))
        count += kiln_xml_is(each, "channel");
    return count;
}

/* After the first animation, and twice over if channels are grouped: the name by which users know it. */
static const char *name_of_whole(kiln_builder *builder, const kiln_xml *library)
{
    const char *name = NULL;
    size_t most = 0;
    KILN_XML_EACH(animation, library, "animation") {
        most = KILN_MAX(most, count_channels(animation));
        name = name || !most ? name : kiln_xml_attribute(animation, "name");
    }
    name = name && *name ? name : "animation";
    return most > 1 ? kiln_builder_print(builder, "%s_%s", name, name) : name;
}

/* A file that defines no clips plays all its animations together. */
void kiln_collada_add_clips(kiln_collada *dae)
{
    kiln_baker baker = { .builder = dae->builder };
    clip c = { dae, .arena.builder = dae->builder, .last_key_s = -INFINITY };
    KILN_XML_EACH(library, dae->root, "library_animation_clips")
        KILN_XML_EACH(element, library, "animation_clip") {
            KILN_XML_EACH(instance, element, "instance_animation")
                read_channels(&c, kiln_collada_follow(dae, instance, "url", "animation"));
            finish_clip(&c, &baker, element, name_of(element));
        }
    if (!dae->builder->clips.count) {
        KILN_XML_EACH(library, dae->root, "library_animations")
            read_channels(&c, library);
        finish_clip(&c, &baker, NULL,
                    name_of_whole(dae->builder, kiln_xml_child(dae->root, "library_animations")));
    }
    kiln_baker_finish(&baker);
}
