/* binary.c: binary STL. A facet is a normal, three corners, and 16 bits in which some programs keep a colour.
 */
#include "colors.h"
#include "stl.h"

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50,
    CORNERS_AT = 12,
    BITS_AT = 48,
    TOP_BIT = 1 << 15
};

/* How the 16 bits are meant. */
typedef struct {
    uint16_t own_mark; /* the top bit of a facet that has its own colour */
    bool is_red_low;
    const uint8_t *usual; /* the red, green and blue of the other facets, or NULL */
} color_rule;

static uint32_t facet_count(kiln_file file)
{
    uint32_t count = 0;
    if (file.size >= HEADER_BYTES)
        memcpy(&count, file.bytes + TITLE_BYTES, sizeof count);
    return count;
}

static size_t whole_bytes(uint32_t facets)
{
    return HEADER_BYTES + (size_t)FACET_BYTES * facets;
}

static uint16_t facet_bits(kiln_file file, uint32_t facet)
{
    uint16_t bits = 0;
    memcpy(&bits, file.bytes + whole_bytes(facet) + BITS_AT, sizeof bits);
    return bits;
}

bool kiln_stl_is_binary(kiln_file file)
{
    return file.size == whole_bytes(facet_count(file)) ||
           memchr(file.bytes, 0, KILN_MIN(file.size, HEADER_BYTES));
}

/* Magics has COLOR= and the part's colour in the title, and clears the top bit of a facet with its own.
 * VisCAM sets it, and has red and blue the other way round. MeshLab writes a title like Magics's, but sets
 * the bit. */
static color_rule choose_rule(kiln_file file, uint32_t count)
{
    const char key[] = "COLOR=", meshlab[] = "COLOR=\x7F\x7F\x7F MATERIAL=";
    const uint8_t *found = memmem(file.bytes, TITLE_BYTES - 3, key, strlen(key));
    if (!found || memcmp(file.bytes, meshlab, strlen(meshlab)) == 0)
        return (color_rule){ .own_mark = TOP_BIT, .is_red_low = found };
    /* A program that leaves every facet's bits at zero does not mean black. */
    uint16_t any_bits = 0;
    for (uint32_t i = 0; i < count; i++)
        any_bits |= facet_bits(file, i);
    return (
        color_rule){ .own_mark = any_bits ? 0 : TOP_BIT, .is_red_low = true, .usual = found + strlen(key) };
}

static vec4s facet_color(color_rule rule, uint16_t bits)
{
    const float grey = 0.6F;
    vec4s color = { { grey, grey, grey, 1 } };
    for (int i = 0; i < 3; i++)
        if ((bits & TOP_BIT) == rule.own_mark)
            color.raw[i] = (float)(bits >> 5 * (rule.is_red_low ? i : 2 - i) & 31) / 31;
        else if (rule.usual)
            color.raw[i] = (float)rule.usual[i] / UINT8_MAX;
    kiln_colors_decode(color.raw, 1, 1);
    return color;
}

static void read_colors(kiln_stl *stl, kiln_file file, uint32_t count)
{
    const color_rule rule = choose_rule(file, count);
    bool has_colors = rule.usual, is_uniform = true;
    for (uint32_t i = 0; i < count; i++) {
        has_colors = has_colors || (facet_bits(file, i) & TOP_BIT) == rule.own_mark;
        is_uniform = is_uniform && facet_bits(file, i) == facet_bits(file, 0);
    }
    if (!has_colors || !count)
        return;
    stl->material = kiln_classic_plain(true);
    if (is_uniform)
        kiln_vec3_store(stl->material.diffuse, 0, glms_vec3(facet_color(rule, facet_bits(file, 0))));
    for (uint32_t i = 0; !is_uniform && i < count; i++) {
        const vec4s color = facet_color(rule, facet_bits(file, i));
        for (int corner = 0; corner < 3; corner++)
            kiln_builder_append(stl->builder, &stl->colors, color.raw, 4);
    }
}

void kiln_stl_parse_binary(kiln_stl *stl, kiln_file file)
{
    uint32_t count = facet_count(file);
    if (!count && file.size > HEADER_BYTES && (file.size - HEADER_BYTES) % FACET_BYTES == 0)
        count =
            (file.size - HEADER_BYTES) / FACET_BYTES; /* a stream's writer never went back to fill it in */
    if (file.size < whole_bytes(count))
        kiln_builder_fail(stl->builder, KILN_ERR_FILE,
                          "the file has %zu bytes, but a binary STL of %u triangles has %zu", file.size,
                          count, whole_bytes(count));
    if (!kiln_builder_ok(stl->builder))
        return;
    read_colors(stl, file, count);
    /* The corners are packed over the file's own bytes, since fresh memory would cost more than the reading.
     */
    stl->positions = (float *)(file.bytes + -(uintptr_t)file.bytes % sizeof(float));
    stl->corners = (size_t)3 * count;
    for (size_t i = 0; i < count; i++) {
        float corners[9];
        memcpy(corners, file.bytes + whole_bytes(i) + CORNERS_AT, sizeof corners);
        memcpy(stl->positions + 9 * i, corners, sizeof corners);
    }
    kiln_builder_append(stl->builder, &stl->solids, &(kiln_stl_solid){ .corners = stl->corners }, 1);
}
