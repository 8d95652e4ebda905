#include "profile/counters.h"

#include "profile/input_counts.h"

enum { MOST_EVENT_TYPES = 1000 };

/* One chunk, weighed as an input of its own. */
struct tally {
    struct jfrf_context *context;
    const struct jfrf_request *request;
    struct jfrf_symbols symbols;
    struct jfrf_input_counts input;
    jfrf_counts counts;
};

static void add(struct tally *t, struct jfrf_count_key key, uint64_t value)
{
    jfrf_counts_add(t->context, &t->counts, key, (jfrf_amount){.count = value});
}

static void add_leaves(struct tally *t, jfrf_profile_kind kind,
                       const struct jfrf_sample_counts *samples)
{
    /* A rate needs the zero before the first rise. */
    for (unsigned leaf = JFRF_JIT_COMPILED; leaf <= JFRF_INLINED; leaf++)
        add(t, jfrf_count_key(JFRF_LEAF_COUNTER, 0, kind, leaf), 0);
    JFRF_EACH(count, samples->counts)
        if (count->key.table == JFRF_METHOD_SELF)
            add(t,
                jfrf_count_key(JFRF_LEAF_COUNTER, 0, kind,
                               jfrf_type_table_at(&t->symbols.types, count->key.type)->kind),
                count->amount.count);
}

static void add_sampler(struct tally *t, const struct jfrf_sampler_counts *sampler)
{
    const struct jfrf_sampler_type *type = sampler->info.type;
    const struct jfrf_kind *kind = jfrf_kind_of(type->kind);
    const jfrf_amount all = jfrf_total_of(t->context, &sampler->samples, JFRF_ALL);
    add(t, jfrf_count_key(JFRF_SAMPLE_COUNTER, 0, type->kind, 0), all.count);
    if (!kind->has_only_shares)
        add(t, jfrf_count_key(JFRF_WEIGHT_COUNTER, 0, type->kind, type->unit), all.weight);
    if (kind->samples_running_code)
        add_leaves(t, type->kind, &sampler->samples);
}

static void add_measure(struct tally *t, jfrf_profile_kind key)
{
    const struct jfrf_request *request = t->request;
    const struct jfrf_sampler_counts *chosen =
        jfrf_choose_sampler(&t->input.samplers, request, key);
    /* What is alive or unfreed can shrink. */
    if (!chosen || chosen->info.type->freed_by ||
        (chosen->info.type->is_snapshot && !chosen->info.is_by_event))
        return;
    if ((request->event || request->profile) && key != jfrf_input_main_key(&t->input, request))
        return;
    JFRF_EACH(sampler, t->input.samplers)
        if (jfrf_sampler_joins(&sampler->info, &chosen->info, request))
            add_sampler(t, sampler);
}

static void add_events(struct tally *t, struct jfrf_interned *names)
{
    JFRF_EACH(event, *jfrf_stat_counts(&t->input.stats, "recording.events")) {
        const char *name = jfrf_name_at(&t->symbols, event->key.symbol);
        const uint32_t id = jfrf_interned_count(names) <= MOST_EVENT_TYPES
                                ? jfrf_intern(t->context, names, name, strlen(name))
                                : jfrf_interned_find(t->context, names, name, strlen(name));
        if (id)
            add(t, jfrf_count_key(JFRF_EVENT_COUNTER, id, 0, 0), event->amount.count);
    }
}

static void add_times(struct tally *t)
{
    const jfrf_stats *stats = &t->input.stats;
    const int64_t paused_ns = jfrf_stat_or(stats, "gc.pause_ns", 0);
    add(t, jfrf_count_key(JFRF_RECORDED_COUNTER, 0, 0, 0),
        (uint64_t)jfrf_stat_or(stats, "recording.jvm_span_ns", 0));
    if (paused_ns > 0 || jfrf_stat_or(stats, "settings.records_gc", false))
        add(t, jfrf_count_key(JFRF_GC_PAUSE_COUNTER, 0, 0, 0), (uint64_t)JFRF_MAX(paused_ns, 0));
}

void jfrf_counters_add(struct jfrf_context *context, struct jfrf_counters *counters,
                       jfrf_counts *counted, const struct jfrf_request *request,
                       const struct jfrf_chunk_result *chunk)
{
    struct tally t = {.context = context, .request = request};
    if (jfrf_symbols_reset(&t.symbols, context, context->limits[JFRF_LIMIT_FRAME_TYPES]))
        jfrf_input_counts_add_chunk(&t.input, &t.symbols, chunk);
    if (!jfrf_stopped(context)) {
        for (size_t rank = 0; rank < jfrf_kind_count; rank++)
            add_measure(&t, jfrf_kinds[rank].kind);
        add_events(&t, &counters->names);
        add_times(&t);
    }
    JFRF_EACH(now, t.counts) {
        const uint64_t before = jfrf_counts_get(context, counted, now->key).count;
        const jfrf_amount rise = {.count = now->amount.count - JFRF_MIN(before, now->amount.count)};
        jfrf_counts_add(context, counted, now->key, rise);
        jfrf_counts_add(context, &counters->counts, now->key, rise);
    }
    JFRF_TABLE_RELEASE(context, t.counts);
    jfrf_input_counts_release(context, &t.input);
    jfrf_symbols_release(&t.symbols);
}

void jfrf_counters_release(struct jfrf_context *context, struct jfrf_counters *counters)
{
    JFRF_TABLE_RELEASE(context, counters->counts);
    jfrf_interned_release(context, &counters->names);
}
