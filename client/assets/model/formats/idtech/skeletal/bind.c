/* Each bone is moved from the given pose until its anchors meet those of the bones that it shares vertices
 * with: first one by one, outwards from the best held, and then round and round to close any loops. */
#include "bind.h"

#include "align.h"
#include "vectors.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 400, ROUNDS_A_CHECK = 10 };

/* Errors, as shares of the model's size. */
#define EXACT 1e-5F
#define VISIBLE 1e-3F

typedef struct {
    mat4s motion;       /* from the given pose to the bind pose */
    size_t last_shared; /* its last anchor on a vertex that has several, from 1 */
    size_t holds;       /* by the anchors of bones that are placed */
    bool placed;
} bone;

typedef struct {
    vec3s point;            /* in the given pose */
    size_t first, end;      /* the anchors of its vertex */
    size_t previous_shared; /* of its bone, from 1 */
} tie;

typedef struct {
    const kiln_anchoring *skin;
    tie *ties; /* one for each anchor */
    bone *bones;
    float size;
} fitting;

static void tie_anchors(fitting *f, const mat4s *pose)
{
    const kiln_anchor *anchors = f->skin->anchors;
    vec3s box[2];
    glms_aabb_invalidate(box);
    for (size_t i = 0, first = 0, end = 0; i < f->skin->anchor_count; i++) {
        if (i == end)
            for (first = i; end < f->skin->anchor_count && anchors[end].vertex == anchors[i].vertex;)
                end++;
        bone *b = &f->bones[anchors[i].bone];
        const vec3s point = glms_mat4_mulv3(pose[anchors[i].bone], anchors[i].offset, 1);
        f->ties[i] = (tie){ point, first, end, b->last_shared };
        b->last_shared = end - first > 1 ? i + 1 : b->last_shared;
        box[0] = glms_vec3_minv(box[0], point);
        box[1] = glms_vec3_maxv(box[1], point);
    }
    f->size = glms_aabb_size(box);
}

/* The mean of a vertex's anchors on bones that are placed, and in w their weight. */
static vec4s meeting_point(const fitting *f, const tie *vertex)
{
    vec4s sum = { 0 };
    for (size_t i = vertex->first; i < vertex->end; i++) {
        const kiln_anchor *anchor = &f->skin->anchors[i];
        const bone *b = &f->bones[anchor->bone];
        if (b->placed)
            sum = glms_vec4_muladds(glms_mat4_mulv(b->motion, glms_vec4(f->ties[i].point, 1)), anchor->weight,
                                    sum);
    }
    return sum.w > 0 ? glms_vec4(glms_vec3_divs(glms_vec3(sum), sum.w), sum.w) : sum;
}

static void place(const fitting *f, bone *b, bool scaled)
{
    kiln_alignment sums = { 0 };
    b->placed = false;
    for (size_t i = b->last_shared; i; i = f->ties[i - 1].previous_shared) {
        const vec4s others = meeting_point(f, &f->ties[i - 1]);
        const double own = f->skin->anchors[i - 1].weight;
        kiln_alignment_add(&sums, f->ties[i - 1].point, glms_vec3(others), own * others.w / (own + others.w));
    }
    b->motion = kiln_alignment_solve(&sums, scaled);
    b->placed = true;
}

static void place_outwards(const fitting *f, bool scaled)
{
    bone *const end = f->bones + f->skin->bone_count;
    for (bone *b = f->bones; b < end; b++)
        *b = (bone){ b->motion, b->last_shared, .placed = !b->last_shared };
    for (;;) {
        bone *next = NULL;
        for (bone *b = f->bones; b < end; b++)
            next = !b->placed && (!next || b->holds > next->holds) ? b : next;
        if (!next)
            return;
        place(f, next, scaled);
        for (size_t i = next->last_shared; i; i = f->ties[i - 1].previous_shared)
            for (size_t other = f->ties[i - 1].first; other < f->ties[i - 1].end; other++)
                f->bones[f->skin->anchors[other].bone].holds++;
    }
}

