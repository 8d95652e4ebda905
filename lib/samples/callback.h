/* Gives a chunk's samples to a caller, one by one. */
#ifndef JFRF_SAMPLES_CALLBACK_H
#define JFRF_SAMPLES_CALLBACK_H

#include "profile/chunk_job.h"

/* Hands over the samples that the job counted, weighed by the settings in `facts`. The frames'
 * types come from `types`. Tells whether the callback wants more. */
bool jfrf_deliver_samples(struct jfrf_chunk_job *job, const struct jfrf_facts *facts,
                          struct jfrf_type_table *types, jfrf_sample_callback *callback,
                          void *user);

#endif
