/* package.c: the files in a 3MF's zip. It is read from memory, since it may itself be in an archive. */
#include "on_demand.h"
#include "reader.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(zip_source_buffer_create) X(zip_source_free) X(zip_open_from_source) X(zip_discard) X(zip_stat) \
    X(zip_fopen_index) X(zip_fread) X(zip_fclose)
/* clang-format on */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration */
#define POINTER(name) __typeof__(name) *name;
#define NAME(name) #name,

struct kiln_3mf_package {
    FUNCTIONS(POINTER)
    zip_t *zip;
};

void kiln_3mf_open(kiln_3mf *r, kiln_file file)
{
    static const char *const names[] = { FUNCTIONS(NAME) NULL };
    kiln_3mf_package *p = KILN_NEW(kiln_3mf_package, &r->arena, 1);
    if (!p || kiln_library_load(KILN_ZIP_SONAME, names, p, &r->builder->error) != KILN_OK)
        return;
    zip_source_t *source = p->zip_source_buffer_create(file.bytes, file.size, 0, NULL);
    p->zip = source ? p->zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (p->zip) {
        r->package = p;
        return;
    }
    p->zip_source_free(source);
    kiln_builder_fail(r->builder, KILN_ERR_FILE, "it is cut off, damaged, or not a ZIP package");
}

void kiln_3mf_close(kiln_3mf *r)
{
    r->package->zip_discard(r->package->zip);
}

/* The read past its end is what tests the checksum. */
static bool inflate_entry(const kiln_3mf_package *p, uint64_t index, kiln_file out)
{
    zip_file_t *entry = p->zip_fopen_index(p->zip, index, 0);
    if (!entry)
        return false;
    const bool is_whole = p->zip_fread(entry, out.bytes, out.size) == (zip_int64_t)out.size &&
                          p->zip_fread(entry, &(char){ 0 }, 1) == 0;
    return p->zip_fclose(entry) == 0 && is_whole;
}

static bool find_entry(const kiln_3mf_package *p, const char *name, zip_stat_t *out)
{
    return p->zip_stat(p->zip, name, 0, out) == 0 || p->zip_stat(p->zip, name, ZIP_FL_NOCASE, out) == 0;
}

/* Paths are URIs. Some writers escape the zip's names likewise, and some do not. */
static bool locate(kiln_3mf *r, const char *path, zip_stat_t *out)
{
    path += strspn(path, "/");
    if (find_entry(r->package, path, out))
        return true;
    char *plain = kiln_arena_copy(&r->arena, path, strlen(path));
    for (char *at = plain; at && (at = strchr(at, '%')) && strspn(at + 1, KILN_3MF_HEX_DIGITS) >= 2; at++) {
        *at = (char)strtol((char[]){ at[1], at[2], 0 }, NULL, 16);
        memmove(at + 1, at + 3, strlen(at + 3) + 1);
    }
    return plain && find_entry(r->package, plain, out);
}

kiln_file kiln_3mf_unpack(kiln_3mf *r, const char *path)
{
    zip_stat_t entry;
    if (!locate(r, path, &entry) || !kiln_builder_has_room(r->builder, entry.size, 1))
        return (kiln_file){ 0 };
    const kiln_file file = { kiln_builder_scratch(r->builder, entry.size + 1, 1), entry.size };
    if (file.bytes && !inflate_entry(r->package, entry.index, file))
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "%s is damaged or encrypted in the ZIP package", path);
    return file;
}

kiln_xml *kiln_3mf_parse(kiln_3mf *r, const char *path, kiln_xml_filter *filter)
{
    kiln_file file = kiln_3mf_unpack(r, path);
    kiln_xml *root = NULL;
    if (!file.bytes)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "the package has no %s", path);
    if (kiln_builder_ok(r->builder)) {
        const kiln_file text =
            kiln_builder_decode_text(r->builder, (kiln_bytes){ file.bytes, file.size }, &r->builder->error);
        root = text.bytes ? kiln_xml_parse(&r->arena, text, filter) : NULL;
        if (!root)
            kiln_error_prefix(&r->builder->error, "%s: ", path);
    }
    kiln_file_finish(&file);
    return root;
}

const char *kiln_3mf_main_path(kiln_3mf *r)
{
    const kiln_xml *relationships = kiln_3mf_parse(r, "_rels/.rels", NULL);
    KILN_XML_EACH(each, relationships, "Relationship") {
        const char *kind = strrchr(kiln_xml_attribute(each, "Type"), '/');
        if (kind && strcmp(kind, "/3dmodel") == 0)
            return kiln_xml_attribute(each, "Target");
    }
    kiln_builder_fail(r->builder, KILN_ERR_FILE, "the package's _rels/.rels names no 3D model");
    return "";
}
