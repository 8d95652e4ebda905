/* Whether something that the JVM reads now and then, such as its number of threads, keeps growing
 * and has not levelled off. */
#ifndef JFRF_ANALYSIS_GROWTH_H
#define JFRF_ANALYSIS_GROWTH_H

#include "jvm/stats.h"

enum { JFRF_MOST_LEVELS = 128 }; /* a series has no more buckets */

/* The mean of the readings in one bucket, or the least if the stat is a floor. */
struct jfrf_level {
    double time; /* of the bucket's start, in seconds from the epoch */
    double value, readings;
};

/* A series of readings, in the order of time. */
struct jfrf_gauge {
    struct jfrf_level levels[JFRF_MOST_LEVELS];
    size_t count;
    double bucket_seconds;
};

/* Empty if the stat is unknown. */
struct jfrf_gauge jfrf_levels_of(const jfrf_stats *stats, const char *series);

/* The same, but empty also if the readings are of several JVMs, and so have no trend. */
struct jfrf_gauge jfrf_gauge_of(const jfrf_stats *stats, const char *series);

/* A stretch that lasts until the last reading. Zeroed, there is none. */
struct jfrf_growth {
    double start, seconds; /* `start` is from the epoch */
    double first, last, gain;
    double per_second;
};

/* Whether there are readings enough to tell. */
bool jfrf_can_show_growth(const struct jfrf_gauge *gauge);

/* The longest stretch in all parts of which the gauge rose for good, by `least` in all. */
struct jfrf_growth jfrf_find_growth(const struct jfrf_gauge *gauge, double least);

/* Whether the JVM is known to have been past its start-up when the stretch began. */
bool jfrf_grows_after_start_up(const jfrf_stats *stats, const struct jfrf_growth *growth);

/* How much a key of a count has gained from one stat to another. */
struct jfrf_gain {
    uint32_t name;
    double count, weight;
};

struct jfrf_gain jfrf_gain_of(const jfrf_counts *before, const struct jfrf_count *after);

/* For the words of a finding. */
static inline uint64_t jfrf_rounded(double value)
{
    return value > 0 ? (uint64_t)jfrf_clamp(value + 0.5) : 0;
}

/* In whole seconds. */
static inline struct jfrf_words jfrf_time_span(double seconds)
{
    return jfrf_duration(jfrf_multiply_weight(jfrf_rounded(seconds), JFRF_SECOND));
}

#endif
