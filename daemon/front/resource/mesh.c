#include "mesh.h"
#include "check.h"
#include "deform.h"
#include "fiber.h"

typedef struct kiln_vertex_block {
    box bounds;
    bool uploaded;
} vertex_block;

typedef struct kiln_index_block {
    uint32_t greatest;
    bool uploaded;
} index_block;

static size_t divide_up(size_t count, size_t each)
{
    return (count + each - 1) / each;
}

static void finish(kiln_resource *resource)
{
    mesh_resource *mesh = (mesh_resource *)resource;
    kiln_page_share_release(resource->store, &mesh->share);
    kiln_array_finish(&mesh->vertices);
    kiln_array_finish(&mesh->packs);
    kiln_array_finish(&mesh->indices);
    kiln_array_finish(&mesh->vertex_blocks);
    kiln_array_finish(&mesh->index_blocks);
    kiln_array_finish(&mesh->morphs);
    kiln_array_finish(&mesh->influences);
    kiln_array_finish(&mesh->bone_bounds);
    kiln_array_finish(&mesh->morph_bounds);
    kiln_array_finish(&mesh->clusters);
    kiln_array_finish(&mesh->clustered);
}

/* Works out all that follows from the vertices in the blocks that a range touches. */
static void vertices_changed(mesh_resource *mesh, size_t first, size_t count)
{
    const size_t total = mesh->shape.vertex_count;
    for (size_t block = first / KILN_BLOCK; count && block * KILN_BLOCK < first + count; block++) {
        box bounds = BOX_EMPTY;
        kiln_fiber_share_at(block * 256 + 255);
        const size_t end = KILN_MIN((block + 1) * KILN_BLOCK, divide_up(total, KILN_LANES) * KILN_LANES);
        for (size_t i = block * KILN_BLOCK; i < end; i++) {
            const f4 p = load3(&mesh->vertices.items[KILN_MIN(i, total - 1) * mesh->stride]);
            kiln_position_pack *pack = &mesh->packs.items[i / KILN_LANES];
            pack->x[i % KILN_LANES] = p[0];
            pack->y[i % KILN_LANES] = p[1];
            pack->z[i % KILN_LANES] = p[2];
            bounds = box_join(bounds, (box){ p, p });
        }
        mesh->vertex_blocks.items[block] = (vertex_block){ bounds, false };
    }
}

static void indices_changed(mesh_resource *mesh, size_t first, size_t count)
{
    for (size_t block = first / KILN_BLOCK; count && block * KILN_BLOCK < first + count; block++) {
        uint32_t greatest = 0;
        kiln_fiber_share_at(block * 256 + 255);
        for (size_t i = block * KILN_BLOCK; i < KILN_MIN((block + 1) * KILN_BLOCK, mesh->index_count); i++)
            greatest = KILN_MAX(greatest, mesh->indices.items[i]);
        mesh->index_blocks.items[block] = (index_block){ greatest, false };
    }
}

/* On a GPU the copy is kept current. A software driver needs one only if a target takes the gpu path. */
static void mesh_changed(mesh_resource *mesh, const kiln_change *change)
{
    mesh->is_fresh = mesh->uploaded = false;
    mesh->dense_uses = mesh->clusters.count = 0;
    change->store->geometry_version++;
    if (!change->store->registry->device.software)
        kiln_mesh_upload(mesh, change->frame, change->job); /* if this fails, the first draw tries again */
}

