#include "index.h"

#include "fail.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* ---- Names ---- */

kiln_status kiln_name_encode(const char *name, bool is_path, const char *suffix, kiln_disk_path out,
                             kiln_error *err)
{
    if (3 * strlen(name) + strlen(suffix) >= PATH_MAX)
        return kiln_fail(err, KILN_ERR_LIMIT, "%.100s...: the name is too long", name);
    char *end = out;
    for (const char *c = name; *c; c++) {
        const bool at_start = c == name || c[-1] == '/', at_end = !c[1] || c[1] == '/';
        const bool escaped = *c == '/'   ? !is_path || at_start || at_end
                             : *c == '.' ? at_start || at_end
                                         : (unsigned char)*c < ' ' || strchr("%<>:\"\\|?*", *c);
        end += sprintf(end, escaped ? "%%%02X" : "%c", (unsigned char)*c);
    }
    if (!is_path && end - out + strlen(suffix) > NAME_MAX)
        end = out + sprintf(out, "%016" PRIx64, XXH3_64bits(name, strlen(name)));
    memcpy(end, suffix, strlen(suffix) + 1);
    return KILN_OK;
}

void kiln_name_decode(const char *encoded, kiln_disk_path name)
{
    for (; *encoded; encoded++)
        if (*encoded == '%' && isxdigit((unsigned char)encoded[1]) && isxdigit((unsigned char)encoded[2])) {
            *name++ = (char)strtol((char[]){ encoded[1], encoded[2], '\0' }, NULL, 16);
            encoded += 2;
        } else {
            *name++ = *encoded;
        }
    *name = '\0';
}

const char *kiln_index_file(const json_t *index, const char *picture)
{
    return json_string_value(
        json_object_get(json_object_get(json_object_get(index, "pictures"), picture), "file"));
}

bool kiln_index_has_file(const json_t *index, const char *file)
{
    const char *name;
    const json_t *entry;
    json_object_foreach(json_object_get(index, "pictures"), name, entry)
        if (strcmp(json_string_value(json_object_get(entry, "file")), file) == 0)
            return true;
    return false;
}

/* ---- Reading ---- */

/* In version 1 the command's pictures had no "file", and Python's had nothing else. */
static void migrate(json_t *index)
{
    json_t *pictures = json_object_get(index, "pictures"), *entry;
    const char *name;
    json_object_set_new(index, "version", json_integer(1));
    json_object_foreach(pictures, name, entry) {
        kiln_disk_path file;
        if (json_is_string(entry)) {
            json_object_set_new(index, "suite", json_null());
            json_object_set_new(pictures, name, json_pack("{sO}", "file", entry));
        } else if (!kiln_name_encode(name, false, ".png", file, NULL)) {
            json_object_set_new(entry, "file", json_string(file));
        }
    }
}

/* An update removes these, so none may be anything but a picture beside the index. */
static bool has_plain_files(json_t *index)
{
    const char *name;
    const json_t *entry;
    json_object_foreach(json_object_get(index, "pictures"), name, entry) {
        const char *file = kiln_index_file(index, name), *extension = file ? strrchr(file, '.') : NULL;
        if (!extension || strchr(file, '/') ||
            (strcmp(extension, ".png") != 0 && strcmp(extension, ".npy") != 0))
            return false;
    }
    return json_object_size(json_object_get(index, "pictures"));
}

/* What is left of an index that was emptied, cut short or badly merged. */
static bool looks_like_index(const char *path)
{
    char start[256] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return !size || strstr(start, "\"driver\"") || strstr(start, "<<<<<<<");
}

static kiln_index_state judge(const char *path, json_t *index, kiln_error *err)
{
    if (!json_is_object(json_object_get(index, "pictures")) || !json_object_get(index, "driver")) {
        kiln_error_format(err, KILN_ERR_FILE, "%s: this is not a baseline of Kiln's", path);
        return KILN_INDEX_FOREIGN;
    }
    if (json_number_value(json_object_get(index, "version")) > KILN_INDEX_VERSION) {
        kiln_error_format(err, KILN_ERR_FILE, "%s: this baseline needs a later release of Kiln", path);
        return KILN_INDEX_FOREIGN;
    }
    if (!json_object_get(index, "version"))
        migrate(index);
    if (has_plain_files(index))
        return KILN_INDEX_READ;
    kiln_error_format(err, KILN_ERR_FILE, "%s: its list of pictures is damaged", path);
    return KILN_INDEX_DAMAGED;
}