/* The furthest that a vertex can stray from the file's formula, however the bones turn and move. */
static float worst_error(const fitting *f)
{
    float worst = 0;
    for (size_t first = 0; first < f->skin->anchor_count; first = f->ties[first].end) {
        const vec4s mean = meeting_point(f, &f->ties[first]);
        float error = 0;
        for (size_t i = first; i < f->ties[first].end; i++) {
            const mat4s motion = f->bones[f->skin->anchors[i].bone].motion;
            const float gap =
                glms_vec3_distance(glms_mat4_mulv3(motion, f->ties[i].point, 1), glms_vec3(mean));
            error += f->skin->anchors[i].weight / mean.w * gap / glms_vec4_norm(motion.col[0]);
        }
        worst = error <= worst || isnan(worst) ? worst : error;
    }
    return worst;
}

static float fit(const fitting *f, bool scaled)
{
    place_outwards(f, scaled);
    float error = worst_error(f), before = INFINITY;
    for (int round = 0; round < MOST_ROUNDS && error > EXACT * f->size && error < 0.99F * before;) {
        for (const int check = round + ROUNDS_A_CHECK; round < check; round++)
            for (uint32_t i = 0; i < f->skin->bone_count; i++)
                if (f->bones[i].last_shared)
                    place(f, &f->bones[i], scaled);
        before = error;
        error = worst_error(f);
    }
    return error;
}

/* A freer fit always gains a little from stray offsets, at the cost of the good ones, so it must gain much.
 */
static float choose_fit(const fitting *f, mat4s *motions)
{
    for (uint32_t i = 0; i < f->skin->bone_count; i++) {
        motions[i] = f->bones[i].motion = glms_mat4_identity();
        f->bones[i].placed = true;
    }
    float best = worst_error(f);
    for (int scaled = 0; scaled < 2 && best > EXACT * f->size; scaled++) {
        const float error = fit(f, scaled);
        if (!(error < 0.75F * best))
            continue;
        best = error;
        for (uint32_t i = 0; i < f->skin->bone_count; i++)
            motions[i] = f->bones[i].motion;
    }
    return best;
}

static void apply_motions(kiln_builder *builder, const fitting *f, const mat4s *motions, mat4s *binds,
                          float *positions)
{
    for (uint32_t i = 0; i < f->skin->bone_count; i++) {
        f->bones[i].motion = motions[i];
        binds[i] = glms_mat4_mul(motions[i], binds[i]);
    }
    for (size_t first = 0; first < f->skin->anchor_count; first = f->ties[first].end) {
        const vec4s mean = meeting_point(f, &f->ties[first]);
        kiln_vec3_store(positions, f->skin->anchors[first].vertex, glms_vec3(mean));
        if (fabsf(mean.w - 1) > 0.02F)
            kiln_builder_warn(
                builder, "some vertices have weights that do not sum to 1; they are scaled so that they do");
    }
}

float *kiln_bind_recover(kiln_builder *builder, const kiln_anchoring *skin, mat4s *binds)
{
    fitting f = { skin, .ties = kiln_builder_scratch(builder, skin->anchor_count, sizeof(tie)),
                  kiln_builder_scratch(builder, skin->bone_count, sizeof(bone)) };
    mat4s *motions = kiln_builder_scratch(builder, skin->bone_count, sizeof *motions);
    float *positions = kiln_builder_alloc(builder, skin->vertex_count, sizeof(vec3s));
    if (kiln_builder_ok(builder)) {
        for (uint32_t i = 0; i < skin->bone_count; i++)
            if (!isnormal(glms_mat4_det(binds[i]))) /* as when a limb is hidden by shrinking it to nothing */
                binds[i] = glms_mat4_identity();
        tie_anchors(&f, binds);
        const float error = choose_fit(&f, motions);
        apply_motions(builder, &f, motions, binds, positions);
        if (error > VISIBLE * f.size)
            kiln_builder_warn(
                builder,
                "the offsets of its weights fit no single bind pose; in the nearest, a vertex may be "
                "out of place by %.2g%% of the model's size",
                100 * error / f.size);
    }
    free(f.ties);
    free(f.bones);
    free(motions);
    return positions;
}
