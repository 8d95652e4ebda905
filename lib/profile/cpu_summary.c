#include "profile/cpu_summary.h"

/* The JVM marks a stack as truncated only at its depth limit. Datadog also marks failed walks, at
 * any depth, and async-profiler marks nothing. */
static void gather_depths(struct jfrf_cpu_summary *cpu, const jfrf_stats *stats,
                          const struct jfrf_sample_counts *samples)
{
    const bool is_profiler = cpu->measure.is_profiler;
    const int64_t least_limit = 64; /* no profiler's default is lower */
    int64_t deepest = 0, setting = is_profiler ? jfrf_stat_or(stats, "profiler.stack_depth", 0) : 0;
    JFRF_EACH(count, samples->counts)
        if (count->key.table == JFRF_DEPTHS)
            deepest = JFRF_MAX(deepest, count->key.number);
    JFRF_EACH(count, samples->counts) {
        if (count->key.table != JFRF_DEPTHS)
            continue;
        int64_t depth = count->key.number;
        bool is_marked = count->key.type,
             is_near_deepest = depth >= least_limit && depth >= deepest - deepest / 8;
        if ((setting > 0 && depth >= setting) || (is_marked && (!is_profiler || is_near_deepest))) {
            cpu->at_depth_limit += count->amount.count;
            cpu->depth_limit = setting > 0 ? setting : JFRF_MAX(cpu->depth_limit, depth);
        } else if (is_marked) {
            cpu->failed_walks += count->amount.count;
        }
    }
}

/* Slices go by the rank of their buckets, so that a gap in the recording takes none. */
struct slicer {
    int64_t buckets[JFRF_MOST_BUCKETS];
    size_t count, slices;
};

static size_t slice_of(const struct slicer *s, int64_t bucket)
{
    const int64_t *found = bsearch(&bucket, s->buckets, s->count, sizeof bucket, jfrf_by_int64);
    return found ? (size_t)(found - s->buckets) * s->slices / s->count : 0;
}

static void gather_slices(struct jfrf_cpu_summary *cpu, struct slicer *s,
                          const struct jfrf_symbols *symbols,
                          const struct jfrf_sample_counts *samples)
{
    s->count = JFRF_MIN(samples->buckets.count, (size_t)JFRF_MOST_BUCKETS);
    cpu->slice_count = s->slices = JFRF_MIN(s->count, (size_t)JFRF_SLICES);
    for (size_t i = 0; i < s->count; i++)
        s->buckets[i] = samples->buckets.items[i].key;
    qsort(s->buckets, s->count, sizeof *s->buckets, jfrf_by_int64);
    for (size_t i = s->count; i--;)
        cpu->slices[i * s->slices / s->count].start_ms =
            jfrf_bucket_start_ms(samples->axis, s->buckets[i]);
    JFRF_EACH(count, samples->counts) {
        if (count->key.table != JFRF_TIMELINE)
            continue;
        struct jfrf_slice *slice = &cpu->slices[slice_of(s, count->key.number)];
        slice->samples += (uint32_t)count->amount.count;
        if (jfrf_kind_at(symbols, count->key.type) == JFRF_INTERPRETED)
            slice->interpreted += (uint32_t)count->amount.count;
    }
}

static void rank_method(struct jfrf_hot_method *ranked, const struct jfrf_symbols *symbols,
                        struct jfrf_hot_method hot)
{
    for (size_t i = 0; i < JFRF_HOT_METHODS && hot.interpreted; i++) {
        struct jfrf_hot_method *held = &ranked[i];
        if (hot.interpreted > held->interpreted ||
            (hot.interpreted == held->interpreted &&
             jfrf_method_order(symbols, hot.method, held->method) < 0)) {
            struct jfrf_hot_method displaced = *held;
            *held = hot;
            hot = displaced;
        }
    }
}

static void rank_hot_methods(struct jfrf_cpu_summary *cpu, const struct jfrf_symbols *symbols,
                             const struct jfrf_sample_counts *samples)
{
    JFRF_EACH(count, samples->counts) {
        const struct jfrf_count_key *key = &count->key;
        if (key->table != JFRF_METHOD_SELF || !key->symbol)
            continue;
        bool may_be_interpreted =
            jfrf_cpu_has_tiers(cpu)
                ? key->type == JFRF_INTERPRETED
                : (key->type == JFRF_JIT_COMPILED || key->type == JFRF_UNKNOWN) &&
                      jfrf_method_at(symbols, key->symbol)->descriptor;
        if (may_be_interpreted)
            rank_method(cpu->hot_methods, symbols,
                        (struct jfrf_hot_method){key->symbol, .interpreted = count->amount.count});
    }
}

static void gather_tiers(struct jfrf_cpu_summary *cpu, const struct slicer *slicer,
                         const struct jfrf_sample_counts *samples)
{
    JFRF_EACH(count, samples->counts) {
        for (struct jfrf_hot_method *s = cpu->hot_methods;
             s < cpu->hot_methods + JFRF_HOT_METHODS && s->interpreted; s++) {
            if (count->key.symbol != s->method)
                continue;
            if (count->key.table == JFRF_METHOD_SELF)
                s->self += count->amount.count;
            else if (count->key.table == JFRF_INTERPRETED_LEAVES)
                s->slices |= 1U << slice_of(slicer, count->key.number);
            else if (count->key.table == JFRF_FAR_BYTECODES)
                s->farthest_bci = JFRF_MAX(s->farthest_bci, count->key.number);
        }
    }
}

void jfrf_summarize_cpu(struct jfrf_cpu_summary *cpu, const struct jfrf_measure_summary *measure,
                        const struct jfrf_sample_counts *samples, const jfrf_stats *stats,
                        const struct jfrf_symbols *symbols)
{
    struct slicer slicer;
    cpu->measure = *measure;
    gather_depths(cpu, stats, samples);
    gather_slices(cpu, &slicer, symbols, samples);
    rank_hot_methods(cpu, symbols, samples);
    if (jfrf_cpu_has_tiers(cpu))
        gather_tiers(cpu, &slicer, samples);
}
