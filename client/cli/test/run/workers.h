/* workers.h: runs cases on one daemon. Each worker is a thread with a session of its own, which takes a case
 * from its files to its result, so that one loads and compares while another's case is drawn. */
#pragma once

#include "test/report/results.h"
#include "test/suite/suite.h"

/* Gives every case a result, unless it fails, which is only for a bad setting, a full disk, or a daemon that
 * cannot be had. */
kiln_status test_run_cases(const test_options *options, const test_suite *suite,
                           const test_case *const *cases, size_t count, test_results *results,
                           kiln_error *err);
