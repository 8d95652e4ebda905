/* The readings of something that the JVM reads now and then, such as its number of threads. */
#ifndef JFRF_ANALYSIS_GAUGE_H
#define JFRF_ANALYSIS_GAUGE_H

#include "jvm/stats.h"

/* The mean of the readings in one bucket, or the least if the stat is a floor. */
struct jfrf_level {
    double time; /* of the bucket's start, in seconds from the epoch */
    double value, readings;
};

/* A series of readings, in the order of time. */
struct jfrf_gauge {
    struct jfrf_level items[JFRF_MOST_SERIES_BUCKETS];
    size_t count;
    double bucket_seconds;
};

/* Empty if the stat is unknown. */
struct jfrf_gauge jfrf_levels_of(const jfrf_stats *stats, const char *series);

/* The same, but empty also if the readings are of several JVMs, and so have no trend. */
struct jfrf_gauge jfrf_gauge_of(const jfrf_stats *stats, const char *series);

/* The gauge is not empty. */
static inline struct jfrf_level jfrf_last_level(const struct jfrf_gauge *gauge)
{
    return gauge->items[gauge->count - 1];
}

#endif
