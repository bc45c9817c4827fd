/* material.c: the effects of the common profile: constant, Lambert, Phong and Blinn. */
#include "collada.h"
#include "materials.h"
#include "words.h"

#include <string.h>

kiln_xml *kiln_collada_parameter(const kiln_xml *effect, const char *sid)
{
    for (kiln_xml *each = kiln_xml_walk(effect, effect); each; each = kiln_xml_walk(effect, each))
        if (kiln_xml_is(each, "newparam") && strcmp(kiln_xml_attribute(each, "sid"), sid) == 0)
            return each;
    return NULL;
}

/* From a <color> or a <float>, or from the parameter that stands for one. What is missing stays. */
static void read_numbers(const kiln_collada_shading *shading, const kiln_xml *owner, float *out, size_t count)
{
    const kiln_xml *reference = kiln_xml_child(owner, "param");
    owner = reference ? kiln_collada_parameter(shading->effect, kiln_xml_attribute(reference, "ref")) : owner;
    for (const kiln_xml *each = owner ? owner->children : NULL; each; each = each->next)
        if (kiln_xml_is(each, "color") || strncmp(each->name, "float", strlen("float")) == 0) {
            const char *text = each->text;
            for (size_t i = 0; *text && i < count; i++, text = kiln_text_next_word(text))
                out[i] = (float)kiln_xml_number(text, out[i]);
        }
}

static void read_color(kiln_collada_shading *shading, const kiln_xml *owner, kiln_classic_slot slot,
                       float out[3])
{
    read_numbers(shading, owner, out, 3);
    if (kiln_collada_read_map(shading, slot, owner) && slot == KILN_CLASSIC_DIFFUSE)
        glm_vec3_one(out);
}

/* Old exporters name no mode, and write 0 for opaque. Read by the rules, their solid things could not be
 * seen. */
void kiln_collada_survey_transparency(kiln_collada *dae)
{
    bool has_zero = false, has_mode = false;
    for (const kiln_xml *each = dae->root; each; each = kiln_xml_walk(dae->root, each)) {
        if (!kiln_xml_is(each, "transparency"))
            continue;
        const double factor = kiln_xml_number(kiln_xml_text(kiln_xml_child(each, "float")), 1);
        dae->has_transparency_of_one |= factor == 1;
        has_zero |= factor == 0;
        has_mode |= *kiln_xml_attribute(kiln_xml_child(each->parent, "transparent"), "opaque") != '\0';
    }
    dae->inverts_transparency = has_zero && !has_mode && !dae->has_transparency_of_one;
}

/* The mode says whether the colour's alpha or its brightness counts, and whether 1 or 0 is opaque. */
static void read_opacity(kiln_collada_shading *shading, const kiln_xml *shader)
{
    const kiln_xml *transparent = kiln_xml_child(shader, "transparent");
    const char *mode = kiln_xml_attribute(transparent, "opaque");
    float color[4] = { 0, 0, 0, 1 }, factor = shading->dae->inverts_transparency ? 0 : 1;
    read_numbers(shading, transparent, color, 4);
    read_numbers(shading, kiln_xml_child(shader, "transparency"), &factor, 1);
    const float brightness = glm_vec3_dot(color, (vec3){ 0.212671F, 0.715160F, 0.072169F });
    const float amount =
        glm_clamp_zo(factor) * (strncmp(mode, "RGB", strlen("RGB")) == 0 ? brightness : color[3]);
    shading->classic.opacity =
        strstr(mode, "ZERO") || shading->dae->inverts_transparency ? 1 - amount : amount;
    /* A thing is invisible only if the file shows that it knows which end of the scale is which. */
    if (shading->classic.opacity <= 0 && !(factor == 0 ? shading->dae->has_transparency_of_one : *mode))
        shading->classic.opacity = 1;
    kiln_collada_read_map(shading, KILN_CLASSIC_OPACITY, transparent);
}

static const kiln_xml *find_shader(const kiln_xml *effect)
{
    static const char *const names[] = { "phong", "blinn", "lambert", "constant" };
    const kiln_xml *technique = kiln_xml_child(kiln_xml_child(effect, "profile_COMMON"), "technique"),
                   *shader = NULL;
    for (size_t i = 0; !shader && i < KILN_LENGTH(names); i++)
        shader = kiln_xml_child(technique, names[i]);
    return shader;
}

/* Collada gives no defaults. These are a grey plastic's. */
static void read_effect(kiln_collada_shading *shading)
{
    kiln_classic *classic = &shading->classic;
    const kiln_xml *shader = find_shader(shading->effect);
    const bool is_constant = kiln_xml_is(shader, "constant");
    glm_vec3_fill(classic->diffuse, is_constant ? 0 : 0.6F);
    read_color(shading, kiln_xml_child(shader, "diffuse"), KILN_CLASSIC_DIFFUSE, classic->diffuse);
    read_color(shading, kiln_xml_child(shader, "emission"), KILN_CLASSIC_EMISSIVE, classic->emissive);
    if (!is_constant && !kiln_xml_is(shader, "lambert")) {
        glm_vec3_fill(classic->specular, 0.4F);
        classic->shininess = 10;
        read_color(shading, kiln_xml_child(shader, "specular"), KILN_CLASSIC_SPECULAR, classic->specular);
        read_numbers(shading, kiln_xml_child(shader, "shininess"), &classic->shininess, 1);
    }
    read_opacity(shading, shader);
    kiln_collada_read_map(shading, KILN_CLASSIC_NORMAL, kiln_xml_descendant(shading->effect, "bump"));
}

/* Faces whose symbol is not bound get the instance's first material. */
static const kiln_xml *find_binding(const kiln_collada *dae, const kiln_xml *instance, const char *symbol)
{
    const kiln_xml *bindings = kiln_xml_child(kiln_xml_child(instance, "bind_material"), "technique_common"),
                   *first = NULL;
    KILN_XML_EACH(binding, bindings, "instance_material") {
        if (strcmp(kiln_xml_attribute(binding, "symbol"), symbol) == 0)
            return binding;
        if (!first && kiln_collada_find(dae, "material", kiln_xml_attribute(binding, "target")))
            first = binding;
    }
    return first;
}

uint32_t kiln_collada_add_material(kiln_collada *dae, const kiln_xml *instance,
                                   const kiln_collada_submesh *submesh)
{
    const char *symbol = kiln_xml_attribute(submesh->element, "material");
    const kiln_xml *binding = find_binding(dae, instance, symbol);
    const kiln_xml *material = binding ? kiln_collada_follow(dae, binding, "target", "material")
                                       : kiln_collada_find(dae, "material", symbol);
    const kiln_xml *effect =
        kiln_collada_follow(dae, kiln_xml_child(material, "instance_effect"), "url", "effect");
    if (!effect)
        return kiln_builder_share_plain(dae->builder, &dae->materials, submesh->submesh.colors.count);
    const char *name = kiln_xml_attribute(material, "name");
    kiln_collada_shading shading = {
        dae, submesh, binding, effect, kiln_classic_initial(*name ? name : kiln_xml_attribute(material, "id"))
    };
    read_effect(&shading);
    return kiln_builder_share_classic(dae->builder, &dae->materials, material, &shading.classic);
}
