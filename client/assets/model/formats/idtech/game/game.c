#include "game.h"

#include "names.h"

#include <stdlib.h>
#include <string.h>

const char *kiln_game_model_stem(kiln_form *form)
{
    const char *name = form->path + kiln_name_folder_length(form->path), *dot = strrchr(name, '.');
    return dot ? kiln_form_print(form, "%.*s", (int)(dot - name), name) : name;
}

char *kiln_game_read_text(kiln_form *form, const char *path)
{
    kiln_error problem;
    const kiln_file file = path ? kiln_form_open_text(form, path, &problem) : (kiln_file){ 0 };
    if (path && !file.bytes)
        kiln_form_warn(form, "a file is left out: %s", problem.message);
    return (char *)file.bytes;
}

bool kiln_game_is_number(const char *variant, uint32_t *out)
{
    const size_t digits = strspn(variant, "0123456789");
    const bool is_number = digits && digits < strlen("1000000000") && !variant[digits];
    if (is_number)
        *out = strtoul(variant, NULL, 10);
    return is_number;
}
