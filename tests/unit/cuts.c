/* Wherever a recording is cut, what is read of it is part of what the whole holds. */
#include "support/files.h"
#include "support/varied.h"

#include <criterion/criterion.h>
#include <jfrframes.h>

static jfrf_profile *read_first(struct bytes file, size_t size)
{
    jfrf_options options = {.size = sizeof options, .event = "jdk.ExecutionSample", .jobs = 1};
    jfrf_profile *profile;
    jfrf_error error;
    jfrf_status status = jfrf_read_buffer(file.data, size, &options, &profile, &error);
    cr_assert(!status || status == JFRF_TRUNCATED || status == JFRF_WRONG_FORMAT, "cut at %zu: %s",
              size, error.message);
    return profile;
}

/* A cut can take away any part of a method's name, which is then unknown or empty. */
static bool may_be(const jfrf_row *part, const jfrf_row *whole)
{
    return (!*part->class_name || !*part->descriptor ||
            strcmp(part->class_name, whole->class_name) == 0) &&
           (!*part->descriptor || strcmp(part->descriptor, whole->descriptor) == 0) &&
           (strcmp(part->name, "[unknown]") == 0 || strcmp(part->name, whole->name) == 0);
}

static void expect_methods_within(const jfrf_profile *part, const jfrf_profile *whole, size_t size)
{
    const jfrf_row *row, *known;
    for (size_t i = 0; (row = jfrf_profile_row(part, JFRF_TABLE_METHODS, i)); i++) {
        uint64_t self = 0, total = 0;
        for (size_t k = 0; self < row->self.count || total < row->total.count; k++) {
            known = jfrf_profile_row(whole, JFRF_TABLE_METHODS, k);
            if (!known)
                cr_assert_fail("cut at %zu: too many samples in %s", size, row->name);
            self += may_be(row, known) ? known->self.count : 0;
            total += may_be(row, known) ? known->total.count : 0;
        }
    }
}

static uint64_t events_of(const jfrf_profile *profile, const char *type)
{
    const jfrf_event_count *events;
    for (size_t i = 0; (events = jfrf_profile_event_count(profile, i)); i++)
        if (strcmp(events->type, type) == 0)
            return events->count;
    return 0;
}

/* Yields how many samples there are before the cut. */
static uint64_t expect_subset(struct bytes file, size_t size, const jfrf_profile *whole)
{
    jfrf_profile *part = read_first(file, size);
    if (!part)
        return 0;
    const jfrf_summary *summary = jfrf_profile_summary(part);
    uint64_t samples = summary->samples.count;
    cr_expect_leq(samples, jfrf_profile_summary(whole)->samples.count, "cut at %zu", size);
    cr_expect(summary->is_partial || summary->recording->bytes == size, "silent cut at %zu", size);
    const jfrf_event_count *events;
    for (size_t i = 0; (events = jfrf_profile_event_count(part, i)); i++)
        if (events->count > events_of(whole, events->type))
            cr_assert_fail("cut at %zu: too many of %s", size, events->type);
    expect_methods_within(part, whole, size);
    jfrf_profile_free(part);
    return samples;
}

Test(cuts, any_cut_of_any_layout_gives_a_subset_that_keeps_the_whole_chunks)
{
    enum { SAMPLES_IN_A_CHUNK = 8 };
    for (uint64_t seed = 0; seed < 24; seed++) {
        struct bytes file = {0};
        put_varied_chunk(&file, random_layout(seed), 2 * seed);
        size_t first_chunk = file.size;
        put_varied_chunk(&file, random_layout(seed + 100), 2 * seed);
        jfrf_profile *whole = read_first(file, file.size);
        cr_assert_eq(jfrf_profile_summary(whole)->samples.count, 2 * SAMPLES_IN_A_CHUNK);
        uint64_t random = seed;
        for (int i = 0; i < 100; i++) {
            size_t size = random_below(&random, file.size);
            uint64_t samples = expect_subset(file, size, whole);
            cr_expect(size < first_chunk || samples >= SAMPLES_IN_A_CHUNK, "cut at %zu", size);
        }
        jfrf_profile_free(whole);
        bytes_free(&file);
    }
}

Test(cuts, any_cut_of_a_real_recording_gives_a_subset)
{
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        struct bytes file =
            read_file(is_packed ? SAMPLE_PATH("orders-jdk17.jfr.zst") : SAMPLE_PATH("orders.jfr"));
        jfrf_profile *whole = read_first(file, file.size);
        uint64_t random = 1, salvaged = 0;
        for (int i = 0; i < 100; i++)
            salvaged += expect_subset(file, random_below(&random, file.size), whole);
        cr_expect_gt(salvaged, 0);
        jfrf_profile_free(whole);
        bytes_free(&file);
    }
}
