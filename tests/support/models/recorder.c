#include "recorder.h"

#include "check.h"
#include "codec.h"
#include "format.h"
#include "rig.h"

#include <stdio.h>

void record(const kiln_client *client, const char *call, json_t *fields, const kiln_blobs *blobs)
{
    json_t *sizes = json_array();
    for (size_t i = 0; blobs && i < blobs->count; i++)
        json_array_append_new(sizes, json_integer((json_int_t)blobs->items[i].size));
    json_t *line = json_pack("{s:s, s:o, s:o}", "call", call, "fields", fields, "blobs", sizes);
    if (!client->is_quiet) {
        json_dumpf(line, stdout, JSON_COMPACT);
        putchar('\n');
        for (size_t i = 0; blobs && i < blobs->count; i++)
            fwrite(blobs->items[i].data, 1, blobs->items[i].size, stdout);
    }
    json_decref(line);
}

static kiln_status create(kiln_client *client, kiln_message_type type, const void *desc,
                          const kiln_blobs *blobs, uint64_t *id, kiln_error *err)
{
    const kiln_message_row *row = kiln_message_find(type);
    *id = 0;
    if (client->created + 1 == client->failing)
        return kiln_fail(err, KILN_ERR_MEMORY, "the recorder was told to fail");
    const uint64_t handle = (1ULL << KILN_SLOT_BITS) + ++client->created;
    KILN_TRY(kiln_layout_check(row->body, desc, &client->handles, err));
    KILN_TRY(kiln_handles_prepare(&client->handles, handle, err));
    kiln_handles_put(&client->handles, handle, row->kinds, client);
    kiln_blobs own = { 0 };
    json_t *fields = kiln_json_encode(row->body, desc, &own);
    json_object_set_new(fields, "handle", json_integer((json_int_t)handle));
    record(client, row->name, fields, blobs ? blobs : &own);
    *id = handle;
    return KILN_OK;
}

static kiln_status destroy(kiln_client *client, uint64_t id, kiln_kind kind, kiln_error *err)
{
    record(client, "destroy", json_pack("{s:I}", "handle", (json_int_t)id), NULL);
    KILN_TRY(kiln_handles_check(&client->handles, id, kind, err));
    kiln_handles_remove(&client->handles, id);
    return KILN_OK;
}

kiln_status kiln_mesh_create(kiln_client *client, const kiln_mesh_desc *desc, kiln_mesh *out, kiln_error *err)
{
    const void *arrays[KILN_MESH_ARRAYS] = { desc->positions,     desc->normals,       desc->tangents,
                                             desc->uv0,           desc->uv1,           desc->colors,
                                             desc->bones0,        desc->weights0,      desc->bones1,
                                             desc->weights1,      desc->indices,       desc->morph_positions,
                                             desc->morph_normals, desc->morph_tangents };
    kiln_mesh_shape shape = { desc->primitive, desc->flags,      0, desc->vertex_count, desc->index_count,
                              desc->label,     desc->morph_count };
    kiln_mesh_write write = { 0 };
    kiln_blobs blobs = { 0 };
    for (uint32_t a = 0; a < KILN_MESH_ARRAYS; a++)
        if (arrays[a]) {
            const size_t count = a == KILN_INDICES
                                     ? desc->index_count
                                     : desc->vertex_count * (a > KILN_INDICES ? desc->morph_count : 1);
            shape.arrays |= 1U << a;
            write.arrays[a] = (kiln_blob){ arrays[a], count * kiln_array_width(a) * sizeof(float) };
            blobs.items[blobs.count++] = write.arrays[a];
        }
    KILN_TRY(kiln_check_mesh_shape(&shape, err));
    KILN_TRY(kiln_check_mesh_write(&shape, &write, err));
    return create(client, KILN_MSG_MESH, &shape, &blobs, &out->id, err);
}

kiln_status kiln_texture_create(kiln_client *client, const kiln_texture_desc *desc, kiln_texture *out,
                                kiln_error *err)
{
    kiln_blobs blobs = { .count = 1 };
    blobs.items[0] = (kiln_blob){ desc->pixels, kiln_pixel_bytes(desc->format) * desc->width * desc->height };
    return create(client, KILN_MSG_TEXTURE, desc, &blobs, &out->id, err);
}

kiln_status kiln_settings_json(kiln_client *client, kiln_target target, char **json, kiln_error *err)
{
    (void)client;
    (void)target;
    *json = NULL;
    return kiln_fail(err, KILN_ERR_UNSUPPORTED, "the recorder has no settings");
}

kiln_status kiln_material_create(kiln_client *client, const kiln_material_desc *desc, kiln_material *out,
                                 kiln_error *err)
{
    return create(client, KILN_MSG_MATERIAL, desc, NULL, &out->id, err);
}

kiln_status kiln_model_create(kiln_client *client, const kiln_model_desc *desc, kiln_model *out,
                              kiln_error *err)
{
    kiln_rig rig;
    KILN_TRY(kiln_rig_init(&rig, desc, err));
    kiln_rig_finish(&rig);
    return create(client, KILN_MSG_MODEL, desc, NULL, &out->id, err);
}

kiln_status kiln_environment_create(kiln_client *client, const kiln_environment_desc *desc,
                                    kiln_environment *out, kiln_error *err)
{
    return create(client, KILN_MSG_ENVIRONMENT, desc, NULL, &out->id, err);
}

kiln_status kiln_mesh_destroy(kiln_client *client, kiln_mesh mesh, kiln_error *err)
{
    return destroy(client, mesh.id, KILN_KIND_MESH, err);
}

kiln_status kiln_texture_destroy(kiln_client *client, kiln_texture texture, kiln_error *err)
{
    return destroy(client, texture.id, KILN_KIND_TEXTURE, err);
}

kiln_status kiln_material_destroy(kiln_client *client, kiln_material material, kiln_error *err)
{
    return destroy(client, material.id, KILN_KIND_MATERIAL, err);
}

kiln_status kiln_model_destroy(kiln_client *client, kiln_model model, kiln_error *err)
{
    return destroy(client, model.id, KILN_KIND_MODEL, err);
}

kiln_status kiln_shader_create(kiln_client *client, const kiln_shader_desc *desc, kiln_shader *out,
                               kiln_error *err)
{
    return create(client, KILN_MSG_SHADER, desc, NULL, &out->id, err);
}

kiln_status kiln_shader_destroy(kiln_client *client, kiln_shader shader, kiln_error *err)
{
    return destroy(client, shader.id, KILN_KIND_SHADER, err);
}

kiln_status kiln_model_set_world(kiln_client *client, kiln_model model, const kiln_world_desc *desc,
                                 kiln_error *err)
{
    record(client, "world",
           json_pack("{s:i, s:i, s:i}", "surfaces", desc->surface_count, "cells", desc->cell_count, "splits",
                     desc->split_count),
           NULL);
    return kiln_handles_check(&client->handles, model.id, KILN_KIND_MODEL, err);
}
