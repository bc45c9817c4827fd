#include "timers.h"
#include "clock.h"

typedef enum { UNTIMED, SHADOWS, SCENE, POST, SECTIONS } section;

/* The start of a section, and the end of the one before. */
typedef struct kiln_timestamp {
    section starts;
    GLuint query; /* 0 on a software driver */
    GLuint64 ns;
} timestamp;

static section section_of(const kiln_pass *pass)
{
    const uint32_t writes = pass->uses.writes,
                   of_geometry = KILN_A(SCENE_DEPTH) | KILN_A(DEPTH) | KILN_A(IDS) | KILN_A(NORMALS);
    if (writes &
        (KILN_A(SHADOW_MAPS) | KILN_A(RAY_MAPS) | KILN_A_SURFELS | KILN_A(GATHERED) | KILN_A_INDIRECT))
        return SHADOWS;
    return writes & of_geometry || (writes & KILN_A(HDR) && pass->draws.count) ? SCENE : POST;
}

static void enter(kiln_timers *timers, kiln_gl *gl, section next)
{
    if (next == (timers->count ? timers->items[timers->count - 1].starts : UNTIMED))
        return;
    timestamp *stamp = kiln_array_push(timers);
    if (!stamp) {
        kiln_error_format(gl->error, KILN_ERR_MEMORY, "out of memory");
        return;
    }
    *stamp = (timestamp){ .starts = next };
    if (gl->device.software) {
        glFinish();
        stamp->ns = (GLuint64)(kiln_now_ms() * 1e6);
    } else {
        glGenQueries(1, &stamp->query);
        glQueryCounter(stamp->query, GL_TIMESTAMP);
    }
}

void kiln_timers_begin_pass(kiln_timers *timers, kiln_gl *gl, const kiln_pass *pass)
{
    enter(timers, gl, gl->view->settings.timers ? section_of(pass) : UNTIMED);
}

void kiln_timers_end(kiln_timers *timers, kiln_gl *gl)
{
    enter(timers, gl, UNTIMED);
}

void kiln_timers_read(kiln_timers *timers, kiln_job *job)
{
    if (!timers->count)
        return;
    double ms[SECTIONS] = { 0 };
    const timestamp *last = NULL;
    kiln_array_for_each(timestamp, stamp, timers) {
        if (stamp->query) {
            glGetQueryObjectui64v(stamp->query, GL_QUERY_RESULT, &stamp->ns);
            glDeleteQueries(1, &stamp->query);
        }
        if (last && stamp->ns > last->ns) /* a GPU's counter may wrap */
            ms[last->starts] += (double)(stamp->ns - last->ns) / 1e6;
        last = stamp;
    }
    timers->count = 0;
    job->timings.timed = 1;
    job->timings.shadows_ms = (float)ms[SHADOWS];
    job->timings.scene_ms = (float)ms[SCENE];
    job->timings.post_ms = (float)ms[POST];
}
