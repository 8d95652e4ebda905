#include "analysis/heap_words.h"
#include "analysis/lost_time.h"

/* ZGC is chosen for its latency, and a heap with enough room has no stalls at all. But a few are
 * usual while it learns the allocation rate. */
static const double least_share = 0.02;
static const uint64_t least_stalled_ns = 200 * JFRF_MILLISECOND;

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_lost_time lost = jfrf_time_lost_in(c, "stalls.over_time");
    const struct jfrf_aggregate *stalls = jfrf_stat(c->stats, "stalls.durations");
    if (!stalls || lost.total.weight < least_stalled_ns ||
        (lost.share < least_share && !jfrf_peak_is_costly(&lost, least_share)))
        return stalls || jfrf_records_gc(c);
    const jfrf_amount all = jfrf_counts_sum(&stalls->counts);
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_cost_of(&lost),
        .view.profile = JFRF_PROFILE_ALLOC,
        .figures = JFRF_FIGURES({"share", lost.share}, {"stalled_ns", (double)all.weight},
                                {"stalls", (double)all.count},
                                {"longest_stall_ns", (double)stalls->histogram_most},
                                {"peak_share", lost.peak_share}),
        .message = jfrf_phrase(
            c,
            "Threads wait for ZGC to free memory for %s, which no GC pause shows: %s in %s "
            "stall%s, of up to %s.%s",
            jfrf_lost_time_phrase(c, &lost, least_share), jfrf_duration(all.weight).text,
            jfrf_grouped(all.count).text, jfrf_plural(all.count),
            jfrf_duration((uint64_t)stalls->histogram_most).text, jfrf_allocator_sentence(c)),
        .advice = jfrf_phrase(
            c, "Give the heap more room (-Xmx) or the JVM more cores, or allocate less%s.",
            jfrf_see_allocations(c)),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_allocation_stalls_rule = {
    .code = "allocation-stalls",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .explains = JFRF_WORDS("unsampled-cpu"),
};
