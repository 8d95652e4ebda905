#include "profile/cpu_summary.h"

#include "base/quantity.h"

static void gather_kinds(struct jfrf_cpu_summary *e, const struct jfrf_symbols *symbols,
                         const struct jfrf_sample_counts *samples)
{
    JFRF_EACH(entry, samples->entries) {
        if (entry->key.book == JFRF_METHOD_SELF)
            jfrf_amount_add(&e->leaves[jfrf_kind_at(symbols, entry->key.type)], entry->amount);
        else if (entry->key.book == JFRF_TYPE_FRAMES)
            e->frames[jfrf_kind_at(symbols, entry->key.type)] += entry->amount.count;
    }
}

/* The JVM marks a stack as truncated only at its depth limit. Datadog also marks failed walks, at
 * any depth, and async-profiler marks nothing. */
static void gather_depths(struct jfrf_cpu_summary *e, const struct jfrf_input_counts *part,
                          const struct jfrf_sample_counts *samples, bool is_profiler)
{
    const int64_t least_limit = 64; /* no profiler's default is lower */
    int64_t deepest = 0,
            setting = is_profiler ? jfrf_fact_or(&part->facts, JFRF_FACT_PROFILER_DEPTH, 0) : 0;
    JFRF_EACH(entry, samples->entries)
        if (entry->key.book == JFRF_DEPTHS)
            deepest = JFRF_MAX(deepest, entry->key.number);
    JFRF_EACH(entry, samples->entries) {
        if (entry->key.book != JFRF_DEPTHS)
            continue;
        int64_t depth = entry->key.number;
        bool is_marked = entry->key.type,
             is_near_deepest = depth >= least_limit && depth >= deepest - deepest / 8;
        if ((setting > 0 && depth >= setting) || (is_marked && (!is_profiler || is_near_deepest))) {
            e->at_depth_limit += entry->amount.count;
            e->depth_limit = setting > 0 ? setting : JFRF_MAX(e->depth_limit, depth);
        } else if (is_marked) {
            e->failed_walks += entry->amount.count;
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

static void gather_slices(struct jfrf_cpu_summary *e, struct slicer *s,
                          const struct jfrf_symbols *symbols,
                          const struct jfrf_sample_counts *samples, int64_t interval_ns)
{
    s->count = JFRF_MIN(samples->buckets.count, (size_t)JFRF_MOST_BUCKETS);
    e->slice_count = s->slices = JFRF_MIN(s->count, (size_t)JFRF_SLICES);
    for (size_t i = 0; i < s->count; i++)
        s->buckets[i] = samples->buckets.items[i].key;
    qsort(s->buckets, s->count, sizeof *s->buckets, jfrf_by_int64);
    for (size_t i = s->count; i--;)
        e->slices[i * s->slices / s->count].start_ms =
            jfrf_bucket_start_ms(samples, s->buckets[i], interval_ns);
    JFRF_EACH(entry, samples->entries) {
        if (entry->key.book != JFRF_TIMELINE)
            continue;
        struct jfrf_slice *slice = &e->slices[slice_of(s, entry->key.number)];
        slice->samples += (uint32_t)entry->amount.count;
        if (jfrf_kind_at(symbols, entry->key.type) == JFRF_INTERPRETED)
            slice->interpreted += (uint32_t)entry->amount.count;
    }
}

static void rank_suspect(struct jfrf_hot_method *ranked, const struct jfrf_symbols *symbols,
                         struct jfrf_hot_method suspect)
{
    for (size_t i = 0; i < JFRF_SUSPECTS && suspect.interpreted; i++) {
        struct jfrf_hot_method *held = &ranked[i];
        if (suspect.interpreted > held->interpreted ||
            (suspect.interpreted == held->interpreted &&
             jfrf_method_order(symbols, suspect.method, held->method) < 0)) {
            struct jfrf_hot_method displaced = *held;
            *held = suspect;
            suspect = displaced;
        }
    }
}

static void gather_suspects(struct jfrf_cpu_summary *e, const struct slicer *slicer,
                            const struct jfrf_symbols *symbols,
                            const struct jfrf_sample_counts *samples)
{
    JFRF_EACH(entry, samples->entries) {
        if (entry->key.book != JFRF_METHOD_SELF || !entry->key.symbol)
            continue;
        struct jfrf_hot_method suspect = {entry->key.symbol, .interpreted = entry->amount.count};
        if (entry->key.type == JFRF_INTERPRETED)
            rank_suspect(e->suspects, symbols, suspect);
        else if ((entry->key.type == JFRF_JIT_COMPILED || entry->key.type == JFRF_UNKNOWN) &&
                 jfrf_method_at(symbols, suspect.method)->descriptor)
            rank_suspect(e->tierless, symbols, suspect);
    }
    JFRF_EACH(entry, samples->entries) {
        for (struct jfrf_hot_method *s = e->suspects;
             s < e->suspects + JFRF_SUSPECTS && s->interpreted; s++) {
            if (entry->key.symbol != s->method)
                continue;
            if (entry->key.book == JFRF_METHOD_SELF)
                s->self += entry->amount.count;
            else if (entry->key.book == JFRF_INTERPRETED_LEAVES)
                s->slices |= 1U << slice_of(slicer, entry->key.number);
            else if (entry->key.book == JFRF_FAR_BYTECODES)
                s->farthest_bci = JFRF_MAX(s->farthest_bci, entry->key.number);
        }
    }
}

static void keep_commonest(struct jfrf_commonest *best, const struct jfrf_count *entry,
                           uint64_t count)
{
    if (count > best->count)
        *best = (struct jfrf_commonest){entry->key.symbol, (uint32_t)entry->key.number, count};
}

/* HotSpot's words for a compilation that was out of date before it was finished. */
static bool is_invalidation(const char *message)
{
    return strstr(message, "call site target change") || strstr(message, "dependenc") ||
           strstr(message, "concurrent class loading") || strstr(message, "Jvmti state change") ||
           strstr(message, "redefined");
}

static void gather_events(struct jfrf_cpu_summary *e, const struct jfrf_input_counts *part)
{
    JFRF_EACH(entry, part->fact_books.entries) {
        uint64_t count = entry->amount.count;
        if (entry->key.book == JFRF_COLLECTIONS) {
            e->collections += count;
            if (jfrf_starts_with(jfrf_name_at(part->symbols, entry->key.symbol), "CodeCache GC"))
                e->code_cache_collections += count;
            keep_commonest(&e->gc_cause, entry, entry->amount.weight);
        } else if (entry->key.book == JFRF_DEOPTS) {
            keep_commonest(&e->deoptimized, entry, count);
        } else if (entry->key.book == JFRF_FAILURES) {
            const char *message = jfrf_name_at(part->symbols, (uint32_t)entry->key.number);
            if (strstr(message, "ode cache is full") || strstr(message, "CodeCache is full"))
                e->starved_compilations += count;
            if (is_invalidation(message)) {
                e->invalidated_compilations += count;
                keep_commonest(&e->failure, entry, count);
            }
        }
    }
}

void jfrf_cpu_summary_gather(struct jfrf_cpu_summary *e, const struct jfrf_input_counts *part,
                             const struct jfrf_sample_counts *samples, bool is_profiler,
                             int64_t interval_ns)
{
    struct slicer slicer;
    *e =
        (struct jfrf_cpu_summary){.samples = jfrf_sample_counts_get(part->symbols->context, samples,
                                                                    JFRF_TOTALS, 0, JFRF_ALL, 0)};
    gather_kinds(e, part->symbols, samples);
    gather_depths(e, part, samples, is_profiler);
    gather_slices(e, &slicer, part->symbols, samples, interval_ns);
    gather_suspects(e, &slicer, part->symbols, samples);
    gather_events(e, part);
}
