/* Samples by *tick*, a stretch of time that is much finer than the timeline's buckets. A sample
 * that lasts into another tick is kept whole, so that any range of ticks can clip it as the time
 * filter would. Ticks widen as time or samples grow, whatever the order in which those were added.
 */
#ifndef JFRF_SAMPLES_TIMED_SAMPLES_H
#define JFRF_SAMPLES_TIMED_SAMPLES_H

#include "samples/groups.h"

#define JFRF_FINEST_TICK_NS (20 * JFRF_MILLISECOND)

struct jfrf_timed_sample {
    struct jfrf_group group; /* whose bucket is its start, in ns */
    int64_t length_ns;
    uint64_t period; /* multiplies the weight, after any clipping */
};

typedef JFRF_ARRAY(struct jfrf_timed_sample) jfrf_timed_list;

/* Times from the first to the last, and the width of the ticks that they are in. */
struct jfrf_tick_range {
    int64_t tick_ns; /* 0 if it is empty */
    int64_t first_ns, last_ns;
};

/* Covers both, in ticks that are few enough. */
struct jfrf_tick_range jfrf_tick_range_of_both(struct jfrf_tick_range a, struct jfrf_tick_range b);

/* Zeroed, it is empty. */
struct jfrf_timed_samples {
    struct jfrf_tick_range range;
    jfrf_groups brief; /* whose buckets are the starts of ticks, in ns */
    jfrf_timed_list lasting;
};

/* Adds a sample whose time is known to within `tick_ns`. */
void jfrf_timed_add(struct jfrf_context *context, struct jfrf_timed_samples *to,
                    struct jfrf_timed_sample sample, int64_t tick_ns);

static inline size_t jfrf_timed_count(const struct jfrf_timed_samples *samples)
{
    return samples->brief.count + samples->lasting.count;
}

struct jfrf_timed_sample jfrf_timed_at(const struct jfrf_timed_samples *samples, size_t index);

/* The sample as it is in ticks of this width: unless it lasts, it has only the start of its tick.
 */
struct jfrf_timed_sample jfrf_timed_in_ticks(struct jfrf_timed_sample sample, int64_t tick_ns);

void jfrf_timed_release(struct jfrf_context *context, struct jfrf_timed_samples *samples);

#endif
