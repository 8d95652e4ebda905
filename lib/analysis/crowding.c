#include "analysis/crowding.h"

/* A JVM that fills the machine by itself is busy, and its profile says with what. */
static const double least_machine_share = 0.9, least_others_share = 0.5;

bool jfrf_is_crowded(double machine_share, double jvm_share)
{
    return jvm_share >= 0 && machine_share >= least_machine_share &&
           machine_share - jvm_share >= least_others_share;
}

static double mean_load(const jfrf_stats *stats, const char *series)
{
    const jfrf_amount millionths = jfrf_counts_sum(jfrf_stat_counts(stats, series));
    return jfrf_share(millionths.weight, millionths.count) / 1e6;
}

bool jfrf_machine_was_full(const jfrf_stats *stats)
{
    return mean_load(stats, "cpu.machine_over_time") >= least_machine_share;
}

bool jfrf_ran_crowded(const struct jfrf_input_summary *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (jfrf_is_crowded(mean_load(&inputs[i].stats, "cpu.machine_over_time"),
                            mean_load(&inputs[i].stats, "cpu.jvm_over_time")))
            return true;
    return false;
}

bool jfrf_is_by_crowding(const struct jfrf_profile *a, const struct jfrf_profile *b, double before,
                         double after)
{
    return JFRF_MAX(before, after) < JFRF_CROWDED_FACTOR * JFRF_MIN(before, after) &&
           (jfrf_ran_crowded(a->inputs.items, a->inputs.count) ||
            jfrf_ran_crowded(b->inputs.items, b->inputs.count));
}