kiln_index_state kiln_index_read(const char *path, json_t **out, kiln_error *err)
{
    *out = NULL;
    if (!kiln_disk_has(path))
        return KILN_INDEX_ABSENT;
    json_t *index;
    if (kiln_json_load(path, &index, err) && looks_like_index(path))
        return KILN_INDEX_DAMAGED;
    const kiln_index_state state = judge(path, index, err);
    *out = state == KILN_INDEX_READ ? json_incref(index) : NULL;
    json_decref(index);
    return state;
}

/* ---- Writing ---- */

static bool has_objects(const json_t *value)
{
    const char *key;
    const json_t *member;
    json_object_foreach((json_t *)value, key, member)
        if (json_is_object(member) || json_is_object(json_array_get(member, 0)) || strcmp(key, "parts") == 0)
            return strcmp(key, "asked") != 0;
    return json_is_object(json_array_get(value, 0));
}

static void write_value(const json_t *value, int depth, FILE *out)
{
    if (!has_objects(value)) {
        json_dumpf(value, out, KILN_JSON_FLAGS);
        return;
    }
    const char *separator = json_is_object(value) ? "{" : "[", *key;
    const json_t *member;
    size_t i;
    json_object_foreach((json_t *)value, key, member) {
        json_t *quoted = json_string(key);
        fprintf(out, "%s\n%*s", separator, depth + 1, "");
        json_dumpf(quoted, out, JSON_ENCODE_ANY);
        json_decref(quoted);
        fputs(": ", out);
        write_value(member, depth + 1, out);
        separator = ",";
    }
    json_array_foreach(value, i, member) {
        fprintf(out, "%s\n%*s", i ? "," : "[", depth + 1, "");
        write_value(member, depth + 1, out);
    }
    fprintf(out, "\n%*s%c", depth, "", json_is_object(value) ? '}' : ']');
}

void kiln_index_write(const json_t *index, FILE *out)
{
    write_value(index, 0, out);
    fputc('\n', out);
}

/* ---- Owners ---- */

json_t *kiln_index_suite(const char *folder, const char *suite)
{
    kiln_disk_path real, from, to, up = "";
    if (!suite || !realpath(folder, real) || kiln_disk_join(from, real, "", NULL) || !realpath(suite, real) ||
        kiln_disk_join(to, real, "", NULL))
        return json_null();
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    for (size_t i = shared, used = 0; from[i] && used + 4 < sizeof up; i++)
        used += from[i] == '/' ? sprintf(up + used, "../") : 0;
    const int rest = (int)strlen(to + shared);
    return kiln_json_print("%s%.*s", up, rest ? rest - 1 : 0, to + shared);
}

kiln_owner kiln_index_owner(const json_t *index, const char *folder, const char *name, const char *suite)
{
    const json_t *written = json_object_get(index, "suite");
    json_t *own = kiln_index_suite(folder, suite);
    const bool is_own = json_equal(written, own);
    json_decref(own);
    if (is_own || json_is_null(written))
        return is_own ? KILN_OWNER_THIS : KILN_OWNER_OTHER;
    /* Some folder lies above any baseline that has been moved, so a folder must still hold the case's file.
     */
    kiln_disk_path other, asset;
    const bool is_there = json_is_string(written) &&
                          !kiln_disk_join(other, folder, json_string_value(written), NULL) &&
                          !kiln_disk_join(asset, other, name, NULL) &&
                          kiln_disk_has(kiln_disk_has_folder(other) ? asset : other);
    return is_there ? KILN_OWNER_OTHER : KILN_OWNER_UNKNOWN;
}
