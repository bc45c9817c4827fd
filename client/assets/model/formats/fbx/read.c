/* read.c: Autodesk's FBX, versions 6 and 7, as binary or text. */
#include "fbx.h"
#include "readers.h"

#include <stdlib.h>
#include <string.h>

static void parse(kiln_fbx *fbx, kiln_file file)
{
    fbx->is_text = !kiln_fbx_is_binary(file);
    if (fbx->is_text && strncmp((const char *)file.bytes, "Kaydara FBX", strlen("Kaydara FBX")) == 0)
        kiln_builder_fail(fbx->builder, KILN_ERR_FILE,
                          "it is binary FBX, but is cut off or has been saved as text");
    fbx->version = fbx->is_text ? kiln_fbx_text_version(file) : kiln_fbx_binary_version(file);
    if (fbx->version && fbx->version < KILN_FBX_OLDEST_VERSION)
        kiln_builder_fail(
            fbx->builder, KILN_ERR_UNSUPPORTED,
            "it is FBX %.1f, and Kiln reads 6.0 and later. Autodesk's FBX Converter, or the program "
            "that made it, can save it as FBX 2013",
            fbx->version / 1000.0);
    kiln_fbx_sink sink = { &fbx->arena, kiln_arena_array(&fbx->arena), kiln_arena_array(&fbx->arena), NULL };
    if (kiln_builder_ok(fbx->builder))
        fbx->top.children = (fbx->is_text ? kiln_fbx_parse_text : kiln_fbx_parse_binary)(&sink, file);
}

static void read_header(kiln_fbx *fbx)
{
    const double old_ticks_per_second = 46186158000, new_ticks_per_second = 141120000, old_ticks = 127;
    const double first_header_with_ticks = 1004, first_blender_with_pbr = 2.8;
    const kiln_fbx_record *header = kiln_fbx_child(&fbx->top, "FBXHeaderExtension");
    const kiln_fbx_record *ticks = kiln_fbx_child(kiln_fbx_child(header, "OtherFlags"), "TCDefinition");
    const bool has_new_ticks =
        kiln_fbx_number(kiln_fbx_child(header, "FBXHeaderVersion"), 0, 0) >= first_header_with_ticks &&
        kiln_fbx_number(ticks, 0, old_ticks) != old_ticks;
    fbx->ticks_per_second = has_new_ticks ? new_ticks_per_second : old_ticks_per_second;

    const char *creator = kiln_fbx_text(kiln_fbx_child(header, "Creator"), 0);
    fbx->is_from_blender = strncmp(creator, "Blender", strlen("Blender")) == 0;
    fbx->has_blender_pbr = fbx->is_from_blender &&
                           strtod(creator + strcspn(creator, "0123456789"), NULL) >= first_blender_with_pbr;
}

static mat4s turn_to_y_up(const kiln_fbx_object *settings)
{
    static const char *const names[3][2] = { { "CoordAxis", "CoordAxisSign" },
                                             { "UpAxis", "UpAxisSign" },
                                             { "FrontAxis", "FrontAxisSign" } };
    mat4s turn = glms_mat4_zero();
    turn.m33 = 1;
    for (int to = 0; to < 3; to++)
        for (int from = 0; from < 3; from++)
            if (kiln_fbx_scalar(settings, names[to][0], to) == from)
                turn.raw[from][to] = kiln_fbx_scalar(settings, names[to][1], 1) < 0 ? -1 : 1;
    return glms_mat4_det(turn) == 0 ? glms_mat4_identity() : turn;
}

/* The file gives its unit in centimetres. */
static kiln_affine root_transform(const kiln_fbx *fbx)
{
    const mat4s turn = fbx->builder->keeps_axes ? glms_mat4_identity() : turn_to_y_up(&fbx->settings);
    return kiln_affine_in_metres(kiln_matrix_affine(turn),
                                 kiln_fbx_scalar(&fbx->settings, "UnitScaleFactor", 1) / 100);
}

void kiln_fbx_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_fbx fbx = { .builder = builder, .arena.builder = builder };
    parse(&fbx, file);
    if (kiln_builder_ok(builder)) {
        read_header(&fbx);
        kiln_fbx_read_objects(&fbx);
        kiln_fbx_upgrade(&fbx);
        fbx.color_scale = kiln_fbx_color_scale(&fbx);
        kiln_fbx_add_nodes(&fbx, root_transform(&fbx));
        kiln_fbx_show_meshes(&fbx);
        kiln_fbx_add_clips(&fbx);
    }
    kiln_array_finish(&fbx.objects);
    kiln_array_finish(&fbx.by_id);
    kiln_array_finish(&fbx.nodes);
    kiln_array_finish(&fbx.materials);
    kiln_arena_finish(&fbx.arena);
}
