#include "keys.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAME = 32 };

size_t test_count(const json_t *list)
{
    return json_is_array(list) ? json_array_size(list) : list != NULL;
}

json_t *test_item(json_t *list, size_t index)
{
    return json_is_array(list) ? json_array_get(list, index) : index ? NULL : list;
}

const char *test_word(const json_t *value, char room[TEST_WORD_BYTES])
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (!json_is_number(value))
        return json_string_value(value);
    snprintf(room, TEST_WORD_BYTES, "%.9g", json_number_value(value));
    return room;
}

kiln_status test_read_any(const test_key *key, json_t *value, kiln_error *err)
{
    (void)err;
    if (key->out)
        *(json_t **)key->out = value;
    return KILN_OK;
}

kiln_status test_read_bool(const test_key *key, json_t *value, kiln_error *err)
{
    *(bool *)key->out = json_is_true(value);
    return json_is_boolean(value) ? KILN_OK : cli_refuse(err, "use true or false, with no quotes");
}

kiln_status test_read_text(const test_key *key, json_t *value, kiln_error *err)
{
    *(const char **)key->out = json_string_value(value);
    return json_string_length(value) ? KILN_OK : cli_refuse(err, "use some text, in quotes");
}

kiln_status test_read_choice(const test_key *key, json_t *value, kiln_error *err)
{
    if (!json_string_length(value) && !(json_is_integer(value) && json_integer_value(value) >= 0))
        return cli_refuse(err, "use a name in quotes, or an index from 0");
    return test_read_any(key, value, err);
}

kiln_status test_read_texts(const test_key *key, json_t *value, kiln_error *err)
{
    for (size_t i = 0; i < test_count(value); i++)
        if (!json_string_length(test_item(value, i)))
            return cli_refuse(err, "use some text in quotes, or a list of such");
    return test_read_any(key, value, err);
}

static kiln_status take_number(const test_key *key, const json_t *value, double *out, kiln_error *err)
{
    *out = json_number_value(value);
    if (!json_is_number(value) || fabs(*out) > FLT_MAX)
        return cli_refuse(err, "use a number, with no quotes");
    if (key->min != key->max && (*out < key->min || *out > key->max))
        return cli_refuse(err, "%.10g is out of range; use %.10g to %.10g", *out, key->min, key->max);
    return KILN_OK;
}

kiln_status test_read_number(const test_key *key, json_t *value, kiln_error *err)
{
    return take_number(key, value, key->out, err);
}

kiln_status test_read_count(const test_key *key, json_t *value, kiln_error *err)
{
    double number;
    KILN_TRY(take_number(key, value, &number, err));
    *(uint32_t *)key->out = (uint32_t)number;
    return number == floor(number) ? KILN_OK : cli_refuse(err, "use a whole number");
}

kiln_status test_read_floats(const test_key *key, json_t *value, kiln_error *err)
{
    if (key->count && json_array_size(value) != key->count)
        return cli_refuse(err, "use a list of %zu numbers", key->count);
    for (size_t i = 0; i == 0 || i < key->count; i++) {
        double number;
        KILN_TRY(take_number(key, key->count ? json_array_get(value, i) : value, &number, err));
        ((float *)key->out)[i] = (float)number;
    }
    return KILN_OK;
}

kiln_status test_read_point(const test_key *key, json_t *value, kiln_error *err)
{
    if (json_array_size(value) != 3)
        return cli_refuse(err, "use a list of 3 numbers");
    for (size_t i = 0; i < 3; i++)
        KILN_TRY(take_number(key, json_array_get(value, i), (double *)key->out + i, err));
    return KILN_OK;
}

/* The fewest letters to add, drop or change. Only ASCII letters can be alike, and their case is ignored. */
static size_t edits_between(const char *typed, const char *known)
{
    const size_t length = strnlen(known, MAX_NAME);
    size_t row[MAX_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++)
        for (size_t j = 1, diagonal = row[0]++; j <= length; j++) {
            const size_t changed = diagonal + ((*typed | ' ') != (known[j - 1] | ' '));
            const size_t moved = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < moved ? changed : moved;
        }
    return row[length];
}

static kiln_status refuse_key(const char *name, const test_key *keys, kiln_error *err)
{
    const test_key *nearest = keys;
    for (const test_key *key = keys; key->name; key++)
        if (edits_between(name, key->name) < edits_between(name, nearest->name))
            nearest = key;
    if (nearest->name && edits_between(name, nearest->name) <= 2)
        return cli_refuse(err, "no such key; did you mean \"%s\"?", nearest->name);
    cli_describe(err, "no such key here; use one of");
    for (const test_key *key = keys; key->name; key++)
        cli_describe(err, "%s%s %s", err->message, key == keys ? "" : ",", key->name);
    return err->code = KILN_ERR_INVALID;
}

kiln_status test_read_keys(json_t *object, const test_key *keys, kiln_error *err)
{
    if (!json_is_object(object))
        return cli_refuse(err, "use an object, such as {\"%s\": ...}", keys->name);
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        const test_key *key = keys;
        while (key->name && strcmp(key->name, name) != 0)
            key++;
        if (key->name ? key->read(key, value, err) : refuse_key(name, keys, err))
            return cli_refuse(err, "\"%.100s\": %s", name, err->message);
    }
    return KILN_OK;
}
