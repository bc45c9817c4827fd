/* data_raster.c: depth, ids and normals, straight from the triangles that show. They take no shading, so the
 * driver is spared the whole pass. */
#include "rasteriser.h"
#include "simd.h"

enum { PIXELS_A_BAND = 32 << 10 }; /* for fewer, waking a thread costs more than it saves */

/* A run, and what is rasterised for it. */
typedef struct kiln_numbered_run {
    const kiln_raster_run *run;
    uint32_t first, count; /* the numbers of its triangles in the raster */
    size_t first_clipped;
} numbered_run;

typedef struct {
    kiln_rasteriser *r;
    const kiln_view_uniforms *camera;
    kiln_data_images out;
} reading;

static const float *vertex_of(const kiln_soft_geometry *geometry, const kiln_raster_run *run, size_t index)
{
    const float *vertices = kiln_buffer_at(&geometry->vertices, run->vertices);
    return vertices + (size_t)geometry->indices.items[run->indices + index] * run->stride;
}

static bool clip_run(kiln_rasteriser *r, const kiln_view_uniforms *camera, const kiln_raster_run *run)
{
    const float(*m)[4] = camera->to_clip;
    const affine to_clip = { load4(m[0]), load4(m[1]), load4(m[2]), load4(m[3]) };
    for (uint32_t i = 0; i < run->triangles; i++) {
        f4 corners[3];
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] =
                affine_point(&to_clip, load3(vertex_of(r->geometry, run, 3 * (size_t)i + corner)));
        if (!kiln_clip_triangle(&r->clipped, corners, (f4){ camera->size[0], camera->size[1] } / 2, i))
            return false;
    }
    return true;
}

/* From 1, since 0 is what no triangle covers. */
static bool number_runs(kiln_rasteriser *r, const kiln_view_uniforms *camera, kiln_span span)
{
    kiln_array_clear(&r->runs);
    kiln_array_clear(&r->clipped.points);
    kiln_array_clear(&r->clipped.indices);
    kiln_array_clear(&r->clipped.sources);
    for (uint32_t i = 0, first = 1; i < span.count; i++) {
        const kiln_raster_run *run = &r->geometry->runs.items[span.first + i];
        const size_t before = r->clipped.sources.count;
        if (run->needs_clipping && !clip_run(r, camera, run))
            return false;
        const numbered_run numbered = {
            run, first, run->needs_clipping ? r->clipped.sources.count - before : run->triangles, before
        };
        if (numbered.count && !kiln_array_append(&r->runs, &numbered, 1))
            return false;
        first += numbered.count;
    }
    return true;
}

static const numbered_run *find_run(const kiln_rasteriser *r, uint32_t number)
{
    const numbered_run *found = r->runs.items;
    for (size_t left = r->runs.count; left > 1; left -= left / 2)
        found += found[left / 2].first <= number ? left / 2 : 0;
    return found;
}

/* The triangle that shows along a stretch of one row. */
typedef struct {
    uint32_t number;
    const kiln_raster_run *run;
    const float *vertices[3];
    f4 corners[3], facing; /* the last is its plane's unit normal, toward its front */
    /* The depth along a pixel's ray, or its inverse if the rays spread: `at` in pixel x, changing by
     * `across`. */
    float x, at, across;
    float least, most;
} triangle;

static void find_plane(const kiln_view_uniforms *camera, float x, float y, triangle *t)
{
    const f4 a = t->corners[0], b = t->corners[1], c = t->corners[2], forward = -load3(camera->back);
    const f4 normal = t->facing = normalize3(cross3(normalize3(b - a), normalize3(c - a)));
    const f4 depths = { dot3(a, forward), dot3(b, forward), dot3(c, forward) };
    const float across = dot3(normal, load3(camera->right)) / camera->lens[0],
                down = -dot3(normal, load3(camera->up)) / camera->lens[1];
    const float sideways = across * (x + 0.5F - camera->lens[2]) + down * (y + 0.5F - camera->lens[3]);
    const float offset = dot3(normal, a), facing = dot3(normal, forward);
    t->x = x;
    t->at = camera->is_orthographic > 0 ? (offset - sideways) / facing : (facing + sideways) / offset;
    t->across = camera->is_orthographic > 0 ? -across / facing : across / offset;
    t->least = fmaxf(-largest3(-depths), FLT_MIN);
    t->most = largest3(depths);
}

static void find_triangle(const reading *job, uint32_t number, float x, float y, triangle *t)
{
    const numbered_run *numbered = find_run(job->r, number);
    const size_t own = number - numbered->first;
    const size_t first =
        3 *
        (numbered->run->needs_clipping ? job->r->clipped.sources.items[numbered->first_clipped + own] : own);
    t->number = number;
    t->run = numbered->run;
    if (!job->out.depths && !job->out.normals)
        return;
    for (size_t i = 0; i < 3; i++)
        t->corners[i] = load3(t->vertices[i] = vertex_of(job->r->geometry, t->run, first + i));
    find_plane(job->camera, x, y, t);
}

