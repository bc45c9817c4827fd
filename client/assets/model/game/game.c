#include "game.h"

#include "model/words.h"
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
    const kiln_file file = path ? kiln_form_open(form, path, &problem) : (kiln_file){ 0 };
    if (path && !file.bytes)
        kiln_form_warn(form, "a file is left out: %s", problem.message);
    else if (path && kiln_text_is_utf16(file.bytes, file.size))
        kiln_form_warn(form, "a file is left out: %s is UTF-16; save it as UTF-8", path);
    else if (path)
        return (char *)file.bytes + kiln_text_mark_bytes(file.bytes, file.size);
    return NULL;
}

bool kiln_game_is_number(const char *variant, uint32_t *out)
{
    const size_t digits = strspn(variant, "0123456789");
    const bool is_number = digits && digits < strlen("1000000000") && !variant[digits];
    if (is_number)
        *out = strtoul(variant, NULL, 10);
    return is_number;
}
