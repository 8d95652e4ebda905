#include "profile/measure_summary.h"

#define BIT(kind) (1U << JFRF_##kind)

/* async-profiler writes "JIT compiled" for "not known", unless it walks stacks with the JVM's own
 * structures. Then the frames near a thread's root, which are never compiled, show as interpreted.
 */
static bool profiler_sees_tiers(const struct jfrf_sampler_type *sampler, const uint64_t *frames,
                                const jfrf_stats *stats)
{
    if (!jfrf_kind_of(sampler->kind)->samples_running_code)
        return false;
    uint64_t java = frames[JFRF_INTERPRETED] + frames[JFRF_JIT_COMPILED] + frames[JFRF_INLINED];
    return jfrf_stat_or(stats, "profiler.sees_tiers", false) ||
           jfrf_share(frames[JFRF_INTERPRETED], java) >= 0.005;
}

static unsigned unrecorded_kinds(const struct jfrf_sampler_info *sampler, const uint64_t *frames,
                                 const jfrf_stats *stats)
{
    if (!*sampler->type->event)
        return 0;
    unsigned kinds = BIT(CPP) | BIT(KERNEL);
    int64_t format = jfrf_stat_or(stats, "recording.jvm_format", 21);
    if (!sampler->is_profiler) /* 2.1 came with JDK 14, and 2.0 with JDK 11 */
        kinds |= (format < 21 ? BIT(INLINED) : 0) | (format < 20 ? BIT(NATIVE) : 0);
    else if (sampler->type->kind == JFRF_PROFILE_CPU &&
             jfrf_stat_or(stats, "profiler.sees_kernel", false))
        kinds = 0;
    else
        kinds = BIT(KERNEL);
    for (unsigned kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        if (frames[kind])
            kinds &= ~(1U << kind);
    return sampler->is_profiler && !profiler_sees_tiers(sampler->type, frames, stats)
               ? kinds | BIT(INTERPRETED)
               : kinds;
}

struct jfrf_measure_summary jfrf_summarize_measure(const struct jfrf_sample_counts *samples,
                                                   const struct jfrf_sampler_info *chosen,
                                                   const jfrf_stats *stats,
                                                   const struct jfrf_symbols *symbols)
{
    struct jfrf_measure_summary summary = {
        chosen->type, .is_profiler = chosen->is_profiler,
        .samples = jfrf_total_of(symbols->context, samples, JFRF_ALL),
        .idle = jfrf_total_of(symbols->context, samples, JFRF_IDLE_WAITS)};
    uint64_t frames[JFRF_FRAME_KINDS] = {0};
    JFRF_EACH(count, samples->counts) {
        if (count->key.table == JFRF_METHOD_SELF) {
            jfrf_amount_add(&summary.leaves[jfrf_kind_at(symbols, count->key.type)], count->amount);
            jfrf_amount_add(&summary.with_stack, count->amount);
        } else if (count->key.table == JFRF_TYPE_FRAMES) {
            frames[jfrf_kind_at(symbols, count->key.type)] += count->amount.count;
        }
    }
    summary.unrecorded_kinds = unrecorded_kinds(chosen, frames, stats);
    return summary;
}
