/* How the amounts of a measure are shown. */
#ifndef JFRF_OUTPUT_AMOUNT_WORDS_H
#define JFRF_OUTPUT_AMOUNT_WORDS_H

#include "base/quantity.h"
#include "request/kinds.h"

#include <jfrframes/profile.h>

/* The tier of the frame in which a thread waits says nothing of why it does. */
static inline bool jfrf_shows_types(const jfrf_measure *measure)
{
    return measure->kind != JFRF_PROFILE_LOCK && measure->kind != JFRF_PROFILE_IO;
}

/* 1.5 s, 20 MiB or 1,024. */
static inline struct jfrf_words jfrf_weight_words(uint64_t weight, jfrf_unit unit)
{
    return unit == JFRF_UNIT_NANOSECONDS ? jfrf_duration(weight)
           : unit == JFRF_UNIT_BYTES     ? jfrf_byte_size(weight)
                                         : jfrf_grouped(weight);
}

/* Where weights are no total, tables show and share out the counts. */
static inline bool jfrf_shows_counts(const jfrf_measure *measure)
{
    return jfrf_kind_of(measure->kind)->is_periodic || measure->is_ranked_by_count;
}

/* A count of samples, or their weight where each has its own. */
static inline struct jfrf_words jfrf_amount_words(const jfrf_measure *measure, jfrf_amount amount)
{
    return jfrf_shows_counts(measure) ? jfrf_grouped(amount.count)
                                      : jfrf_weight_words(amount.weight, measure->unit);
}

#endif
