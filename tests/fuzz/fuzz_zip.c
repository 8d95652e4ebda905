/* Zip archives: by their central directory when they are a file, else by their local headers. */
#include "fuzz/harness.h"
#include "support/archives.h"
#include "support/files.h"
#include "support/varied.h"

static void save_zip(struct zip_style style, struct bytes first, struct bytes second)
{
    struct bytes zip = {0}, note = {0};
    put_bytes(&note, "no recording", 12);
    put_zip(&zip, MEMBERS({"notes.txt", note, .style = style}, {"a/b.jfr", first, .style = style},
                          {"2023_11_14_22_13_20.jfr", second, .style = style}));
    save_recording_seed(&zip);
    bytes_free(&note);
}

void make_seeds(void)
{
    void (*const packers[])(struct bytes *, struct bytes) = {put_gzip, put_zstd, put_lz4};
    for (unsigned seed = 0; seed < 36; seed++) {
        struct bytes chunk = {0}, packed = {0};
        put_varied_chunk(&chunk, PLAIN_LAYOUT, seed);
        packers[seed % 3](&packed, chunk);
        save_zip((struct zip_style){seed / 3 % 2, seed / 6 % 2, seed / 12}, packed, chunk);
        bytes_free(&chunk);
        bytes_free(&packed);
    }
    struct bytes sample = read_file(SAMPLE_PATH("healthy-ap.jfr.zst"));
    save_zip((struct zip_style){0}, sample, sample);
    bytes_free(&sample);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (HAS_PREFIX(data, size, "PK"))
        read_recording(data, size);
    return 0;
}
