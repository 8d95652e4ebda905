#include "analysis/tiers.h"

double jfrf_interpreted_between(const struct jfrf_cpu_summary *cpu, size_t first, size_t end)
{
    uint64_t interpreted = 0, samples = 0;
    for (size_t i = first; i < end; i++) {
        interpreted += cpu->slices[i].interpreted;
        samples += cpu->slices[i].samples;
    }
    return jfrf_share(interpreted, samples);
}

bool jfrf_stays_interpreted(const struct jfrf_rule_input *c, const struct jfrf_hot_method *hot)
{
    if (!hot->slices || jfrf_share(hot->interpreted, hot->self) < 0.9)
        return false;
    /* HotSpot compiles a hot method within a second. Slices can be far shorter, by --interval. */
    const int64_t long_ms = 2000;
    const struct jfrf_slice *first = &c->cpu->slices[__builtin_ctz(hot->slices)],
                            *last = &c->cpu->slices[31 - __builtin_clz(hot->slices)];
    size_t slices = (size_t)__builtin_popcount(hot->slices);
    return (slices >= 3 && last->start_ms - first->start_ms >= long_ms) ||
           slices == c->cpu->slice_count;
}

bool jfrf_is_huge(const struct jfrf_rule_input *c, const struct jfrf_hot_method *hot)
{
    return (hot->farthest_bci >= JFRF_HUGE_METHOD || hot->code_size > JFRF_HUGE_METHOD) &&
           jfrf_skips_huge_methods(c->input);
}

bool jfrf_knows_flags(const struct jfrf_rule_input *c)
{
    return jfrf_stat(c->stats, "flags.UseCompiler") || jfrf_stat(c->stats, "process.jvm_name");
}
