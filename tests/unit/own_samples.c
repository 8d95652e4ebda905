/* Samples that a profiler gives one by one. */
#include "support/files.h"
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <string.h>

#define START_NS (DEFAULT_START_MS * 1000000)

static const jfrf_frame frames[] = {
    {"libc.so", "read", .type_id = "native"},
    {"a.B", "leaf", "(I)V", "C1 compiled", .line = 12},
    {"a.B", "main", "()V", "Interpreted", .line = 7},
};

static void add(jfrf_reader *reader, jfrf_sample sample)
{
    jfrf_error error;
    sample.size = sizeof sample;
    require(!jfrf_reader_add_sample(reader, &sample, &error), "%s", error.message);
}

static bool pass_on(void *reader, const jfrf_sample *sample)
{
    add(reader, *sample);
    return true;
}

static void expect_same_tables(const jfrf_profile *a, const jfrf_profile *b)
{
    cJSON *x = cJSON_Parse(output_text(a, JFRF_FORMAT_JSON));
    cJSON *y = cJSON_Parse(output_text(b, JFRF_FORMAT_JSON));
    cr_assert_gt(json_int(x, "profile.samples"), 0);
    for (const char *const *key =
             ARGS("profile.samples", "profile.weight", "profile.unit", "profile.samples_truncated",
                  "profile.samples_without_stack", "methods", "rows", "application_lines",
                  "running_methods", "work", "pools", "states", "classes", "timeline");
         *key; key++)
        cr_expect(cJSON_Compare(json_at(x, *key), json_at(y, *key), true), "%s: %.600s\n%.600s",
                  *key, cJSON_PrintUnformatted(json_at(x, *key)),
                  cJSON_PrintUnformatted(json_at(y, *key)));
    cr_expect_str_eq(output_text(a, JFRF_FORMAT_COLLAPSED), output_text(b, JFRF_FORMAT_COLLAPSED));
    cJSON_Delete(x);
    cJSON_Delete(y);
}

Test(own_samples, give_the_tables_of_the_recording_that_they_came_from)
{
    const char *const cases[][2] = {
        {SAMPLE_PATH("orders-jdk21.jfr.zst"), "jdk.ExecutionSample"},
        {SAMPLE_PATH("healthy-ap.jfr.zst"), "jdk.ExecutionSample"},
        {SAMPLE_PATH("orders.jfr"), "jdk.ObjectAllocationSample"},
        {SAMPLE_PATH("orders.jfr"), "jdk.JavaMonitorEnter"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        jfrf_options options = {sizeof options, .by = JFRF_BY_LINE, .detail = JFRF_DETAIL_ALL};
        options.user = new_reader(options);
        options.event = cases[i][1];
        options.on_sample = pass_on;
        jfrf_profile *recorded;
        cr_assert_eq(jfrf_read_path(cases[i][0], &options, &recorded, NULL), JFRF_OK);
        jfrf_profile *own = finish_reader(options.user);
        expect_same_tables(recorded, own);
        jfrf_profile_free(recorded);
        jfrf_profile_free(own);
    }
}

Test(own_samples, add_up_over_many_batches_and_survive_saving)
{
    enum { SAMPLES = 240000 };
    jfrf_options options = {sizeof options, .detail = JFRF_DETAIL_ALL};
    jfrf_reader *reader = new_reader(options);
    for (int64_t i = 0; i < SAMPLES; i++) {
        size_t skipped = (size_t)(i / (SAMPLES / 3));
        add(reader, (jfrf_sample){.time_ns = START_NS + i * 100000,
                                  .weight = 10,
                                  .thread = "main",
                                  .frames = frames + skipped,
                                  .frame_count = 3 - skipped});
    }
    jfrf_profile *profile = finish_reader(reader), *loaded;
    cr_expect_eq(jfrf_profile_summary(profile)->samples.weight, 10 * (uint64_t)SAMPLES);
    const char *const names[] = {"main", "leaf", "read"};
    const char *const types[] = {"INTERPRETED", "C1 COMPILED", "NATIVE"};
    for (size_t i = 0; i < 3; i++) {
        const jfrf_row *row = jfrf_profile_row(profile, JFRF_TABLE_METHODS, i);
        cr_expect_str_eq(row->name, names[i]);
        cr_expect(row->self.count == SAMPLES / 3 && row->total.count == SAMPLES / 3 * (3 - i));
        cr_expect_str_eq(jfrf_frame_type_id(row->self_by_type->type), types[i]);
    }
    cr_expect_eq(jfrf_profile_bucket(profile, 23)->self.count, 10000);

    struct bytes saved = output_of(profile, JFRF_FORMAT_SAVED);
    cr_assert_eq(jfrf_read_buffer(saved.data, saved.size, &options, &loaded, NULL), JFRF_OK);
    expect_same_tables(profile, loaded);
    const jfrf_format_info *info;
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++)
        cr_expect(info->is_binary ? output_of(profile, format).size > 0
                                  : strstr(output_text(profile, format), "leaf") != NULL,
                  "%s", info->name);
    jfrf_profile_free(profile);
    jfrf_profile_free(loaded);
}

