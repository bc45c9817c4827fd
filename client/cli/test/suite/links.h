/* links.h: keeps a stranger's link from putting one of the user's other files into a report. */
#pragma once

#include "suite.h"

/* A file that a search found must really lie in a folder that the user named, and not be hidden there. */
kiln_status test_check_link(const test_options *options, const test_suite *suite, const test_case *subject,
                            kiln_error *err);
