/* What is known of the requests of each endpoint: how long they took, and what they did meanwhile.
 * Which are slow is known only at the end, so what they did is kept by bands of their duration. */
#ifndef JFRF_AGGREGATE_ENDPOINTS_H
#define JFRF_AGGREGATE_ENDPOINTS_H

#include "aggregate/aggregate.h"

/* Past this many, the lightest are added up as one, whose name is 0. */
enum { JFRF_MOST_ENDPOINTS = 200 };

enum { JFRF_BANDS = 13, JFRF_HEIGHTS = 8 };

/* The shortest duration of each band. They are round, since advice names them. */
extern const int64_t jfrf_band_starts_ms[JFRF_BANDS];

unsigned jfrf_band_of(int64_t duration_ns);

/* The `table` of a key, whose `symbol` is the endpoint. Saved profiles store these numbers. */
enum jfrf_endpoint_table {
    /* Each of these keeps its largest weight. */
    JFRF_LONGEST_REQUEST,
    JFRF_LAST_START,
    JFRF_FIRST_START, /* as JFRF_MOST_WEIGHT less the time */

    JFRF_DURATIONS,      /* by narrow ranges of them, in `number` */
    JFRF_INNER_REQUESTS, /* that ran inside these */
    JFRF_TIME_WAITING,   /* by events */

    /* Samples of the CPU, and of the wall clock. A profiler's weigh 0 until the input ends. */
    JFRF_TIME_RUNNING,
    JFRF_TIME_AWAKE,
    JFRF_TIME_ASLEEP,

    /* By a place in the code, which `number` names. Time counts for each place in its stack. */
    JFRF_RUNNING_AT,
    JFRF_AWAKE_AT,
    JFRF_ASLEEP_AT,
    JFRF_NATIVE_AT,
    JFRF_LOCK_AT,
    JFRF_PARK_AT, /* that would be idle outside a request */
    JFRF_OBJECT_WAIT_AT,
    JFRF_SLEEP_AT,
    JFRF_IO_AT,
    JFRF_PAUSED_AT, /* by the collector, and so at no place */
    JFRF_ENDPOINT_TABLES
};

static inline bool jfrf_is_sampled_place(enum jfrf_endpoint_table table)
{
    return table >= JFRF_RUNNING_AT && table <= JFRF_NATIVE_AT;
}

/* The `type` of a key. A place's height is the number of the user's frames that it calls. */
static inline uint32_t jfrf_band_and_height(unsigned band, unsigned height)
{
    return band + JFRF_BANDS * height;
}

static inline unsigned jfrf_band_in(struct jfrf_count_key key)
{
    return (unsigned)key.type % JFRF_BANDS;
}

static inline unsigned jfrf_height_in(struct jfrf_count_key key)
{
    return (unsigned)key.type / JFRF_BANDS;
}

/* An observation is a request: its endpoint as `symbol`, its duration and its start. */
extern const struct jfrf_aggregate_type jfrf_by_endpoint;

/* Of times by endpoint, keeps the JFRF_MOST_ENDPOINTS largest. */
void jfrf_keep_heaviest_endpoints(const struct jfrf_symbols *symbols, jfrf_counts *times);

#endif
