#include "game.h"

#include "names.h"

#include <stdlib.h>
#include <string.h>

const char *kiln_game_model_stem(kiln_builder *builder)
{
    const char *name = builder->path + kiln_name_folder_length(builder->path), *dot = strrchr(name, '.');
    return dot ? kiln_builder_print(builder, "%.*s", (int)(dot - name), name) : name;
}

char *kiln_game_read_text(kiln_builder *builder, const char *path)
{
    kiln_error problem;
    const kiln_file file = path ? kiln_builder_open_text(builder, path, &problem) : (kiln_file){ 0 };
    if (path && !file.bytes)
        kiln_builder_warn(builder, "a file is left out: %s", problem.message);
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
