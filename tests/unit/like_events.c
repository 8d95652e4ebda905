/* Enough events from few places to be joined as they are decoded. */
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

enum { EVENTS = 80000, PLACES = 3, SECONDS = 4 };

static const char *const threads[PLACES] = {"ann", "bob", "cy"};
static const char *const classes[PLACES] = {"a.X", "a.Y", "a.Z"};
static const char *const methods[PLACES] = {"a.A.p()V:1", "a.A.q()V:2", "a.A.r()V:3"};

struct sums {
    uint64_t by_thread[PLACES], by_method[PLACES], by_class[PLACES];
};

/* Times jump about, so a thread's earliest event is not its first in the file. Each thread's
 * earliest carries a past of a terabyte, and so counts as the largest of the others. */
static struct bytes allocations(struct layout layout, bool is_damaged, struct sums *sums)
{
    const uint64_t past = UINT64_C(1) << 40, largest = UINT64_C(1) << 33;
    struct chunk *c = chunk_begin(layout);
    struct value thread[PLACES], class[PLACES], stack[PLACES];
    for (size_t i = 0; i < PLACES; i++) {
        thread[i] = v_thread(c, threads[i]);
        class[i] = intern_constant(c, "java.lang.Class", v_class(classes[i]));
        stack[i] = v_stack(c, FRAME_LIST(methods[i]), false);
    }
    uint64_t random = 1;
    for (size_t i = 0; i < EVENTS; i++) {
        const bool is_earliest = i >= EVENTS / 2 && i < EVENTS / 2 + PLACES;
        const size_t t = i % PLACES, m = random_below(&random, PLACES),
                     k = random_below(&random, PLACES);
        const uint64_t ms = is_earliest
                                ? 0
                                : 1 + i * SECONDS * 1000 / EVENTS + random_below(&random, 50),
                       weight =
                           is_earliest || i == EVENTS / 3 ? largest : random_below(&random, 1000);
        add_event(c, "jdk.ObjectAllocationSample",
                  FIELDS({"startTime", v_time(c, (int64_t)ms)}, {"eventThread", thread[t]},
                         {"stackTrace", stack[m]}, {"objectClass", class[k]},
                         {"weight", v_int((int64_t)(is_earliest ? past : weight))}));
        sums->by_thread[t] += weight;
        sums->by_method[m] += weight;
        sums->by_class[k] += weight;
        if (is_damaged && i == 1)
            add_event(c, "jdk.ObjectAllocationSample", FIELDS({"weight", v_raw("\x80", 1)}));
    }
    struct bytes file = {0};
    chunk_end(c, &file);
    return kept(file);
}

static void expect_sums(const char *path, int status, const struct sums *sums)
{
    cJSON *by_thread = run_for_json(status, ARGS("--by", "thread", path)),
          *by_method = run_for_json(status, ARGS(path));
    cr_expect_eq(json_int(by_method, "profile.samples"), EVENTS);
    for (size_t i = 0; i < PLACES; i++) {
        const char name[] = {methods[i][strlen("a.A.")], '\0'};
        cr_expect_eq(json_int(json_row(by_thread, "rows", "name", threads[i]), "self_weight"),
                     (int64_t)sums->by_thread[i]);
        cr_expect_eq(json_int(json_row(by_method, "methods", "name", name), "self_weight"),
                     (int64_t)sums->by_method[i]);
        cr_expect_eq(json_int(json_row(by_method, "classes", "name", classes[i]), "self_weight"),
                     (int64_t)sums->by_class[i]);
    }
    cJSON_Delete(by_thread);
    cJSON_Delete(by_method);
}

Test(like_events, joined_events_keep_their_weights_and_first_corrections)
{
    const struct layout layouts[] = {
        PLAIN_LAYOUT,
        {.size_width = 4, .field_order = FIELDS_ALL_SHUFFLED, .seed = 1},
        {.first_key = UINT64_C(1) << 30}, /* the keys take two words */
        {.first_key = UINT64_C(1) << 44}, /* and more */
        {.varint_width = 9},
    };
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        struct sums sums = {0};
        expect_sums(scratch_file("a.jfr", allocations(layouts[i], false, &sums)), 0, &sums);
    }
}

Test(like_events, a_damaged_event_takes_no_other_with_it)
{
    struct sums sums = {0};
    expect_sums(scratch_file("a.jfr", allocations(PLAIN_LAYOUT, true, &sums)), 3, &sums);
}

/* A time filter keeps events from being joined. */
Test(like_events, the_timeline_is_that_of_single_events)
{
    const char *path = scratch_file("a.jfr", allocations(PLAIN_LAYOUT, false, &(struct sums){0}));
    cJSON *joined = json_report(path),
          *single = json_report("--from", "1970-01-02T00:00:00Z", path);
    cr_expect(cJSON_Compare(json_at(joined, "timeline"), json_at(single, "timeline"), true));
    cJSON_Delete(joined);
    cJSON_Delete(single);
}
