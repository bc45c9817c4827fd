#include "override.h"
#include "overriding.h"

#include <stdlib.h>

typedef struct altered {
    material_resource material; /* it borrows all that the original holds, but for its values */
    const kiln_store *owner;
    const material_resource *original;
    uint32_t id;             /* 0 if it serves every entity that no override names */
    struct altered *earlier; /* of the same original, in this frame */
} altered;

static uint32_t fields_left(const kiln_kept_override *old, const kiln_kept_override *next)
{
    return old->author == next->author
               ? kiln_override_fields_left(&old->given, old->param.name, &next->given, next->param.name)
               : old->given.fields;
}

static kiln_status make_room(kiln_store *owner, const kiln_kept_override *next, kiln_error *err)
{
    size_t staying = 0;
    kiln_array_for_each(const kiln_kept_override, old, &owner->overrides)
        staying += fields_left(old, next) != 0;
    if (staying == KILN_MAX_OVERRIDES)
        return kiln_fail(err, KILN_ERR_LIMIT, "the owner's things have %d overrides, which is the limit",
                         KILN_MAX_OVERRIDES);
    return kiln_array_reserve(&owner->overrides, 1) ? KILN_OK : kiln_fail_memory(err);
}

kiln_status kiln_override_keep(kiln_store *owner, uint32_t author, const kiln_override *given, uint64_t stamp,
                               kiln_error *err)
{
    kiln_kept_override next = { author, *given, { { 0 }, { 0 } }, stamp };
    next.given.param = NULL;
    memcpy(next.param.value, given->param_value, sizeof next.param.value);
    if (given->fields & KILN_OVERRIDE_PARAM &&
        (!given->param || snprintf(next.param.name, KILN_NAME_BYTES, "%s", given->param) >= KILN_NAME_BYTES))
        return kiln_fail(err, KILN_ERR_INVALID, "param needs a name of under %d bytes", KILN_NAME_BYTES);
    if (given->fields)
        KILN_TRY(make_room(owner, &next, err));

    kiln_kept_override *list = owner->overrides.items;
    for (size_t i = owner->overrides.count; i-- > 0;)
        if (!(list[i].given.fields = fields_left(&list[i], &next)))
            kiln_array_remove(&owner->overrides, &list[i], 1);
    if (!given->fields)
        return KILN_OK;
    size_t place = owner->overrides.count++;
    for (; place && list[place - 1].stamp > stamp; place--)
        list[place] = list[place - 1];
    list[place] = next;
    return KILN_OK;
}

bool kiln_override_withdraw_one(kiln_store *owner, uint32_t author, kiln_override *out)
{
    kiln_array_for_each(kiln_kept_override, kept, &owner->overrides)
        if (kept->author == author) {
            *out = (kiln_override){ .id = kept->given.id, .material = kept->given.material };
            return !kiln_override_keep(owner, author, out, 0, NULL);
        }
    return false;
}

static bool applies(const kiln_override *given, const material_resource *material, uint32_t id)
{
    return (!given->id || given->id == id) &&
           (!given->material.id || given->material.id == material->base.handle);
}

static bool alter(material_resource *material, const kiln_kept_override *kept)
{
    const kiln_override *given = &kept->given;
    kiln_material_uniforms *u = &material->uniforms;
    if (given->fields & KILN_OVERRIDE_BASE_COLOR)
        memcpy(u->base_color, given->base_color, sizeof u->base_color);
    if (given->fields & KILN_OVERRIDE_EMISSIVE)
        memcpy(u->emissive, given->emissive, sizeof u->emissive);
    u->metallic = given->fields & KILN_OVERRIDE_METALLIC ? given->metallic : u->metallic;
    u->roughness = given->fields & KILN_OVERRIDE_ROUGHNESS ? given->roughness : u->roughness;
    return !(given->fields & KILN_OVERRIDE_PARAM) || kiln_array_append(&material->values, &kept->param, 1);
}

/* Each has its own allocation, since items point at it. */
static altered *next_copy(kiln_override_cache *override_cache)
{
    if (override_cache->used == override_cache->copies.count) {
        altered *copy = calloc(1, sizeof *copy);
        if (!copy || !kiln_array_append(&override_cache->copies, &copy, 1)) {
            free(copy);
            return NULL;
        }
    }
    return override_cache->copies.items[override_cache->used++];
}

static altered *latest_copy(const kiln_override_cache *override_cache, const material_resource *original)
{
    altered *copy = original->latest_copy < override_cache->used
                        ? override_cache->copies.items[original->latest_copy]
                        : NULL;
    return copy && copy->original == original ? copy : NULL;
}

static material_resource *copy_for(kiln_override_cache *override_cache, const kiln_store *owner,
                                   material_resource *original, uint32_t id)
{
    altered *latest = latest_copy(override_cache, original);
    for (altered *copy = latest; copy; copy = copy->earlier)
        if (copy->id == id && copy->owner == owner)
            return &copy->material;
    original->latest_copy = override_cache->used;
    altered *copy = next_copy(override_cache);
    if (!copy)
        return NULL;
    kiln_named_value_array values = copy->material.values;
    values.count = 0;
    *copy = (altered){ *original, owner, original, id, latest };
    copy->material.values = values;
    copy->material.frame = 0;
    bool made = !original->values.count ||
                kiln_array_append(&copy->material.values, original->values.items, original->values.count);
    kiln_array_for_each(const kiln_kept_override, kept, &owner->overrides)
        made = made && (!applies(&kept->given, original, id) || alter(&copy->material, kept));
    return made ? &copy->material : NULL;
}

material_resource *kiln_override_apply(kiln_override_cache *override_cache, const kiln_store *owner,
                                       material_resource *material, uint32_t id, f4 *tint)
{
    uint32_t fields = 0, named = 0;
    kiln_array_for_each(const kiln_kept_override, kept, &owner->overrides)
        if (applies(&kept->given, material, id)) {
            fields |= kept->given.fields;
            named |= kept->given.id;
        }
    if (fields & KILN_OVERRIDE_BASE_COLOR)
        *tint = (f4){ 1, 1, 1, 1 };
    return fields ? copy_for(override_cache, owner, material, named) : material;
}

void kiln_override_cache_finish(kiln_override_cache *override_cache)
{
    kiln_array_for_each(altered *, copy, &override_cache->copies) {
        kiln_array_finish(&(*copy)->material.values);
        free(*copy);
    }
    kiln_array_finish(&override_cache->copies);
}
