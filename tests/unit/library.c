/* The public API, on two chunks whose every sample is known. */
#include "support/builder.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define PERIOD_NS UINT64_C(20000000)

static struct bytes file;
static jfrf_profile *profile;
static jfrf_error error;

static void build_recording(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "20 ms");
    add_sample(c,
               (struct sample){FRAMES("a/B.leaf(I)V:12@3[Inlined]", "a/B.main()V:7@1[Interpreted]"),
                               .thread = "worker", .at_ms = 250, .times = 3});
    chunk_end(c, &file);
    c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000});
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("a/B.main()V[Interpreted]"), .truncated = true});
    add_sample(c, (struct sample){.at_ms = 1});
    chunk_end(c, &file);
}

static void clean_up(void)
{
    jfrf_profile_free(profile);
    bytes_free(&file);
}

TestSuite(library, .init = build_recording, .fini = clean_up);

static jfrf_status read_with(const jfrf_options *options)
{
    jfrf_profile_free(profile);
    profile = NULL;
    return jfrf_read_buffer(file.data, file.size, options, &profile, &error);
}

Test(library, a_path_gives_the_summary_of_what_was_recorded)
{
    const char *path = scratch_file("known.jfr", file);
    cr_assert_eq(jfrf_read_path(path, NULL, &profile, NULL), JFRF_OK);
    const jfrf_summary *s = jfrf_profile_summary(profile);
    cr_expect(s->profile == JFRF_PROFILE_CPU && s->unit == JFRF_UNIT_NANOSECONDS);
    cr_expect(s->samples.count == 5 && s->samples.weight == 5 * PERIOD_NS);
    cr_expect(s->without_stack.count == 1 && s->truncated.count == 1 && !s->is_partial);
    cr_expect(s->recording->chunks == 2 && s->recording->bytes == file.size);
    cr_expect(s->recording->start_ms == DEFAULT_START_MS && s->recording->duration_ms == 20000);
    cr_expect_eq(s->recording->unrecorded_kinds, 1U << JFRF_CPP | 1U << JFRF_KERNEL);
    cr_expect_str_eq(s->recording->writer, "JVM");
    cr_expect_str_eq(jfrf_profile_input(profile, 0)->name, path);
    cr_expect_null(jfrf_profile_input(profile, 1));
    cr_expect_null(jfrf_profile_warning(profile, 0));

    const jfrf_sampler *sampler = jfrf_profile_sampler(profile, 0);
    cr_expect_str_eq(sampler->event, "jdk.ExecutionSample");
    cr_expect(sampler->is_used && !sampler->is_profiler && sampler->count == 5);
    cr_expect_eq(sampler->period_ns, (int64_t)PERIOD_NS);
}

Test(library, a_buffer_gives_tables_that_outlive_it)
{
    cr_assert_eq(read_with(NULL), JFRF_OK);
    memset(file.data, 0, file.size);

    const jfrf_type_share *interpreted = jfrf_profile_frame_type(profile, JFRF_INTERPRETED);
    cr_expect(interpreted->self.count == 1 && interpreted->frames.count == 4);
    cr_expect_null(jfrf_profile_frame_type(profile, JFRF_FRAME_KINDS));

    const jfrf_row *leaf = jfrf_profile_row(profile, JFRF_TABLE_METHODS, 0);
    cr_expect_str_eq(leaf->class_name, "a.B");
    cr_expect_str_eq(leaf->name, "leaf");
    cr_expect_str_eq(leaf->descriptor, "(I)V");
    cr_assert(leaf->self.count == 3 && leaf->total.count == 3 && leaf->type_count == 1);
    cr_expect_eq(leaf->self_by_type->type, jfrf_frame_type_of_kind(JFRF_INLINED));
    cr_expect_eq(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 1)->total.count, 4);
    cr_expect_null(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 2));
    cr_expect_str_eq(jfrf_profile_row(profile, JFRF_TABLE_POOLS, 0)->name, "worker");

    cr_expect_eq(jfrf_profile_bucket(profile, 0)->self.count, 3);
    cr_expect_eq(jfrf_profile_bucket(profile, 1)->start_ms, DEFAULT_START_MS + 10000);
    cr_expect_null(jfrf_profile_bucket(profile, 2));

    const jfrf_event_count *event;
    for (size_t i = 0; (event = jfrf_profile_event_count(profile, i)); i++)
        if (strcmp(event->type, "jdk.ExecutionSample") == 0)
            break;
    cr_expect(event && event->count == 5);
}

