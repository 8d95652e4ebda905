/* Gives a chunk's samples to a caller's `on_sample`, one by one. */
#ifndef JFRF_SAMPLES_CALLBACK_H
#define JFRF_SAMPLES_CALLBACK_H

#include "samples/chunk_samples.h"

/* Hands over those of the chunk's main kind, weighed by the settings in `stats`. The frames' types
 * come from `types`. Tells whether the callback wants more. */
bool jfrf_deliver_samples(struct jfrf_open_chunk *open, const jfrf_chunk_samplers *samplers,
                          const jfrf_stats *stats, struct jfrf_type_table *types,
                          jfrf_sample_callback *callback, void *user);

#endif
