/* The large chunks of a plain file or buffer are read by the threads that count them. Nothing may
 * tell that from the same bytes in a stream. */
#include "support/files.h"
#include "support/heap.h"
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNKS = 7, MOST_JOBS = 4, SIZE_AT = 8, ALL_SAMPLES = (1 << CHUNKS) - 1 };
enum way { PUSHED, IN_BUFFER, IN_FILE, WAYS };

/* Chunk `i` starts after 10 `i` seconds and has 2^i samples, so a sum tells which were read. */
static struct bytes parts[CHUNKS];

static void build_parts(void)
{
    for (unsigned i = 0; i < CHUNKS; i++) {
        struct chunk *c =
            chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000 * (int64_t)i});
        char frame[16];
        snprintf(frame, sizeof frame, "A.m%u()V", i);
        pose_as_hotspot(c, "20 ms");
        add_sample(c, (struct sample){FRAMES(frame), .at_ms = 5000, .times = 1U << i});
        make_large(c);
        chunk_end(c, &parts[i]);
    }
}

TestSuite(large_chunks, .init = build_parts, .timeout = 120);

static struct bytes joined(size_t first, size_t end)
{
    return join_list(parts + first, end - first);
}

static size_t offset_of(size_t part)
{
    size_t offset = 0;
    while (part--)
        offset += parts[part].size;
    return offset;
}

static struct bytes with_size(struct bytes chunk, uint64_t size)
{
    struct bytes copy = JOIN(chunk), field = {0};
    put_big_endian(&field, size, 8);
    memcpy(copy.data + SIZE_AT, field.data, field.size);
    bytes_free(&field);
    return copy;
}

/* Whatever the reader was given is gone when this returns. */
static jfrf_status add(jfrf_reader *reader, struct bytes input, enum way way)
{
    jfrf_status status;
    if (way == PUSHED) {
        jfrf_reader_begin(reader, "input", NULL);
        jfrf_reader_push(reader, input.data, input.size, NULL);
        return jfrf_reader_end(reader, NULL);
    }
    if (way == IN_BUFFER) {
        struct bytes copy = {0};
        put_bytes(&copy, input.data, input.size);
        status = jfrf_reader_add_buffer(reader, "input", copy.data, copy.size, NULL);
        explicit_bzero(copy.data, copy.size);
        bytes_free(&copy);
        return status;
    }
    const off_t position = 1001;
    int fd = open(scratch_path("input"), O_RDWR | O_CREAT, 0600);
    require(pwrite(fd, input.data, input.size, position) == (ssize_t)input.size &&
                lseek(fd, position, SEEK_SET) == position,
            "cannot write the input");
    status = jfrf_reader_add_fd(reader, "input", fd, NULL);
    require(ftruncate(fd, 0) == 0 && close(fd) == 0, "cannot empty the input");
    return status;
}

static bool log_sample(void *log, const jfrf_sample *sample)
{
    put_format(log, "%s ", jfrf_sample_frame(sample, 0)->name);
    return true;
}

static bool log_chunk(void *log, jfrf_chunk_view *chunk)
{
    const jfrf_chunk_info *info = jfrf_chunk_describe(chunk);
    put_format(log, "chunk %" PRIu64 " at %" PRIu64 " of %" PRIu64 "\n", info->number, info->offset,
               info->bytes);
    return true;
}

struct expected {
    uint64_t samples;
    const char *warning; /* the start of the only one */
    const char *from, *to;
};

/* All that a caller gets to see. */
static const char *transcript(struct bytes input, enum way way, jfrf_options options,
                              struct expected expected)
{
    struct bytes log = {0};
    options.user = &log;
    options.from = expected.from;
    options.to = expected.to;
    jfrf_reader *reader = new_reader(options);
    cr_assert_eq(add(reader, input, way), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);

