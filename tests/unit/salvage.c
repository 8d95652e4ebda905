/* What is saved of damaged recordings, and what is said of things that are none. */
#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAJOR_AT = 4, SIZE_AT = 8, CHECKPOINT_AT = 16, HEADER_SIZE = 68 };

static struct bytes profiler_recording(unsigned samples)
{
    struct bytes out = {0};
    struct chunk *c =
        chunk_begin((struct layout){.format = FORMAT_2_0, .start_ms = DEFAULT_START_MS + 500000});
    pose_as_async_profiler(c, "cpu", "10000000");
    add_sample(c, (struct sample){FRAMES("a/B.main()V"), .times = samples});
    chunk_end(c, &out);
    return kept(out);
}

/* The words for the loss of a chunk of 1,000 to 999,999 bytes. */
static const char *loss_of(struct bytes chunk)
{
    static char words[64];
    snprintf(words, sizeof words, "lost the whole chunk (%zu,%03zu bytes)", chunk.size / 1000,
             chunk.size % 1000);
    return words;
}

Test(salvage, recordings_of_any_version_and_writer_may_be_joined)
{
    struct bytes joined =
        JOIN(recording_with((struct layout){.format = FORMAT_1_0}, 1), recording_of(2),
             profiler_recording(4), recording_with((struct layout){.format = FORMAT_2_0}, 8));
    expect_input(joined, .samples = 15, .inputs = 1, .option = "--event=jdk.ExecutionSample");
}

Test(salvage, a_near_miss_is_named_with_what_to_do)
{
    static const char *const cases[][2] = {
        {"JAVA PROFILE 1.0.2", "a heap dump; make a recording"},
        {"\3757zXZ", "xz -dc"},
        {"BZh91AY", "bzip2 -dc"},
        {"7z\xBC\xAF\x27\x1C", "7z x"},
        {"\x02\x21\x4C\x18", "lz4 -dc"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\xEF\xBB\xBF\n<!DOCTYPE html>", "a web page"},
        {"<HTML><body>403", "a web page"},
        {"<?xml version=\"1.0\"?>", "JFR settings"},
        {"RkxSAAACAAE", "base64 -d"},
        {"\177ELF", "core dump"},
        {"PERFILE2", "perf report"},
        {"anything else", "does not start with \"FLR\""},
        {"", "it is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_input(text_bytes(cases[i][0]), .status = 1, .says = cases[i][1]);

    struct bytes utf16 = {(uint8_t[]){0xFF, 0xFE, 'F', 0, 'L', 0, 'R', 0}, 8, 0};
    expect_input(utf16, .status = 1, .says = "PowerShell");
    uint8_t header[512] = {'a', [257] = 'u', 's', 't', 'a', 'r'};
    struct bytes tar = JOIN({header, sizeof header, 0}, recording_of(1));
    expect_input(tar, .status = 1, .says = "tar xf");
    expect_file(packed_by(put_gzip, tar), .status = 1,
                .says = "input.jfr: not a JFR recording: it seems to be a tar");
}

Test(salvage, an_empty_file_is_named_with_where_its_data_may_be)
{
    expect_input(text_bytes(""), .status = 1, .says = "the JVM's repository");
    expect_path(scratch_file("2026_01_31_14_03_22.jfr", text_bytes("")), .status = 1,
                .says = "hs_err_pid*.jfr");
}

struct shrinking {
    const char *path;
    size_t size;
};

static bool shrink(void *user, uint64_t bytes_read, uint64_t total)
{
    (void)bytes_read, (void)total;
    const struct shrinking *file = user;
    return truncate(file->path, (off_t)file->size) == 0;
}

static struct bytes large_recording(unsigned samples)
{
    struct bytes out = {0};
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000L * samples});
    make_large(c);
    add_sample(c, (struct sample){FRAMES("a/B.main()V"), .times = samples});
    chunk_end(c, &out);
    return kept(out);
}

/* With a frame to skip, so that it is not all read at once. */
static struct bytes padded_lz4(struct bytes plain)
{
    enum { SKIPPABLE = 0x502A4D18, SIZE = 1 << 20 };
    struct bytes out = {0};
    put_lz4(&out, plain);
    put_big_endian(&out, SKIPPABLE, 4);
    put_big_endian(&out, __builtin_bswap32(SIZE), 4);
    for (size_t i = 0; i < SIZE / 8; i++)
        put_big_endian(&out, 0, 8);
    return kept(out);
}

/* What is left of each is a whole recording. */
Test(salvage, a_file_that_shrinks_to_a_boundary_while_it_is_read_is_not_whole)
{
    const struct bytes heads[] = {JOIN(recording_of(1), recording_of(2)),
                                  JOIN(large_recording(1), large_recording(2)),
                                  padded_lz4(recording_of(3))};
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        struct shrinking file = {scratch_file("a.jfr", JOIN(heads[i], large_recording(4))),
                                 heads[i].size};
        jfrf_options options = {sizeof options, .jobs = 1, .user = &file, .on_progress = shrink};
        jfrf_profile *profile;
        cr_assert_eq(jfrf_read_path(file.path, &options, &profile, NULL), JFRF_OK);
        const jfrf_summary *summary = jfrf_profile_summary(profile);
        cr_assert(summary->is_partial && summary->samples.count == 3, "case %zu", i);
        const char *warning = jfrf_profile_warning(profile, 0);
        cr_expect(strstr(warning, "a.jfr: the file shrank"), "%s", warning);
        jfrf_profile_free(profile);
        expect_path(file.path, .samples = 3);
    }
}

