/* model_fuzzer.c: libFuzzer's way into the model readers. fuzz_models.py runs it.
 *
 * The working folder is a game's. Each input is saved as the file $KILN_FUZZ_INPUT, and the model
 * $KILN_FUZZ_MODEL is read. Either it is refused by name, or the daemon's checks accept all that is sent. */
#include "promise.h"
#include "recorder.h"

#include <kiln/assets.h>
#include <string.h>
#include <zlib.h>

/* A change to a zip's first entry would only ever meet its checksum, so both copies of that are put right. */
static void save_package(const char *path, const uint8_t *data, size_t size)
{
    enum { CRC_AT = 14, SIZE_AT = 18, NAME_SIZE_AT = 26, HEADER_BYTES = 30 };
    uint32_t bytes = 0;
    uint8_t *copy = malloc(size);
    require(copy, "there is memory", path);
    memcpy(copy, data, size);
    memcpy(&bytes, data + SIZE_AT, sizeof bytes);
    const size_t start = HEADER_BYTES + data[NAME_SIZE_AT], end = start + bytes;
    uint8_t *listed = end < size ? memmem(copy + end, size - end, data + CRC_AT, sizeof(uint32_t)) : NULL;
    if (listed) {
        const uint32_t crc = crc32(0, data + start, bytes);
        memcpy(listed, &crc, sizeof crc);
        memcpy(copy + CRC_AT, &crc, sizeof crc);
    }
    save(path, copy, size);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *input = getenv("KILN_FUZZ_INPUT"), *model = getenv("KILN_FUZZ_MODEL");
    require(input && model, "the environment names the files", "KILN_FUZZ_INPUT and KILN_FUZZ_MODEL");
    (strstr(input, ".3mf") && size > 100 ? save_package : save)(input, data, size);

    kiln_asset *asset = NULL;
    kiln_error err = { 0 };
    const kiln_asset_desc desc = {
        .size = sizeof desc, .path = model, .mounts = &(const char *){ "." }, .mount_count = 1
    };
    if (kiln_asset_read(&desc, &asset, &err) != KILN_OK) {
        require(strstr(err.message, model) || strstr(err.message, input), "an error names the file",
                err.message);
        return 0;
    }
    kiln_client client = { .is_quiet = true };
    require(kiln_asset_upload(&client, asset, &(kiln_model){ 0 }, &err) == KILN_OK,
            "what is read can be drawn", err.message);
    if (kiln_asset_get_info(asset)->clips) /* which fails if the model's size overflows */
        kiln_asset_set_pose(
            asset, &(kiln_pose){ .clip = kiln_asset_get_info(asset)->clips, .time_s = 0.7F, .blend = 0.5F },
            NULL);
    kiln_array_finish(&client.handles.slots);
    kiln_asset_destroy(asset);
    return 0;
}
