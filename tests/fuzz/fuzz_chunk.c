/* Chunks of formats 1.0 and 2.x. */
#include "fuzz/harness.h"
#include "support/files.h"
#include "support/varied.h"

#include <stdlib.h>
#include <zstd.h>

static void save_sample(const char *path)
{
    enum { ROOM = 8 << 20 };
    struct bytes packed = read_file(path), plain = {malloc(ROOM), 0, ROOM};
    require(plain.data, "out of memory");
    plain.size = ZSTD_decompress(plain.data, ROOM, packed.data, packed.size);
    require(!ZSTD_isError(plain.size), "cannot unpack %s", path);
    bytes_free(&packed);
    save_recording_seed(&plain);
}

void make_seeds(void)
{
    for (uint64_t seed = 0; seed < 64; seed++) {
        struct bytes file = {0};
        put_varied_chunk(&file, seed % 4 ? random_layout(seed) : PLAIN_LAYOUT, seed / 2);
        if (seed % 8 == 7)
            put_varied_chunk(&file, (struct layout){.state = 1, .metadata_first = true}, seed);
        save_recording_seed(&file);
    }
    save_sample(SAMPLE_PATH("healthy-ap.jfr.zst"));
    save_sample(SAMPLE_PATH("huge-method.jfr.zst"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (HAS_PREFIX(data, size, "FLR\0\0\1") || HAS_PREFIX(data, size, "FLR\0\0\2"))
        read_recording(data, size);
    return 0;
}
