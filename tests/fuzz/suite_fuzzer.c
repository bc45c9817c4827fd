/* suite_fuzzer.c: reads the input as a suite of `kiln test`, among the files of the working folder. */
#include "promise.h"
#include "test/suite/cameras.h"
#include "test/suite/suite.h"

#include <string.h>

/* A glob that starts outside the folder would walk the whole disk. */
static bool stays_inside(const uint8_t *data, size_t size)
{
    static const char *const ways_out[] = { "\"/", "\"\\", "..", "\\u" };
    for (size_t i = 0; i < KILN_LENGTH(ways_out); i++)
        if (memmem(data, size, ways_out[i], strlen(ways_out[i])))
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!stays_inside(data, size))
        return 0;
    test_suite suite;
    kiln_error err = { 0 };
    save("suite.json", data, size);
    if (test_suite_init(&suite, &(test_options){ .suite = "suite.json" }, &err)) {
        require(*err.message, "an error says why", "");
        suite.spec_count = 0;
    }
    for (size_t entry = 0; entry < suite.spec_count; entry++)
        for (size_t i = 0; i < test_count(suite.specs[entry].cameras); i++)
            require(!test_camera_init(&(test_camera){ 0 }, suite.specs[entry].cameras, i, &err),
                    "a suite's cameras can be made", err.message);
    test_suite_finish(&suite);
    return 0;
}