Test(salvage, text_around_a_recording_is_counted_as_lost)
{
    struct bytes text = text_bytes("Connection closed.\n"), good = recording_of(3);
    const char *says = "no chunk starts here; lost 19 bytes";
    expect_input(JOIN(text, good), .status = 3, .samples = 3, .says = says);
    expect_input(JOIN(good, text), .status = 3, .samples = 3, .says = says);
    expect_input(JOIN(good, text, recording_of(4)), .status = 3, .samples = 7, .says = says);
}

Test(salvage, the_next_chunk_is_found_however_far_away_it_is)
{
    struct bytes good = recording_of(3), filler = recording_of(30000);
    filler = overwritten(filler, 0, filler.size, 'F');
    for (size_t size = 65536 + 400; size < 65536 + 600; size += 13)
        expect_file(JOIN(head_of(filler, size), good), .status = 3, .samples = 3,
                    .says = "no chunk starts here");
}

Test(salvage, a_cut_chunk_does_not_swallow_the_good_one_after_it)
{
    struct bytes cut = recording_of(1000), good = recording_of(2000);
    for (size_t size = 1; size < 100; size++)
        expect_file(JOIN(head_of(cut, size), good), .status = 3, .samples = 2000, .says = "lost");
}

Test(salvage, a_cut_chunk_keeps_the_samples_before_the_cut)
{
    struct bytes whole =
        recording_with((struct layout){.constants_first = true, .metadata_first = true}, 100);
    struct bytes cut = head_of(whole, whole.size - 1);
    expect_input(cut, .status = 3, .samples = 99, .says = "kept all else in the chunk");
    expect_input(JOIN(cut, recording_of(1000)), .status = 3, .samples = 1099, .says = "chunk 1, ");
}

Test(salvage, a_ruined_chunk_between_good_ones_is_all_that_is_lost)
{
    struct bytes before = recording_of(1), middle = recording_of(200), after = recording_of(4);
    const struct bytes ruins[] = {
        overwritten(middle, MAJOR_AT, 2, 9),
        overwritten(middle, SIZE_AT, 8, 0),
        overwritten(middle, SIZE_AT, 8, 0x7F),
        overwritten(middle, HEADER_SIZE, middle.size - HEADER_SIZE, 0),
        overwritten(middle, HEADER_SIZE, middle.size - HEADER_SIZE, 0xFF),
    };
    for (size_t i = 0; i < COUNT_OF(ruins); i++) {
        expect_input(JOIN(before, ruins[i], after), .status = 3, .samples = 5,
                     .says = loss_of(middle));
        expect_input(ruins[i], .status = 1, .says = "chunk 1, offset 0x");
    }
    expect_input(JOIN(before, overwritten(middle, 0, HEADER_SIZE, 0), after), .status = 3,
                 .samples = 5, .says = "no chunk starts here");
}

