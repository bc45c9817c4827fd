/* settings_fuzzer.c: reads the input as a file for `kilnd --config`. */
#include "config.h"
#include "promise.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kiln_settings settings = kiln_settings_default();
    kiln_error err = { 0 };
    char *text;
    save("input", data, size);
    if (kiln_config_read(&settings, "input", &text, &err)) {
        require(strstr(err.message, "input"), "an error names the file", err.message);
    } else {
        for (size_t row = 0; kiln_settings_field(row); row++)
            require(!kiln_field_check(kiln_settings_field(row), &settings, NULL, &err),
                    "what is read is in range", err.message);
        json_decref(kiln_settings_to_json(&settings, NULL));
    }
    free(text);
    return 0;
}
