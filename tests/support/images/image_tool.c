/* image_tool.c: kiln/image.h for the Python tests. A failure prints the message and exits with FAILED plus
 * the status.
 *
 *   read FILE FLAGS [LAYER]          prints "WIDTH HEIGHT FORMAT", a newline and the pixels
 *   write FILE WIDTH HEIGHT FORMAT   takes the pixels from standard input
 *   check FILE FORMAT                prints whether the path is linear
 *   cut FILE                         prints "STATUS MESSAGE" for every length short of the whole
 *   damage FILE ROUNDS               the same for copies with a few bytes changed, on several threads */
#include "fail.h"
#include "file.h"
#include "format.h"

#include <kiln/image.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAILED = 100, THREADS = 4 };

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

static size_t image_bytes(const kiln_image *image)
{
    return kiln_pixel_bytes(image->format) * image->width * image->height;
}

static kiln_status read_image(char **args, kiln_error *err)
{
    kiln_image image;
    KILN_TRY(kiln_image_read_layer(args[0], args[2], number(args[1]), &image, err));
    printf("%u %u %u\n", image.width, image.height, image.format);
    fwrite(image.pixels, 1, image_bytes(&image), stdout);
    kiln_image_finish(&image);
    return KILN_OK;
}

static kiln_status write_image(char **args, kiln_error *err)
{
    kiln_image image = { .width = number(args[1]), .height = number(args[2]), .format = number(args[3]) };
    size_t size = image_bytes(&image);
    image.pixels = size ? malloc(size) : NULL;
    if (size && (!image.pixels || fread(image.pixels, size, 1, stdin) != 1))
        abort();
    kiln_status status = kiln_image_write(args[0], &image, err);
    free(image.pixels);
    return status;
}

static kiln_status check_path(char **args, kiln_error *err)
{
    printf("%d\n", kiln_image_path_is_linear(args[0]));
    return kiln_image_check_path(args[0], number(args[1]), err);
}

/* Decodes an exact copy, so that a sanitizer sees any read past its end. */
static void try_copy(const kiln_file *file, size_t size, unsigned changes, unsigned seed)
{
    uint8_t *copy = malloc(size);
    if (!copy)
        abort();
    memcpy(copy, file->bytes, size);
    for (unsigned i = 0; i < changes; i++) {
        size_t at = (size_t)rand_r(&seed) % size;
        copy[at] = (uint8_t)rand_r(&seed);
    }
    kiln_image image;
    kiln_error err = { 0 };
    kiln_status status = kiln_image_decode("copy", copy, size, 0, &image, &err);
    printf("%d %.*s\n", status, (int)strcspn(err.message, "\n"), err.message);
    kiln_image_finish(&image);
    free(copy);
}

static kiln_status cut(char **args, kiln_error *err)
{
    kiln_file file;
    KILN_TRY(kiln_file_read(args[0], SIZE_MAX, &file, err));
    for (size_t size = 1; size < file.size; size++)
        try_copy(&file, size, 0, 0);
    kiln_file_finish(&file);
    return KILN_OK;
}

typedef struct {
    kiln_file file;
    unsigned rounds;
    atomic_uint next;
} damage_job;

static void *damage_copies(void *argument)
{
    damage_job *job = argument;
    for (unsigned round; (round = job->next++) < job->rounds;)
        try_copy(&job->file, job->file.size, round % 4, round);
    return NULL;
}

static kiln_status damage(char **args, kiln_error *err)
{
    damage_job job = { .rounds = number(args[1]) };
    KILN_TRY(kiln_file_read(args[0], SIZE_MAX, &job.file, err));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, damage_copies, &job) != 0)
            abort();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    kiln_file_finish(&job.file);
    return KILN_OK;
}

static kiln_status run(int argc, char **argv, kiln_error *err)
{
    if ((argc == 4 || argc == 5) && strcmp(argv[1], "read") == 0)
        return read_image(argv + 2, err);
    if (argc == 6 && strcmp(argv[1], "write") == 0)
        return write_image(argv + 2, err);
    if (argc == 4 && strcmp(argv[1], "check") == 0)
        return check_path(argv + 2, err);
    if (argc == 3 && strcmp(argv[1], "cut") == 0)
        return cut(argv + 2, err);
    if (argc == 4 && strcmp(argv[1], "damage") == 0)
        return damage(argv + 2, err);
    return kiln_fail(err, KILN_ERR_INVALID, "see image_tool.c for the usage");
}

int main(int argc, char **argv)
{
    kiln_error err;
    kiln_status status = run(argc, argv, &err);
    if (status == KILN_OK)
        return 0;
    fputs(err.message, stderr);
    return FAILED + (int)status;
}