Test(library, each_failure_has_its_status)
{
    cr_expect_eq(jfrf_read_path(scratch_path("gone.jfr"), NULL, &profile, &error), JFRF_IO_ERROR);
    cr_expect(error.status == JFRF_IO_ERROR && strstr(error.message, "gone.jfr"));
    cr_expect_eq(jfrf_read_buffer("some text", 9, NULL, &profile, NULL), JFRF_WRONG_FORMAT);
    cr_expect_eq(jfrf_read_buffer(file.data, 20, NULL, &profile, NULL), JFRF_TRUNCATED);
    cr_expect_eq(jfrf_read_path(NULL, NULL, &profile, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(read_with(&(jfrf_options){sizeof(jfrf_options), .memory_limit = 100}),
                 JFRF_OUT_OF_MEMORY);
}

struct log {
    FILE *out;
    pthread_t caller;
};

static bool log_sample(void *user, const jfrf_sample *sample)
{
    const struct log *log = user;
    cr_expect(pthread_equal(pthread_self(), log->caller));
    cr_expect_str_eq(sample->event, "jdk.ExecutionSample");
    cr_expect(sample->count == 1 && sample->weight == PERIOD_NS);
    fprintf(log->out, "%d %s%s", (int)(sample->time_ns / 1000000 - DEFAULT_START_MS),
            sample->thread, sample->is_truncated ? " truncated" : "");
    for (const jfrf_frame *f = sample->frames; f != sample->frames + sample->frame_count; f++) {
        cr_expect_str_eq(f->type_id, jfrf_frame_type_id(f->type));
        fprintf(log->out, " %s.%s%s:%d@%d %s", f->class_name, f->name, f->descriptor, f->line,
                f->bci, f->type_id);
    }
    return fputc('\n', log->out) != EOF;
}

Test(library, samples_stream_in_order_with_typed_frames_on_the_calling_thread)
{
    for (unsigned jobs = 1; jobs <= 4; jobs += 3) {
        char text[1024] = "";
        struct log log = {fmemopen(text, sizeof text, "w"), pthread_self()};
        jfrf_options options = {sizeof options, .jobs = jobs, .user = &log,
                                .on_sample = log_sample};
        cr_assert_eq(read_with(&options), JFRF_OK);
        fclose(log.out);
        cr_expect_str_eq(text,
                         "250 worker a.B.leaf(I)V:12@3 INLINED a.B.main()V:7@1 INTERPRETED\n"
                         "250 worker a.B.leaf(I)V:12@3 INLINED a.B.main()V:7@1 INTERPRETED\n"
                         "250 worker a.B.leaf(I)V:12@3 INLINED a.B.main()V:7@1 INTERPRETED\n"
                         "10000 main truncated a.B.main()V:0@0 INTERPRETED\n"
                         "10001 main\n",
                         "%s", text);
    }
}

static bool take_two(void *user, const jfrf_sample *sample)
{
    (void)sample;
    return ++*(int *)user < 2;
}

Test(library, a_callback_that_returns_false_cancels_the_read)
{
    int calls = 0;
    jfrf_options options = {sizeof options, .user = &calls, .on_sample = take_two};
    cr_expect_eq(read_with(&options), JFRF_CANCELLED);
    cr_expect_eq(calls, 2);
}

Test(library, options_of_an_older_caller_end_at_their_size)
{
    jfrf_options options = {sizeof options, .thread = (const char *const[]){"worker", NULL}};
    cr_assert_eq(read_with(&options), JFRF_OK);
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 3);
    options.size = offsetof(jfrf_options, thread);
    cr_assert_eq(read_with(&options), JFRF_OK);
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 5);
    options.size = 0;
    cr_expect_eq(read_with(&options), JFRF_INVALID_ARGUMENT);
}

Test(library, options_of_a_newer_caller_are_refused_only_if_set)
{
    struct {
        jfrf_options known;
        uint64_t unknown;
    } newer = {.known.size = sizeof newer};
    cr_expect_eq(read_with(&newer.known), JFRF_OK);
    newer.unknown = 1;
    cr_expect_eq(read_with(&newer.known), JFRF_UNSUPPORTED);
}

Test(library, the_example_prints_frame_types_and_methods)
{
    char command[4096], text[1024] = "";
    snprintf(command, sizeof command, "'%s/samples/01-summary' '%s'", BUILD_DIR,
             scratch_file("known.jfr", file));
    FILE *example = popen(command, "r"); /* NOLINT(cert-env33-c): the test made the command */
    cr_assert(example);
    cr_expect_gt(fread(text, 1, sizeof text - 1, example), 0);
    cr_expect_eq(pclose(example), 0);
    cr_expect_str_eq(text,
                     " 25.0% Interpreted\n 75.0% Inlined\n 75.0% a.B.leaf\n 25.0% a.B.main\n");
}