Test(salvage, a_chunk_that_a_profiler_never_finished_is_lost)
{
    struct bytes unfinished = overwritten(profiler_recording(200), SIZE_AT, 24, 0);
    unfinished.data[SIZE_AT + 4] = 0x40; /* the placeholder is 1 GiB */
    expect_input(unfinished, .status = 1, .says = "never finished");
    expect_input(JOIN(profiler_recording(3), unfinished), .status = 3, .samples = 3,
                 .says = loss_of(unfinished));
    expect_input(JOIN(unfinished, profiler_recording(3)), .status = 3, .samples = 3,
                 .says = loss_of(unfinished));
}

Test(salvage, an_open_chunk_is_whole_up_to_its_last_flush)
{
    struct bytes open = recording_with((struct layout){.state = 5}, 3);
    struct bytes unflushed = text_bytes("events that came later");
    expect_input(open, .samples = 3, .says = "still open");
    expect_input(JOIN(open, unflushed), .samples = 3, .says = "last flush");
    expect_input(JOIN(open, unflushed, recording_of(4)), .samples = 7, .says = "last flush");

    struct bytes never_flushed = overwritten(head_of(open, HEADER_SIZE), CHECKPOINT_AT, 16, 0);
    expect_input(JOIN(recording_of(4), never_flushed), .samples = 4, .says = "chunk 2");
}

Test(salvage, a_chunk_past_the_size_limit_is_passed_over)
{
    struct bytes large = recording_of(5000);
    char fits[64], too_small[64];
    snprintf(fits, sizeof fits, "--limit=chunk-size=%zu", large.size);
    snprintf(too_small, sizeof too_small, "--limit=chunk-size=%zu", large.size - 1);
    const char *says = "raise it with --limit chunk-size=N";
    expect_input(large, .option = fits, .samples = 5000);
    expect_input(large, .option = too_small, .status = 1, .says = says);
    expect_input(JOIN(large, recording_of(3)), .option = too_small, .status = 3, .samples = 3,
                 .says = says);
    expect_file(large, .option = "--limit=chunk-size=0", .status = 2, .says = "takes a number");
}

static struct chunk *three_samples(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("a/B.main()V"), .times = 3});
    return c;
}

static struct bytes bytes_of(struct chunk *c)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    return kept(file);
}

Test(salvage, a_sample_that_runs_past_its_size_is_the_only_one_lost)
{
    struct chunk *c = three_samples();
    add_raw_event(c, type_id(c, "jdk.ExecutionSample"), "\1\1\x81", 3);
    add_sample(c, (struct sample){FRAMES("a/B.later()V"), .times = 4});
    expect_file(bytes_of(c), .status = 3, .samples = 7,
                .says = "a jdk.ExecutionSample runs past its size; lost 5 bytes");
}

Test(salvage, a_pool_of_an_undeclared_type_costs_only_its_checkpoint)
{
    enum { CHECKPOINT = 1 };
    struct chunk *c = three_samples();
    add_raw_event(c, CHECKPOINT, "\0\0\0\0\1\x7F\1\5\5", 9);
    expect_file(bytes_of(c), .status = 3, .samples = 3, .says = "the undeclared type 127");
}

Test(salvage, a_chunk_without_a_clock_rate_keeps_its_samples)
{
    enum { RATE_AT = 56 };
    expect_file(overwritten(recording_of(3), RATE_AT, 8, 0), .status = 3, .samples = 3,
                .says = "no clock rate");
}
