#include "loops.h"
#include "custom.h"
#include "in_flight.h"
#include "object.h"

enum { NOTE_STORAGE = 3, LIMIT_UNIFORM = 900 };
enum { TURNS_STEP = 8, FRAMES_BEFORE_FEWER_TURNS = 64 };

typedef struct {
    uint32_t shader; /* in the guard's, counted from 1; 0 if none has run out */
    uint32_t stage, line, turns;
} note;

enum { ALL_EYES_BYTES = (KILN_EYES + 1) * KILN_EYE_BYTES };

typedef struct kiln_saved_state {
    GLuint eyes, eyes_copy;
    kiln_gl_image image, image_copy;
} saved_state;

static void clear_note(const kiln_loop_guard *guard)
{
    glNamedBufferSubData(guard->note, 0, sizeof(note), &(note){ 0 });
}

static uint32_t enlist(kiln_loop_guard *guard, kiln_custom *custom)
{
    kiln_array_for_each(kiln_custom *, known, &guard->shaders)
        if (*known == custom)
            return known - guard->shaders.items + 1;
    if (!kiln_array_append(&guard->shaders, &custom, 1))
        return 0;
    custom->references++;
    /* What it needed once, it may not need now. */
    if (++custom->frames % FRAMES_BEFORE_FEWER_TURNS == 0)
        custom->turns = KILN_MAX(custom->turns / TURNS_STEP, KILN_FIRST_TURNS);
    return guard->shaders.count;
}

bool kiln_loops_bind(kiln_gl *gl, kiln_custom *custom)
{
    kiln_loop_guard *guard = &gl->in_flight->loops;
    if (!guard->note && (guard->note = kiln_gl_buffer_create(sizeof(note))))
        clear_note(guard);
    const uint32_t number = guard->note ? enlist(guard, custom) : 0;
    if (!number) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
        return false;
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, NOTE_STORAGE, guard->note);
    glUniform2i(LIMIT_UNIFORM, (GLint)number, gl->device.software ? (GLint)custom->turns : KILN_MAX_TURNS);
    return true;
}

static void read_note(kiln_loop_guard *guard, kiln_error *err)
{
    note found = { 0 };
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(guard->note, 0, sizeof found, &found);
    if (found.shader)
        clear_note(guard);
    if (err->code || !found.shader || found.shader > guard->shaders.count || found.stage >= KILN_STAGES)
        return;
    kiln_custom *custom = guard->shaders.items[found.shader - 1];
    guard->wants_retry = found.turns < KILN_MAX_TURNS;
    custom->turns =
        guard->wants_retry ? KILN_MIN(custom->turns * TURNS_STEP, KILN_MAX_TURNS) : KILN_FIRST_TURNS;
    kiln_error_format(
        err, KILN_ERR_SHADER,
        "%s:%u: this loop has not ended after %d turns, which is the limit for all the loops of one %s",
        kiln_stage_names[found.stage], found.line, KILN_MAX_TURNS,
        found.stage == KILN_STAGE_VERTEX ? "vertex" : "pixel");
    if (*custom->label)
        kiln_error_prefix(err, "shader \"%s\": ", custom->label);
}

void kiln_loops_check(kiln_gl *gl)
{
    if (gl->device.software && gl->view && gl->in_flight->loops.shaders.count)
        read_note(&gl->in_flight->loops, gl->error);
}

static saved_state *add_saved(kiln_gl *gl)
{
    saved_state *saved = kiln_array_push(&gl->in_flight->loops.saved);
    if (!saved)
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
    return saved;
}

static bool may_retry(const kiln_gl *gl)
{
    return gl->device.software && gl->frame->has_loops;
}

void kiln_loops_save_eyes(kiln_gl *gl)
{
    saved_state *saved = may_retry(gl) ? add_saved(gl) : NULL;
    if (saved && (saved->eyes_copy = kiln_gl_buffer_create(ALL_EYES_BYTES)))
        glCopyNamedBufferSubData(saved->eyes = gl->target->eyes, saved->eyes_copy, 0, 0, ALL_EYES_BYTES);
}

void kiln_loops_save_image(kiln_gl *gl, kiln_gl_image image)
{
    saved_state *saved = may_retry(gl) ? add_saved(gl) : NULL;
    if (saved && (saved->image_copy = kiln_gl_acquire(gl, image.shape)).texture)
        kiln_gl_copy_levels(saved->image = image, saved->image_copy);
}

static void drop_saved(kiln_gl *gl, bool restores)
{
    for (kiln_loop_guard *guard = &gl->in_flight->loops; guard->saved.count;) {
        const saved_state *saved = &guard->saved.items[--guard->saved.count];
        if (restores && saved->eyes)
            glCopyNamedBufferSubData(saved->eyes_copy, saved->eyes, 0, 0, ALL_EYES_BYTES);
        if (restores && saved->image.texture)
            kiln_gl_copy_levels(saved->image_copy, saved->image);
        glDeleteBuffers(1, &saved->eyes_copy);
        kiln_pool_release(&gl->pool, saved->image_copy);
    }
}

bool kiln_loops_retry(kiln_gl *gl)
{
    kiln_loop_guard *guard = &gl->in_flight->loops;
    /* Even after an error, so that what was issued last leaves no note for the next try. */
    kiln_loops_check(gl);
    drop_saved(gl, gl->error->code == KILN_ERR_SHADER);
    if (!guard->wants_retry)
        return false;
    kiln_in_flight_take_back(gl->in_flight, gl);
    guard->wants_retry = false;
    gl->error->code = KILN_OK;
    return true;
}

void kiln_loops_conclude(kiln_loop_guard *guard, kiln_error *err)
{

    if (guard->shaders.count)
        read_note(guard, err);
    kiln_array_for_each(kiln_custom *, custom, &guard->shaders)
        kiln_custom_release(*custom);
    guard->shaders.count = 0;
    guard->wants_retry = false;
}

void kiln_loops_finish(kiln_loop_guard *guard)
{
    glDeleteBuffers(1, &guard->note);
    kiln_array_finish(&guard->shaders);
    kiln_array_finish(&guard->saved);
    *guard = (kiln_loop_guard){ 0 };
}
