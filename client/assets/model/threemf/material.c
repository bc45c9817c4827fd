/* material.c: 3MF's base materials and textures. */
#include "model/classic.h"
#include "model/vectors.h"
#include "reader.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    kiln_3mf_look look;
    uint32_t material;
} known_look;

static void read_base_material(const kiln_3mf *r, kiln_3mf_look look, kiln_classic *classic)
{
    kiln_3mf_handle *group = NULL;
    uint8_t color[4] = { 0 };
    char name[KILN_3MF_NAME_BYTES] = "";
    r->lib.model_getbasematerialbyid(r->model, look.resource, &group);
    r->lib.basematerial_getnameutf8(group, look.index, name, sizeof name, &(uint32_t){ 0 });
    if (r->lib.basematerial_getdisplaycolor(group, look.index, &color[0], &color[1], &color[2], &color[3])) {
        kiln_form_warn(r->form, "a triangle names base material %u, which its group lacks", look.index);
    } else {
        for (int i = 0; i < 3; i++)
            classic->diffuse[i] = kiln_srgb_decode((float)color[i] / UINT8_MAX);
        classic->opacity = (float)color[3] / UINT8_MAX;
    }
    classic->name = kiln_form_copy_text(r->form, name);
    r->lib.release(group);
}

static uint32_t convert_tiling(kiln_3mf_tiling tiling)
{
    return tiling == KILN_3MF_WRAP     ? KILN_WRAP_REPEAT
           : tiling == KILN_3MF_MIRROR ? KILN_WRAP_MIRROR
                                       : KILN_WRAP_CLAMP;
}

static void read_texture(const kiln_3mf *r, uint32_t resource, kiln_classic_map *map)
{
    kiln_3mf_handle *texture = NULL, *attachment = NULL;
    char name[KILN_3MF_NAME_BYTES] = "";
    kiln_3mf_tiling tiling[2] = { KILN_3MF_WRAP, KILN_3MF_WRAP };
    uint64_t size = 0;
    r->lib.model_gettexture2dbyid(r->model, resource, &texture);
    r->lib.texture2d_getpathutf8(texture, name, sizeof name, &(uint32_t){ 0 });
    r->lib.texture2d_gettilestyleuv(texture, &tiling[0], &tiling[1]);
    r->lib.texture2d_getattachment(texture, &attachment);
    r->lib.attachment_getstreamsize(attachment, &size);
    uint8_t *bytes = size ? kiln_form_alloc(r->form, size, 1) : NULL;
    if (bytes && r->lib.attachment_writetobuffer(attachment, bytes, size) == 0)
        map->image = kiln_form_add_image_bytes(r->form, name, (kiln_bytes){ bytes, size });
    else
        kiln_form_warn(r->form, "a texture is left out: %s is not in the package", name);
    for (int i = 0; i < 2; i++)
        map->wrap[i] = convert_tiling(tiling[i]);
    r->lib.release(attachment);
    r->lib.release(texture);
}

static uint32_t add_material(const kiln_3mf *r, kiln_3mf_look look)
{
    kiln_classic classic = kiln_classic_plain(look.kind == KILN_3MF_COLORS || look.kind == KILN_3MF_TEXTURE);
    if (look.kind == KILN_3MF_BASE_MATERIAL)
        read_base_material(r, look, &classic);
    if (look.kind == KILN_3MF_TEXTURE)
        read_texture(r, look.resource, &classic.maps[KILN_CLASSIC_DIFFUSE]);
    return kiln_form_add_classic(r->form, &classic);
}

static int compare_looks(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(kiln_3mf_look));
}

uint32_t kiln_3mf_material(kiln_3mf *r, kiln_3mf_look look)
{
    known_look **found = tfind(&look, &r->materials, compare_looks);
    if (found)
        return (*found)->material;
    known_look *added = kiln_form_scratch(r->form, 1, sizeof *added);
    if (!added)
        return 0;
    *added = (known_look){ look, add_material(r, look) };
    if (tsearch(added, &r->materials, compare_looks))
        return added->material;
    free(added);
    kiln_form_fail_memory(r->form);
    return 0;
}
