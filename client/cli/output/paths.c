#include "paths.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- Naming ---- */

/* The length of the %d or %0Nd that the text starts with, or 0. */
static size_t number_mark(const char *text, int *digits)
{
    const bool padded =
        text[0] == '%' && text[1] == '0' && text[2] >= '1' && text[2] <= '9' && text[3] == 'd';
    *digits = padded ? text[2] - '0' : 0;
    return padded ? 4 : strncmp(text, "%d", 2) == 0 ? 2 : 0;
}

static void put_stem(FILE *path, const char *input)
{
    const char *name = basename(input), *dot = strrchr(name, '.');
    fwrite(name, 1, dot && dot != name ? (size_t)(dot - name) : strlen(name), path);
}

static void put_pattern(FILE *path, const char *pattern, const char *input, size_t number)
{
    while (*pattern) {
        int digits;
        const size_t length = number_mark(pattern, &digits);
        if (length) {
            fprintf(path, "%0*zu", digits, number);
            pattern += length;
        } else if (input && strncmp(pattern, "%s", 2) == 0) {
            put_stem(path, input);
            pattern += 2;
        } else {
            fputc(*pattern, path);
            pattern += strncmp(pattern, "%%", 2) == 0 ? 2 : 1;
        }
    }
}

static char *name_one(const char *out, bool folder, const char *input, size_t number)
{
    char *text = NULL;
    size_t size;
    FILE *path = open_memstream(&text, &size);
    if (!path)
        return NULL;
    if (folder)
        fprintf(path, "%s%s", out, *basename(out) ? "/" : "");
    put_pattern(path, !folder ? out : input ? "%s.png" : "%04d.png", input, number);
    fclose(path);
    return text;
}

char *cli_paths_name(const cli_paths *paths, size_t number)
{
    return name_one(paths->out, paths->is_folder, NULL, number);
}

bool cli_paths_is_folder(const char *out, size_t count)
{
    struct stat info;
    if (stat(out, &info) == 0)
        return S_ISDIR(info.st_mode);
    return !*basename(out) || (count > 1 && !strpbrk(basename(out), ".%"));
}

static kiln_status make_folder(const char *path, size_t length, kiln_error *err)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)length, path);
    if (length && mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return cli_fail(err, KILN_ERR_FILE, "%s: the folder cannot be made: %s", folder, strerror(errno));
    return KILN_OK;
}

kiln_status cli_paths_init(cli_paths *paths, const char *out, const char *const *inputs, size_t count,
                           kiln_error *err)
{
    const bool folder = cli_paths_is_folder(out, count);
    *paths = (cli_paths){ .items = calloc(count, sizeof(char *)), .out = strdup(out), .is_folder = folder };
    if (!paths->items || !paths->out)
        return kiln_fail_memory(err);
    if (folder || (strchr(basename(out), '%') && strchr(out, '%') >= basename(out)))
        KILN_TRY(make_folder(out, folder ? strlen(out) : (size_t)(basename(out) - out), err));
    for (size_t i = 0; i < count; i++, paths->count++)
        if (!(paths->items[i] = name_one(out, folder, inputs ? inputs[i] : NULL, i)))
            return kiln_fail_memory(err);
    if (cli_paths_check_apart((const char *const *)paths->items, count, NULL, 0, err))
        return cli_fail(err, err->code, "%s; give %sa pattern such as %%04d.png", err->message,
                        folder ? "" : "a folder, or ");
    return KILN_OK;
}

void cli_paths_finish(cli_paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    free(paths->out);
    *paths = (cli_paths){ 0 };
}

/* ---- Keeping them apart ---- */

typedef struct {
    char *real;
    const char *given;
    bool output;
} named_file;

/* Like realpath, but the file need not exist yet. */
static char *resolve(const char *path)
{
    char *real = realpath(path, NULL), *here;
    if (real)
        return real;
    const char *name = basename(path);
    if (asprintf(&here, "%.*s.", (int)(name - path), path) < 0)
        return NULL;
    char *folder = realpath(here, NULL);
    if (asprintf(&real, "%s/%s", folder ? folder : here, name) < 0)
        real = NULL;
    free(folder);
    free(here);
    return real;
}

/* Of equal files, the inputs come first. */
static int by_file(const void *left, const void *right)
{
    const named_file *a = left, *b = right;
    const int order = strcmp(a->real, b->real);
    return order ? order : a->output - b->output;
}

static kiln_status find_clash(named_file *files, size_t count, kiln_error *err)
{
    qsort(files, count, sizeof *files, by_file);
    for (size_t i = 1; i < count; i++)
        if (files[i].output && strcmp(files[i].real, files[i - 1].real) == 0)
            return cli_refuse(err, "%s: %s", files[i].given,
                              files[i - 1].output ? "two pictures would be written to this one file"
                                                  : "this output would overwrite an input");
    return KILN_OK;
}

kiln_status cli_paths_check_apart(const char *const *outputs, size_t output_count, const char *const *inputs,
                                  size_t input_count, kiln_error *err)
{
    named_file *files = calloc(output_count + input_count, sizeof *files);
    if (!files)
        return kiln_fail_memory(err);
    size_t count = 0;
    bool resolved = true;
    for (size_t i = 0; resolved && i < output_count + input_count; i++) {
        const char *path = i < output_count ? outputs[i] : inputs[i - output_count];
        if (!path)
            continue;
        files[count] = (named_file){ resolve(path), path, i < output_count };
        resolved = files[count++].real;
    }
    const kiln_status status = resolved ? find_clash(files, count, err) : kiln_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        free(files[i].real);
    free(files);
    return status;
}
