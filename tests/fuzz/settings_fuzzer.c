/* settings_fuzzer.c: reads the input as a file for `kilnd --config`, and as one of keys. */
#include "config.h"
#include "key_file.h"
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

    kiln_curve_keys keys = { 0 };
    kiln_key_file_read_all("input", &keys, &err);
    kiln_array_finish(&keys);
    kiln_key_file_read("input", true, &(kiln_curve_key){ 0 }, &err);
    return 0;
}
