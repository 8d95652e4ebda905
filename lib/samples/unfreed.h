/* Pairs mallocs with their frees. Only the last event at an address tells what became of it, so a
 * chunk hands on just those, and the mallocs that are left are counted when the input ends. */
#ifndef JFRF_SAMPLES_UNFREED_H
#define JFRF_SAMPLES_UNFREED_H

#include "samples/sample_counts.h"
#include "samples/sampler_types.h"

/* Zeroed, it is empty. */
struct jfrf_blocks {
    JFRF_TABLE(struct jfrf_block) table; /* by JVM and address */
    size_t freed;                        /* of an input's table, which sheds them now and then */
    bool has_mallocs, has_frees;
    int64_t first_ns, last_ns; /* of all those events, if there are any */
};

/* Fills empty blocks from a chunk, and tells whether it has any malloc or free. */
bool jfrf_read_blocks(struct jfrf_blocks *blocks, struct jfrf_open_chunk *open,
                      const struct jfrf_sampler_type *sampler);

/* Adds the next chunk's blocks to its input's. `jvm` tells whose addresses they are. */
void jfrf_blocks_add_chunk(struct jfrf_blocks *input, const struct jfrf_blocks *chunk, uint64_t jvm,
                           uint64_t least_weight, struct jfrf_translation *translation);

void jfrf_blocks_copy(struct jfrf_blocks *empty, const struct jfrf_blocks *from,
                      struct jfrf_translation *translation);

/* Counts those that are unfreed and old enough, and returns how many they are before any filter. */
uint64_t jfrf_count_unfreed(const struct jfrf_blocks *blocks,
                            const struct jfrf_sampler_type *sampler, struct jfrf_symbols *symbols,
                            const struct jfrf_request *request, struct jfrf_sample_counts *samples);

void jfrf_blocks_release(struct jfrf_context *context, struct jfrf_blocks *blocks);

#endif
