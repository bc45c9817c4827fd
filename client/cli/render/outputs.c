#include "outputs.h"
#include "disk.h"
#include "json_file.h"

#include <kiln/image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kiln_output output;
    kiln_format format; /* of what is written */
} output_kind;

static output_kind kind_of(cli_output file, const char *path)
{
    static const output_kind kinds[] = {
        [CLI_PICTURE] = { KILN_OUTPUT_COLOR, KILN_FORMAT_SRGBA8 },
        [CLI_HDR] = { KILN_OUTPUT_HDR, KILN_FORMAT_RGBA32F },
        [CLI_DEPTH] = { KILN_OUTPUT_DEPTH, KILN_FORMAT_R32F },
        [CLI_IDS] = { KILN_OUTPUT_IDS, KILN_FORMAT_R32U },
        [CLI_NORMALS] = { KILN_OUTPUT_NORMALS, KILN_FORMAT_RGB32F },
    };
    const bool linear = kiln_image_path_is_linear(path);
    if (file == CLI_NORMALS && !linear)
        return (output_kind){ KILN_OUTPUT_NORMALS, KILN_FORMAT_RGBA8 };
    return kinds[file == CLI_PICTURE && linear ? CLI_HDR : file];
}

kiln_status cli_read_ids_by(const cli_flag *flag, const char *text, kiln_error *err)
{
    static const char *const names[] = { "entity", "node", "part", "material" };
    for (uint32_t by = 0; by < sizeof names / sizeof *names; by++)
        if (strcmp(text, names[by]) == 0) {
            *(uint32_t *)flag->out = by;
            return KILN_OK;
        }
    return cli_refuse(err, "use entity, node, part or material");
}

/* A plain name, such as walk.png, is numbered as walk_0000.png. */
static kiln_status number(cli_paths *paths, const char *given, size_t frames, kiln_error *err)
{
    const char *extension = strrchr(basename(given), '.');
    if (!extension || strchr(given, '%') || cli_paths_is_folder(given, frames))
        return cli_paths_init(paths, given, NULL, frames, err);
    char *pattern;
    if (asprintf(&pattern, "%.*s_%%04d%s", (int)(extension - given), given, extension) < 0)
        return kiln_fail_memory(err);
    const kiln_status status = cli_paths_init(paths, pattern, NULL, frames, err);
    free(pattern);
    return status;
}

kiln_status cli_outputs_plan(cli_outputs *outputs, size_t frames, kiln_error *err)
{
    outputs->count = CLI_OUTPUTS * (frames ? frames : 1) + 1;
    outputs->paths = calloc(outputs->count, sizeof *outputs->paths);
    outputs->sequences = frames ? calloc(CLI_OUTPUTS, sizeof *outputs->sequences) : NULL;
    if (!outputs->paths || (frames && !outputs->sequences))
        return kiln_fail_memory(err);
    outputs->paths[outputs->count - 1] = outputs->id_names_path;
    for (cli_output file = 0; file < CLI_OUTPUTS; file++) {
        if (!(outputs->paths[file] = outputs->given[file]))
            continue;
        if (frames)
            KILN_TRY(number(&outputs->numbered[file], outputs->given[file], frames, err));
        for (size_t frame = 0; frame < frames; frame++)
            outputs->paths[CLI_OUTPUTS * frame + file] = outputs->numbered[file].items[frame];
        const output_kind kind = kind_of(file, outputs->paths[file]);
        KILN_TRY(kiln_image_check_path(outputs->paths[file], kind.format, err));
        if (outputs->is_transparent && kind.output == KILN_OUTPUT_COLOR)
            KILN_TRY(kiln_image_check_alpha(outputs->paths[file], kind.format, err));
        if (frames)
            KILN_TRY(cli_sequence_init(&outputs->sequences[file], &outputs->numbered[file], err));
        outputs->wanted |= kind.output;
    }
    return outputs->wanted ? KILN_OK : cli_refuse(err, "render needs somewhere to write; add -o picture.png");
}

