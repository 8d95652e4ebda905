#include "profile/request_weights.h"

#include "aggregate/endpoints.h"
#include "samples/sampler_types.h"

/* 0 if those samples are of a counter, and not of time. */
static uint64_t period_ns(const jfrf_stats *stats, enum jfrf_sample_states states)
{
    const struct jfrf_sampler_type *type =
        jfrf_sampler_by_settings(jfrf_sampler_named("jdk.ExecutionSample", JFRF_PROFILE_CPU,
                                                    jfrf_unit_name(JFRF_UNIT_NANOSECONDS), true),
                                 states, stats);
    return type->unit == JFRF_UNIT_NANOSECONDS ? (uint64_t)jfrf_sampler_period(type, stats) : 0;
}

void jfrf_weigh_request_samples(jfrf_stats *stats)
{
    const jfrf_counts *counts = jfrf_stat_counts(stats, "requests.by_endpoint");
    if (!counts->count)
        return;
    uint64_t periods[JFRF_ENDPOINT_TABLES] = {0};
    periods[JFRF_TIME_RUNNING] = periods[JFRF_RUNNING_AT] = period_ns(stats, JFRF_DEFAULT_STATE);
    periods[JFRF_TIME_AWAKE] = periods[JFRF_AWAKE_AT] = period_ns(stats, JFRF_RUNNING_STATES);
    periods[JFRF_TIME_ASLEEP] = periods[JFRF_ASLEEP_AT] = period_ns(stats, JFRF_SOME_WAITING);
    JFRF_EACH(count, *counts)
        if (!count->amount.weight)
            count->amount.weight =
                jfrf_multiply_weight(count->amount.count, periods[count->key.table]);
}
