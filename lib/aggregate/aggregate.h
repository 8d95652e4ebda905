/* An aggregate is a value that observations are added to, that merges with another of its type, and
 * that a saved profile can hold. */
#ifndef JFRF_AGGREGATE_AGGREGATE_H
#define JFRF_AGGREGATE_AGGREGATE_H

#include "aggregate/encoding.h"
#include "aggregate/time_axis.h"

/* Each type takes the members that it needs. */
struct jfrf_observation {
    int64_t value;
    uint32_t symbol; /* with `number`, the key of a count */
    int64_t number;
    int64_t time_ns;
    uint64_t more; /* other observations that `value` is the sum of */
};

/* Zeroed but for its type, it is empty. */
struct jfrf_aggregate {
    const struct jfrf_aggregate_type *type;
    jfrf_counts counts; /* by key, by bucket of time, or by range of values */
    union {
        struct {
            int64_t value;
            bool is_known;
        } scalar;
        unsigned series_doublings;
        int64_t histogram_most;
    };
};

struct jfrf_aggregate_type {
    void (*add)(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *observation);
    void (*merge)(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *translation);
    void (*encode)(const struct jfrf_encoder *encoder, const struct jfrf_aggregate *from);
    void (*decode)(struct jfrf_decoder *decoder, struct jfrf_aggregate *empty);
    struct jfrf_count_columns columns; /* of its counts; `number` is also that of a scalar */
    bool has_open_keys;                /* it grows with their number */
};

/* One number. It stays within half the range of its type, so any two can be added or subtracted. */
extern const struct jfrf_aggregate_type jfrf_sum, jfrf_least, jfrf_most, jfrf_latest;
extern const struct jfrf_aggregate_type jfrf_latest_name; /* the id of a short text */

/* How many observations had each key, and the sum of their values. */
extern const struct jfrf_aggregate_type jfrf_by_name, jfrf_by_two_names, jfrf_by_method_and_number,
    jfrf_by_method_and_name;

/* The largest value of each key, as its weight. */
extern const struct jfrf_aggregate_type jfrf_most_by_name;

/* As the sums by key, but by time, in buckets of a second or more. */
extern const struct jfrf_aggregate_type jfrf_series;

/* A series in which a bucket's weight is its least value. */
extern const struct jfrf_aggregate_type jfrf_floor;

enum { JFRF_MOST_SERIES_BUCKETS = 128 };

struct jfrf_time_axis jfrf_series_axis(const struct jfrf_aggregate *series);

/* The largest sum of the values within any `window_ms`, as a rate a second. A window is at least a
 * bucket. */
double jfrf_series_peak_rate(const struct jfrf_aggregate *series, int64_t window_ms);

struct jfrf_peak {
    int64_t start_ms, length_ms;
    double per_second;
};

/* The first ten seconds with the largest sum, rounded up to whole buckets. Its rate is -1 if
 * `series` is NULL, or if the time that it covers is under twice as long. */
struct jfrf_peak jfrf_series_worst_stretch(const struct jfrf_aggregate *series, int64_t covered_ms);

/* As the sums by key, but by the size of the value, and the largest. */
extern const struct jfrf_aggregate_type jfrf_histogram;

/* A value that this share of them does not pass. It is at most an eighth too high. */
int64_t jfrf_histogram_quantile(const struct jfrf_aggregate *histogram, double share);

static inline void jfrf_aggregate_release(struct jfrf_context *context,
                                          struct jfrf_aggregate *aggregate)
{
    JFRF_TABLE_RELEASE(context, aggregate->counts);
}

static inline jfrf_amount jfrf_amount_of(const struct jfrf_observation *observation)
{
    return (jfrf_amount){1 + observation->more, (uint64_t)JFRF_MAX(observation->value, 0)};
}

#endif
