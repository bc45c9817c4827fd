/* output.h: the ways in which outcomes are shown. All but the trace go to stdout. */
#pragma once

#include "step.h"

/* json.c: one line. */
kiln_status bench_print_json(const bench_options *options, const bench_outcome *outcome, kiln_error *err);

/* table.c: the heading names the device, so it needs the first outcome. */
void bench_print_heading(const bench_options *options, const bench_outcome *first);
void bench_print_rows(const bench_options *options, const bench_outcome *outcome);
/* A second table: the device's time, both pacings and the advice. */
void bench_print_details(const bench_outcome *outcomes, size_t count);
void bench_print_notes(const bench_options *options, const bench_outcome *outcomes, size_t count);

/* chart.c: speed-up against ceiling, for those outcomes that are steps of the sweep. */
void bench_print_chart(const bench_outcome *outcomes, size_t count);

/* verdict.c: the closing words. */
void bench_print_verdict(const bench_options *options, const bench_outcome *outcomes, size_t count);

/* trace.c: a timeline in the Trace Event format, which Perfetto and Chrome open. The check refuses a path
 * that cannot be written, and a file that is no trace. */
kiln_status bench_check_trace(const char *path, kiln_error *err);
kiln_status bench_write_trace(const char *path, const bench_outcome *outcomes, size_t count, kiln_error *err);
