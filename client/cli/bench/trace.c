/* trace.c: timed frames as a timeline. Each mode of each step is a process, and each stage a thread. */
#include "output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPENING "{\"displayTimeUnit\":\"ms\",\"traceEvents\":["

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

/* Closes the file, which may be NULL. */
static bool write_events(FILE *file, const bench_outcome *outcomes, size_t count)
{
    if (!file)
        return false;
    writer out = { file, outcomes->timing.samples[BENCH_SINGLE]->start_ms, .separator = "" };
    fputs(OPENING, file);
    for (size_t i = 0; i < count; i++)
        for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
            write_mode(&out, &outcomes[i], mode);
    fputs("\n]}\n", file);
    const bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

/* ---- The file ---- */

static kiln_status fail_to_write(const char *path, kiln_error *err)
{
    return cli_fail(err, KILN_ERR_FILE, "%s: cannot write the trace: %s", path, strerror(errno));
}

/* By its name or its first bytes. Anything else is more likely a slip, as in `--trace game.kiln`. */
static bool is_trace(const char *path)
{
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".json") == 0)
        return true;
    char start[sizeof OPENING] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool matches = fgets(start, sizeof start, file) && strcmp(start, OPENING) == 0;
    fclose(file);
    return matches;
}

kiln_status bench_check_trace(const char *path, kiln_error *err)
{
    struct stat info;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const bool exists = stat(path, &info) == 0;
    if (access(exists ? path : dirname(copy), W_OK) != 0)
        return fail_to_write(path, err);
    if (exists && info.st_size && !is_trace(path))
        return cli_refuse(err, "%s: it is not a trace; remove it, or give --trace another name", path);
    return KILN_OK;
}

/* The trace appears whole or not at all. */
static kiln_status replace(const char *path, mode_t mode, const bench_outcome *outcomes, size_t count,
                           kiln_error *err)
{
    char real[PATH_MAX], temporary[PATH_MAX + 8];
    const char *target = realpath(path, real) ? real : path;
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", target);
    const int file = mkstemp(temporary);
    if (file < 0)
        return fail_to_write(path, err);
    fchmod(file, mode);
    if (write_events(fdopen(file, "w"), outcomes, count) && rename(temporary, target) == 0)
        return KILN_OK;
    const kiln_status status = fail_to_write(path, err);
    unlink(temporary);
    return status;
}

kiln_status bench_write_trace(const char *path, const bench_outcome *outcomes, size_t count, kiln_error *err)
{
    const mode_t mask = umask(0);
    umask(mask);
    struct stat info;
    if (stat(path, &info) != 0)
        return replace(path, DEFFILEMODE & ~mask, outcomes, count, err);
    if (S_ISREG(info.st_mode))
        return replace(path, info.st_mode & ACCESSPERMS, outcomes, count, err);
    return write_events(fopen(path, "we"), outcomes, count) ? KILN_OK : fail_to_write(path, err);
}
