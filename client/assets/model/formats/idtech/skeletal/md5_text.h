/* md5_text.h: the tokens of MD5 files. A failure is kept in the builder and names the line; calls then give
 * zeros.
 */
#pragma once

#include "skeletal_file.h"

typedef struct {
    kiln_builder *builder;
    const char *at, *end;
    uint32_t line;
} md5_text;

/* Reads the version and the command line. */
md5_text md5_begin(kiln_builder *builder, kiln_file file);

/* Moves past the token, in any letter case, if it comes next. */
bool md5_accept(md5_text *text, const char *word);
void md5_expect(md5_text *text, const char *word);
/* In quotes or not. It lasts as long as the builder. */
const char *md5_name(md5_text *text);
float md5_number(md5_text *text);
int32_t md5_integer(md5_text *text);
/* A keyword, and a count of things that must all be in the rest of the file. */
uint32_t md5_count(md5_text *text, const char *word);
/* Numbers in brackets. */
void md5_numbers(md5_text *text, float *out, size_t count);

/* A translation, and a rotation's x, y and z. */
static inline kiln_trs md5_pose(const float numbers[6])
{
    const vec3s axis = { { numbers[3], numbers[4], numbers[5] } };
    const versors rotation = { { axis.x, axis.y, axis.z, -sqrtf(fmaxf(0, 1 - glms_vec3_norm2(axis))) } };
    return (kiln_trs){ { { numbers[0], numbers[1], numbers[2] } },
                       glms_quat_normalize(rotation),
                       { { 1, 1, 1 } } };
}

kiln_skeletal_file_reader md5_read_skeleton, md5_read_animation;
