/* Reads a chunk's events of one source as samples. */
#ifndef JFRF_PROFILE_SAMPLES_H
#define JFRF_PROFILE_SAMPLES_H

#include "profile/pass.h"

/* Adds the source's lanes to the pass's part, with their samples counted. */
void jfrf_count_samples(struct jfrf_pass *pass, const struct jfrf_source *source);

/* The weight of all the source's events within the time filter. */
uint64_t jfrf_sum_weights(struct jfrf_pass *pass, const struct jfrf_source *source);

/* Hands over the samples that the pass counted, weighed by the settings in `facts`. The frames'
 * types come from `types`. Tells whether the callback wants more. */
bool jfrf_stream_samples(struct jfrf_pass *pass, const struct jfrf_facts *facts,
                         struct jfrf_type_table *types, jfrf_sample_callback *callback, void *user);

#endif
