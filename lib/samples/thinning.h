/* For a digest, a few hundred samples can stand for very many. Each is picked with a chance that
 * follows its weight, and their amounts add up to those of all. */
#ifndef JFRF_SAMPLES_THINNING_H
#define JFRF_SAMPLES_THINNING_H

#include "aggregate/counts.h"

/* A chunk's events of one kind are thinned if they are more than this. */
enum { JFRF_MOST_UNTHINNED = 8192 };
enum { JFRF_FEWEST_PICKS = 16, JFRF_MOST_PICKS = 256 };

/* Working memory, used again from chunk to chunk. */
struct jfrf_thinning {
    jfrf_ids offsets;             /* of all the events, and afterwards of those that were picked */
    JFRF_ARRAY(uint64_t) weights; /* of all the events */
    jfrf_amount amounts[JFRF_MOST_PICKS];
};

/* Picks up to `most` from `offsets`, of which there are some, and whose amounts add up to `total`.
 */
void jfrf_thin(struct jfrf_thinning *thinning, jfrf_amount total, size_t most);

static inline void jfrf_thinning_release(struct jfrf_context *context,
                                         struct jfrf_thinning *thinning)
{
    JFRF_RELEASE(context, thinning->offsets);
    JFRF_RELEASE(context, thinning->weights);
}

#endif
