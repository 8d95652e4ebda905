/* An allocation sample weighs what its thread allocated since its last one. So a thread's first in
 * a recording also carries what the thread did before, which may be hours of work. */
#ifndef JFRF_SAMPLES_FIRST_WEIGHTS_H
#define JFRF_SAMPLES_FIRST_WEIGHTS_H

#include "samples/sample_reader.h"

struct jfrf_first_weight {
    uint32_t offset; /* of the event */
    uint64_t weight; /* without the past */
};

typedef JFRF_ARRAY(struct jfrf_first_weight) jfrf_first_weights;

/* Lists the chunk's samples that carry a past, in file order. */
void jfrf_find_first_weights(const struct jfrf_sample_source *source, jfrf_first_weights *weights);

#endif
