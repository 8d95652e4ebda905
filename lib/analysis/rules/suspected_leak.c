/* Young collections leave old garbage in place, so growth that only they show proves nothing. */
#include "analysis/heap_words.h"
#include "analysis/live_heap.h"

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_live_heap heap = jfrf_live_heap_of(c->input);
    if (heap.trend != JFRF_GROWING || !heap.is_upper_bound)
        return heap.trend != JFRF_TREND_UNKNOWN;
    const struct jfrf_rule_finding finding = {
        .view = jfrf_view_of_old_objects(c),
        .figures = JFRF_FIGURES({"bytes_per_second", heap.bytes_per_second},
                                {"used_bytes", (double)heap.bytes},
                                {"limit_bytes", (double)heap.most_bytes}),
        .message = jfrf_phrase(c,
                               "The heap after collections grows %s. Too few are known to have "
                               "collected the old generation to tell a leak from garbage.%s",
                               jfrf_growth_phrase(c, &heap), jfrf_old_objects_sentences(c, &heap)),
        .advice = "Record for longer, or run `jcmd PID GC.run`, which pauses the JVM, near the end "
                  "of the recording.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_suspected_leak_rule = {
    .code = "suspected-leak",
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
