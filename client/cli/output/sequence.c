#include "sequence.h"

#include <errno.h>
#include <glob.h>
#include <kiln/image.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MARK_ATTRIBUTE "user.kiln.frame"

enum { MARK_BYTES = 96, MAX_DIGITS = 9 };

/* ---- Marks ---- */

/* It stops fitting when the file is edited, copied or renumbered. */
static bool make_mark(const char *path, size_t frame, char mark[MARK_BYTES])
{
    struct stat info;
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           snprintf(mark, MARK_BYTES, "%zu %ju %jd %jd.%09ld", frame, (uintmax_t)info.st_ino,
                    (intmax_t)info.st_size, (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec) > 0;
}

static bool is_marked(const char *path, size_t frame)
{
    char wanted[MARK_BYTES], found[MARK_BYTES] = "";
    return make_mark(path, frame, wanted) && lgetxattr(path, MARK_ATTRIBUTE, found, sizeof found - 1) > 0 &&
           strcmp(found, wanted) == 0;
}

/* ---- Finding the files that a pattern names ---- */

/* Two names with no digit in common differ just where the number goes. `number_at` is the first such place.
 */
static char *make_wildcard(const cli_paths *paths, size_t *number_at)
{
    char *ones = cli_paths_name(paths, 111111111), *twos = cli_paths_name(paths, 222222222);
    char *wildcard = ones && twos ? calloc(strlen(ones) + 1, 2) : NULL, *end = wildcard;
    *number_at = SIZE_MAX;
    for (size_t i = 0; wildcard && ones[i]; i++) {
        const bool is_digit = ones[i] != twos[i];
        if (is_digit && *number_at == SIZE_MAX)
            *number_at = i;
        if (!is_digit && strchr("*?[\\", ones[i]))
            *end++ = '\\';
        *end++ = (char)(is_digit ? '*' : ones[i]);
    }
    free(ones);
    free(twos);
    return wildcard;
}

/* Whether the pattern gives this path to some frame. Digits may follow the number, so each length is tried.
 */
static bool find_frame(const cli_paths *paths, const char *path, size_t number_at, size_t *frame)
{
    const char *digits = path + strnlen(path, number_at);
    bool found = false;
    *frame = 0;
    for (size_t i = 0; !found && i < MAX_DIGITS && digits[i] >= '0' && digits[i] <= '9'; i++) {
        *frame = 10 * *frame + (digits[i] - '0');
        char *name = cli_paths_name(paths, *frame);
        found = name && strcmp(name, path) == 0;
        free(name);
    }
    return found;
}

static kiln_status sort_out(cli_paths *earlier, const cli_paths *paths, const glob_t *found, size_t number_at,
                            kiln_error *err)
{
    if (!(earlier->items = calloc(found->gl_pathc + 1, sizeof *earlier->items)))
        return kiln_fail_memory(err);
    const char *stranger = NULL;
    for (size_t i = 0, frame; i < found->gl_pathc; i++) {
        const char *path = found->gl_pathv[i];
        if (!find_frame(paths, path, number_at, &frame))
            continue;
        if (is_marked(path, frame)) {
            if (!(earlier->items[earlier->count++] = strdup(path)))
                return kiln_fail_memory(err);
        } else if (frame == paths->count) {
            return cli_refuse(
                err,
                "%s would pass for the next frame, and Kiln cannot tell that it wrote it; remove "
                "the old frames, or write to another place",
                path);
        } else if (frame > paths->count && !stranger) {
            stranger = path;
        }
    }
    if (stranger)
        fprintf(stderr, "kiln: warning: %s is named like a frame, but is not part of this sequence\n",
                stranger);
    return KILN_OK;
}

kiln_status cli_sequence_init(cli_sequence *sequence, const cli_paths *paths, kiln_error *err)
{
    *sequence = (cli_sequence){ 0 };
    size_t number_at;
    char *wildcard = make_wildcard(paths, &number_at);
    glob_t found = { 0 };
    const kiln_status status = !wildcard || glob(wildcard, 0, NULL, &found) == GLOB_NOSPACE
                                   ? kiln_fail_memory(err)
                                   : sort_out(&sequence->earlier, paths, &found, number_at, err);
    globfree(&found);
    free(wildcard);
    return status;
}

kiln_status cli_sequence_protect(const cli_sequence *sequence, const char *const *inputs, size_t count,
                                 kiln_error *err)
{
    const cli_paths *earlier = &sequence->earlier;
    return earlier->count ? cli_paths_check_apart((const char *const *)earlier->items, earlier->count, inputs,
                                                  count, err)
                          : KILN_OK;
}

/* ---- Replacing them ---- */

/* All the earlier frames go at once, so that a run that is stopped leaves no mixture. */
kiln_status cli_sequence_write(cli_sequence *sequence, const char *path, size_t frame,
                               const kiln_image *image, kiln_error *err)
{
    KILN_TRY(kiln_image_write(path, image, err));
    char mark[MARK_BYTES];
    if (make_mark(path, frame, mark))
        lsetxattr(path, MARK_ATTRIBUTE, mark, strlen(mark),
                  0); /* without it, the file is only never removed */
    for (size_t i = 0; i < sequence->earlier.count; i++) {
        const char *earlier = sequence->earlier.items[i];
        if (strcmp(earlier, path) != 0 && unlink(earlier) != 0 && errno != ENOENT)
            return cli_fail(err, KILN_ERR_FILE, "%s: this frame of an earlier run cannot be removed: %s",
                            earlier, strerror(errno));
    }
    cli_sequence_finish(sequence);
    return KILN_OK;
}

void cli_sequence_finish(cli_sequence *sequence)
{
    cli_paths_finish(&sequence->earlier);
}
