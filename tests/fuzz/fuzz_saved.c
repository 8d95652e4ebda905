/* Saved profiles of both versions, unpacked. The size and checksum are repaired, so that changes
 * reach the loader. */
#include "fuzz/harness.h"
#include "support/files.h"
#include "support/varied.h"

#include <glob.h>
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

/* The caller frees it. */
static struct bytes saved(const jfrf_profile *profile)
{
    struct bytes packed = {0};
    jfrf_output output = {sizeof output, collect, &packed, .format = JFRF_FORMAT_SAVED};
    jfrf_error error;
    require(!jfrf_profile_write(profile, &output, &error), "%s", error.message);
    return packed;
}

/* Takes `packed` over. */
static void save_unpacked_seed(struct bytes packed)
{
    static uint8_t plain[1 << 16];
    struct bytes seed = {0};
    size_t size = ZSTD_decompress(plain, sizeof plain, packed.data, packed.size);
    require(!ZSTD_isError(size), "%s", ZSTD_getErrorName(size));
    put_bytes(&seed, plain, size);
    save_recording_seed(&seed);
    bytes_free(&packed);
}

static jfrf_profile *read_for_saving(struct bytes input, jfrf_options options, jfrf_error *error)
{
    jfrf_profile *profile = NULL;
    options.size = sizeof options;
    options.detail = JFRF_DETAIL_TICKS;
    options.jobs = 1;
    return jfrf_read_buffer(input.data, input.size, &options, &profile, error) ? NULL : profile;
}

static void save_profile_of(struct bytes input, jfrf_options options)
{
    jfrf_error error;
    jfrf_profile *profile = read_for_saving(input, options, &error);
    require(profile, "%s", error.message);
    save_unpacked_seed(saved(profile));
    jfrf_profile_free(profile);
    bytes_free(&input);
}

/* Only the kept files have version 1. Saved again, they give version 2 what only they can hold. */
static void save_kept_files(void)
{
    glob_t files;
    require(!glob(SOURCE_DIR "/tests/saved/version-*.jfrp", 0, NULL, &files),
            "there are no kept files");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        for (int copy = 0; copy < 4; copy++) /* each gets other options */
            save_unpacked_seed(read_file(files.gl_pathv[i]));
        save_profile_of(read_file(files.gl_pathv[i]), (jfrf_options){0});
    }
    globfree(&files);
}

void make_seeds(void)
{
    save_kept_files();
    for (unsigned seed = 0; seed < 40; seed++) {
        struct bytes recording = {0};
        put_varied_chunk(&recording, PLAIN_LAYOUT, seed);
        jfrf_options options = {.raw_names = seed % 3, .interval = seed % 7 ? NULL : "300ms"};
        if (seed >= 30)
            options.profile = (jfrf_profile_kind)(seed % (JFRF_PROFILE_EXCEPTIONS + 1));
        else if (seed >= 25)
            options.event = seed % 2 ? "jdk.ThreadPark" : "jdk.CPULoad";
        save_profile_of(recording, options);
    }
}

/* Whatever opens whole can be saved, and then opens whole with the same samples. */
static void check_saving_again(struct bytes input)
{
    jfrf_error error;
    jfrf_profile *first = read_for_saving(input, (jfrf_options){0}, &error);
    if (first && !jfrf_profile_summary(first)->is_partial) {
        struct bytes packed = saved(first);
        jfrf_profile *second = read_for_saving(packed, (jfrf_options){0}, &error);
        require(second, "%s", error.message);
        const jfrf_summary *before = jfrf_profile_summary(first),
                           *after = jfrf_profile_summary(second);
        require(!after->is_partial, "%s", jfrf_profile_warning(second, 0));
        require(before->samples.count == after->samples.count &&
                    before->samples.weight == after->samples.weight,
                "saving again changed the samples");
        jfrf_profile_free(second);
        bytes_free(&packed);
    }
    jfrf_profile_free(first);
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
    check_saving_again((struct bytes){repaired.data, whole, 0});
    bytes_free(&repaired);
    return 0;
}
