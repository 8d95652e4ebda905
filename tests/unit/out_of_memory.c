/* Each allocation fails in turn. The result is JFRF_OUT_OF_MEMORY or the true one, and nothing
 * leaks. Every output format takes part. */
#include "support/archives.h"
#include "support/command.h"
#include "support/files.h"
#include "support/heap.h"
#include "support/inputs.h"
#include "support/legacy_builder.h"
#include "support/varied.h"

#include <criterion/criterion.h>
#include <jfrframes.h>

static bool collect(void *out, const void *bytes, size_t size)
{
    put_bytes(out, bytes, size);
    return true;
}

static bool collect_sample(void *out, const jfrf_sample *sample)
{
    put_bytes(out, sample->thread, strlen(sample->thread));
    const jfrf_frame *frame;
    for (size_t i = 0; (frame = jfrf_sample_frame(sample, i)); i++)
        put_bytes(out, frame->name, strlen(frame->name));
    return true;
}

/* Reads the file at `path` as a file and as a buffer, and appends every output to `out`. */
static jfrf_status read_and_write(const char *path, struct bytes file, jfrf_options options,
                                  struct heap *heap, struct bytes *out)
{
    options.size = sizeof options;
    options.allocator = heap_allocator(heap);
    options.jobs = options.jobs ? options.jobs : 1;
    options.user = out;
    jfrf_reader *reader;
    jfrf_profile *profile = NULL;
    jfrf_status status = jfrf_reader_new(&options, &reader, NULL);
    if (!status)
        status = jfrf_reader_add_path(reader, path, NULL);
    if (!status)
        status = jfrf_reader_add_buffer(reader, "buffer", file.data, file.size, NULL);
    if (!status)
        status = jfrf_reader_finish(reader, &profile, NULL);
    jfrf_reader_free(reader);

    const jfrf_format_info *info;
    for (jfrf_format format = 0; !status && (info = jfrf_format_describe(format)); format++) {
        jfrf_output output = {sizeof output, collect, out, .format = format};
        if (info->detail <= options.detail)
            status = jfrf_profile_write(profile, &output, NULL);
    }
    jfrf_profile_free(profile);
    if (heap->blocks || heap->bytes)
        cr_assert_fail("a leak after allocation %zu failed", heap->failing_call);
    return status;
}

static void sweep_path(const char *path, struct bytes file, jfrf_options options)
{
    struct heap plenty = {0};
    struct bytes truth = {0};
    cr_assert_eq(read_and_write(path, file, options, &plenty, &truth), JFRF_OK);
    size_t refusals = 0;
    for (size_t call = 1; call <= plenty.calls; call++) {
        struct heap heap = {.failing_call = call};
        struct bytes out = {0};
        jfrf_status status = read_and_write(path, file, options, &heap, &out);
        refusals += status == JFRF_OUT_OF_MEMORY;
        if (status ? status != JFRF_OUT_OF_MEMORY
                   : out.size != truth.size || memcmp(out.data, truth.data, out.size) != 0)
            cr_assert_fail("allocation %zu: a wrong result, with the status \"%s\"", call,
                           jfrf_status_text(status));
        bytes_free(&out);
    }
    cr_expect_gt(refusals, plenty.calls / 2);
    bytes_free(&truth);
}

static void sweep(struct bytes file, jfrf_options options)
{
    sweep_path(scratch_file("swept.jfr", file), file, options);
    bytes_free(&file);
}

/* One of the JVM's and one of a profiler's. */
static struct bytes two_chunks(void)
{
    struct bytes file = {0};
    put_varied_chunk(&file, (struct layout){.strings = STRINGS_MIXED}, 0);
    put_varied_chunk(&file, (struct layout){.format = FORMAT_1_0, .pooled_frames = true}, 3);
    return file;
}

static struct bytes packed_with(void (*pack)(struct bytes *, struct bytes))
{
    struct bytes plain = {0}, packed = {0};
    put_varied_chunk(&plain, PLAIN_LAYOUT, 0);
    pack(&packed, plain);
    bytes_free(&plain);
    return packed;
}

Test(out_of_memory, with_every_detail)
{
    sweep(two_chunks(), (jfrf_options){.detail = JFRF_DETAIL_TICKS, .by = JFRF_BY_LINE});
}

Test(out_of_memory, with_filters_and_a_callback)
{
    sweep(two_chunks(), (jfrf_options){.by = JFRF_BY_PACKAGE,
                                       .app = ARGS("a."),
                                       .thread = ARGS("a|pool"),
                                       .state = ARGS("running,sleeping"),
                                       .exclude = ARGS("size"),
                                       .type = ARGS("inlined", "C1 compiled"),
                                       .from = "22:13",
                                       .to = "-1s",
                                       .on_sample = collect_sample});
}

Test(out_of_memory, for_a_backend)
{
    sweep(two_chunks(), (jfrf_options){.profiles = JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO) |
                                                   JFRF_PROFILE_BIT(JFRF_PROFILE_ALLOC) |
                                                   JFRF_PROFILE_BIT(JFRF_PROFILE_LOCK),
                                       .omit_known_frames = true,
                                       .context_fields = true,
                                       .on_sample = collect_sample});
}

