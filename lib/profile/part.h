/* A part is what has been counted of one input: of a chunk, or of all its chunks so far. Its
 * samplers stay in separate lanes, since which is best is known only when the input ends. */
#ifndef JFRF_PROFILE_PART_H
#define JFRF_PROFILE_PART_H

#include "profile/request.h"
#include "profile/sources.h"
#include "profile/tally.h"

struct jfrf_lane {
    const struct jfrf_source *source;
    bool is_profiler;
    bool is_weighed;  /* settings have been applied: the source is final, the weights whole */
    bool is_counted;  /* otherwise, only `events` is known */
    bool is_by_event; /* it was saved under --event */
    enum jfrf_lane_states states;
    uint32_t event; /* its name, if the lane came from a saved profile */
    uint64_t events;
    int64_t period_ns;  /* the latest, or 0 */
    int64_t covered_ns; /* the time in which it took samples */
    struct jfrf_tally tally;
};

struct jfrf_part {
    struct jfrf_symbols *symbols;
    struct jfrf_facts facts;
    struct jfrf_tally fact_books;
    JFRF_ARRAY(struct jfrf_lane) lanes;
};

/* The lane that agrees with `wanted` in source, writer and states, added if need be; or NULL. */
struct jfrf_lane *jfrf_part_lane(struct jfrf_part *part, struct jfrf_lane wanted);

/* `from` has other symbols, and follows `to` in the input, so its settings take over. */
void jfrf_part_merge(struct jfrf_part *to, const struct jfrf_part *from, jfrf_detail detail);

/* A lane of the best sampler that was counted, or NULL. */
struct jfrf_lane *jfrf_part_choose(const struct jfrf_part *part,
                                   const struct jfrf_request *request);

/* Whether a lane's samples add to those of the chosen one. */
bool jfrf_lane_joins(const struct jfrf_lane *lane, const struct jfrf_lane *chosen,
                     const struct jfrf_request *request);

/* Leaves the part empty, and fit for use. */
void jfrf_part_release(struct jfrf_context *context, struct jfrf_part *part);

#endif
