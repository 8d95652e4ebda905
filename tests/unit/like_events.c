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
    uint64_t by_thread[PLACES], by_method[PLACES];
};

/* Times jump about, so a thread's earliest event is not its first in the file. Each thread's
 * earliest carries a past of a terabyte, and so counts as the largest of the others. */
static struct bytes allocations(struct sums *sums)
{
    const uint64_t past = UINT64_C(1) << 40, largest = UINT64_C(1) << 33;
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    struct value thread[PLACES], class[PLACES], stack[PLACES];
    for (size_t i = 0; i < PLACES; i++) {
        thread[i] = v_thread(c, threads[i]);
        class[i] = intern_constant(c, "java.lang.Class", v_class(classes[i]));
        stack[i] = v_stack(c, FRAME_LIST(methods[i]), false);
    }
    uint64_t random = 1;
    for (size_t i = 0; i < EVENTS; i++) {
        const bool is_earliest = i >= EVENTS / 2 && i < EVENTS / 2 + PLACES;
        const size_t t = i % PLACES, m = random_below(&random, PLACES);
        const uint64_t ms = is_earliest
                                ? 0
                                : 1 + i * SECONDS * 1000 / EVENTS + random_below(&random, 50),
                       weight =
                           is_earliest || i == EVENTS / 3 ? largest : random_below(&random, 1000);
        add_event(c, "jdk.ObjectAllocationSample",
                  FIELDS({"startTime", v_time(c, (int64_t)ms)}, {"eventThread", thread[t]},
                         {"stackTrace", stack[m]},
                         {"objectClass", class[random_below(&random, PLACES)]},
                         {"weight", v_int((int64_t)(is_earliest ? past : weight))}));
        sums->by_thread[t] += weight;
        sums->by_method[m] += weight;
    }
    struct bytes file = {0};
    chunk_end(c, &file);
    return kept(file);
}

Test(like_events, joined_events_keep_their_weights_and_first_corrections)
{
    struct sums sums = {0};
    const char *path = scratch_file("a.jfr", allocations(&sums));
    cJSON *by_thread = json_report("--by", "thread", path), *by_method = json_report(path);
    cr_expect_eq(json_int(by_method, "profile.samples"), EVENTS);
    for (size_t i = 0; i < PLACES; i++) {
        const char name[] = {methods[i][strlen("a.A.")], '\0'};
        cr_expect_eq(json_int(json_row(by_thread, "rows", "name", threads[i]), "self_weight"),
                     (int64_t)sums.by_thread[i]);
        cr_expect_eq(json_int(json_row(by_method, "methods", "name", name), "self_weight"),
                     (int64_t)sums.by_method[i]);
    }
    cJSON_Delete(by_thread);
    cJSON_Delete(by_method);
}

/* A time filter keeps events from being joined. */
Test(like_events, the_timeline_is_that_of_single_events)
{
    const char *path = scratch_file("a.jfr", allocations(&(struct sums){0}));
    cJSON *joined = json_report(path),
          *single = json_report("--from", "1970-01-02T00:00:00Z", path);
    cr_expect(cJSON_Compare(json_at(joined, "timeline"), json_at(single, "timeline"), true));
    cJSON_Delete(joined);
    cJSON_Delete(single);
}
