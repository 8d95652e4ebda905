/* The time that pauses or stalls took from a JVM, in all and in the worst stretch. */
#ifndef JFRF_ANALYSIS_LOST_TIME_H
#define JFRF_ANALYSIS_LOST_TIME_H

#include "analysis/rule.h"

struct jfrf_lost_time {
    jfrf_amount total; /* in nanoseconds */
    double share;
    double peak_share; /* -1 if the recording is not much longer than a stretch */
    struct jfrf_peak peak;
};

/* The time that the JVM recorded, by the clock of its events, which also times their durations. */
static inline double jfrf_event_clock_ns(const struct jfrf_rule_input *c)
{
    return (double)jfrf_stat_or(c->stats, "recording.jvm_span_ns", 0) +
           (double)jfrf_stat_or(c->stats, "gaps.jvm_late_ns", 0);
}

/* Of a series of durations. */
struct jfrf_lost_time jfrf_time_lost_in(const struct jfrf_rule_input *c, const char *series);

/* Whether the worst stretch stands out, for a rule that warns of `least_share` overall. */
bool jfrf_peak_is_costly(const struct jfrf_lost_time *lost, double least_share);

/* For ordering warnings. A bad stretch counts for half as much as the same share throughout. */
static inline double jfrf_cost_of(const struct jfrf_lost_time *lost)
{
    return JFRF_MAX(lost->share, lost->peak_share / 2);
}

/* "12% of the time", or "45% of the 10 s from 14:03:20 (2.0% overall)" if that is under the bar. */
const char *jfrf_lost_time_phrase(struct jfrf_rule_input *c, const struct jfrf_lost_time *lost,
                                  double least_share);

/* Whether the recording would show collections, if there were any. */
static inline bool jfrf_records_gc(const struct jfrf_rule_input *c)
{
    return c->input->recording.gc_pause_share >= 0 ||
           jfrf_stat_or(c->stats, "settings.records_gc", false);
}

#endif
