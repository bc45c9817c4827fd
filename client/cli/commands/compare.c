/* compare.c: `kiln compare`, which says whether two images look the same. */
#include "measures.h"
#include "paths.h"
#include "tolerance.h"

#include <stdio.h>

static const cli_usage usage = {
    "A B [FLAG]...",
    "Measures how different two images look, with FLIP, and exits with 1 if that is past a limit.\n"
    "HDR files are judged over a range of exposures, and files of grey floats as depth.\n"
    "docs/comparing.md explains the limits.\n",
    "  kiln compare old.png new.png -o heat.png\n"
    "  kiln compare old.exr new.exr --json\n"
    "  kiln compare old.png new.png --mask clock.png --bad-pixels 50\n",
};

typedef struct {
    const char *inputs[3]; /* A, B, and the mask or NULL */
    const char *heat_map;
    bool json, color;
    cli_tolerance tolerance;
} request;

static kiln_status parse(cli_run *run, request *job, kiln_error *err)
{
    cli_tolerance *limits = &job->tolerance;
    /* clang-format off */
    const cli_flag flags[] = {
        { "heat-map", "FILE", "Write a picture of where they differ", cli_read_text, &job->heat_map, .letter = 'o' },
        { "json", NULL, "Print the measures as JSON", .out = &job->json },
        { "mask", "FILE", "Ignore what is white in this image", cli_read_text, .out = &job->inputs[2] },
        { "mean", "ERROR", "The limit on the mean error (0.04)", cli_read_number, &limits->mean, .max = 1 },
        { "bad-pixels", "COUNT", "How many pixels may be strongly wrong (4; of ids, 0)",
          cli_read_number, &limits->bad_pixels, .max = CLI_MAX_BAD_PIXELS },
        { "bad-error", "ERROR", "A pixel is strongly wrong above this (0.2)",
          cli_read_number, &limits->bad_error, .max = 1 },
        { "shifted", "SHARE", "The share that may be faintly wrong (0.0005)",
          cli_read_number, &limits->shifted, .max = 1 },
        { "color", NULL, "Grey floats are light, not depth", .out = &job->color },
        { 0 },
    };
    /* clang-format on */
    KILN_TRY(cli_parse(run, &usage, flags, err));
    if (run->word_count != 2)
        return cli_refuse(err, "compare needs two images; see `kiln compare --help`");
    job->inputs[0] = run->words[0];
    job->inputs[1] = run->words[1];
    if (job->heat_map)
        KILN_TRY(kiln_image_check_path(job->heat_map, KILN_FORMAT_SRGBA8, err));
    return cli_paths_check_apart(&job->heat_map, 1, job->inputs, KILN_LENGTH(job->inputs), err);
}

static void print(const request *job, const kiln_comparison *result)
{
    if (job->json) {
        json_t *json = kiln_measures_json(result);
        cli_print_json(json);
        json_decref(json);
        return;
    }
    printf("%s%s\n", result->passed ? "The images match." : "The images differ: ", result->reason);
    if (result->pixels)
        printf("FLIP mean %.6f, max %.6f; %u bad and %u shifted pixels of %u; PSNR %.2f dB\n",
               result->flip_mean, result->flip_max, result->bad_pixels, result->shifted_pixels,
               result->pixels, result->psnr);
}

static kiln_status compare(const request *job, kiln_image images[3], kiln_comparison *result, kiln_error *err)
{
    for (int i = 0; i < 3 && job->inputs[i]; i++)
        KILN_TRY(kiln_image_read(job->inputs[i], i < 2 ? KILN_IMAGE_IDS : 0, &images[i], err));
    kiln_compare_desc desc = cli_tolerance_desc(&job->tolerance);
    desc.flags = job->color ? KILN_COMPARE_COLOR : 0;
    desc.mask = job->inputs[2] ? &images[2] : NULL;
    kiln_image heat_map = { 0 };
    kiln_status status =
        kiln_measure(&images[0], &images[1], &desc, result, job->heat_map ? &heat_map : NULL, err);
    if (status)
        cli_describe(err, "%s and %s%s%s: %s", job->inputs[0], job->inputs[1], desc.mask ? " under " : "",
                     desc.mask ? job->inputs[2] : "", err->message);
    if (heat_map.pixels)
        status = kiln_image_write(job->heat_map, &heat_map, err);
    kiln_image_finish(&heat_map);
    return status;
}

int cli_compare(cli_run *run)
{
    request job = { .tolerance = CLI_TOLERANCE_UNSET };
    kiln_image images[3] = { 0 };
    kiln_comparison result = { 0 };
    kiln_error err;
    kiln_status status = parse(run, &job, &err);
    if (!status)
        status = compare(&job, images, &result, &err);
    for (int i = 0; i < 3; i++)
        kiln_image_finish(&images[i]);
    if (status)
        return cli_report(status, &err);
    print(&job, &result);
    return result.passed ? CLI_EXIT_OK : CLI_EXIT_DIFFERENT;
}
