/* Gives a chunk's samples to a caller, one by one. */
#ifndef JFRF_PROFILE_STREAM_H
#define JFRF_PROFILE_STREAM_H

#include "profile/pass.h"

/* Hands over the samples that the pass counted, weighed by the settings in `facts`. The frames'
 * types come from `types`. Tells whether the callback wants more. */
bool jfrf_stream_samples(struct jfrf_pass *pass, const struct jfrf_facts *facts,
                         struct jfrf_type_table *types, jfrf_sample_callback *callback, void *user);

#endif
