#include "key_file.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_LINE_BYTES = 1024, DIGITS_A_WORD = 5 };

#define Z85 "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
#define BLANKS " \t\r\n"

static bool is_key(const char *word)
{
    if (strspn(word, Z85) != KILN_KEY_LENGTH || strcspn(word, BLANKS) != KILN_KEY_LENGTH)
        return false;
    for (uint64_t i = 0, value = 0; i < KILN_KEY_LENGTH; i++) {
        value = (i % DIGITS_A_WORD ? value * strlen(Z85) : 0) + strcspn(Z85, (char[]){ word[i], 0 });
        if (value > UINT32_MAX)
            return false;
    }
    return true;
}

static const char *past(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* No key starts with #, which would overflow its first word. No error quotes the line, which may be secret.
 */
static kiln_status read_line(const char *line, bool secret, kiln_curve_keys *keys, kiln_error *err)
{
    line += strspn(line, BLANKS);
    const char *word = past(line, KILN_SECRET_MARK);
    if (!*line || *line == '#')
        return KILN_OK;
    if (!is_key(word))
        return kiln_fail(err, KILN_ERR_FILE, "this is not a key as `kiln keygen` writes them");
    if (secret != (word != line))
        return kiln_fail(err, KILN_ERR_FILE, "this is a %s",
                         secret ? "public key; use the .key file" : "secret key; use the .pub file");
    kiln_curve_key *key = kiln_array_push(keys);
    if (!key)
        return kiln_fail_memory(err);
    memcpy(key->text, word, KILN_KEY_LENGTH);
    return KILN_OK;
}

static kiln_status check_private(FILE *file, const char *path, kiln_error *err)
{
    struct stat info;
    if (fstat(fileno(file), &info) != 0 || !(info.st_mode & (S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH)))
        return KILN_OK;
    const char *quote = !strpbrk(path, " \t'\"\\$&;|()<>*?[#!") ? "" : strchr(path, '\'') ? "\"" : "'";
    return kiln_fail(err, KILN_ERR_FILE,
                     "%s is a secret key, but its mode %04o opens it to other users; run: chmod 600 %s%s%s",
                     path, info.st_mode & ACCESSPERMS, quote, path, quote);
}

static kiln_status read_keys(const char *path, bool secret, kiln_curve_keys *keys, kiln_error *err)
{
    FILE *file = fopen(path, "re");
    kiln_status status = KILN_OK;
    char line[MOST_LINE_BYTES];
    for (size_t number = 1; file && !status && fgets(line, sizeof line, file); number++) {
        kiln_utf8 text = { 0 }; /* each line apart, since files joined by cat each bring a byte order mark */
        status = strchr(line, '\n') || feof(file)
                     ? kiln_text_decode(line, strlen(line), &text, err)
                     : kiln_fail(err, KILN_ERR_FILE, "the line is too long, or is not UTF-8");
        if (!status)
            status = read_line(text.chars, secret, keys, err);
        free(text.copy);
        if (status)
            kiln_error_prefix(err, "%s:%zu: ", path, number);
    }
    if (!file || ferror(file))
        status = kiln_fail(err, KILN_ERR_FILE, "cannot read %s: %s", path, strerror(errno));
    if (!status && secret)
        status = check_private(file, path, err);
    if (file)
        fclose(file);
    return status;
}

kiln_status kiln_key_file_read_all(const char *path, kiln_curve_keys *keys, kiln_error *err)
{
    return read_keys(path, false, keys, err);
}

kiln_status kiln_key_file_read(const char *path, bool secret, kiln_curve_key *out, kiln_error *err)
{
    kiln_curve_keys keys = { 0 };
    kiln_status status = read_keys(path, secret, &keys, err);
    if (!status && keys.count != 1)
        status = kiln_fail(err, KILN_ERR_FILE, "%s has %zu keys; it needs one", path, keys.count);
    if (!status)
        *out = keys.items[0];
    kiln_array_finish(&keys);
    return status;
}
