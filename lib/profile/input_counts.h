/* A part is what has been counted of one input: of a chunk, or of all its chunks so far. Its
 * samplers stay in separate lanes, since which is best is known only when the input ends. */
#ifndef JFRF_PROFILE_INPUT_COUNTS_H
#define JFRF_PROFILE_INPUT_COUNTS_H

#include "request/request.h"
#include "samples/sample_counts.h"
#include "samples/samplers.h"

struct jfrf_sampler_counts {
    const struct jfrf_sampler_type *source;
    bool is_profiler;
    bool is_weighed;  /* settings have been applied: the source is final, the weights whole */
    bool is_counted;  /* otherwise, only `events` is known */
    bool is_by_event; /* it was saved under --event */
    enum jfrf_sampler_counts_states states;
    uint32_t event; /* its name, if the lane came from a saved profile */
    uint64_t events;
    int64_t period_ns;  /* the latest, or 0 */
    int64_t covered_ns; /* the time in which it took samples */
    struct jfrf_sample_counts tally;
};

struct jfrf_input_counts {
    struct jfrf_symbols *symbols;
    struct jfrf_facts facts;
    struct jfrf_sample_counts fact_books;
    JFRF_ARRAY(struct jfrf_sampler_counts) lanes;
};

/* The lane that agrees with `wanted` in source, writer and states, added if need be; or NULL. */
struct jfrf_sampler_counts *jfrf_input_counts_lane(struct jfrf_input_counts *part,
                                                   struct jfrf_sampler_counts wanted);

/* `from` has other symbols, and follows `to` in the input, so its settings take over. */
void jfrf_input_counts_merge(struct jfrf_input_counts *to, const struct jfrf_input_counts *from,
                             jfrf_detail detail);

/* A lane of the best sampler that was counted, or NULL. */
struct jfrf_sampler_counts *jfrf_input_counts_choose(const struct jfrf_input_counts *part,
                                                     const struct jfrf_request *request);

/* Whether a lane's samples add to those of the chosen one. */
bool jfrf_sampler_counts_joins(const struct jfrf_sampler_counts *lane,
                               const struct jfrf_sampler_counts *chosen,
                               const struct jfrf_request *request);

/* Leaves the part empty, and fit for use. */
void jfrf_input_counts_release(struct jfrf_context *context, struct jfrf_input_counts *part);

#endif
