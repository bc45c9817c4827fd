#include "vary.h"
#include "settings.h"

#include <float.h>
#include <math.h>

#define BELOW(bound) random_below(&v->rng, bound)
#define PICK(array) (array)[BELOW(KILN_LENGTH(array))]

static line *line_of(const variation *v)
{
    return &v->lines->items[v->place];
}

static bool rarely(variation *v)
{
    return v->wild && !BELOW(4);
}

/* An empty object if it is not one. */
static json_t *body_of(const line *said)
{
    json_t *json;
    return kiln_json_parse((kiln_blob){ said->parts[0].data, said->parts[0].size }, &json, NULL)
               ? json_object()
               : json;
}

/* One that its sender has given to a resource of these kinds before; for no kinds, one that it has not. */
static uint64_t random_handle(variation *v, uint32_t kinds)
{
    uint64_t chosen = 0, highest = 0;
    for (size_t i = 0, seen = 0; i < (kinds ? v->place : v->lines->count); i++) {
        const line *said = &v->lines->items[i];
        const kiln_message_row *row = kiln_message_find(said->head.type);
        if (!row || said->head.peer != line_of(v)->head.peer || row->handle < KILN_HANDLE_NEW ||
            (kinds && !(row->kinds & kinds)))
            continue;
        json_t *body = body_of(said);
        const uint64_t handle = json_integer_value(json_object_get(body, "handle"));
        json_decref(body);
        highest = KILN_MAX(highest, handle % KILN_MAX_HANDLE);
        chosen = BELOW(++seen) ? chosen : handle;
    }
    return kinds ? chosen : highest + 1;
}

static float random_float(variation *v, double least, double most)
{
    const float edges[] = { (float)least, (float)most, 0,    1,     -1,     1e-40F, FLT_MIN,
                            1e-20F,       1e-6F,       1e6F, 1e19F, -1e19F, 3e9F };
    const float bad[] = { NAN, INFINITY, (float)least - 1, (float)most * 2 };
    if (rarely(v))
        return BELOW(16) ? fmaxf(fminf(PICK(edges), (float)most), (float)least) : PICK(bad);
    return (float)random_between(&v->rng, fmax(least, -2), fmin(most, fmax(least, 0) + (BELOW(4) ? 2 : 60)));
}

static uint32_t random_whole(variation *v, double least, double most)
{
    const double edges[] = {
        least, most, most - 1, 255, 256, 257, 4096, 65536, 1 << 24, INT32_MAX, UINT32_MAX
    };
    return (uint32_t)(rarely(v) ? fmax(PICK(edges), 0) : fmin(most, least + BELOW(BELOW(2) ? 4 : 40)));
}

static void random_matrix(variation *v, float *m)
{
    for (size_t i = 0; i < 16; i++)
        if (m[15] != 1)
            m[i] = i % 5 == 0;
    for (size_t changes = 1 + BELOW(4); changes--;)
        m[BELOW(4) * 4 + BELOW(3)] = random_float(v, -FLT_MAX, FLT_MAX);
}

static const kiln_field *random_field(variation *v, const kiln_layout *layout)
{
    size_t count = 0;
    while (layout->fields[count].name)
        count++;
    return count ? &layout->fields[BELOW(count)] : NULL;
}

/* For any field that a record can have. */
static void set_field(variation *v, const kiln_field *field, char *holder)
{
    void *at = holder + field->offset;
    uint32_t names = 0;
    while (field->names && field->names[names])
        names++;
    switch (field->type) {
    case KILN_FIELD_UINT: *(uint32_t *)at = random_whole(v, field->min, field->max); break;
    case KILN_FIELD_BOOL: *(uint32_t *)at = BELOW(2); break;
    case KILN_FIELD_ENUM: *(uint32_t *)at = BELOW(names); break;
    case KILN_FIELD_FLAGS: *(uint32_t *)at ^= 1U << BELOW(names); break;
    case KILN_FIELD_DOUBLE:
        *(double *)at = random_float(v, -FLT_MAX, FLT_MAX) * (rarely(v) ? 1e200 : 1);
        break;
    case KILN_FIELD_MATRIX: random_matrix(v, at); break;
    case KILN_FIELD_HANDLE:
        *(uint64_t *)at = random_handle(v, field->kinds ? field->kinds : KILN_KIND_ANY);
        break;
    case KILN_FIELD_STRUCT: set_field(v, random_field(v, field->layout), at); break;
    default:
        for (size_t i = 0; i < field->count; i++)
            ((float *)at)[i] = random_float(v, field->min, field->max);
    }
}

static void vary_blob(variation *v, kiln_buffer *blob)
{
    if (blob->size < 4 || rarely(v))
        kiln_buffer_resize(blob, sizeof(uint32_t) * (1 + BELOW(48)));
    uint32_t *word = (uint32_t *)blob->data + BELOW(blob->size / 4);
    /* A small whole number is likely an index or a count, and anything else a float. */
    if (*word ? *word < 1 << 16 : BELOW(2))
        *word = random_whole(v, 0, UINT32_MAX);
    else
        memcpy(word, &(float){ random_float(v, -FLT_MAX, FLT_MAX) }, sizeof *word);
}

static void vary_object(variation *v, const kiln_layout *layout, json_t *object);

