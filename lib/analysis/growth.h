/* Whether a gauge keeps growing, and has not levelled off. */
#ifndef JFRF_ANALYSIS_GROWTH_H
#define JFRF_ANALYSIS_GROWTH_H

#include "analysis/gauge.h"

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

/* That of a stat's series, by any amount. */
struct jfrf_growth jfrf_growth_in(const jfrf_stats *stats, const char *series);

/* Whether the JVM is known to have been past its start-up when the stretch began. */
bool jfrf_grows_after_start_up(const jfrf_stats *stats, const struct jfrf_growth *growth);

/* How much a key of a count has gained from one stat to another. */
struct jfrf_gain {
    uint32_t name;
    double count, weight;
};

struct jfrf_gain jfrf_gain_of(const jfrf_counts *before, const struct jfrf_count *after);

#endif