kiln_status cli_outputs_protect(const cli_outputs *outputs, const char *const *inputs, size_t count,
                                kiln_error *err)
{
    for (cli_output file = 0; outputs->sequences && file < CLI_OUTPUTS; file++)
        KILN_TRY(cli_sequence_protect(&outputs->sequences[file], inputs, count, err));
    return cli_paths_check_apart(outputs->paths, outputs->count, inputs, count, err);
}

kiln_status cli_outputs_name_ids(cli_outputs *outputs, const kiln_scene *scene, kiln_ids_by by,
                                 kiln_error *err)
{
    if (!outputs->id_names_path)
        return KILN_OK;
    json_t *table = outputs->id_names = json_array();
    const kiln_asset *asset;
    const char *name;
    for (uint32_t file = 0; (asset = kiln_scene_get_asset(scene, file)); file++) {
        const char *path = kiln_asset_get_id_name(asset, KILN_IDS_BY_ENTITY, 1);
        for (uint32_t id = 1; (name = kiln_asset_get_id_name(asset, by, id)); id++)
            if (json_array_append_new(
                    table, json_pack("{s:I, s:o, s:o}", "id", (json_int_t)json_array_size(table) + 1, "name",
                                     kiln_json_print("%s", name), "file", kiln_json_print("%s", path))))
                return kiln_fail_memory(err);
    }
    return KILN_OK;
}

static kiln_status write_id_names(const cli_outputs *outputs, kiln_error *err)
{
    FILE *file = fopen(outputs->id_names_path, "we");
    if (!file)
        return kiln_disk_fail(outputs->id_names_path, "written", err);
    json_dumpf(outputs->id_names, file, JSON_INDENT(2));
    fputc('\n', file);
    return kiln_disk_close(file, outputs->id_names_path, err);
}

static kiln_status write_image(const cli_outputs *outputs, cli_output file, size_t frame,
                               const kiln_image *image, kiln_error *err)
{
    const char *path = outputs->paths[CLI_OUTPUTS * frame + file];
    return outputs->sequences ? cli_sequence_write(&outputs->sequences[file], path, frame, image, err)
                              : kiln_image_write(path, image, err);
}

static kiln_status write_normals_as_bytes(const cli_outputs *outputs, size_t frame, const kiln_image *normals,
                                          kiln_error *err)
{
    const size_t count = (size_t)normals->width * normals->height;
    const float(*from)[3] = normals->pixels;
    uint8_t(*to)[4] = malloc(count * sizeof *to);
    if (!to)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            to[i][axis] = (uint8_t)(fminf(fmaxf(from[i][axis], -1), 1) * 127.5F + 128);
        to[i][3] = UINT8_MAX;
    }
    const kiln_image bytes = { normals->width, normals->height, KILN_FORMAT_RGBA8, to };
    const kiln_status status = write_image(outputs, CLI_NORMALS, frame, &bytes, err);
    free(to);
    return status;
}

kiln_status cli_outputs_write(const cli_outputs *outputs, size_t frame, const kiln_result *result,
                              kiln_error *err)
{
    for (cli_output file = 0; file < CLI_OUTPUTS; file++) {
        const char *path = outputs->paths[CLI_OUTPUTS * frame + file];
        if (!path)
            continue;
        const output_kind kind = kind_of(file, path);
        const kiln_image *image = kiln_result_image(result, 0, kind.output);
        KILN_TRY(kind.format == KILN_FORMAT_RGBA8 ? write_normals_as_bytes(outputs, frame, image, err)
                                                  : write_image(outputs, file, frame, image, err));
    }
    return outputs->id_names && !frame ? write_id_names(outputs, err) : KILN_OK;
}

void cli_outputs_finish(cli_outputs *outputs)
{
    for (cli_output file = 0; file < CLI_OUTPUTS; file++)
        cli_paths_finish(&outputs->numbered[file]);
    for (cli_output file = 0; outputs->sequences && file < CLI_OUTPUTS; file++)
        cli_sequence_finish(&outputs->sequences[file]);
    json_decref(outputs->id_names);
    free(outputs->sequences);
    free(outputs->paths);
    *outputs = (cli_outputs){ 0 };
}