static bool resize(mesh_resource *mesh, const kiln_mesh_shape *shape)
{
    const bool indexed = shape->arrays >> KILN_INDICES & 1;
    const size_t vertices = shape->vertex_count, indices = indexed ? shape->index_count : vertices;
    const struct {
        kiln_untyped_array *array;
        size_t item_bytes, count, padding;
    } plan[] = {
        { KILN_UNTYPED(&mesh->vertices), vertices * mesh->stride, 4 },
        { KILN_UNTYPED(&mesh->indices), indices, 3 * KILN_LANES },
        { KILN_UNTYPED(&mesh->packs), divide_up(vertices, KILN_LANES), 0 },
        { KILN_UNTYPED(&mesh->vertex_blocks), divide_up(vertices, KILN_BLOCK), 0 },
        { KILN_UNTYPED(&mesh->index_blocks), divide_up(indices, KILN_BLOCK), 0 },
        { KILN_UNTYPED(&mesh->morphs), vertices * shape->morph_count * mesh->morph_stride, 4 },
    };
    for (size_t i = 0; i < KILN_LENGTH(plan); i++) {
        const size_t more = plan[i].count - KILN_MIN(plan[i].count, plan[i].array->count);
        if (!kiln_untyped_reserve(plan[i].array, plan[i].item_bytes, more + plan[i].padding))
            return false;
    }
    size_t bytes = sizeof *mesh;
    for (size_t i = 0; i < KILN_LENGTH(plan); i++) {
        const size_t item_bytes = plan[i].item_bytes, used = plan[i].count * item_bytes;
        kiln_untyped_resize(plan[i].array, item_bytes, plan[i].count);
        kiln_untyped_trim(plan[i].array, item_bytes, plan[i].padding);
        memset((char *)plan[i].array->items + used, 0, plan[i].padding * item_bytes);
        bytes += used;
    }
    kiln_array_finish(&mesh->clusters);
    kiln_array_finish(&mesh->clustered);
    kiln_resource_set_bytes(&mesh->base, bytes);

    for (size_t i = mesh->index_count; !indexed && i < indices; i++)
        mesh->indices.items[i] = i;
    mesh->shape = *shape;
    mesh->shape.label = NULL;
    mesh->index_count = indices;
    mesh->allocated = false;
    kiln_page_share_release(mesh->base.store, &mesh->share);
    mesh->stale_morphs[1] = kiln_array_bytes(&mesh->morphs);
    vertices_changed(mesh, 0, vertices);
    indices_changed(mesh, 0, indices);
    return true;
}

kiln_status kiln_mesh_define(const kiln_change *change, kiln_error *err)
{
    const kiln_mesh_shape *shape = &change->body->mesh;
    KILN_TRY(kiln_check_mesh_shape(shape, err));
    mesh_resource *mesh = kiln_resource_create(change->store, KILN_KIND_MESH, sizeof *mesh, finish);
    if (!mesh)
        return kiln_fail_memory(err);
    mesh->layout = shape->arrays & ((1U << KILN_ATTRIBUTES) - 1);
    mesh->stride = kiln_vertex_offset(mesh->layout, KILN_VERTEX_END);
    for (uint32_t attribute = 0; attribute < KILN_ATTRIBUTES; attribute++)
        mesh->offsets[attribute] = kiln_vertex_offset(mesh->layout, attribute);
    mesh->morph_stride = shape->arrays >> KILN_MORPH_TANGENTS  ? 9
                         : shape->arrays >> KILN_MORPH_NORMALS ? 6
                                                               : 3;
    mesh->base.device_id = kiln_store_take_id(change->store);
    if (!mesh->base.device_id || !resize(mesh, shape)) {
        kiln_resource_release(mesh);
        return kiln_fail_memory(err);
    }
    kiln_resource_publish(change, &mesh->base, shape->label);
    return KILN_OK;
}

kiln_status kiln_mesh_reshape(const kiln_change *change, kiln_error *err)
{
    mesh_resource *mesh = change->live;
    kiln_mesh_shape shape = mesh->shape;
    shape.vertex_count = change->body->mesh.vertex_count;
    shape.index_count = change->body->mesh.index_count;
    KILN_TRY(kiln_check_mesh_resize(&shape, err));
    if (!resize(mesh, &shape))
        return kiln_fail_memory(err);
    mesh_changed(mesh, change);
    return KILN_OK;
}

static inline void scatter(float *out, size_t stride, const char *in, size_t count, size_t width)
{
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * stride, in + i * width * sizeof(float), width * sizeof(float));
}

static void write_morphs(mesh_resource *mesh, const kiln_mesh_write *write)
{
    const size_t first = (size_t)write->first_offset * mesh->morph_stride;
    size_t *stale = mesh->stale_morphs;
    for (size_t i = 0; i < 3; i++) {
        const kiln_blob blob = write->arrays[KILN_MORPH_POSITIONS + i];
        const size_t count = blob.size / sizeof(float[3]);
        if (!count)
            continue;
        scatter(&mesh->morphs.items[first + 3 * i], mesh->morph_stride, blob.data, count, 3);
        stale[0] = KILN_MIN(stale[1] ? stale[0] : SIZE_MAX, first * sizeof(float));
        stale[1] = KILN_MAX(stale[1], (first + count * mesh->morph_stride) * sizeof(float));
    }
}