    if (options.detail == JFRF_DETAIL_FACTS) {
        jfrf_output output = {sizeof output, append_output, &log, .format = JFRF_FORMAT_JSON};
        cr_assert_eq(jfrf_profile_write_info(profile, &output, NULL), JFRF_OK);
    } else {
        uint64_t samples = jfrf_profile_summary(profile)->samples.count;
        cr_expect_eq(samples, expected.samples, "way %d: %d samples", way, (int)samples);
        put_format(&log, "%s", output_text(profile, JFRF_FORMAT_JSON));
    }
    const char *warning = jfrf_profile_warning(profile, 0);
    cr_expect(expected.warning ? warning && strstr(warning, expected.warning) == warning : !warning,
              "way %d: the warning is %s", way, warning ? warning : "missing");
    cr_expect_null(jfrf_profile_warning(profile, 1));
    jfrf_profile_free(profile);
    return (const char *)kept(log).data;
}

static void expect_in_every_way(struct bytes input, struct expected expected)
{
    jfrf_options choices[] = {
        {0}, {.detail = JFRF_DETAIL_FACTS}, {.on_sample = log_sample, .on_chunk = log_chunk}};
    for (jfrf_options *options = choices; options < choices + COUNT_OF(choices); options++) {
        const char *streamed = transcript(input, PUSHED, *options, expected);
        for (options->jobs = 1; options->jobs <= MOST_JOBS; options->jobs++)
            for (enum way way = IN_BUFFER; way < WAYS; way++)
                cr_expect(strcmp(transcript(input, way, *options, expected), streamed) == 0,
                          "choice %d, way %d, %u jobs", (int)(options - choices), way,
                          options->jobs);
    }
}

static const char *place(unsigned chunk, size_t offset)
{
    struct bytes text = {0};
    put_format(&text, chunk ? "input: chunk %u, " : "input: ", chunk);
    put_format(&text, "offset 0x%zx: ", offset);
    return (const char *)kept(text).data;
}

Test(large_chunks, all_are_counted)
{
    expect_in_every_way(joined(0, CHUNKS), (struct expected){.samples = ALL_SAMPLES});
}

Test(large_chunks, callbacks_come_in_the_order_of_the_file)
{
    struct bytes expected = {0}, input = joined(0, CHUNKS);
    for (unsigned i = 0; i < CHUNKS; i++) {
        for (unsigned n = 0; n < 1U << i; n++)
            put_format(&expected, "m%u ", i);
        put_format(&expected, "chunk %u at %zu of %zu\n", i + 1, offset_of(i), parts[i].size);
    }
    for (unsigned jobs = 1; jobs <= MOST_JOBS; jobs++) {
        jfrf_options options = {.jobs = jobs, .on_sample = log_sample, .on_chunk = log_chunk};
        const char *log =
            transcript(input, IN_FILE, options, (struct expected){.samples = ALL_SAMPLES});
        cr_expect(strncmp(log, (char *)expected.data, expected.size) == 0, "%s", log);
    }
    bytes_free(&expected);
}

Test(large_chunks, a_small_one_may_lie_between)
{
    const struct layout later = {.start_ms = DEFAULT_START_MS + INT64_C(10000) * CHUNKS};
    expect_in_every_way(JOIN(joined(0, 2), recording_with(later, 1000), joined(2, CHUNKS)),
                        (struct expected){.samples = ALL_SAMPLES + 1000});
}

Test(large_chunks, the_last_may_be_cut)
{
    const size_t kept_sizes[] = {3, 67, 100000};
    for (size_t i = 0; i < COUNT_OF(kept_sizes); i++)
        expect_in_every_way(JOIN(joined(0, 3), head_of(parts[3], kept_sizes[i])),
                            (struct expected){7, .warning = "input: chunk 4, "});
}

Test(large_chunks, a_cut_one_does_not_swallow_the_next)
{
    expect_in_every_way(JOIN(joined(0, 2), head_of(parts[2], 100000), joined(3, CHUNKS)),
                        (struct expected){ALL_SAMPLES - 4, .warning = "input: chunk 3, "});
}

Test(large_chunks, garbage_between_two_is_placed)
{
    expect_in_every_way(JOIN(joined(0, 3), text_bytes("garbage"), joined(3, CHUNKS)),
                        (struct expected){ALL_SAMPLES, .warning = place(0, offset_of(3))});
}

