/* trace.c: timed frames as a timeline. Each mode of each step is a process, and each stage a thread. */
#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { CLIENT = 1, FRONT, BACK, DEVICE };

/* Written as it goes, since a long run's events would not be small as a tree. Every name is our own. */
typedef struct {
    FILE *file;
    double origin_ms;
    uint32_t process;
    const char *separator;
} writer;

static void open_event(writer *out, char phase, const char *name, int track)
{
    fprintf(out->file, "%s\n{\"ph\":\"%c\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u", out->separator, phase,
            name, out->process, 10 * out->process + track);
    out->separator = ",";
}

static void name_track(writer *out, int track, const char *name)
{
    open_event(out, 'M', "thread_name", track);
    fprintf(out->file, ",\"args\":{\"name\":\"%s\"}}", name);
}

/* In whole microseconds, so that slices that touch do not overlap by a rounding. */
static void write_slice(writer *out, int track, const char *name, uint32_t frame, double from_ms,
                        double to_ms)
{
    const long from_us = lround(1e3 * (from_ms - out->origin_ms)),
               to_us = lround(1e3 * (to_ms - out->origin_ms));
    open_event(out, 'X', name, track);
    fprintf(out->file, ",\"ts\":%ld,\"dur\":%ld,\"args\":{\"frame\":%u}}", from_us,
            to_us > from_us ? to_us - from_us : 0, frame);
}

static void write_mode(writer *out, const bench_outcome *outcome, uint32_t mode)
{
    out->process++;
    open_event(out, 'M', "process_name", CLIENT);
    fprintf(out->file, ",\"args\":{\"name\":\"%s, smp %u\"}}", outcome->label, mode);
    name_track(out, CLIENT, "client");
    name_track(out, FRONT, mode ? "front end" : "front and back end");
    if (mode)
        name_track(out, BACK, "back end");
    name_track(out, DEVICE, "device");

    double device_free_ms = 0;
    for (size_t i = 0; i < (size_t)outcome->timing.rounds * outcome->timing.frames; i++) {
        const bench_sample *s = &outcome->timing.samples[mode][i];
        const kiln_timings *t = &s->daemon;
        if (s->record_ms - s->start_ms > 1e-3)
            write_slice(out, CLIENT, "own time", s->frame, s->start_ms, s->record_ms);
        write_slice(out, CLIENT, "submit", s->frame, s->record_ms, s->submitted_ms);
        write_slice(out, FRONT, "front", s->frame, t->front_start_ms, t->front_start_ms + t->front_ms);
        write_slice(out, mode ? BACK : FRONT, "back", s->frame, t->back_start_ms, t->back_end_ms);
        /* The device takes frames in order, so one that waits there is not yet shown. */
        write_slice(out, DEVICE, "draw", s->frame, fmax(t->back_start_ms, device_free_ms), t->done_ms);
        device_free_ms = t->done_ms;
    }
}

kiln_status bench_write_trace(const char *path, const bench_outcome *outcomes, size_t count, kiln_error *err)
{
    writer out = { fopen(path, "w"), outcomes->timing.samples[BENCH_SINGLE]->start_ms, .separator = "" };
    if (out.file) {
        fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out.file);
        for (size_t i = 0; i < count; i++)
            for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
                write_mode(&out, &outcomes[i], mode);
        fputs("\n]}\n", out.file);
        const bool failed = ferror(out.file);
        if (fclose(out.file) == 0 && !failed)
            return KILN_OK;
    }
    return cli_fail(err, KILN_ERR_FILE, "%s: cannot write the trace: %s", path, strerror(errno));
}