kiln_status kiln_mesh_change(const kiln_change *change, kiln_error *err)
{
    mesh_resource *mesh = change->live;
    const kiln_mesh_write *write = &change->body->mesh_write;
    KILN_TRY(kiln_check_mesh_write(&mesh->shape, write, err));

    size_t longest = 0;
    for (uint32_t attribute = 0; attribute < KILN_ATTRIBUTES; attribute++) {
        const kiln_blob blob = write->arrays[attribute];
        const size_t width = kiln_array_width(attribute), count = blob.size / sizeof(float) / width;
        if (!count)
            continue;
        float *out =
            &mesh->vertices.items[(size_t)write->first_vertex * mesh->stride + mesh->offsets[attribute]];
        /* With a constant width, each copy is an instruction or two. */
        switch (width) {
        case 2: scatter(out, mesh->stride, blob.data, count, 2); break;
        case 3: scatter(out, mesh->stride, blob.data, count, 3); break;
        default: scatter(out, mesh->stride, blob.data, count, 4); break;
        }
        longest = KILN_MAX(longest, count);
    }
    vertices_changed(mesh, write->first_vertex, longest);
    write_morphs(mesh, write);

    const kiln_blob indices = write->arrays[KILN_INDICES];
    if (indices.size)
        memcpy(&mesh->indices.items[write->first_index], indices.data, indices.size);
    indices_changed(mesh, write->first_index, indices.size / sizeof(uint32_t));
    mesh_changed(mesh, change);
    return KILN_OK;
}

static float sample_area(const mesh_resource *mesh)
{
    enum { MOST_SAMPLES = 64 };
    const size_t triangles = mesh->index_count / 3, samples = KILN_MIN(triangles, MOST_SAMPLES);
    float sum = 0;
    for (size_t i = 0; i < samples; i++) {
        const size_t first = (2 * i + 1) * triangles / (2 * samples) * 3;
        const f4 corner = kiln_mesh_corner(mesh, first);
        sum += length3(cross3(kiln_mesh_corner(mesh, first + 1) - corner,
                              kiln_mesh_corner(mesh, first + 2) - corner)) /
               2;
    }
    return samples ? sum * (float)triangles / (float)samples : 0;
}

kiln_status kiln_mesh_refresh(mesh_resource *mesh, kiln_error *err)
{
    if (!mesh->is_fresh) {
        mesh->bounds = BOX_EMPTY;
        mesh->greatest_index = 0;
        kiln_array_for_each(vertex_block, block, &mesh->vertex_blocks)
            mesh->bounds = box_join(mesh->bounds, block->bounds);
        kiln_array_for_each(index_block, block, &mesh->index_blocks)
            mesh->greatest_index = KILN_MAX(mesh->greatest_index, block->greatest);
        if (!kiln_deform_prepare(mesh))
            return kiln_fail_memory(err);
        mesh->area = mesh->greatest_index < mesh->shape.vertex_count ? sample_area(mesh) : 0;
        mesh->is_fresh = true;
        mesh->edition++;
    }
    if (mesh->index_count && mesh->greatest_index >= mesh->shape.vertex_count)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "the mesh \"%s\" has the index %u, out of range since it was resized to %u vertices",
                         mesh->base.label, mesh->greatest_index, mesh->shape.vertex_count);
    return KILN_OK;
}

static kiln_blob source_of(const mesh_resource *mesh, kiln_mesh_buffer buffer)
{
    const kiln_blob sources[] = {
        [KILN_VERTEX_BUFFER] = { mesh->vertices.items, kiln_array_bytes(&mesh->vertices) },
        [KILN_INDEX_BUFFER] = { mesh->indices.items, kiln_array_bytes(&mesh->indices) },
        [KILN_MORPH_BUFFER] = { mesh->morphs.items, kiln_array_bytes(&mesh->morphs) }
    };
    return sources[buffer];
}