Test(large_chunks, a_size_that_is_too_large_loses_nothing)
{
    const uint64_t sizes[] = {parts[2].size + 1, offset_of(CHUNKS)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        expect_in_every_way(JOIN(joined(0, 2), with_size(parts[2], sizes[i]), joined(3, CHUNKS)),
                            (struct expected){ALL_SAMPLES, .warning = "input: chunk 3, "});
}

Test(large_chunks, damage_inside_one_is_placed)
{
    enum { FIRST_EVENT = 68 };
    struct bytes damaged = overwritten(parts[2], FIRST_EVENT, 1, 0);
    expect_in_every_way(
        JOIN(joined(0, 2), damaged, joined(3, CHUNKS)),
        (struct expected){ALL_SAMPLES - 4, .warning = place(3, offset_of(2) + FIRST_EVENT)});
}

Test(large_chunks, the_limit_on_their_size_holds)
{
    jfrf_reader *reader = new_reader((jfrf_options){.limit = ARGS("chunk-size=200K")});
    cr_assert_eq(add(reader, JOIN(joined(0, 3), recording_of(1000)), IN_BUFFER), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 1000);
    jfrf_profile_free(profile);
}

Test(large_chunks, a_window_counts_from_the_first)
{
    expect_in_every_way(joined(0, CHUNKS),
                        (struct expected){4 + 8 + 16, .from = "20s", .to = "50s"});
}

Test(large_chunks, a_window_holds_in_the_later_files_of_a_repository)
{
    const char *folder = scratch_path("2023_11_14_22_13_20_4242");
    cr_assert_eq(mkdir(folder, 0700), 0);
    scratch_file("2023_11_14_22_13_20_4242/2023_11_14_22_13_20.jfr", parts[0]);
    scratch_file("2023_11_14_22_13_20_4242/2023_11_14_22_13_30.jfr", joined(1, CHUNKS));
    jfrf_reader *reader = new_reader((jfrf_options){.jobs = 3, .from = "20s", .to = "50s"});
    cr_assert_eq(jfrf_reader_add_path(reader, folder, NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 4 + 8 + 16);
    jfrf_profile_free(profile);
}

struct progress {
    size_t calls, last_call; /* which cancels; 0 for none */
    uint64_t read;
};

static bool expect_progress(void *user, uint64_t read, uint64_t total)
{
    struct progress *progress = user;
    cr_expect(progress->read <= read && read <= total && total == offset_of(CHUNKS));
    if (++progress->calls < CHUNKS)
        cr_expect_eq(read, offset_of(progress->calls), "a chunk was not handed on whole");
    progress->read = read;
    return progress->calls != progress->last_call;
}

Test(large_chunks, progress_reaches_the_end_a_chunk_at_a_time_whatever_the_window)
{
    const char *const starts[] = {NULL, "20s", "-20s"};
    for (enum way way = IN_BUFFER; way < WAYS; way++) {
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            struct progress progress = {0};
            jfrf_reader *reader = new_reader((jfrf_options){
                .jobs = 2, .from = starts[i], .on_progress = expect_progress, .user = &progress});
            cr_assert_eq(add(reader, joined(0, CHUNKS), way), JFRF_OK);
            cr_expect_eq(progress.read, offset_of(CHUNKS));
            jfrf_reader_free(reader);
        }
    }
}

Test(large_chunks, cancelling_at_any_chunk_or_never_finishing_leaks_nothing)
{
    struct bytes input = joined(0, CHUNKS);
    for (unsigned jobs = 1; jobs <= MOST_JOBS; jobs++) {
        for (size_t call = 0; call <= CHUNKS; call++) {
            struct heap heap = {0};
            struct progress progress = {.last_call = call};
            jfrf_reader *reader = new_reader((jfrf_options){.jobs = jobs,
                                                            .allocator = heap_allocator(&heap),
                                                            .on_progress = expect_progress,
                                                            .user = &progress});
            cr_expect_eq(add(reader, input, call % 2 ? IN_BUFFER : IN_FILE),
                         call ? JFRF_CANCELLED : JFRF_OK);
            jfrf_reader_free(reader);
            cr_expect(!heap.blocks && !heap.bytes, "%u jobs, call %zu", jobs, call);
        }
    }
}
