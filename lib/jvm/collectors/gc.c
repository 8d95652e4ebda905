/* Garbage collections. Most of a concurrent one's duration is no pause, so only pauses count. */
#include "jvm/collector.h"

#define COLLECTION "jdk.GarbageCollection"

static const struct jfrf_stat stats[] = {
    {"gc.pause_ns", &jfrf_sum, COLLECTION, .value = "sumOfPauses"},
    {"gc.pauses_over_time", &jfrf_series, COLLECTION, .value = "sumOfPauses"},
    {"gc.longest_pauses", &jfrf_histogram, COLLECTION, .value = "longestPause"},
    {"gc.collections", &jfrf_by_two_names, COLLECTION, .value = "sumOfPauses", .symbol = "cause",
     .number = "name"},
    {0},
};

const struct jfrf_collector jfrf_gc_collector = {stats, NULL};