static json_t *varied(variation *v, const kiln_field *field, json_t *old)
{
    static const char *const texts[] = { "", "glow", "stage", "n\xc3\xa9 \"%s\"\n" };
    _Alignas(max_align_t) char holder[KILN_MAX(sizeof(kiln_body), sizeof(kiln_settings))] = { 0 };
    line *said = line_of(v);
    json_t *value;
    switch (field->type) {
    case KILN_FIELD_TEXT: return json_string(PICK(texts));
    case KILN_FIELD_BLOB:
        if (!json_is_integer(old) && said->head.part_count < KILN_LENGTH(said->parts))
            vary_blob(v, &said->parts[said->head.part_count++]);
        return json_integer(old ? BELOW(said->head.part_count) : said->head.part_count - 2U);
    case KILN_FIELD_STRUCT:
        vary_object(v, field->layout, value = json_is_object(old) ? json_incref(old) : json_object());
        return value;
    case KILN_FIELD_LIST:
        value = json_is_array(old) ? json_incref(old) : json_array();
        if (!json_array_size(value) || !BELOW(4))
            json_array_append_new(value, json_array_size(value) ? json_deep_copy(json_array_get(value, 0))
                                                                : json_object());
        vary_object(v, field->layout, json_array_get(value, BELOW(json_array_size(value))));
        return value;
    default:
        if (old)
            kiln_json_decode_field(field, old, NULL, holder, NULL);
        set_field(v, field, holder);
        return kiln_json_encode_field(field, holder, NULL);
    }
}

static void vary_member(variation *v, const kiln_field *field, json_t *object)
{
    json_object_set_new(object, field->name, varied(v, field, json_object_get(object, field->name)));
}

static void vary_object(variation *v, const kiln_layout *layout, json_t *object)
{
    const kiln_field *chosen = random_field(v, layout);
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (field == chosen || (field->required && !json_object_get(object, field->name)))
            vary_member(v, field, object);
}

/* Unless it is wild, one of a target's whose pictures do not depend on the clock. */
static const kiln_field *random_setting(variation *v)
{
    for (;;) {
        const size_t row = BELOW(UINT8_MAX);
        const kiln_field *field = kiln_settings_field(row);
        if (field && (v->wild || (kiln_settings_is_of_target(row) && !strstr(field->name, "overlay.") &&
                                  !strstr(field->name, "maxfps"))))
            return field;
    }
}

static void vary_json(variation *v, const kiln_message_row *row, bool is_new)
{
    json_t *body = body_of(line_of(v));
    const bool creates =
        row->handle == KILN_HANDLE_NEW || (row->handle == KILN_HANDLE_NEW_OR_LIVE && BELOW(2));
    if (row->handle && (is_new || !BELOW(8)))
        json_object_set_new(body, "handle",
                            json_integer((json_int_t)random_handle(v, creates ? 0 : row->kinds)));
    if (row->body)
        vary_object(v, row->body, body);
    else if (row->type == KILN_MSG_SETTINGS)
        vary_member(v, random_setting(v), body);
    kiln_buffer *text = &line_of(v)->parts[0];
    kiln_buffer_resize(text, json_dumpb(body, NULL, 0, JSON_COMPACT | JSON_REAL_PRECISION(9)));
    json_dumpb(body, text->data, text->size, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(body);
}

static void add_record(variation *v, kiln_buffer *body)
{
    size_t kinds = 0;
    while (kiln_records[kinds].type < KILN_RECORD_TIMINGS)
        kinds++;
    const kiln_record_row *row = &kiln_records[BELOW(kinds)];
    _Alignas(max_align_t) char item[KILN_MAX_ITEM_BYTES] = { 0 };
    for (const kiln_field *field = row->item->fields; field->name; field++)
        if (field->required || (field->type != KILN_FIELD_UINT && BELOW(2)))
            set_field(v, field, item);
    for (size_t copies = rarely(v) ? 1 + BELOW(70) : 1; copies--;)
        kiln_record_append(body, row->type, item, 1, row->item->size, NULL);
}

static void vary_frame(variation *v, kiln_buffer *body)
{
    kiln_record record, chosen = { 0 };
    size_t seen = 0;
    for (kiln_blob rest = { body->data, body->size }; rest.size && !kiln_record_next(&rest, &record, NULL);)
        if (record.count && kiln_record_layout(record.type) && !BELOW(++seen))
            chosen = record;
    if (!seen || !BELOW(4)) {
        add_record(v, body);
        return;
    }
    const kiln_layout *layout = kiln_record_layout(chosen.type);
    _Alignas(max_align_t) char item[KILN_MAX_ITEM_BYTES] = { 0 };
    char *at = (char *)chosen.items + (size_t)BELOW(chosen.count) * chosen.stride;
    memcpy(item, at, KILN_MIN(chosen.stride, layout->size));
    set_field(v, random_field(v, layout), item);
    memcpy(at, item, KILN_MIN(chosen.stride, layout->size));
}

void vary_line(variation *v)
{
    line *said = line_of(v);
    const kiln_message_row *row = kiln_message_find(said->head.type);
    if (said->head.part_count > 1 && BELOW(4))
        vary_blob(v, &said->parts[1 + BELOW(said->head.part_count - 1)]);
    else if (said->head.type == KILN_MSG_FRAME)
        vary_frame(v, &said->parts[0]);
    else if (row)
        vary_json(v, row, false);
}

void vary_invent(variation *v)
{
    size_t types = 0;
    while (kiln_messages[types].name)
        types++;
    const kiln_message_row *row = &kiln_messages[BELOW(types)];
    conversation_insert(v->lines, v->place, &(line){ .head = { row->type, line_of(v)->head.peer, 0, 1 } });
    if (row->type != KILN_MSG_FRAME)
        vary_json(v, row, true);
    for (size_t more = BELOW(4); more--;)
        vary_line(v);
}