Test(out_of_memory, with_several_jobs)
{
    sweep(two_chunks(),
          (jfrf_options){.jobs = 3, .profile = JFRF_PROFILE_WALL, .by = JFRF_BY_POOL});
}

static struct bytes large_chunks(void)
{
    struct bytes file = {0};
    for (int i = 0; i < 3; i++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        add_sample(c, (struct sample){FRAMES("A.main()V:3")});
        if (i < 2)
            make_large(c);
        chunk_end(c, &file);
    }
    return file;
}

Test(out_of_memory, in_large_chunks)
{
    sweep(large_chunks(), (jfrf_options){.detail = JFRF_DETAIL_STACKS, .omit_lines = true});
}

Test(out_of_memory, in_large_chunks_with_several_jobs)
{
    sweep(large_chunks(), (jfrf_options){.jobs = 3, .on_sample = collect_sample});
}

Test(out_of_memory, while_the_timeline_widens)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    for (int64_t ms = 0; ms < 600; ms++)
        add_sample(c, (struct sample){FRAMES("A.main()V[Interpreted]"), .at_ms = ms});
    struct bytes file = {0};
    chunk_end(c, &file);
    sweep(file, (jfrf_options){.interval = "1ms", .by = JFRF_BY_INPUT, .detail = JFRF_DETAIL_ALL});
}

Test(out_of_memory, in_damaged_input)
{
    struct bytes file = two_chunks();
    put_bytes(&file, "rubbish", 7);
    put_varied_chunk(&file, (struct layout){.metadata_first = true, .constants_first = true}, 2);
    file.size -= 40;
    sweep(file, (jfrf_options){0});
}

Test(out_of_memory, in_a_folder)
{
    struct bytes file = two_chunks();
    scratch_file("swept.jfr", file);
    sweep_path(scratch_path("."), file, (jfrf_options){.detail = JFRF_DETAIL_FACTS});
    bytes_free(&file);
}

Test(out_of_memory, in_gzip)
{
    sweep(packed_with(put_gzip), (jfrf_options){0});
}

Test(out_of_memory, in_zstd)
{
    sweep(packed_with(put_zstd), (jfrf_options){.jobs = 2});
}

Test(out_of_memory, in_lz4)
{
    sweep(packed_with(put_lz4), (jfrf_options){0});
}

Test(out_of_memory, in_a_zip)
{
    struct bytes gzip = packed_with(put_gzip), zip = {0};
    put_zip(&zip, MEMBERS({"a.jfr.gz", gzip, .style.descriptor = SIGNED_DESCRIPTOR},
                          {"b.jfr.gz", gzip, .style = {.stored = true, .zip64 = true}}));
    bytes_free(&gzip);
    sweep(zip, (jfrf_options){0});
}

Test(out_of_memory, in_format_0_9)
{
    struct bytes file = {0};
    legacy_example(&file);
    sweep(file, (jfrf_options){0});
}

static struct bytes kept_profile(const char *name)
{
    struct bytes path = {0};
    put_format(&path, "%s/tests/saved/%s.jfrp", SOURCE_DIR, name);
    return read_file((const char *)kept(path).data);
}

Test(out_of_memory, in_a_saved_profile_of_version_1)
{
    sweep(kept_profile("version-1-alloc"), (jfrf_options){.detail = JFRF_DETAIL_ALL});
    sweep(kept_profile("version-1-cpu"), (jfrf_options){.event = "jdk.ExecutionSample"});
}

Test(out_of_memory, in_a_saved_profile_of_version_2)
{
    sweep(kept_profile("version-2"),
          (jfrf_options){.others = JFRF_OTHERS_TABLES, .interval = "4s"});
}

Test(out_of_memory, while_intervals_merge)
{
    struct bytes file = kept_profile("version-1-alloc"); /* its buckets are of 100 ms */
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("A.main()V"), .event = "jdk.ObjectAllocationInNewTLAB"});
    struct bytes recording = {0};
    chunk_end(c, &recording);
    put_zstd(&file, kept(recording));
    sweep(file, (jfrf_options){.detail = JFRF_DETAIL_ALL, .by = JFRF_BY_INPUT});
}

Test(out_of_memory, while_a_digest_is_thinned_and_a_series_widens)
{
    struct chunk *c = chunk_begin((struct layout){.duration_ms = 200000});
    add_sample(c, (struct sample){FRAMES("A.main()V")});
    add_sample(c, (struct sample){FRAMES("A.make()V"), .event = "jdk.ObjectAllocationInNewTLAB",
                                  .times = 8200, .with = FIELDS({"tlabSize", v_int(64)})});
    for (int64_t ms = 0; ms < 200000; ms += 1000)
        add_event(c, "jdk.GarbageCollection",
                  FIELDS({"startTime", v_time(c, ms)}, {"sumOfPauses", v_span(c, 200)}));
    struct bytes file = {0};
    chunk_end(c, &file);
    sweep(file, (jfrf_options){0});
}
