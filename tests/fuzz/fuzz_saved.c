/* Saved profiles, unpacked. The size and checksum are repaired, so that changes reach the loader.
 */
#include "fuzz/harness.h"
#include "support/varied.h"

#include <jfrframes.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { SIZE_OFFSET = 8, HEADER_SIZE = 20 };

static bool collect(void *out, const void *bytes, size_t size)
{
    put_bytes(out, bytes, size);
    return true;
}

static void save_profile_of(struct bytes recording, jfrf_options options)
{
    static uint8_t plain[1 << 16];
    struct bytes packed = {0}, seed = {0};
    jfrf_output output = {sizeof output, collect, &packed, .format = JFRF_FORMAT_SAVED};
    jfrf_profile *profile;
    jfrf_error error;
    options.size = sizeof options;
    options.detail = JFRF_DETAIL_ALL;
    require(!jfrf_read_buffer(recording.data, recording.size, &options, &profile, &error) &&
                !jfrf_profile_write(profile, &output, &error),
            "%s", error.message);
    size_t size = ZSTD_decompress(plain, sizeof plain, packed.data, packed.size);
    require(!ZSTD_isError(size), "%s", ZSTD_getErrorName(size));
    put_bytes(&seed, plain, size);
    save_recording_seed(&seed);
    jfrf_profile_free(profile);
    bytes_free(&packed);
}

void make_seeds(void)
{
    for (unsigned seed = 0; seed < 60; seed++) {
        struct bytes recording = {0};
        put_varied_chunk(&recording, PLAIN_LAYOUT, seed);
        jfrf_profile_kind kind =
            (jfrf_profile_kind)(seed < 30 ? 0 : seed % (JFRF_PROFILE_EXCEPTIONS + 1));
        save_profile_of(recording, (jfrf_options){.profile = kind, .raw_names = seed % 3});
        bytes_free(&recording);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!HAS_PREFIX(data, size, "JFRP") || size < HEADER_SIZE + CHOICE_BYTES)
        return 0;
    size_t whole = size - CHOICE_BYTES;
    struct bytes repaired = {0};
    put_bytes(&repaired, data, SIZE_OFFSET);
    put_big_endian(&repaired, whole, 8);
    put_big_endian(&repaired, crc32_z(0, data + HEADER_SIZE, whole - HEADER_SIZE), 4);
    put_bytes(&repaired, data + HEADER_SIZE, size - HEADER_SIZE);
    read_recording(repaired.data, repaired.size);
    bytes_free(&repaired);
    return 0;
}
