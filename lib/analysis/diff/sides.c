#include "analysis/diff/sides.h"

bool jfrf_measure_alike(const struct jfrf_profile *a, const struct jfrf_profile *b)
{
    return !a->main->sampler || !b->main->sampler ||
           (a->summary.unit == b->summary.unit && a->summary.profile == b->summary.profile);
}

/* A profiler records only the kind that it is told to, so there the difference is a mistake. */
bool jfrf_has_fallen_back(const struct jfrf_profile *side, const struct jfrf_profile *other)
{
    const jfrf_profile_kind kind = other->summary.profile;
    JFRF_EACH(sampler, side->samplers)
        if (sampler->profile == kind)
            return false;
    return !jfrf_measure_alike(side, other) && !side->request.profile && !side->request.event &&
           jfrf_kind_rank(kind) < jfrf_kind_rank(side->summary.profile) &&
           jfrf_has_jvm_chunks(&side->stats);
}

const struct jfrf_profile *jfrf_stand_in_for(struct jfrf_stand_in *stand_in,
                                             struct jfrf_context *context,
                                             const struct jfrf_profile *side,
                                             const struct jfrf_profile *other)
{
    const jfrf_summary *kind = &other->summary;
    stand_in->no_samples = (struct jfrf_measure_counts){
        {kind->profile, kind->unit, .bucket_ms = side->summary.bucket_ms, .is_main = true,
         .has_tables = true, .is_complete = true},
        .key = other->main->key,
        .tables.by = kind->by};

    struct jfrf_profile *p = &stand_in->profile;
    *p = *side;
    p->main = &stand_in->no_samples;
    p->recording.samples = (jfrf_amount){0};
    p->recording.unrecorded_kinds = other->recording.unrecorded_kinds;
    p->summary = (jfrf_summary){kind->profile,
                                kind->unit,
                                kind->by,
                                &p->recording,
                                side->summary.input_count,
                                .filters = side->summary.filters,
                                .by_field = kind->by_field,
                                .bucket_ms = side->summary.bucket_ms,
                                .is_partial = side->summary.is_partial};
    memset(&p->samplers, 0, sizeof p->samplers);
    JFRF_EACH(sampler, side->samplers) {
        jfrf_sampler unused = *sampler;
        unused.is_used = false;
        (void)JFRF_PUSH(context, p->samplers, unused);
    }
    return p;
}

void jfrf_stand_in_release(struct jfrf_context *context, struct jfrf_stand_in *stand_in)
{
    JFRF_RELEASE(context, stand_in->profile.samplers);
}
