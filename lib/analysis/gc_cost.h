/* What the rules on garbage collection share: when it cost most, and who allocates. */
#ifndef JFRF_ANALYSIS_GC_COST_H
#define JFRF_ANALYSIS_GC_COST_H

#include "analysis/live_heap.h"
#include "analysis/rule.h"

/* Time that was lost, in all and in the worst stretch. */
struct jfrf_gc_cost {
    jfrf_amount total; /* in nanoseconds */
    double share;
    double peak_share; /* -1 if the recording is not much longer than a stretch */
    struct jfrf_peak peak;
};

/* Of a series of durations. */
struct jfrf_gc_cost jfrf_gc_cost_of(const struct jfrf_rule_input *c, const char *series);

/* Whether the worst stretch stands out, for a rule that warns of `least_share` overall. */
bool jfrf_gc_peak_is_costly(const struct jfrf_gc_cost *cost, double least_share);

/* For ordering warnings. A bad stretch counts for half as much as the same share throughout. */
static inline double jfrf_gc_time_at_stake(const struct jfrf_gc_cost *cost)
{
    return JFRF_MAX(cost->share, cost->peak_share / 2);
}

/* "12% of the time", or "45% of the 10 s from 14:03:20 (2.0% overall)" if that is under the bar. */
const char *jfrf_gc_cost_phrase(struct jfrf_rule_input *c, const struct jfrf_gc_cost *cost,
                                double least_share);

/* "by about 5 MiB/s, from 26 MiB to 114 MiB in 16 s" */
const char *jfrf_growth_phrase(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap);

/* " Cart.add:12 allocates 60% of the bytes, and 80% are byte[].", as far as it is known. */
const char *jfrf_allocator_sentence(struct jfrf_rule_input *c);

/* ": see --profile alloc", if that has anything to show. */
const char *jfrf_see_allocations(const struct jfrf_rule_input *c);

/* Whether the recording would show collections, if there were any. */
static inline bool jfrf_records_gc(const struct jfrf_rule_input *c)
{
    return c->input->recording.gc_pause_share >= 0 ||
           jfrf_stat_or(c->stats, "settings.records_gc", false);
}

#endif
