/* The least value in each bucket of time, for a gauge whose low points are what matters. */
#ifndef JFRF_AGGREGATE_FLOOR_H
#define JFRF_AGGREGATE_FLOOR_H

#include "aggregate/aggregate.h"

enum { JFRF_MOST_FLOOR_BUCKETS = 128 };

/* Its buckets are those of jfrf_series, and a count's `weight` is the least value. */
extern const struct jfrf_aggregate_type jfrf_floor;

#endif