/* Ranges that follow each other become one op. */
static bool upload_range(const mesh_resource *mesh, kiln_mesh_buffer buffer, size_t offset, size_t most,
                         kiln_frame *frame, kiln_job *job)
{
    const kiln_blob source = source_of(mesh, buffer);
    const size_t bytes = KILN_MIN(most, source.size - offset);
    const size_t upload = frame->uploads.size,
                 place = offset + (mesh->share.page ? mesh->share.offsets[buffer] : 0);
    const uint32_t id = kiln_mesh_device_id(mesh);
    if (!kiln_buffer_append(&frame->uploads, (const char *)source.data + offset, bytes))
        return false;

    kiln_op *op = frame->ops.count ? &frame->ops.items[frame->ops.count - 1] : NULL;
    if (!op || op->type != KILN_OP_MESH_WRITE || op->job != job || op->id != id ||
        op->mesh_write.buffer != buffer || op->mesh_write.offset + op->mesh_write.bytes != place ||
        op->mesh_write.upload + op->mesh_write.bytes != upload) {
        if (!(op = kiln_frame_add_op(frame, KILN_OP_MESH_WRITE, id, job)))
            return false;
        op->mesh_write = (kiln_mesh_upload_op){ buffer, place, 0, upload };
    }
    op->mesh_write.bytes += bytes;
    return true;
}

/* One that has ever had buffers of its own goes on having them, so that the old ones are replaced. */
static bool allocate(mesh_resource *mesh, kiln_frame *frame, kiln_job *job)
{
    size_t bytes[KILN_MESH_BUFFERS];
    for (size_t buffer = 0; buffer < KILN_MESH_BUFFERS; buffer++)
        bytes[buffer] = source_of(mesh, buffer).size;
    kiln_array_for_each(vertex_block, block, &mesh->vertex_blocks)
        block->uploaded = false;
    kiln_array_for_each(index_block, block, &mesh->index_blocks)
        block->uploaded = false;
    kiln_page_share_release(mesh->base.store, &mesh->share);
    if (!mesh->has_own_buffers && mesh->shape.primitive == KILN_PRIMITIVE_TRIANGLES &&
        kiln_page_could_hold(bytes))
        return kiln_page_share_take(mesh->base.store, mesh->layout, bytes, frame, job, &mesh->share);
    kiln_op *op = kiln_frame_add_op(frame, KILN_OP_MESH, mesh->base.device_id, job);
    if (!op)
        return false;
    memcpy(op->mesh_bytes, bytes, sizeof bytes);
    kiln_resource_set_bytes(&mesh->base, mesh->base.bytes + bytes[0] + bytes[1] + bytes[2]);
    return mesh->has_own_buffers = true;
}

bool kiln_mesh_upload(mesh_resource *mesh, kiln_frame *frame, kiln_job *job)
{
    if (mesh->share.page && !mesh->share.page->device_id)
        mesh->allocated = mesh->uploaded = false;
    if (mesh->uploaded)
        return true;
    if (!mesh->allocated && !(mesh->allocated = allocate(mesh, frame, job)))
        return false;
    const size_t index_bytes = KILN_BLOCK * sizeof(uint32_t), vertex_bytes = index_bytes * mesh->stride;
    for (size_t i = 0; i < mesh->vertex_blocks.count; i++) {
        bool *done = &mesh->vertex_blocks.items[i].uploaded;
        if (!*done &&
            !(*done = upload_range(mesh, KILN_VERTEX_BUFFER, i * vertex_bytes, vertex_bytes, frame, job)))
            return false;
    }
    for (size_t i = 0; i < mesh->index_blocks.count; i++) {
        bool *done = &mesh->index_blocks.items[i].uploaded;
        if (!*done &&
            !(*done = upload_range(mesh, KILN_INDEX_BUFFER, i * index_bytes, index_bytes, frame, job)))
            return false;
    }
    size_t *stale = mesh->stale_morphs;
    if (stale[1] && !upload_range(mesh, KILN_MORPH_BUFFER, stale[0], stale[1] - stale[0], frame, job))
        return false;
    stale[1] = 0;
    mesh->uploaded = true;
    return true;
}