/* Seen edge on, a plane may give anything. */
static inline float depth_at(const triangle *t, float x, bool spreads)
{
    const float value = t->at + t->across * (x - t->x), depth = spreads ? 1 / value : value;
    return depth > t->least ? (depth < t->most ? depth : t->most) : t->least;
}

/* The back of a face has its normal reversed, and a mesh with no normals is flat. */
static f4 normal_at(const kiln_view_uniforms *camera, const triangle *t, float x, float y, float depth)
{
    const bool spreads = camera->is_orthographic == 0;
    const f4 sideways = load3(camera->right) * ((x + 0.5F - camera->lens[2]) / camera->lens[0]) -
                        load3(camera->up) * ((y + 0.5F - camera->lens[3]) / camera->lens[1]);
    const f4 point = sideways * (spreads ? depth : 1) - load3(camera->back) * depth;
    const float side = dot3(t->facing, spreads ? t->corners[0] : -load3(camera->back)) > 0 &&
                               (t->run->two_sided || !t->run->has_normals)
                           ? -1
                           : 1;
    if (!t->run->has_normals)
        return t->facing * side;
    f4 sum = { 0 };
    for (size_t i = 0; i < 3; i++) {
        const f4 from = t->corners[(i + 1) % 3], to = t->corners[(i + 2) % 3];
        sum += load3(t->vertices[i] + 3) * fmaxf(dot3(cross3(to - from, point - from), t->facing), FLT_MIN);
    }
    return normalize3(sum) * side;
}

KILN_HOT static void read_row(const reading *job, const kiln_raster *raster, uint32_t y)
{
    const kiln_data_images out = job->out;
    const bool spreads = job->camera->is_orthographic == 0;
    triangle t = { 0 };
    for (size_t x = 0, at = (size_t)y * raster->width; x < raster->width; x++, at++) {
        const uint32_t number = kiln_raster_block(raster, x, y)->triangle[kiln_raster_lane(x, y)];
        if (number && number != t.number)
            find_triangle(job, number, (float)(int32_t)x, (float)y, &t);
        const float depth = number ? depth_at(&t, (float)(int32_t)x, spreads) : 0;
        if (out.ids)
            out.ids[at] = number ? t.run->id : 0;
        if (out.depths)
            out.depths[at] = depth;
        if (out.normals)
            store3(out.normals[at],
                   number ? normal_at(job->camera, &t, (float)x, (float)y, depth) : (f4){ 0 });
    }
}

static void read_band(void *context, uint32_t band)
{
    const reading *job = context;
    const kiln_rasteriser *r = job->r;
    const kiln_rect all = kiln_rect_of_size(r->raster.columns * KILN_BLOCK_WIDTH,
                                            r->raster.height + -r->raster.height % KILN_BLOCK_HEIGHT);
    const kiln_raster raster = kiln_rasteriser_begin_band(r, all, band);
    kiln_array_for_each(const numbered_run, numbered, &r->runs) {
        const kiln_raster_run *run = numbered->run;
        KILN_BEST_OF(kiln_rasterise)
        (&raster,
         run->needs_clipping ? r->clipped.points.items : &r->geometry->points.items[run->first_point],
         run->needs_clipping ? &r->clipped.indices.items[3 * numbered->first_clipped]
                             : &r->geometry->indices.items[run->indices],
         numbered->count, numbered->first, run->two_sided);
    }
    for (uint32_t y = raster.top; y < raster.height; y++)
        read_row(job, &raster, y);
}

bool kiln_rasteriser_read_data(kiln_rasteriser *r, const kiln_frame *frame, const kiln_pass *pass,
                               kiln_data_images out)
{
    const kiln_frame_view *view = &frame->views.items[pass->view];
    reading job = { r, kiln_buffer_at(&frame->stream, pass->draws.uniforms), out };
    r->geometry = &frame->soft;
    if (!kiln_rasteriser_fit(r, view->width, view->height, 1) ||
        !number_runs(r, job.camera, pass->raster.runs))
        return false;
    r->bands = KILN_MIN(r->pool.worker_count, view->width * view->height / PIXELS_A_BAND) + 1;
    kiln_thread_pool_run(&r->pool, read_band, &job, r->bands);
    return true;
}

/* Of two things in one plane, the driver's is drawn later, and so shows. */
KILN_HOT void kiln_data_combine(kiln_data_images under, kiln_data_images over, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++) {
        if (over.depths[i] == 0 || (under.depths[i] != 0 && over.depths[i] > under.depths[i] * 1.00001F))
            continue;
        under.depths[i] = over.depths[i];
        if (under.ids)
            under.ids[i] = over.ids[i];
        if (under.normals)
            memcpy(under.normals[i], over.normals[i], sizeof *over.normals);
    }
}
