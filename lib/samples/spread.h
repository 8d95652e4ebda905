/* A wait, or a batch of wall-clock samples, belongs to all the time that it lasted. */
#ifndef JFRF_SAMPLES_SPREAD_H
#define JFRF_SAMPLES_SPREAD_H

#include "samples/sample_reader.h"

/* Cuts off what comes before a time inside a sample, and returns that part. A single wait counts
 * in its first part. */
struct jfrf_read_sample jfrf_split_sample(struct jfrf_read_sample *sample, int64_t time_ns);

bool jfrf_clip_long_sample(struct jfrf_read_sample *sample, struct jfrf_window window);

/* Leaves only what is within the window, and tells whether anything is. */
JFRF_INLINE bool jfrf_clip_sample(struct jfrf_read_sample *sample, struct jfrf_window window)
{
    return JFRF_LIKELY(!sample->length_ns) ? jfrf_window_holds(window, sample->time_ns)
                                           : jfrf_clip_long_sample(sample, window);
}

static inline int64_t jfrf_sample_end_ns(const struct jfrf_read_sample *sample)
{
    int64_t end_ns;
    return __builtin_add_overflow(sample->time_ns, sample->length_ns, &end_ns) ? INT64_MAX : end_ns;
}

#endif