Test(own_samples, pass_through_the_filters)
{
    jfrf_reader *reader = new_reader(
        (jfrf_options){.thread = ARGS("^work"), .exclude = ARGS("read"), .from = "2s", .to = "5s"});
    for (int64_t second = 0; second < 10; second++)
        for (size_t i = 0; i < 4; i++)
            add(reader, (jfrf_sample){.time_ns = START_NS + second * 1000000000,
                                      .thread = i / 2 ? "worker" : "main",
                                      .frames = frames + i % 2,
                                      .frame_count = 2});
    jfrf_profile *profile = finish_reader(reader);
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 3);
    cr_expect_eq(jfrf_profile_summary(profile)->unfiltered.count, 40);
    jfrf_profile_free(profile);
}

Test(own_samples, may_be_empty_or_hold_bad_text_and_a_refusal_loses_no_others)
{
    jfrf_reader *reader = new_reader((jfrf_options){0});
    add(reader, (jfrf_sample){0});
    const jfrf_sample bad[] = {{.size = 0},
                               {sizeof *bad, .frame_count = 1},
                               {sizeof *bad, .time_ns = -1},
                               {sizeof *bad, .frame_size = 8}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_eq(jfrf_reader_add_sample(reader, &bad[i], NULL), JFRF_INVALID_ARGUMENT);
    add(reader, (jfrf_sample){.frames = (jfrf_frame[]){{.name = "a\xFF"}, {0}}, .frame_count = 2});
    jfrf_profile *profile = finish_reader(reader);
    const jfrf_summary *summary = jfrf_profile_summary(profile);
    cr_expect(summary->samples.count == 2 && summary->without_stack.count == 1);
    cr_expect_str_eq(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 0)->name, "a\uFFFD");
    cr_expect_str_eq(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 1)->name, "[unknown]");
    cr_expect_eq(jfrf_profile_frame_type(profile, JFRF_UNKNOWN)->frames.count, 2);
    jfrf_profile_free(profile);
}

Test(own_samples, may_have_the_larger_frames_of_a_later_release)
{
    const struct {
        jfrf_frame frame;
        uint64_t more[2];
    } larger[] = {{.frame = frames[1]}, {.frame = frames[2]}};
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_STACKS});
    add(reader,
        (jfrf_sample){.frames = &larger->frame, .frame_count = 2, .frame_size = sizeof *larger});
    jfrf_profile *profile = finish_reader(reader);
    cr_expect_str_eq(output_text(profile, JFRF_FORMAT_COLLAPSED), "a.B.main_[0];a.B.leaf_[1] 1\n");
    jfrf_profile_free(profile);
}
