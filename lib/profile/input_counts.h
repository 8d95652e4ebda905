/* What has been counted so far of an input that has not ended. It has the profile's symbols. */
#ifndef JFRF_PROFILE_INPUT_COUNTS_H
#define JFRF_PROFILE_INPUT_COUNTS_H

#include "profile/coverage.h"
#include "samples/input_samplers.h"

/* The `profile` or `event` that an input was saved with. It holds unless the request has its own.
 */
struct jfrf_saved_choice {
    jfrf_profile_kind kind;
    uint32_t event; /* a name */
};

/* Zeroed, it is empty. */
struct jfrf_input_counts {
    jfrf_stats stats;
    jfrf_input_samplers samplers;
    struct jfrf_saved_choice choice;
    jfrf_stretches stretches;
};

/* Chunks come in the input's order, for the settings of each hold until the next has its own. */
void jfrf_input_counts_add_chunk(struct jfrf_input_counts *input, struct jfrf_symbols *symbols,
                                 const struct jfrf_chunk_result *chunk);

void jfrf_input_counts_copy(struct jfrf_input_counts *empty, struct jfrf_symbols *symbols,
                            const struct jfrf_input_counts *from,
                            const struct jfrf_symbols *from_symbols);

/* The key of the measure that would be the main one if this were the only input; JFRF_PROFILE_AUTO
 * if nothing tells. See jfrf_measure_key(). */
jfrf_profile_kind jfrf_input_main_key(const struct jfrf_input_counts *input,
                                      const struct jfrf_request *request);

/* Whether a measure may turn out to be the main one, whatever the other inputs hold. */
bool jfrf_may_be_main(const struct jfrf_input_counts *input, const struct jfrf_request *request,
                      jfrf_profile_kind key);

/* What to keep of the measure that one of the input's samplers belongs to. */
struct jfrf_keep jfrf_input_keep(const struct jfrf_input_counts *input,
                                 const struct jfrf_request *request,
                                 const struct jfrf_sampler_info *sampler);

/* Leaves it empty. */
void jfrf_input_counts_release(struct jfrf_context *context, struct jfrf_input_counts *input);

#endif
